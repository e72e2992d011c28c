// What the prompt hook has to say.

import { clip, oneLine } from '../common/text.js';
import { memoryFilter } from '../memory/core/criteria.js';
import type { MemorySearcher } from '../memory/core/roles.js';
import { newerFirst } from '../memory/search/conflicts.js';
import { hybridSearch, type ScoredMatch } from '../memory/search/hybrid.js';
import { presentAll } from '../memory/search/listing.js';
import { isTurn } from '../model/memory.js';
import type { ListedMemory } from '../model/memory-labels.js';
import { queryTerms } from '../retrieval/tokens.js';

const MAX_MEMORIES = 4;
const LENGTHS = { query: 1000, queryEnd: 300 };
/** Nobody asked for these, so the bar is well above a search's, and shared words alone do not clear it. */
const GOOD = { score: 0.38, meaning: 0.33, byWordsAlone: 0.6, shareOfBest: 0.7 };
const SMALL_TALK = new Set(
  queryTerms(
    `yes yeah yep no nope ok okay sure fine good great nice perfect cool thanks thank please hello hi hey go ahead on
    continue proceed keep going try again retry next done looks sounds works now right lgtm`,
  ),
);

/** What a prompt is about, or undefined if it only keeps the conversation going. */
function queryIn(prompt: string): string | undefined {
  const words = oneLine(prompt.replace(/^\/[\w:-]+(?=\s|$)/, '')).replace(/\bOR\b/g, 'or');
  if (queryTerms(words).every((term) => SMALL_TALK.has(term))) return undefined;
  // After a pasted log, the question is at the end.
  return words.length > LENGTHS.query ? `${clip(words, LENGTHS.query)} OR ${words.slice(-LENGTHS.queryEnd)}` : words;
}

function isGood({ score, terms: { meaning } }: ScoredMatch): boolean {
  return meaning === undefined ? score >= GOOD.byWordsAlone : score >= GOOD.score && meaning >= GOOD.meaning;
}

/** Those already seen still take their places, so that asking again does not bring ever weaker ones. */
export async function memoriesForPrompt(context: MemorySearcher, prompt: string): Promise<ListedMemory[]> {
  const query = queryIn(prompt);
  if (!query) return [];
  const accept = memoryFilter(context, { only: (facts) => !isTurn(facts) });
  const good = (await hybridSearch(context, { query, accept, wanted: MAX_MEMORIES })).matches.filter(isGood);
  const bar = (good[0]?.score ?? 0) * GOOD.shareOfBest;
  const best = good.filter(({ score }) => score >= bar).slice(0, MAX_MEMORIES);
  const { hits, conflicts } = await newerFirst(context, best);
  const chosen = hits.map(({ facts }) => facts);
  return (await presentAll(context, chosen)).map((memory) => ({
    ...memory,
    score: best.find(({ facts }) => facts.id === memory.id)?.score,
    conflictsWith: conflicts.get(memory.id),
  }));
}
