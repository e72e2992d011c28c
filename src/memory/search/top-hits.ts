import { withRetries } from '../../common/retry.js';
import { counted } from '../../common/text.js';
import type { Memory, MemoryFacts, MemoryRecord } from '../../model/memory.js';
import { localTime } from '../../model/times.js';
import { belowThresholdNote, type Lens } from '../../model/zoom.js';
import { type MemoryCriteria, memoryFilter } from '../core/criteria.js';
import { type Accept, newest } from '../core/memory-index.js';
import type { MemoryLookup, MemorySearcher } from '../core/roles.js';
import { withAliases } from '../knowledge/memory-links.js';
import { newerFirst } from './conflicts.js';
import { hybridSearch, type ScoredMatch } from './hybrid.js';
import { findTimePhrase, isWithin, type TimePhrase } from './period.js';

export interface TopHitsRequest extends MemoryCriteria {
  query: string;
  includeRecent: number;
  keywordFallback: boolean;
  recencyBoost: boolean;
}

interface Choice extends Pick<ScoredMatch, 'facts' | 'score' | 'terms' | 'passage'> {
  fallback?: true;
  recent?: true;
  /** The ids of hits that differ from it in one value. */
  conflictsWith?: string[];
}

export interface TopHit extends Omit<Choice, 'facts'> {
  memory: Memory;
}

export interface TopHits {
  found: TopHit[];
  /** The query without its time phrase. */
  topic: string;
  mode: 'hybrid' | 'keyword';
  partial: boolean;
  notes: string[];
  /** Those of the notes which say that no memory reached the threshold. */
  missNotes?: string[];
}

interface Choices extends Omit<TopHits, 'found'> {
  chosen: Choice[];
  /** Everything that was scored. */
  matches: ScoredMatch[];
}

/** The search behind find_memory: time phrases, the threshold, the keyword fallback and recent memories. */
export async function topHits(context: MemorySearcher, request: TopHitsRequest, lens: Lens): Promise<TopHits> {
  const accept = memoryFilter(context, await withAliases(context, request));
  const when = findTimePhrase(request.query, context.now);
  const { chosen, matches, ...findings } =
    when && !when.topic ? listPeriod(context, accept, when, lens) : await rank(context, request, accept, when, lens);
  if (when) {
    findings.notes.unshift(
      `"${when.phrase}" was read as ${localTime(when.start)} to ${localTime(when.end - 1)}, local time.`,
    );
  }

  for (const facts of request.includeRecent > 0 ? newest(context.index.filter(accept), request.includeRecent) : []) {
    const isIt = (other: { facts: MemoryFacts }): boolean => other.facts.id === facts.id;
    const choice = chosen.find(isIt);
    if (choice) choice.recent = true;
    else chosen.push({ facts, score: 0, terms: {}, ...matches.find(isIt), recent: true });
  }

  const { settings, signal } = context.caller;
  const read = (): Promise<MemoryRecord[]> => context.read(chosen.map(({ facts }) => facts));
  const records = await withRetries(read, { retries: settings.findMemoryRetries, signal });
  const byId = new Map(records.map((record) => [record.id, record]));
  const found = chosen.flatMap(({ facts, score, terms, passage, fallback, recent, conflictsWith }) => {
    const record = byId.get(facts.id);
    return record ? { memory: context.present(record), score, terms, passage, fallback, recent, conflictsWith } : [];
  });
  return { ...findings, found, notes: [...findings.notes, ...context.notes] };
}

function listPeriod(context: MemoryLookup, accept: Accept, when: TimePhrase, { limit }: Lens): Choices {
  const within = context.index.filter((facts) => isWithin(facts.occurredAt, when) && accept(facts));
  const chosen = newest(within, limit).map((facts) => ({ facts, score: 1, terms: { period: 1 } }));
  const more = `That period has ${counted(within.length, 'memory', 'memories')}; these are the newest. Raise limit for more.`;
  return { chosen, matches: [], topic: '', mode: 'hybrid', partial: false, notes: within.length > limit ? [more] : [] };
}

async function rank(
  context: MemorySearcher,
  { query, keywordFallback, recencyBoost }: TopHitsRequest,
  accept: Accept,
  period: TimePhrase | undefined,
  { limit, threshold }: Lens,
): Promise<Choices> {
  const topic = period?.topic ?? query;
  const search = await hybridSearch(context, { query: topic, accept, wanted: limit, period, recencyBoost });
  const { matches, lacksVectors, partial, notes } = search;
  let chosen: Choice[] = matches.filter(({ score }) => score >= threshold);
  const missNotes: string[] = [];
  if (lacksVectors && !keywordFallback) {
    notes.push('Keyword matches are left out, because keywordFallback is false.');
    chosen = [];
  } else if (chosen.length === 0 && matches.length > 0) {
    missNotes.push(belowThresholdNote(Math.max(...matches.map(({ score }) => score)), threshold));
    if (keywordFallback) chosen = matches.filter(({ sharesWords }) => sharesWords).map(asFallback);
    if (chosen.length > 0) missNotes.push('These only share words with the query, and may be beside the point.');
  } else if (lacksVectors) chosen = chosen.map(asFallback);
  const mode = lacksVectors || chosen[0]?.fallback ? 'keyword' : 'hybrid';
  const { hits, conflicts, notesOn } = await newerFirst(context, chosen);
  notes.push(...missNotes, ...notesOn(hits.slice(0, limit)));
  chosen = hits.slice(0, limit).map((hit) => ({ ...hit, conflictsWith: conflicts.get(hit.facts.id) }));
  return { chosen, matches, topic, mode, partial, notes, missNotes };
}

function asFallback(choice: Choice): Choice {
  return { ...choice, fallback: true };
}
