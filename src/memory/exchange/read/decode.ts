import { isUtf8 } from 'node:buffer';
import { FoveaError } from '../../../common/errors.js';

/** Bytes 0x80 to 0x9F. Some releases of Node decode Windows-1252 as Latin-1, which has controls there. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const SNIFF_BYTES = 64;

const NOT_TEXT: [signature: string, advice: string][] = [
  ['PAR1', 'This is a Parquet file, which Fovea writes but does not read. Export as JSON, YAML or CSV instead.'],
  ['PK\x03\x04', 'This is a workbook or a zip archive. Save the sheet as CSV, or unpack the archive.'],
  ['\xd0\xcf\x11\xe0', 'This is an Excel or Word file. Save it as CSV.'],
  ['\x1f\x8b', 'This file is compressed. Unpack it, or pipe it in: gunzip -c FILE | fovea import -'],
  ['SQLite format', 'This is a database. Export its memories as JSON or CSV first.'],
  ['\xff\xfe\0\0', 'This file is in UTF-32. Save it as UTF-8.'],
  ['\0\0\xfe\xff', 'This file is in UTF-32. Save it as UTF-8.'],
];

type Decoder = (bytes: Buffer, isLast: boolean) => string;

/** Turns UTF-8, UTF-16 or Windows-1252 into text, without its byte-order mark. */
export async function* decode(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<string> {
  let head: Buffer = Buffer.alloc(0);
  let decoder: Decoder | undefined;
  for await (const chunk of chunks) {
    if (decoder) {
      yield decoder(chunk, false);
      continue;
    }
    head = Buffer.concat([head, chunk]);
    if (head.length < SNIFF_BYTES) continue;
    decoder = decoderFor(head);
    yield decoder(head, false).replace(/^\ufeff+/, '');
  }
  yield decoder ? decoder(Buffer.alloc(0), true) : decoderFor(head)(head, true).replace(/^\ufeff+/, '');
}

function decoderFor(head: Buffer): Decoder {
  const start = head.toString('latin1', 0, SNIFF_BYTES);
  const advice = NOT_TEXT.find(([signature]) => start.startsWith(signature))?.[1];
  if (advice) throw new FoveaError('refused', advice);
  const isLittleEndian = /^(?:\xff\xfe|[^\0]\0[^\0]\0)/.test(start);
  if (!isLittleEndian && !/^(?:\xfe\xff|\0[^\0]\0[^\0])/.test(start)) return byteDecoder();
  const utf16 = new TextDecoder(isLittleEndian ? 'utf-16le' : 'utf-16be');
  return (bytes, isLast) => utf16.decode(bytes, { stream: !isLast });
}

function byteDecoder(): Decoder {
  let held: Buffer = Buffer.alloc(0);
  return (chunk, isLast) => {
    const bytes = Buffer.concat([held, chunk]);
    const end = isLast ? bytes.length : lastCharacterStart(bytes);
    held = bytes.subarray(end);
    const whole = bytes.subarray(0, end);
    // Line by line, because a file that two programs appended to holds both encodings.
    return isUtf8(whole) ? whole.toString() : whole.toString('latin1').replace(/[^\n]+/g, decodeLine);
  };
}

/** Where a UTF-8 character that may go on in the next chunk begins. */
function lastCharacterStart(bytes: Buffer): number {
  for (let position = bytes.length - 1; position >= Math.max(0, bytes.length - 3); position--) {
    if (bytes.readUInt8(position) >= 0xc0) return position;
  }
  return bytes.length;
}

function decodeLine(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return latin1.replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 0x80));
}
