import { type Freshness, type Importance, isTurn, type MemoryFacts, type Namespace } from '../../model/memory.js';
import { recencyFactor } from '../../retrieval/recency.js';
import type { WordMatch } from '../core/memory-index.js';
import { isWithin, type Period } from './period.js';

/** From cosine to relevance. Unrelated texts stay under 0.2 and a loose paraphrase starts near 0.25. */
const MEANING_CURVE: readonly [cosine: number, relevance: number][] = [
  [0, 0],
  [0.15, 0.08],
  [0.23, 0.25],
  [0.35, 0.38],
  [0.5, 0.58],
  [0.7, 0.82],
  [1, 0.98],
];

/** A power above 1 keeps one shared word from looking like a match. Words count for more when they stand alone. */
const WORDS = { withMeaning: { weight: 0.72, power: 1.7 }, alone: { weight: 0.92, power: 1.3 } };

/** These multiply a score's odds, so they reorder close calls and leave sure matches and sure misses where they are. */
const ODDS = { intent: 1.2, period: 1.4, turn: 0.85 };
const IMPORTANCE_ODDS: Record<Importance, number> = { critical: 1.2, high: 1.1, medium: 1, low: 0.92, trivial: 0.85 };
/** These multiply the score itself: even a sure match should yield to one that is nearly as good and still true. */
const FRESHNESS_FACTORS: Record<Freshness, number> = {
  fresh: 1,
  elsewhere: 0.95,
  history: 0.95,
  stale: 0.85,
  orphaned: 0.8,
};

/** An off-topic query scores less than this. */
const ON_TOPIC = 0.4;
/** More than a score's rounding. */
const TIE_MARGIN = 0.002;

export interface Evidence extends WordMatch {
  /** Absent when the query or the memory has no vector. */
  cosine?: number;
}

/** How a turn does once its conversation is taken into account, and the signals that say so. */
export interface TurnScore {
  relevance: number;
  terms: Record<string, number>;
}

export interface Preferences {
  now: number;
  favoured: readonly Namespace[];
  period?: Period;
  recencyBoost: boolean;
  /** By memory id, for those that are anchored to code. */
  freshness?: ReadonlyMap<string, Freshness>;
}

export interface Scored {
  facts: MemoryFacts;
  /** Calibrated relevance, which thresholds apply to. */
  score: number;
  /** What hits are ordered by: the score, lifted by recency and by a period that was asked for. */
  rank: number;
  /** The named parts of both. */
  terms: Record<string, number>;
  sharesWords: boolean;
}

function meaningOf(cosine: number): number {
  let [lastCosine, lastRelevance] = [0, 0];
  for (const [pointCosine, relevance] of MEANING_CURVE) {
    if (cosine < pointCosine) {
      const share = pointCosine > 0 ? (cosine - lastCosine) / (pointCosine - lastCosine) : 0;
      return lastRelevance + share * (relevance - lastRelevance);
    }
    [lastCosine, lastRelevance] = [pointCosine, relevance];
  }
  return lastRelevance;
}

function wordsScore({ coverage, strength, cosine }: Evidence): number {
  if (coverage === 0) return 0;
  const { weight, power } = cosine === undefined ? WORDS.alone : WORDS.withMeaning;
  // One mention in a text of average length has a density of 0.45.
  const density = strength / coverage;
  return weight * Math.min(1, coverage) ** power * Math.min(1, 0.65 + 0.6 * density);
}

/** As comparing `wordsScore`, whose power is too slow to take for every memory that shares a word. */
export function reachesByWords(threshold: number): (coverage: number, strength: number) => boolean {
  const leastCoverage = (threshold / WORDS.alone.weight) ** (1 / WORDS.alone.power) - 1e-6;
  return (coverage, strength) =>
    threshold === 0 || (coverage >= leastCoverage && wordsScore({ coverage, strength }) >= threshold);
}

/** Either kind of evidence is enough, and both together say more than one. */
export function relevanceOf(evidence: Evidence): number {
  return 1 - (1 - meaningOf(evidence.cosine ?? 0)) * (1 - wordsScore(evidence));
}

export function scoreMemory(
  facts: MemoryFacts,
  evidence: Evidence,
  preferences: Preferences,
  turnScore?: TurnScore,
): Scored {
  const { now, favoured, period, recencyBoost } = preferences;
  const [meaning, words] = [meaningOf(evidence.cosine ?? 0), wordsScore(evidence)];
  const terms: Record<string, number> = evidence.cosine === undefined ? { words } : { meaning, words };
  let score = turnScore?.relevance ?? relevanceOf(evidence);
  if (turnScore) Object.assign(terms, turnScore.terms, { conversation: score - relevanceOf(evidence) });
  const tilt = (name: string, odds: number): void => {
    if (odds === 1) return;
    const tilted = (score * odds) / (1 + score * (odds - 1));
    terms[name] = tilted - score;
    score = tilted;
  };
  const isInPeriod = period !== undefined && isWithin(facts.occurredAt, period);
  tilt('importance', IMPORTANCE_ODDS[facts.importance]);
  if (favoured.includes(facts.namespace)) tilt('intent', ODDS.intent);
  if (isTurn(facts)) tilt('turn', ODDS.turn);
  if (isInPeriod) tilt('period', ODDS.period);
  const doubt = score * (1 - FRESHNESS_FACTORS[preferences.freshness?.get(facts.id) ?? 'fresh']);
  if (doubt > 0) terms.freshness = -doubt;
  score -= doubt;

  const boost = recencyBoost ? recencyFactor(now - facts.occurredAt) : 1;
  if (boost > 1) terms.recencyBoost = boost;
  const rank = score * boost + (isInPeriod ? 2 : 0);
  return { facts, score: Math.round(score * 1000) / 1000, rank, terms, sharesWords: evidence.coverage > 0 };
}

/** Moves the best captured memory ahead of the turns if it fits too: talk echoes a question, and it has the outcome. */
export function preferCaptured(matches: readonly Scored[]): void {
  const lifted = ({ score, terms }: Scored): number => score * (terms.recencyBoost ?? 1);
  const bestOf = (scored: readonly Scored[]): number =>
    scored.reduce((most, match) => Math.max(most, lifted(match)), 0);
  const captured = matches.filter(({ facts, score }) => !isTurn(facts) && score >= ON_TOPIC);
  const lift = bestOf(matches.filter(({ facts }) => isTurn(facts))) - bestOf(captured) + TIE_MARGIN;
  for (const match of lift > 0 ? captured : []) {
    match.terms.captured = lift;
    match.rank += lift;
  }
}

export function byRank(a: Scored, b: Scored): number {
  return b.rank - a.rank || b.facts.occurredAt - a.facts.occurredAt || (a.facts.id < b.facts.id ? -1 : 1);
}
