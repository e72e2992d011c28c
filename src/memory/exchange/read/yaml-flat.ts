// Programs write a row as a flat mapping with a value a line. Reading that here takes a tenth of the yaml package's
// time. Whatever is not plainly of that shape, every mistake included, is left to the package.

const ITEM_START = /^ *- /;
const PAIR = /^([A-Za-z]\w{0,63}):(?: (.+))?$/s;
const PLAIN = /^[\p{L}\p{N}_/]/u;
const NOT_PLAIN = /:(?: |$)| #| $/;
const SINGLE_QUOTED = /^'.*'$/s;
/** As keys or values, these are not text. */
const KEYWORD = /^(?:null|true|false)$/i;

/** The row that `text` holds, or undefined if it takes a real parser. */
export function readFlatRow(text: string): Record<string, unknown> | undefined {
  if (!text.endsWith('\n') || /[\t\r\ufeff]/.test(text)) return undefined;
  const margin = ' '.repeat(ITEM_START.exec(text)?.[0].length ?? 0);
  const lines = (margin + text.slice(margin.length, -1)).split('\n');
  const row: Record<string, unknown> = {};
  for (let at = 0; at < lines.length; ) {
    const line = lines[at++] as string;
    const [, key, written] = (line.startsWith(margin) && PAIR.exec(line.slice(margin.length))) || [];
    if (key === undefined || key === 'memories' || KEYWORD.test(key) || Object.hasOwn(row, key)) return undefined;
    const first = at;
    while (at < lines.length && !/[A-Za-z]/.test(lines[at]?.charAt(margin.length) ?? '')) at++;
    const value = readValue(written, lines.slice(first, at), margin.length);
    if (value === undefined) return undefined;
    row[key] = value;
  }
  return row;
}

function readValue(written: string | undefined, below: string[], margin: number): unknown {
  if (written === undefined) return readList(below, margin);
  if (written === '|' || written === '|-') return readBlock(below, margin, written === '|' ? '\n' : '');
  return below.some(Boolean) ? undefined : readScalar(written);
}

function readList(lines: string[], margin: number): unknown[] | undefined {
  const start = ITEM_START.exec(lines[0] ?? '')?.[0];
  if (!start || start.length - 2 < margin) return undefined;
  const items = lines.map((line) => (line.startsWith(start) ? readScalar(line.slice(start.length)) : undefined));
  return items.includes(undefined) ? undefined : items;
}

function readBlock(lines: string[], margin: number, ending: string): string | undefined {
  const indent = /^ */.exec(lines[0] ?? '')?.[0] ?? '';
  const isRegular = (line: string): boolean => line === '' || (line.startsWith(indent) && /[^ ]/.test(line));
  if (indent.length <= margin || !lines.every(isRegular)) return undefined;
  const kept = lines.slice(0, lines.findLastIndex(Boolean) + 1);
  return kept.map((line) => line.slice(indent.length)).join('\n') + ending;
}

function readScalar(text: string): unknown {
  if (PLAIN.test(text)) {
    if (NOT_PLAIN.test(text) || KEYWORD.test(text)) return undefined;
    // As in the full reader, an id such as 012345678e10 stays text.
    return /^\d/.test(text) && String(Number(text)) === text ? Number(text) : text;
  }
  if (SINGLE_QUOTED.test(text)) {
    const pieces = text.slice(1, -1).split("''");
    return pieces.some((piece) => piece.includes("'")) ? undefined : pieces.join("'");
  }
  try {
    const value: unknown = JSON.parse(text);
    // Only JSON's own spelling is sure to have no repeated key, and no number that the full reader keeps as text.
    return JSON.stringify(value) === text ? value : undefined;
  } catch {
    return undefined;
  }
}
