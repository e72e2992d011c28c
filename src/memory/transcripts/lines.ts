import { createReadStream } from 'node:fs';
import { Decompress } from 'fzstd';
import { pacer } from '../../common/async.js';
import { FoveaError, messageOf } from '../../common/errors.js';
import { decode } from '../exchange/read/decode.js';

/** Parsing a longer line would hold up the daemon. Only tool output and images get this long. */
export const MAX_LINE_LENGTH = 16_000_000;
const ZSTD_SIGNATURE = 0x28b52ffd;
/** Compressed bytes can grow a thousandfold, so they are unpacked a few at a time. */
const PACKED_STEP_BYTES = 1024;

export interface Line {
  number: number;
  /** Absent when it is too long. */
  text?: string;
  /** Whether the file ends before its line break, as it does while a host is writing. */
  isOpen: boolean;
}

/** The lines of a file of any size, which may be compressed with Zstandard. */
export async function* transcriptLines(path: string, signal: AbortSignal): AsyncGenerator<Line> {
  const pace = pacer();
  let [number, text]: [number, string | undefined] = [1, ''];
  for await (const chunk of decode(bytesOf(path))) {
    for (const [position, piece] of chunk.split('\n').entries()) {
      if (position > 0) {
        yield { number: number++, text, isOpen: false };
        text = '';
      }
      text = text === undefined || text.length + piece.length > MAX_LINE_LENGTH ? undefined : text + piece;
      await pace();
    }
    signal.throwIfAborted();
  }
  if (text !== '') yield { number, text, isOpen: true };
}

async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  const unpacked: Buffer[] = [];
  const zstd = new Decompress((bytes) => unpacked.push(Buffer.from(bytes)));
  const unpack = (bytes: Buffer, isLast: boolean): Buffer[] => {
    try {
      zstd.push(bytes, isLast);
    } catch (error) {
      throw new FoveaError('refused', `Its compressed data is damaged (${messageOf(error)}).`);
    }
    return unpacked.splice(0);
  };
  let isPacked: boolean | undefined;
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 18 }) as AsyncIterable<Buffer>) {
    isPacked ??= chunk.length >= 4 && chunk.readUInt32BE() === ZSTD_SIGNATURE;
    if (!isPacked) yield chunk;
    for (let start = 0; isPacked && start < chunk.length; start += PACKED_STEP_BYTES) {
      yield* unpack(chunk.subarray(start, start + PACKED_STEP_BYTES), false);
    }
  }
  if (isPacked) yield* unpack(Buffer.alloc(0), true);
}
