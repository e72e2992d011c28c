// find_memory's commits and documents, and how they take their places among the memories.
import { messageOf } from '../../common/errors.js';
import { clip, counted } from '../../common/text.js';
import { type HitOptions, type MemoryHit, shownContent } from '../../drilldown/memory/hits.js';
import type { History } from '../../history/history.js';
import { type Finding, gistOf, listed } from '../../history/search/finding.js';
import { meaningFor } from '../../history/search/meaning.js';
import { searchHistory } from '../../history/search/search.js';
import type { MemoryContext } from '../../memory/context.js';
import { type MemoryCriteria, timesAskedFor } from '../../memory/core/criteria.js';
import { findTimePhrase, isWithin, type Period } from '../../memory/search/period.js';
import { COMMIT_KINDS, DOCUMENT_KINDS, type Origin } from '../../model/history.js';
import type { Lens } from '../../model/zoom.js';
import { historyAt } from '../framework/history-of.js';
import type { Call } from '../framework/tool.js';

const PATIENCE_MS = 2500;
const EMBEDDED_COMMITS = 12;
const MAX_ALTERNATIVES = 4;
/** What somebody chose to save comes before a commit or document that fits no better than this much. */
const SAVED_MARGIN = 0.15;

interface FindRequest extends MemoryCriteria, Omit<HitOptions, 'topic' | 'level'> {
  query: string;
  origins?: Origin[];
  keywordFallback: boolean;
}

export interface HistoryHits {
  hits: MemoryHit[];
  /** Those that only share words with the query, for when nothing else is found. */
  fallbacks: MemoryHit[];
  period?: Period;
  partial: boolean;
  notes: string[];
}

export async function historyHits(
  call: Call,
  context: MemoryContext,
  request: FindRequest,
  lens: Lens,
): Promise<HistoryHits> {
  const { query, origins = [], keywordFallback } = request;
  const wants = (origin: Origin): boolean => origins.length === 0 || origins.includes(origin);
  const range = timesAskedFor(request, context.now);
  const history =
    range && (wants('commit') || wants('document')) ? await historyAt(call, context.workspace.root) : undefined;
  if (!range || !history) return { hits: [], fallbacks: [], partial: false, notes: [] };
  const isCurrent = await history.catchUp(PATIENCE_MS);
  const period = findTimePhrase(query, context.now);
  const topic = period?.topic ?? query;
  const state = { period, partial: !isCurrent, notes: history.notes(isCurrent) };
  const hitOf = (finding: Finding, gist?: string): MemoryHit => {
    const whole = listed(finding);
    const content = shownContent(whole.content, { ...request, level: lens.level });
    const excerpt =
      content.length < whole.content.length && lens.level === 'normal' ? gist?.split(' — … ')[1] : undefined;
    const terms = Object.entries(finding.terms).map(([name, value]) => [name, Math.round(value * 1000) / 1000]);
    return {
      ...whole,
      content,
      score: finding.score,
      drilldownID: request.cameraRollMode ? whole.drilldownID : undefined,
      truncated: content.length < whole.content.length || undefined,
      excerpt: excerpt && clip(excerpt, request.maxContentLength ?? Infinity),
      analysis: request.galleryMode ? analysisOf(finding) : undefined,
      explain: request.explain ? Object.fromEntries(terms) : undefined,
    };
  };
  if (period && !topic) {
    const { findings, total } = wants('commit')
      ? commitsOf(history, [period, range], lens.limit)
      : { findings: [], total: 0 };
    if (total > lens.limit) state.notes.push(`That period has ${counted(total, 'commit')}; these are the newest.`);
    return { ...state, hits: findings.map((finding) => hitOf(finding)), fallbacks: [] };
  }

  const texts = topic
    .split(/\sOR\s/)
    .flatMap((text) => text.trim() || [])
    .slice(0, MAX_ALTERNATIVES);
  const meanings = await Promise.all(texts.map((text) => meaningFor(context, call.services.embedder, text))).catch(
    (error) => {
      state.notes.push(`Searched by keyword only. ${messageOf(error)}`);
      return undefined;
    },
  );
  const found: MemoryHit[] = [];
  for (const [at, text] of texts.entries()) {
    const meaning = meanings?.[at];
    const { findings, query } = await searchHistory(history, {
      text,
      wanted: lens.limit,
      commitKinds: wants('commit') ? COMMIT_KINDS : [],
      documentKinds: wants('document') ? DOCUMENT_KINDS : [],
      range,
      period,
      meaning: meaning && { ...meaning, count: Math.ceil(EMBEDDED_COMMITS / texts.length) },
      patienceMs: PATIENCE_MS,
    });
    const related = findings.filter(({ fit, score }) => fit.coverage > 0 || score >= lens.threshold);
    found.push(
      ...related.map((finding) => hitOf(finding, 'commit' in finding ? gistOf(finding.commit, query) : undefined)),
    );
  }
  const ranked = found
    .sort((a, b) => rankOf(b, period) - rankOf(a, period))
    .filter(({ id }, at) => found.findIndex((other) => other.id === id) === at);
  const asFallbacks = (hits: MemoryHit[]): MemoryHit[] =>
    keywordFallback ? hits.map((hit) => ({ ...hit, fallback: true })) : [];
  const good = ranked.filter(({ score }) => score >= lens.threshold);
  return { ...state, hits: meanings ? good : asFallbacks(good), fallbacks: asFallbacks(ranked) };
}

function analysisOf(finding: Finding): string {
  const what = 'commit' in finding ? 'A commit that changed' : 'A document that names';
  return finding.about
    ? `${what} ${finding.about.definition.qualifiedName}.`
    : `It is a ${listed(finding).origin} in this repository on the same topic.`;
}

function commitsOf(
  { commits }: History,
  periods: readonly Period[],
  count: number,
): { findings: Finding[]; total: number } {
  const { log } = commits;
  const numbers = [...log.branch].filter(
    (number) => log.kindOf(number) !== 'routine' && periods.every((period) => isWithin(log.timeOf(number), period)),
  );
  const newest = numbers
    .sort((a, b) => log.timeOf(b) - log.timeOf(a))
    .slice(0, count)
    .filter((number) => commits.isVisible(number));
  const unranked = { fit: { coverage: 0, strength: 0, shared: 0 }, score: 1, terms: { period: 1 } };
  return { findings: newest.map((number) => ({ commit: log.read(number), ...unranked })), total: numbers.length };
}

function rankOf({ score, origin, occurredAt }: MemoryHit, period: Period | undefined): number {
  return (
    score + (origin === 'memory' ? SAVED_MARGIN : 0) + (period && isWithin(Date.parse(occurredAt), period) ? 2 : 0)
  );
}

/** Each list keeps its own order. Memories that were added for being recent come on top of the limit. */
export function merged(
  stored: readonly MemoryHit[],
  { hits, fallbacks, period }: HistoryHits,
  limit: number,
): MemoryHit[] {
  if (hits.length === 0) return stored.length > 0 ? [...stored] : fallbacks.slice(0, limit);
  const [memories, derived, all] = [[...stored], [...hits], [] as MemoryHit[]];
  const leads = (a: MemoryHit, b: MemoryHit): boolean =>
    a.score === 1 && b.score === 1 ? a.occurredAt >= b.occurredAt : rankOf(a, period) >= rankOf(b, period);
  while (memories.length + derived.length > 0) {
    const next = derived[0] && !memories.some((memory) => leads(memory, derived[0] as MemoryHit)) ? derived : memories;
    all.push(next.shift() as MemoryHit);
  }
  return all.filter(({ recent }, at) => at < limit || recent);
}
