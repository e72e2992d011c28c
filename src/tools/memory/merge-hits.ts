// How commits and documents take their places among the memories that find_memory returns.
import type { MemoryHit } from '../../drilldown/memory/hits.js';
import { isWithin, type Period } from '../../memory/search/period.js';
import type { TopHits } from '../../memory/search/top-hits.js';

/** What somebody chose to save comes before a commit or document that fits no better than this much. */
const SAVED_MARGIN = 0.15;

export interface Hits extends Pick<TopHits, 'mode' | 'partial' | 'notes'> {
  results: MemoryHit[];
}

export interface HistoryHits extends Hits {
  /** Those that only share words with the query, for when nothing else is found. */
  fallbacks: MemoryHit[];
  /** What is dated within this comes first. */
  period?: Period;
}

export function rankOf({ score, origin, occurredAt }: MemoryHit, period: Period | undefined): number {
  const isInPeriod = period && isWithin(Date.parse(occurredAt), period);
  return score + (origin === 'memory' ? SAVED_MARGIN : 0) + (isInPeriod ? 2 : 0);
}

/** Each list keeps its own order. */
function interleaved(stored: readonly MemoryHit[], { results, period }: HistoryHits): MemoryHit[] {
  const [memories, all] = [[...stored], [] as MemoryHit[]];
  for (const hit of results) {
    // A period that is only listed scores 1 throughout, and goes by date.
    const leads = (memory: MemoryHit): boolean =>
      memory.score === 1 && hit.score === 1
        ? memory.occurredAt >= hit.occurredAt
        : rankOf(memory, period) > rankOf(hit, period);
    // A deciding turn goes before the turns that only resemble the task.
    const isRival = ({ origin }: MemoryHit): boolean => origin !== hit.origin;
    all.push(...memories.splice(0, memories.findLastIndex((memory) => isRival(memory) && leads(memory)) + 1), hit);
  }
  return [...all, ...memories];
}

export function merged(
  { missNotes = [], ...stored }: Hits & Pick<TopHits, 'missNotes'>,
  history: HistoryHits,
  limit: number,
): Hits {
  const notes = [...new Set([...stored.notes, ...history.notes])];
  const partial = stored.partial || history.partial;
  if (history.results.length === 0) {
    const fallbacks = stored.results.length === 0 ? history.fallbacks.slice(0, limit) : [];
    return {
      results: [...stored.results, ...fallbacks],
      mode: fallbacks.length > 0 ? 'keyword' : stored.mode,
      partial,
      notes,
    };
  }
  // Memories that missed the threshold are for when nothing else answers. Recent ones come on top of the limit.
  const kept = stored.results.filter(
    ({ id, recent }) => (recent || missNotes.length === 0) && !history.results.some((hit) => hit.id === id),
  );
  return {
    results: interleaved(kept, history).filter(({ recent }, at) => at < limit || recent),
    mode: history.mode === 'hybrid' && missNotes.length === 0 ? stored.mode : history.mode,
    partial,
    notes: notes.filter((note) => !missNotes.includes(note)),
  };
}
