// What the prompt hook has to say.

import { within } from '../common/async.js';
import { clip, oneLine } from '../common/text.js';
import type { Embedder } from '../embedding-server/embedder.js';
import type { History } from '../history/history.js';
import { memoryFilter } from '../memory/core/criteria.js';
import type { MemorySearcher } from '../memory/core/roles.js';
import { newerFirst } from '../memory/search/conflicts.js';
import { hybridSearch, type ScoredMatch } from '../memory/search/hybrid.js';
import { presentAll } from '../memory/search/listing.js';
import { isSmallTalk } from '../memory/transcripts/small-talk.js';
import { isTurn, type MemoryFacts } from '../model/memory.js';
import type { ListedMemory } from '../model/memory-labels.js';
import { historyForTask, turnsForTask } from './from-history.js';
import { isUnconfirmedRule } from './unconfirmed.js';

const MAX_MEMORIES = 4;
const LENGTHS = { query: 1000, queryEnd: 300 };
/** Nobody asked for these, so the bar is well above a search's, and shared words alone do not clear it. */
const GOOD = { score: 0.38, meaning: 0.33, byWordsAlone: 0.6, shareOfBest: 0.7 };

/** What a prompt is about, or undefined if it only keeps the conversation going. */
function queryIn(prompt: string): string | undefined {
  const words = oneLine(prompt.replace(/^\/[\w:-]+(?=\s|$)/, '')).replace(/\bOR\b/g, 'or');
  if (isSmallTalk(words)) return undefined;
  // After a pasted log, the question is at the end.
  return words.length > LENGTHS.query ? `${clip(words, LENGTHS.query)} OR ${words.slice(-LENGTHS.queryEnd)}` : words;
}

function isGood({ score, terms: { meaning } }: ScoredMatch): boolean {
  return meaning === undefined ? score >= GOOD.byWordsAlone : score >= GOOD.score && meaning >= GOOD.meaning;
}

/** Those already seen still take their places, so that asking again does not bring ever weaker ones. */
export async function savedMemories(context: MemorySearcher, query: string): Promise<ListedMemory[]> {
  const only = (facts: MemoryFacts): boolean =>
    !isTurn(facts) && (facts.status === 'active' || isUnconfirmedRule(facts, context.now));
  const accept = memoryFilter(context, { statuses: ['active', 'pending'], only });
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

export interface PromptSources {
  context: MemorySearcher;
  embedder: Embedder;
  /** Absent for a folder that is not indexed. */
  history?: History;
  /** The conversation that is asking, which knows its own turns. */
  sessionId?: string;
  /** For all but the saved memories, which should not be lost to a slow search of the rest. */
  patienceMs: number;
}

/** Saved memories, then the deciding turns of old conversations, then commits and documents. */
export async function memoriesForPrompt(prompt: string, sources: PromptSources): Promise<ListedMemory[]> {
  const { context, embedder, history, sessionId, patienceMs } = sources;
  const query = queryIn(prompt);
  if (!query) return [];
  const [saved, turns = [], derived = []] = await Promise.all([
    savedMemories(context, query),
    within(patienceMs, turnsForTask(context, query, sessionId)),
    history && within(patienceMs, historyForTask(history, context, embedder, query, patienceMs)),
  ]);
  const repeats = (turn: ListedMemory): boolean =>
    saved.some(
      ({ sourceIds, content = '' }) => sourceIds?.includes(turn.id) || turn.content?.includes(oneLine(content)),
    );
  return [...saved, ...turns.filter((turn) => !repeats(turn)), ...derived];
}
