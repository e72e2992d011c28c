// Finds where each row starts and ends, so that a file of any size is parsed a row at a time and a broken row costs
// only itself. One reader serves a list, one object a line, and an object with a `memories` list.
import { type ParseError, parse as parseWithComments, printParseErrorCode } from 'jsonc-parser';
import { CODE_FENCE, type Cursor } from './cursor.js';
import type { Entry } from './entry.js';

const GAP = /^(?:[\s,]+|\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$))*/;
/** Subcog's tool prints a summary above its export. */
const SUBCOG_SUMMARY = /^\s*GDPR Data Export[^{]*/;
const MEMORIES_KEY = /"memories"\s*:\s*\[/iy;
const NOT_MEMORIES = /^"(history|entities|relationships|prompts|templates)"\s*:\s*\[\s*\{/;

interface Extent {
  kind: 'value' | 'broken' | 'wrapper';
  end: number;
}

export async function* readJson(cursor: Cursor): AsyncGenerator<Entry> {
  cursor.take(SUBCOG_SUMMARY.exec(await cursor.peek(1000))?.[0].length ?? 0);
  let inside: 'list' | 'wrapper' | undefined;
  let lastWasBroken = false;
  for (;;) {
    const gap = await cursor.takeMatch(GAP);
    const { line } = cursor;
    const next = await cursor.peek(1);
    if (next === '' || next === '\x1a') {
      if (inside && !lastWasBroken) yield { line, reason: 'The file ends before its list does, so it may be cut off.' };
      return;
    }
    if (next === (inside ? ']' : '[')) {
      cursor.take(1);
      if (inside === 'wrapper') yield* skipRestOfWrapper(cursor);
      inside = inside ? undefined : 'list';
      continue;
    }
    const { kind, end } = await cursor.scan((text, atEnd) => measure(text, atEnd, !inside));
    if (kind === 'wrapper') {
      cursor.take(end);
      inside = 'wrapper';
      continue;
    }
    const row = await cursor.peek(end);
    if (CODE_FENCE.test(row)) {
      cursor.take(end);
      continue;
    }
    const parsed = parseRow(row);
    lastWasBroken = 'reason' in parsed && kind === 'broken';
    if ('value' in parsed) cursor.take(end);
    else await skipBrokenRow(cursor, gap, kind === 'value' ? end : undefined);
    yield { line, ...parsed };
  }
}

/** How far the value at the start of `text` goes, judging by its brackets and quotes alone. */
function measure(text: string, atEnd: boolean, mayWrap: boolean): Extent | undefined {
  if (!/^["[{]/.test(text)) {
    const end = text.slice(1).search(mayWrap ? /[\r\n]/ : /[\r\n,\]]/) + 1;
    return end > 0 || atEnd ? { kind: 'value', end: end || text.length } : undefined;
  }
  const open: string[] = [];
  const marks = /["[\]{}:,]|\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
  let previous = ':';
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    const { 0: mark, index } = match;
    if (mark.length > 1) continue;
    if (mark === '"') {
      MEMORIES_KEY.lastIndex = index;
      if (mayWrap && open.length === 1 && MEMORIES_KEY.test(text))
        return { kind: 'wrapper', end: MEMORIES_KEY.lastIndex };
      const end = stringEnd(text, index);
      if (end === text.length) break;
      if (text[end] !== '"') return { kind: 'broken', end };
      marks.lastIndex = end + 1;
    } else if (mark === '{' || mark === '[') {
      const isExpected = previous === ':' || (open.at(-1) === '[' && (previous === '[' || previous === ','));
      if (!isExpected) return { kind: 'broken', end: index };
      open.push(mark);
    } else if (mark === '}' || mark === ']') {
      if (open.pop() !== (mark === '}' ? '{' : '[')) return { kind: 'broken', end: index };
    }
    if (open.length === 0) return { kind: 'value', end: marks.lastIndex };
    previous = mark;
  }
  return atEnd ? { kind: 'broken', end: text.length } : undefined;
}

/** The position of the quote or line break that ends the string opened at `start`, else the text's length. */
function stringEnd(text: string, start: number): number {
  const stops = /["\r\n]|\\[^\r\n]/g;
  stops.lastIndex = start + 1;
  for (let stop = stops.exec(text); stop; stop = stops.exec(text)) if (stop[0].length === 1) return stop.index;
  return text.length;
}

/** The reason never quotes the row, which may hold a secret. */
function parseRow(text: string): { value: unknown } | { reason: string } {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return parseLeniently(text);
  }
}

function parseLeniently(text: string): { value: unknown } | { reason: string } {
  const errors: ParseError[] = [];
  try {
    const value: unknown = parseWithComments(text, errors, { allowTrailingComma: true });
    if (!errors[0]) return { value };
  } catch {
    return { reason: 'Not valid JSON: it is nested too deeply.' };
  }
  const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
  return { reason: `Not valid JSON: ${cause.toLowerCase()} at character ${errors[0].offset + 1} of the row.` };
}

/** Goes on at the next line that opens a row or closes the list, or at the row's own end if that comes first. */
async function skipBrokenRow(cursor: Cursor, gapBefore: string, end: number | undefined): Promise<void> {
  const indent = gapBefore.length - 1 - Math.max(gapBefore.lastIndexOf('\n'), gapBefore.lastIndexOf('\r'));
  const closing = indent > 0 ? `|[ \\t]{0,${indent - 1}}\\]` : '';
  const nextRow = new RegExp(`[\\r\\n](?:[ \\t]{0,${indent}}\\{${closing})`);
  const length = await cursor.scan((text, atEnd) => {
    const found = text.slice(0, end).search(nextRow);
    return found > 0 ? found : (end ?? (atEnd ? text.length : undefined));
  });
  cursor.take(length);
}

async function* skipRestOfWrapper(cursor: Cursor): AsyncGenerator<Entry> {
  for (let depth = 1; depth > 0; ) {
    await cursor.takeMatch(/^[^"[\]{}]*/);
    const ahead = await cursor.peek(60);
    if (ahead === '') return;
    const section = depth === 1 ? NOT_MEMORIES.exec(ahead)?.[1] : undefined;
    if (section) yield { note: `Only memories are imported: the file's "${section}" list was left out.` };
    const isNested = depth > 1 && ahead.startsWith('{');
    const extent =
      isNested || ahead.startsWith('"') ? await cursor.scan((text, atEnd) => measure(text, atEnd, false)) : undefined;
    cursor.take(extent?.end || 1);
    if (!extent) depth += /^[[{]/.test(ahead) ? 1 : -1;
  }
}
