// The commits that made some lines what they are. Git follows the lines back, through renames too.
import { diffArrays } from 'diff';
import { runGit } from '../../common/git.js';
import { wordsOf } from '../../retrieval/tokens.js';

export interface LineRange {
  startLine: number;
  endLine: number;
}

const MAX_FOLLOWED = 30;
const MAX_EDITS = 2000;
const DAY_MS = 86_400_000;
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
  for (const entry of output.toString().split(/^\0/m).slice(1)) {
    const [hash = '', ...patch] = entry.split('\n');
    const hunks = patch.slice(patch.findIndex((line) => line.startsWith('@@')));
    const side = (marks: string): string[] =>
      hunks.flatMap((line) => (line && marks.includes(line.charAt(0)) ? line.slice(1) : []));
    const [before, after] = [side(' -'), side(' +')];
    if (withoutLayout(before) === withoutLayout(after)) continue;
    hashes.push(hash);
    // Git goes on with whatever the new code replaced.
    if (!isSameCode(before, after)) break;
  }
  return hashes;
}

/** Formatters also change quotes, and add or drop commas, semicolons and brackets at the ends of lines. */
function withoutLayout(lines: readonly string[]): string {
  return lines.join('').replace(/[\s,;'"]+/g, '');
}
