import { closeSync, fdatasync, fstatSync, mkdirSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { DamagedCache } from './damaged-cache.js';
import { Extents } from './extents.js';

/** Where a record is. */
export interface Span {
  offset: number;
  length: number;
  checksum: number;
  /** Set when the file does not hold it. */
  bytes?: Uint8Array;
}

export interface RecordReader {
  text(span: Span): string;
}

/** The bulky parts of an index, which stay on disk until they are needed. What cannot be written stays in memory. */
export class RecordFile implements RecordReader {
  /** `size` is how much of the file has been written. */
  readonly state = { extents: new Extents(), size: 0 };
  private fd: number | undefined;

  constructor(
    private readonly path: string,
    private readonly onDamage: (error: DamagedCache) => void,
  ) {}

  /** For `readerOf`. */
  get descriptor(): number | undefined {
    return this.fd;
  }

  /** Takes up a file that was written before. False if it is gone, or shorter than it was. */
  reopen(size: number): boolean {
    try {
      this.fd = openSync(this.path, 'r+');
      if (fstatSync(this.fd).size >= size) return true;
    } catch {
      // Gone or unreadable.
    }
    this.close();
    return false;
  }

  write(record: string | Int32Array): Span {
    const bytes =
      typeof record === 'string'
        ? Buffer.from(record)
        : Buffer.from(record.buffer, record.byteOffset, record.byteLength);
    const { length } = bytes;
    const span: Span = { offset: this.state.extents.take(length), length, checksum: crc32(bytes) | 0 };
    if (!this.writeAt(span.offset, bytes)) span.bytes = bytes;
    return span;
  }

  text(span: Span): string {
    return textOf(span.bytes ?? this.read(span, Buffer.allocUnsafe(span.length)));
  }

  numbers(span: Span): Int32Array {
    const bytes = span.bytes ? span.bytes : this.read(span, Buffer.allocUnsafe(span.length));
    return new Int32Array(bytes.buffer, bytes.byteOffset, span.length / 4);
  }

  /** Overwrites it, so that text that has left the project leaves the disk too. */
  erase(span: Span | undefined): void {
    if (!span) return;
    this.writeAt(span.offset, Buffer.alloc(span.length));
    this.state.extents.giveBack(span.offset, span.length);
  }

  /** The same, but whoever still has the span can go on reading it. */
  evict(span: Span): void {
    span.bytes ??= this.read(span, Buffer.allocUnsafeSlow(span.length));
    this.erase(span);
  }

  /** False if the file is not there any more. */
  async flush(): Promise<boolean> {
    if (this.fd === undefined || fstatSync(this.fd).nlink === 0) return false;
    await promisify(fdatasync)(this.fd);
    return true;
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }

  private writeAt(offset: number, bytes: Uint8Array): boolean {
    try {
      if (this.fd === undefined && this.state.size === 0) this.create();
      if (this.fd === undefined || writeSync(this.fd, bytes, 0, bytes.length, offset) < bytes.length) return false;
      if (bytes.length > 0) this.state.size = Math.max(this.state.size, offset + bytes.length);
      return true;
    } catch {
      return false;
    }
  }

  private create(): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    rmSync(this.path, { force: true });
    this.fd = openSync(this.path, 'wx+', 0o600);
  }

  private read(span: Span, bytes: Buffer): Buffer {
    // A call may outlast the project that it reads.
    let fd = this.fd;
    try {
      fd ??= openSync(this.path, 'r');
      if (readWhole(fd, span, bytes)) return bytes;
    } catch {
      // As bad as wrong bytes.
    } finally {
      if (fd !== undefined && fd !== this.fd) closeSync(fd);
    }
    const error = new DamagedCache(this.path);
    this.onDamage(error);
    throw error;
  }
}

/** Reads the records of a file that another thread has open. */
export function readerOf(fd: number | undefined): RecordReader {
  return {
    text(span) {
      const bytes = span.bytes ?? Buffer.allocUnsafe(span.length);
      if (!span.bytes && (fd === undefined || !readWhole(fd, span, bytes))) throw new Error('A record is damaged.');
      return textOf(bytes);
    },
  };
}

function readWhole(fd: number, { offset, length, checksum }: Span, bytes: Uint8Array): boolean {
  return readSync(fd, bytes, 0, length, offset) === length && (crc32(bytes) | 0) === checksum;
}

function textOf({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString();
}
