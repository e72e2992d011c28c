import { structuredPatch } from 'diff';
import { isTransient } from '../../common/errors.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { StoredVersion } from '../../model/anchor.js';
import type { Anchor, MemoryRecord } from '../../model/memory.js';
import { MASK } from '../../redaction/source.js';
import { REDACTED } from '../../redaction/values.js';
import { type FreshnessReport, isWrittenOff } from './freshness.js';
import { presentAnchor } from './present.js';
import { keptText, maskedVersion } from './versions.js';

/** Code that was rewritten from scratch has no useful diff, and would take long to find one. */
const MAX_EDITS = 400;

export interface AnchoredCode extends Anchor {
  /** The code as it is now, and the number of its first line. */
  code?: string;
  startLine?: number;
  /** Whether `code` or `confirmedCode` is only the start, and so `diff` may miss a change. */
  isCut?: true;
  confirmedAt: string;
  commit?: string;
  branch?: string;
  /** For stale code: a unified diff from the version that was confirmed. */
  diff?: string;
  /** The version that was confirmed, when there is no diff to show it. */
  confirmedCode?: string;
}

/** Each anchor's code now, and how it differs from what the memory was last confirmed against. */
export function anchoredCode(report: FreshnessReport, { id, anchors = [] }: MemoryRecord): AnchoredCode[] {
  return anchors.flatMap((anchor, at) => {
    const verdict = report.verdicts.get(id)?.[at];
    const stored = anchor.versions.at(verdict?.version ?? -1);
    if (!stored || stored.isFolder || isWrittenOff(anchor, verdict)) return [];
    // A call may come before `maskStoredAnchors` is done.
    const version = maskedVersion(stored);
    const { commit, branch, confirmedAt, text, textIs } = version;
    const shown: AnchoredCode = {
      ...presentAnchor(report, anchor, verdict),
      confirmedAt: new Date(confirmedAt).toISOString(),
      commit,
      branch,
    };
    const source = sourceNow(report, verdict?.place);
    if (source === undefined) return { ...shown, confirmedCode: text, isCut: textIs === 'cut' || undefined };
    const now = keptText(source);
    const startLine = verdict?.place?.definition.startLine ?? 1;
    const isStale = shown.freshness === 'stale' || shown.freshness === 'history';
    const diff = isStale ? diffOf(version, now, startLine) : undefined;
    const isCut = now.isCut || (isStale && textIs === 'cut') || undefined;
    return {
      ...shown,
      code: now.text,
      startLine,
      isCut,
      diff,
      confirmedCode: isStale && diff === undefined ? text : undefined,
    };
  });
}

function sourceNow({ worktree }: FreshnessReport, place: Place | undefined): string | undefined {
  try {
    return place && worktree?.sourceOf(place);
  } catch (error) {
    if (!isTransient(error)) throw error;
    return undefined;
  }
}

/** Empty when the change is in a part that was redacted or cut. */
function diffOf(before: StoredVersion, now: { text: string; isCut: boolean }, startLine: number): string | undefined {
  const options = { context: 2, maxEditLength: MAX_EDITS };
  // A secret that was stored under the other mark has not changed for that.
  const old = now.text.includes(REDACTED) ? before.text : before.text.replaceAll(REDACTED, MASK);
  const hunks = structuredPatch('', '', `${old}\n`, `${now.text}\n`, '', '', options)?.hunks;
  // Two texts that were cut end at different lines, which is no change.
  const last = hunks?.at(-1);
  if (last && (now.isCut || before.textIs === 'cut')) while (/^[-+]/.test(last.lines.at(-1) ?? '')) last.lines.pop();
  return hunks
    ?.filter(({ lines }) => lines.some((line) => /^[-+]/.test(line)))
    .flatMap(({ newStart, lines }) => [`@@ line ${startLine + newStart - 1} @@`, ...lines])
    .join('\n');
}
