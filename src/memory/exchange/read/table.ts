import { FoveaError } from '../../../common/errors.js';
import { clip, counted } from '../../../common/text.js';
import { fieldNamed } from '../fields.js';
import { unguardFormula } from '../formula-guard.js';
import { DELIMITERS, splitRecord } from './cells.js';
import { CODE_FENCE, type Cursor } from './cursor.js';
import type { Entry } from './entry.js';

/** For a table of one column, whose text may hold any of the others. */
const NO_DELIMITER = '';
const HEADER_SEARCH_LINES = 30;
const HEADER_SEARCH_LENGTH = 64_000;

interface Header {
  names: string[];
  delimiter: string;
  /** Where the rows begin. */
  end: number;
  knownNames: number;
}

/** Reads CSV or TSV. The header tells which, whatever the file is called. */
export async function* readTable(cursor: Cursor): AsyncGenerator<Entry> {
  const head = await cursor.peek(HEADER_SEARCH_LENGTH);
  if (head.trim() === '') return;
  const header = findHeader(head);
  if (!header) {
    const first = await cursor.takeMatch(/^\s*[^\r\n]*/);
    throw new FoveaError(
      'refused',
      `No header names a "content" column (or text, memory or body). The file starts with: ${clip(first.trim(), 80)}`,
    );
  }
  const { names, delimiter } = header;
  cursor.take(header.end);
  while ((await cursor.peek(1)) !== '') {
    const { line } = cursor;
    const { cells, end } = await cursor.scan((text, atEnd) => splitRecord(text, delimiter, atEnd));
    cursor.take(end);
    if (!cells) {
      yield { line, reason: 'A quote opens here and is not closed. Inside quotes, write a quote twice ("").' };
      continue;
    }
    const width = cells.findLastIndex((cell) => cell !== '' && cell !== '\x1a') + 1;
    const repeatsHeader = names.length > 1 && names.every((name, column) => name === cells[column]);
    const [first = ''] = cells;
    if (width === 0 || repeatsHeader || (width === 1 && CODE_FENCE.test(first))) continue;
    if (names.length > 1 && /^(?:grand |sub)?total:?$/i.test(first)) {
      yield { note: `Left out the row of totals on line ${line}.` };
      continue;
    }
    if (width > names.length) {
      const advice = `Put quotes around text that holds ${JSON.stringify(delimiter)}.`;
      yield { line, reason: `It has ${counted(width, 'cell')}, but the header has ${names.length}. ${advice}` };
      continue;
    }
    const filled = names.map((name, column) => [name, unguardFormula(cells[column] ?? '')]).filter(([, cell]) => cell);
    yield { line, value: Object.fromEntries(filled) };
  }
}

/** The line near the top that names the most fields, content among them. A title above it may be "Memory". */
export function findHeader(head: string): Header | undefined {
  let best: Header | undefined;
  for (const { 0: line, index } of [...head.matchAll(/[^\r\n]+/g)].slice(0, HEADER_SEARCH_LINES)) {
    for (const delimiter of DELIMITERS) {
      const names = splitRecord(line, delimiter, true)?.cells ?? [];
      const fields = names.flatMap((name) => fieldNamed(name)?.field ?? []);
      const knownNames = new Set(fields).size;
      if (!fields.includes('content') || (best && knownNames <= best.knownNames)) continue;
      const end = index + line.length;
      best = { names: distinct(names), delimiter: names.length > 1 ? delimiter : NO_DELIMITER, end, knownNames };
    }
    // Lines further down are rows, whatever they say.
    if (best && best.knownNames > 1) break;
  }
  return best;
}

/** Keeps a repeated column from overwriting the first of its name. */
function distinct(names: string[]): string[] {
  return names.map((name, column) => (name && names.indexOf(name) === column ? name : `column ${column + 1}`));
}
