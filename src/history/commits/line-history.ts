// The commits that made some lines what they are. Git follows the lines back, through renames too.

import { diffArrays } from 'diff';
import { runGit } from '../../common/git.js';
import { DAY_MS } from '../../common/time.js';
import { wordsOf } from '../../retrieval/tokens.js';

export interface LineRange {
  startLine: number;
  endLine: number;
}

const MAX_FOLLOWED = 30;
const MAX_EDITS = 2000;
/** With less than this share of their words in common, the lines before a commit were other code. */
const SAME_CODE = 0.5;
const INERT = ['--no-ext-diff', '--no-textconv', '--no-show-signature', '--no-notes', '--no-color', '--no-follow'];

const hasWord = (line: string): boolean => /[\p{L}\p{N}]{2}/u.test(line);

/** Where lines of a file that has uncommitted edits are in its committed version. Undefined if they are all new. */
export function committedRange(committed: string[], current: string[], range: LineRange): LineRange | undefined {
  const kept: number[] = [];
  let [old, line] = [1, 1];
  const isInside = (at: number): boolean => at >= range.startLine && at <= range.endLine;
  const changes = diffArrays(committed, current, { maxEditLength: MAX_EDITS }) ?? [];
  for (const [position, { added, removed, value }] of changes.entries()) {
    const successor = changes[position + 1];
    if (removed && successor?.added && isSameCode(value, successor.value)) {
      const isCovered = isInside(line) && isInside(line + successor.value.length - 1);
      if (isCovered) kept.push(old, old + value.length - 1);
    } else if (!added && !removed) {
      // A blank line or a brace of new code is matched with any other.
      for (const [offset, text] of value.entries())
        if (isInside(line + offset) && hasWord(text)) kept.push(old + offset);
    }
    if (!added) old += value.length;
    if (!removed) line += value.length;
  }
  return kept.length > 0 ? { startLine: kept[0] as number, endLine: kept.at(-1) as number } : undefined;
}

function isSameCode(before: readonly string[], after: readonly string[]): boolean {
  const [old, current] = [new Set(wordsOf(before.join('\n'))), new Set(wordsOf(after.join('\n')))];
  const shared = [...old].filter((word) => current.has(word)).length;
  return shared > 0 && shared >= SAME_CODE * Math.min(old.size, current.size);
}

/** Hashes, newest first, without those that only changed the layout. `since` is the time of the file's first commit. */
export async function followLines(
  root: string,
  head: string,
  path: string,
  range: LineRange,
  since: number,
): Promise<string[]> {
  // Git sorts all the commits that it may walk before it looks at the first.
  const bounds = [`--max-count=${MAX_FOLLOWED}`, `--max-age=${Math.max(0, Math.floor((since - DAY_MS) / 1000))}`];
  const lines = `-L${range.startLine},${range.endLine}:${path}`;
  // In a partial clone it fails part of the way, and what it found until then holds.
  const { output } = await runGit(root, ['log', ...INERT, '--format=%x00%H', ...bounds, lines, head]);
  const hashes: string[] = [];
  const strays = new Set<string>();
  for (const entry of output.toString().split(/^\0/m).slice(1)) {
    const [hash = '', ...patch] = entry.split('\n');
    const { before, after } = ownSides(runsOf(patch), strays);
    if (withoutLayout(before) === withoutLayout(after)) continue;
    hashes.push(hash);
    // Git goes on with whatever the new code replaced.
    if (!isSameCode(before, after)) break;
  }
  return hashes;
}

/** Lines that a commit left alone, or replaced at one go. */
interface Run {
  before: string[];
  after: string[];
  isChange: boolean;
}

function runsOf(patch: readonly string[]): Run[] {
  const runs: Run[] = [];
  for (const line of patch.slice(patch.findIndex((each) => each.startsWith('@@')))) {
    const [mark, text] = [line.charAt(0), line.slice(1).trim()];
    if (!/[ +-]/.test(mark) || !text) continue;
    if (mark === ' ' || !runs.at(-1)?.isChange) runs.push({ before: [], after: [], isChange: mark !== ' ' });
    if (mark !== '+') runs.at(-1)?.before.push(text);
    if (mark !== '-') runs.at(-1)?.after.push(text);
  }
  return runs;
}

/**
 * The lines that are followed, before and after a commit. When a change at their edge also removed the code next to
 * them, git follows that too from then on. Such lines are added to `strays`, and changes to them do not count.
 */
function ownSides(runs: readonly Run[], strays: Set<string>): Pick<Run, 'before' | 'after'> {
  const isOwn = ({ after }: Run): boolean => after.some((line) => hasWord(line) && !strays.has(line));
  const own = runs.slice(Math.max(0, runs.findIndex(isOwn)), runs.findLastIndex(isOwn) + 1);
  const before = own.flatMap(({ before, after, isChange }, at) => {
    if (!isChange || before.length <= after.length) return before;
    const wasKept = (line: string): boolean => after.some((other) => isSameCode([line], [other]));
    const start = at === 0 ? Math.max(0, before.findIndex(wasKept)) : 0;
    return before.slice(start, at === own.length - 1 ? start + after.length : undefined);
  });
  const after = own.flatMap((run) => run.after);
  const kept = new Set(before);
  for (const line of runs.flatMap((run) => run.before)) if (!kept.has(line) && hasWord(line)) strays.add(line);
  return { before, after };
}

/** Formatters also change quotes, and add or drop commas and semicolons. */
function withoutLayout(lines: readonly string[]): string {
  return lines.join('').replace(/[\s,;'"]+/g, '');
}
