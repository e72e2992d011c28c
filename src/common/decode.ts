import { isUtf8 } from 'node:buffer';

const SAMPLE_BYTES = 4096;
/** Bytes 0x80 to 0x9f in Windows-1252, which some Node versions decode as Latin-1 controls. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** A file's text with `\n` line ends and no byte order mark, or undefined if it is binary. */
export function decodeText(bytes: Buffer): string | undefined {
  const text = decode(bytes).replace(/^\ufeff/, '');
  if (looksBinary(text)) return undefined;
  if (!text.includes('\r')) return text;
  // A lone CR ends a line only in a file that has no other line ends, as editors and git count them.
  return text.includes('\n') ? text.replaceAll('\r\n', '\n') : text.replaceAll('\r', '\n');
}

function decode(bytes: Buffer): string {
  const order = utf16Order(bytes);
  if (order) {
    const units = Buffer.from(bytes.subarray(0, bytes.length & ~1));
    return (order === 'big' ? units.swap16() : units).toString('utf16le');
  }
  if (isUtf8(bytes)) return bytes.toString();
  const lenient = bytes.toString();
  const damaged = lenient.split('\ufffd').length - 1;
  // One bad byte does not make a UTF-8 file Latin-1.
  if ((lenient.match(/[\u0080-\ufffc]/g)?.length ?? 0) > damaged) return lenient;
  return bytes.toString('latin1').replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

/** By the byte order mark or, without one, by the zero half that every ASCII character has. */
function utf16Order(bytes: Buffer): 'little' | 'big' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'little';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'big';
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  if (!sample.includes(0)) return undefined;
  const zerosAt = (parity: number): number =>
    sample.reduce((count, byte, i) => count + Number(byte === 0 && i % 2 === parity), 0) / (sample.length / 2);
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (odd > 0.6 && even < 0.05) return 'little';
  return even > 0.6 && odd < 0.05 ? 'big' : undefined;
}

function looksBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_BYTES * 2);
  let controls = 0;
  for (let i = 0; i < sample.length; i++) {
    const code = sample.charCodeAt(i);
    if (code < 9 || (code > 13 && code < 27)) controls++;
  }
  // A stray NUL in a string literal is still source.
  return controls > sample.length / 100 && (controls > 2 || sample.length < 16);
}
