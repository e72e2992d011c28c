import { idSuffix } from '../code/lookup/refs.js';
import { clip, counted, oneLine } from '../common/text.js';
import type { AnchoredCode } from '../memory/anchors/changes.js';
import type { Anchor, Freshness } from '../model/memory.js';
import { localDate } from '../model/times.js';
import { numbered } from './source-text.js';

const MAX_LISTED = 12;
const MAX_LINE_LENGTH = 200;
const MEANINGS: Record<Freshness, string> = {
  fresh: '',
  stale: 'stale: the code has changed',
  history: 'history: the code has changed since this bug, which may be fixed',
  orphaned: 'orphaned: the code is gone',
  elsewhere: 'elsewhere: the code is on another branch',
};

function anchorLine(anchor: Anchor): string {
  const { path, name, freshness, was } = anchor;
  const remarks = [freshness ? MEANINGS[freshness] : 'not checked here', was && `was ${was}`]
    .filter(Boolean)
    .join('; ');
  const plain = (text: string): string => clip(oneLine(text), 240);
  return `${plain(`${name ?? ''} ${path}`)}${idSuffix(anchor)}${remarks && ` (${plain(remarks)})`}`;
}

export function anchorLines(anchors: readonly Anchor[]): string[] {
  const lines = anchors.slice(0, MAX_LISTED).map((anchor) => `Anchored to ${anchorLine(anchor)}`);
  return anchors.length > MAX_LISTED ? [...lines, `… and ${anchors.length - MAX_LISTED} more anchors.`] : lines;
}

/** Each anchor with its code and what changed, in at most `maxLines` lines of each. */
export function anchoredCodeLines(anchors: readonly AnchoredCode[], maxLines: number): string[] {
  const excerpt = (text: string, format: (lines: string[]) => string): string[] => {
    const lines = text.split('\n');
    const shown = lines.slice(0, maxLines).map((line) => clip(line, MAX_LINE_LENGTH));
    const rest = lines.length > maxLines ? [`  … ${counted(lines.length - maxLines, 'more line')}`] : [];
    return shown.length > 0 ? [format(shown), ...rest] : rest;
  };
  const quoted = (lines: string[]): string => lines.map((line) => `  ${line}`).join('\n');
  return anchors.flatMap((anchor) => {
    const { code, startLine = 1, diff, confirmedCode, confirmedAt, commit, branch, isCut } = anchor;
    const lines = [`Anchored to ${anchorLine(anchor)}`];
    if (maxLines === 0) return lines;
    const where = [commit && ` at ${commit.slice(0, 8)}`, branch && ` on ${clip(oneLine(branch), 80)}`].join('');
    const confirmed = `it was confirmed (${localDate(confirmedAt)}${where})`;
    if (diff) lines.push(`Changed since ${confirmed}:`, ...excerpt(diff, quoted));
    if (diff === '')
      lines.push(`What changed since ${confirmed} is in a part that was not kept: a secret, or the end of long code.`);
    if (confirmedCode) lines.push(`When ${confirmed}:`, ...excerpt(confirmedCode, quoted));
    if (code) lines.push('Now:', ...excerpt(code, (shown) => numbered(shown, startLine)));
    if (isCut) lines.push('Only the start of this code is kept and compared here.');
    return lines;
  });
}

/** One line for a list, if any of its memories is about code that has moved on. */
export function staleAdvice(memories: readonly { freshness?: Freshness }[]): string | false {
  return (
    memories.some(({ freshness }) => freshness === 'stale' || freshness === 'orphaned') &&
    'Stale or orphaned: its code has changed or gone since. drill_down on the memory at zoomLevel "close" shows how; then confirm, correct or delete it.'
  );
}

/** What to do about a memory whose code has moved on. */
export function freshnessAdvice(freshness: Freshness | undefined, showsChanges: boolean): string | false {
  return (
    (freshness === 'stale' || freshness === 'orphaned') &&
    `${showsChanges ? '' : 'drill_down at zoomLevel "close" shows what changed. '}If it still holds, call memory_update with confirm; if not, correct or delete it.`
  );
}
