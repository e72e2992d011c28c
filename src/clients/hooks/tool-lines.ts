// Which lines of a file a tool call read or edited.
import { readFileSync } from 'node:fs';
import { statsOf } from '../../common/checkout.js';
import type { LineRange } from '../../model/code.js';

type Fields = Record<string, unknown>;

const MAX_FILE_BYTES = 2e6;
const MAX_RANGES = 50;
export const LAST_LINE = 1e9;
const KEYS = {
  start: ['offset', 'start_line', 'startLine', 'start_line_one_indexed'],
  end: ['end_line', 'endLine', 'end_line_one_indexed_inclusive'],
  after: ['new_string', 'newString', 'new_str'],
  before: ['old_string', 'oldString', 'old_str'],
};

interface Replacement {
  before: string;
  after: string;
}

const firstOf = (args: Fields, keys: string[]): unknown => keys.map((key) => args[key]).find((value) => value != null);
const linesIn = (text: string): string[] => text.split(/\r?\n/);

export function fileLines(path: string): string[] {
  const stats = statsOf(path);
  try {
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? linesIn(readFileSync(path, 'utf8')) : [];
  } catch {
    return [];
  }
}

function rangeRead(args: Fields): LineRange[] | undefined {
  const [from, to] = Array.isArray(args.view_range)
    ? args.view_range
    : [firstOf(args, KEYS.start), firstOf(args, KEYS.end)];
  const [start, end, limit] = [from, to, args.limit].map((value) =>
    Number(value) >= 1 ? Math.floor(Number(value)) : undefined,
  );
  if (!start && !end && !limit) return undefined;
  const startLine = start ?? 1;
  return [{ startLine, endLine: end ?? (limit ? startLine + limit - 1 : LAST_LINE) }];
}

/** Where `text` is in a file, without the lines at either end that `other` has too. Those only say where it is. */
function rangesOf(file: string, text: string, other: string): LineRange[] {
  const [own, others] = [linesIn(text), linesIn(other)];
  const head = Math.max(
    0,
    own.findIndex((line, at) => line !== others[at]),
  );
  const tail = Math.max(
    0,
    own.toReversed().findIndex((line, at) => line !== others.at(-1 - at)),
  );
  const sought = own.join('\n');
  const ranges: LineRange[] = [];
  let line = 1;
  for (const before of sought.trim() ? file.split(sought, MAX_RANGES + 1).slice(0, -1) : []) {
    line += linesIn(before).length - 1;
    ranges.push({ startLine: line + head, endLine: line + Math.max(head, own.length - 1 - tail) });
    line += own.length - 1;
  }
  return ranges;
}

/** An edit that failed has left the old text. */
function rangesEdited(path: string, edits: readonly Replacement[]): LineRange[] | undefined {
  const file = fileLines(path).join('\n');
  const ranges = edits.slice(0, MAX_RANGES).map(({ before, after }) => {
    const made = rangesOf(file, after, before);
    return made.length > 0 ? made : rangesOf(file, before, after);
  });
  return ranges.length > 0 && ranges.every(({ length }) => length > 0) ? ranges.flat() : undefined;
}

/** Claude Code reports an edit as a diff, which also places a deletion. */
function rangesInDiff(hunks: unknown): LineRange[] | undefined {
  const ranges = [hunks ?? []].flat().flatMap((hunk) => {
    const { newStart, lines } = Object(hunk);
    if (typeof newStart !== 'number' || !Array.isArray(lines)) return [];
    const lineAt = (at: number): number => newStart + lines.slice(0, at).filter((line) => !/^[-\\]/.test(line)).length;
    const isChange = (line: string): boolean => /^[-+]/.test(line);
    const [first, last] = [lines.findIndex(isChange), lines.findLastIndex(isChange)];
    const endLine = Math.max(1, lineAt(last + 1) - 1);
    return { startLine: Math.min(lineAt(first), endLine), endLine };
  });
  return ranges.length > 0 ? ranges.slice(0, MAX_RANGES) : undefined;
}

/** For a tool that names one file. */
export function linesUsed(path: string, args: Fields, response?: unknown): LineRange[] | undefined {
  const edits = [args.edits ?? args].flat().flatMap((edit) => {
    const [before, after] = [KEYS.before, KEYS.after].map((keys) => firstOf(Object(edit), keys));
    return typeof before === 'string' && typeof after === 'string' ? { before, after } : [];
  });
  if (edits.length === 0) return rangeRead(args);
  return rangesInDiff(Object(response).structuredPatch) ?? rangesEdited(path, edits);
}

/** For one file's part of a patch in Codex's form, which has no line numbers. */
export function linesPatched(path: string, patch: string): LineRange[] | undefined {
  const side = (hunk: string, sign: string): string =>
    linesIn(hunk.replace(/^\r?\n|\r?\n$/g, ''))
      .flatMap((line) => (line === '' || line[0] === ' ' || line[0] === sign ? line.slice(1) : []))
      .join('\n');
  const hunks = patch.split(/^@@.*$/m).filter((hunk) => /^[-+]/m.test(hunk));
  return rangesEdited(
    path,
    hunks.map((hunk) => ({ before: side(hunk, '-'), after: side(hunk, '+') })),
  );
}
