// Saves a tree of objects whose bulk is in typed arrays. The arrays go to and from the file as they are, with no copy.
import { type FileHandle, open } from 'node:fs/promises';
import { DefaultSerializer, Deserializer } from 'node:v8';
import { crc32 } from 'node:zlib';
import { readingAhead } from './async.js';

const ARRAY_TYPES = [Uint8Array, Uint16Array, Uint32Array, Int32Array];
const SLICE_BYTES = 16 << 20;
const LENGTH_BYTES = 6;
const CHECKSUM_BYTES = 4;
/** The most that one call may read or write. */
const ARRAYS_PER_SLICE = 1000;

export interface OpenedSnapshot {
  /** With plain objects in place of instances. Its arrays are empty until they are `filled`. */
  tree: unknown;
  /** False if they are cut short or damaged. */
  filled: Promise<boolean>;
}

/** The file holds the tree's length, the tree and its checksum, and then the arrays and theirs. */
export async function writeSnapshot(path: string, tree: object, isWanted: () => boolean): Promise<boolean> {
  const arrays: ArrayBufferView[] = [];
  const serializer: DefaultSerializer = Object.assign(new DefaultSerializer(), {
    _writeHostObject(array: Uint8Array): void {
      serializer.writeUint32(ARRAY_TYPES.findIndex((type) => array instanceof type));
      serializer.writeDouble(array.length);
      arrays.push(array);
    },
  });
  serializer.writeHeader();
  serializer.writeValue(tree);
  const head = serializer.releaseBuffer();
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUIntLE(head.length, 0, LENGTH_BYTES);

  const file = await open(path, 'w', 0o600);
  try {
    await file.writeFile(length);
    for (const section of [[head], arrays]) {
      let checksum = 0;
      for (const slice of slicesOf(section)) {
        if (!isWanted()) return false;
        checksum = checksumOf(slice, checksum);
        if ((await file.writev(slice)).bytesWritten < bytesIn(slice)) throw new Error(`${path} was cut short.`);
      }
      const bytes = Buffer.alloc(CHECKSUM_BYTES);
      bytes.writeUInt32LE(checksum);
      await file.writeFile(bytes);
    }
    await file.datasync();
    return isWanted();
  } finally {
    await file.close();
  }
}

/** The arrays are read in the background. Throws unless the tree is whole. */
export async function openSnapshot(path: string): Promise<OpenedSnapshot> {
  const file = await open(path, 'r');
  try {
    const length = (await file.read(Buffer.alloc(LENGTH_BYTES))).buffer.readUIntLE(0, LENGTH_BYTES);
    const head = Buffer.allocUnsafe(Math.min(length, (await file.stat()).size));
    if (!(await fill(file, [head]))) throw new Error(`${path} is damaged.`);
    const arrays: ArrayBufferView[] = [];
    const deserializer: Deserializer = Object.assign(new Deserializer(head), {
      _readHostObject(): ArrayBufferView {
        const type = ARRAY_TYPES[deserializer.readUint32()] as Uint8ArrayConstructor;
        const array = new type(deserializer.readDouble());
        arrays.push(array);
        return array;
      },
    });
    deserializer.readHeader();
    const tree = deserializer.readValue();
    const filled = fill(file, arrays).finally(() => file.close());
    return { tree, filled: filled.catch(() => false) };
  } catch (error) {
    await file.close();
    throw error;
  }
}

/** Gives each instance in a new tree the fields of its counterpart in one that was read. */
export function restoreInto(fresh: object, saved: object): void {
  for (const [name, value] of Object.entries(saved)) {
    const own = Reflect.get(fresh, name);
    if (own && Object.getPrototypeOf(value ?? 0) === Object.prototype) restoreInto(own, value);
    else Reflect.set(fresh, name, value);
  }
}

/** Whether the section was there, with its checksum. Each slice is checked while the next is being read. */
async function fill(file: FileHandle, section: ArrayBufferView[]): Promise<boolean> {
  let checksum = 0;
  for await (const [slice, { bytesRead }] of readingAhead(slicesOf(section), (each) => file.readv(each))) {
    if (bytesRead < bytesIn(slice)) return false;
    checksum = checksumOf(slice, checksum);
  }
  const { buffer, bytesRead } = await file.read(Buffer.alloc(CHECKSUM_BYTES));
  return bytesRead === CHECKSUM_BYTES && buffer.readUInt32LE() === checksum;
}

const bytesIn = (slice: Uint8Array[]): number => slice.reduce((sum, { length }) => sum + length, 0);
const checksumOf = (slice: Uint8Array[], before: number): number =>
  slice.reduce((sum, part) => crc32(part, sum), before);

/** Small arrays are gathered, and large ones cut. */
function* slicesOf(arrays: ArrayBufferView[]): Generator<Uint8Array[]> {
  let [slice, bytes] = [[] as Uint8Array[], 0];
  for (const { buffer, byteOffset, byteLength } of arrays) {
    for (let at = 0; at < byteLength; at += SLICE_BYTES) {
      const part = new Uint8Array(buffer, byteOffset + at, Math.min(SLICE_BYTES, byteLength - at));
      bytes += part.length;
      if (slice.push(part) < ARRAYS_PER_SLICE && bytes < SLICE_BYTES) continue;
      yield slice;
      [slice, bytes] = [[], 0];
    }
  }
  if (slice.length > 0) yield slice;
}
