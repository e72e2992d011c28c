// find_memory's search of commits and documents, and of what conversations settled.

import { messageOf } from '../../common/errors.js';
import { counted } from '../../common/text.js';
import { historyHitOf } from '../../drilldown/history/hits.js';
import type { HitOptions, MemoryHit } from '../../drilldown/memory/hits.js';
import { hitOf } from '../../drilldown/memory/hits.js';
import { decisionsAbout } from '../../history/decisions.js';
import type { History } from '../../history/history.js';
import { meaningFor } from '../../history/search/meaning.js';
import { searchHistory } from '../../history/search/search.js';
import type { MemoryContext } from '../../memory/context.js';
import { type MemoryCriteria, timesAskedFor } from '../../memory/core/criteria.js';
import { findTimePhrase, isWithin, type Period } from '../../memory/search/period.js';
import { COMMIT_KINDS, DOCUMENT_KINDS, isAskedFor, type Origin } from '../../model/history.js';
import type { Lens } from '../../model/zoom.js';
import { historyAt } from '../framework/history-of.js';
import type { Call } from '../framework/tool.js';
import { type HistoryHits, rankOf } from './merge-hits.js';

const PATIENCE_MS = 2500;
const EMBEDDED_COMMITS = 12;
const MAX_ALTERNATIVES = 4;
/** A longer text describes a task. Its "yesterday" is part of a story, and asks for no period. */
const MAX_QUESTION_LENGTH = 200;
const NONE: HistoryHits = { results: [], fallbacks: [], mode: 'hybrid', partial: false, notes: [] };

interface FindRequest extends MemoryCriteria, Omit<HitOptions, 'topic' | 'level'> {
  query: string;
  origins?: Origin[];
  keywordFallback: boolean;
}

interface Search extends FindRequest, Lens {
  range: Period;
  period?: Period;
}

export async function historyHits(
  call: Call,
  context: MemoryContext,
  request: FindRequest,
  lens: Lens,
): Promise<HistoryHits> {
  const { query, origins } = request;
  const range = timesAskedFor(request, context.now);
  if (!range) return NONE;
  const phrase = findTimePhrase(query, context.now);
  const isTask = query.length > MAX_QUESTION_LENGTH;
  const period = isTask ? undefined : phrase;
  const search = { ...request, ...lens, query: phrase?.topic ?? query, range, period };
  const [hits, turns] = await Promise.all([
    isAskedFor('commit', origins) || isAskedFor('document', origins) ? fromRepository(call, context, search) : NONE,
    isTask && isAskedFor('conversation', origins) ? decidingTurns(context, search) : [],
  ]);
  const results = [...turns, ...hits.results].sort((a, b) => rankOf(b, period) - rankOf(a, period));
  return { ...hits, results, period };
}

/** The turns that are most like a task only state its problem. */
async function decidingTurns(context: MemoryContext, search: Search): Promise<MemoryHit[]> {
  if (context.index.sessionCount === 0) return [];
  const decisions = await decisionsAbout(context, search.query, ({ occurredAt }) => isWithin(occurredAt, search.range));
  return decisions
    .filter(({ score }) => score >= search.threshold)
    .map(({ turn, text, score, outdated }) => ({
      ...hitOf({ memory: context.present(turn), score, terms: { conversation: score } }, { ...search, topic: text }),
      outdated,
    }));
}

async function fromRepository(call: Call, context: MemoryContext, search: Search): Promise<HistoryHits> {
  const history = await historyAt(call, context.workspace.root);
  if (!history) return NONE;
  const isCurrent = await history.catchUp(PATIENCE_MS);
  const hits = search.query ? await rank(call, context, history, search) : listPeriod(history, search);
  return { ...hits, partial: hits.partial || !isCurrent, notes: [...hits.notes, ...history.notes(isCurrent)] };
}

function listPeriod({ commits }: History, search: Search): HistoryHits {
  const { log } = commits;
  const { range, period = range, limit, origins } = search;
  const isListed = (number: number): boolean =>
    log.kindOf(number) !== 'routine' && isWithin(log.timeOf(number), period) && isWithin(log.timeOf(number), range);
  const numbers = isAskedFor('commit', origins) ? [...log.branch].filter(isListed) : [];
  const newest = numbers.sort((a, b) => log.timeOf(b) - log.timeOf(a)).slice(0, limit);
  const unranked = { fit: { coverage: 0, strength: 0, shared: 0 }, score: 1, terms: { period: 1 } };
  return {
    ...NONE,
    results: newest.flatMap((number) =>
      commits.isVisible(number) ? historyHitOf({ commit: log.read(number), ...unranked }, search) : [],
    ),
    notes:
      numbers.length > limit ? [`That period has ${counted(numbers.length, 'commit')}; these are the newest.`] : [],
  };
}

async function rank(call: Call, context: MemoryContext, history: History, search: Search): Promise<HistoryHits> {
  const { origins, range, period, threshold, keywordFallback } = search;
  const texts = search.query
    .split(/\sOR\s/)
    .flatMap((text) => text.trim() || [])
    .slice(0, MAX_ALTERNATIVES);
  const { embeddingTimeoutMs } = call.settings;
  const notes: string[] = [];
  const meanings = await Promise.all(
    texts.map((text) => meaningFor(call.services.embedder, text, embeddingTimeoutMs, context.embedQueries([text]))),
  ).catch((error) => {
    notes.push(`Searched by keyword only. ${messageOf(error)}`);
    return undefined;
  });
  const effort = { count: Math.ceil(EMBEDDED_COMMITS / texts.length), patienceMs: embeddingTimeoutMs };
  const searches = await Promise.all(
    texts.map((text, at) =>
      searchHistory(history, {
        text,
        wanted: search.limit,
        commitKinds: isAskedFor('commit', origins) ? COMMIT_KINDS : [],
        documentKinds: isAskedFor('document', origins) ? DOCUMENT_KINDS : [],
        range,
        period,
        meaning: meanings?.[at] && { ...meanings[at], ...effort },
        patienceMs: PATIENCE_MS,
      }),
    ),
  );
  const isLate = searches.some((each) => each.isLate);
  if (isLate) notes.push('Commits were ranked by keyword only, since the model was busy. Ask again shortly.');
  const found = searches
    .flatMap(({ findings, query }) =>
      findings
        .filter(({ fit, score }) => fit.coverage > 0 || score >= threshold)
        .map((each) => historyHitOf(each, search, query)),
    )
    .sort((a, b) => rankOf(b, period) - rankOf(a, period));
  const ranked = found.filter(({ id }, at) => found.findIndex((other) => other.id === id) === at);
  const asFallbacks = (hits: MemoryHit[]): MemoryHit[] =>
    keywordFallback ? hits.map((hit) => ({ ...hit, fallback: true })) : [];
  const good = ranked.filter(({ score }) => score >= threshold);
  return {
    results: meanings ? good : asFallbacks(good),
    fallbacks: asFallbacks(ranked),
    mode: meanings ? 'hybrid' : 'keyword',
    partial: isLate,
    notes,
  };
}
