// Saves a tree of objects whose bulk is in typed arrays. The arrays go to and from the file as they are, with no copy.
import { createHash, type Hash } from 'node:crypto';
import { closeSync, fdatasync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { DefaultSerializer, Deserializer } from 'node:v8';
import { pacer } from './async.js';

const ARRAY_TYPES = [Uint8Array, Uint16Array, Uint32Array, Int32Array];
const SLICE_BYTES = 4 << 20;
const LENGTH_BYTES = 6;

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

  const fd = openSync(path, 'w', 0o600);
  try {
    writeFileSync(fd, length);
    for (const section of [[head], arrays]) {
      const hash = await throughSlices(section, (slice) => writeFileSync(fd, slice), isWanted);
      if (!isWanted()) return false;
      writeFileSync(fd, hash.digest());
    }
    await promisify(fdatasync)(fd);
    return isWanted();
  } finally {
    closeSync(fd);
  }
}

/** The tree, with plain objects in place of instances. Throws unless the file is whole. */
export async function readSnapshot(path: string): Promise<unknown> {
  const fd = openSync(path, 'r');
  const fill = (bytes: Uint8Array): Uint8Array => {
    if (readSync(fd, bytes) < bytes.length) throw new Error(`${path} is cut short.`);
    return bytes;
  };
  const fillAll = async (section: ArrayBufferView[]): Promise<void> => {
    const digest = (await throughSlices(section, fill)).digest();
    if (!digest.equals(fill(Buffer.alloc(digest.length)))) throw new Error(`${path} is damaged.`);
  };
  try {
    const length = Buffer.from(fill(Buffer.alloc(LENGTH_BYTES))).readUIntLE(0, LENGTH_BYTES);
    const head = Buffer.allocUnsafe(Math.min(length, fstatSync(fd).size));
    await fillAll([head]);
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
    await fillAll(arrays);
    return tree;
  } finally {
    closeSync(fd);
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

/** Hashes each slice after `visit` has had it. */
async function throughSlices(
  arrays: ArrayBufferView[],
  visit: (slice: Uint8Array) => unknown,
  isWanted = (): boolean => true,
): Promise<Hash> {
  const [hash, pace] = [createHash('sha1'), pacer()];
  for (const { buffer, byteOffset, byteLength } of arrays) {
    for (let at = 0; at < byteLength && isWanted(); at += SLICE_BYTES) {
      const slice = new Uint8Array(buffer, byteOffset + at, Math.min(SLICE_BYTES, byteLength - at));
      visit(slice);
      hash.update(slice);
      await pace();
    }
  }
  return hash;
}
