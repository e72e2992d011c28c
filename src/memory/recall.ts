import type { Memory } from '../common/memory.js';
import type { Intent } from '../search/memory-intent.js';
import { wordsScore } from '../search/memory-ranking.js';
import type { MemoryContext } from './context.js';
import { listMemories, presentAll } from './listing.js';
import { type SearchMode, searchMemories } from './search.js';
import { acceptor, type Selection } from './selection.js';

const DEFAULT_LIMITS = { search: 10, listing: 50 };
const MIN_SCORE = 0.25;

export interface RecallRequest extends Selection {
  query?: string;
  mode?: SearchMode;
  limit?: number;
  offset?: number;
}

export interface Recalled {
  results: (Memory & { score?: number; fallback?: true })[];
  total: number;
  intent: Intent;
  notes: string[];
}

/** One page of a search, or of a listing when there is no query. */
export async function recall(context: MemoryContext, request: RecallRequest): Promise<Recalled> {
  const { query = '*', mode = 'hybrid', offset = 0 } = request;
  const accept = acceptor(context, request);
  const standing = context.notes;
  if (query === '*') {
    const page = await listMemories(context, accept, request.limit ?? DEFAULT_LIMITS.listing, offset);
    return { ...page, intent: 'general', notes: [...standing] };
  }

  const end = offset + (request.limit ?? DEFAULT_LIMITS.search);
  const search = await searchMemories(context, { query, accept, mode, wanted: end });
  const { matches, wordMatches, intent, lacksVectors, notes } = search;
  let threshold = mode === 'text' || lacksVectors ? 0 : MIN_SCORE;
  let passing = matches.filter(({ score }) => score >= threshold);
  const fallsBack = passing.length === 0 && matches.some(({ sharesWords }) => sharesWords);
  if (fallsBack) {
    notes.push('Nothing is close in meaning. These only share words with the query, and may be beside the point.');
    [threshold, passing] = [0, matches.filter(({ sharesWords }) => sharesWords)];
  }

  // Good keyword matches that were not among the candidates will be on later pages, so they count.
  const scored = new Set(matches.map(({ facts }) => facts.id));
  const beyond = wordMatches.flatMap((words) => words.idsWhere((match) => wordsScore(match) >= threshold));
  const unscored = beyond.filter((id) => !scored.has(id));
  const total = passing.length + (wordMatches.length > 1 ? new Set(unscored).size : unscored.length);

  const page = passing.slice(offset, end);
  const scores = new Map(page.map(({ facts, score }) => [facts.id, score]));
  const fallback = fallsBack || lacksVectors || undefined;
  const memories = await presentAll(
    context,
    page.map(({ facts }) => facts),
  );
  const results = memories.map((memory) => ({ ...memory, score: scores.get(memory.id), fallback }));
  return { results, total, intent, notes: [...notes, ...standing] };
}
