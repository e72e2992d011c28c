import { compareText } from '../../common/collections.js';
import type { Chunk, DefinitionId } from '../../indexer/index/code-index.js';
import type { CodeQuery } from './query.js';
import type { Measured, MeasuredChunk } from './signals.js';
import { ANSWERABLE_POWER, FITTED, MAX_TOPIC_SHARE, SHARE_POWER, type Weights } from './weights.js';

export interface Ranked {
  chunk: Chunk;
  /** Calibrated, from 0 to 1. */
  score: number;
  /** What each signal added to the hit's standing, before calibration. */
  terms(): Record<string, number>;
  /** For a report: what in it leads here, in a few words. */
  reason?(): string;
  /** The line that a report points at. */
  line?: number;
}

export interface Placed extends MeasuredChunk {
  /** The log of the chance that this is the hit wanted, given that one of the candidates is. */
  logShare: number;
  /** The part of that which comes from standing for its file. */
  asFileLead: number;
}

const PRESET_SCORES = [0.15, 0.25, 0.4, 0.6, 0.8];
/** A hit that has the very name or text asked for scores at least this. */
const CERTAIN = 0.8;

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));
const logOddsOf = (chance: number): number => Math.log(chance / (1 - chance));

export function weighted<Signals extends object>(signals: Signals, weights: Signals): number {
  let sum = 0;
  for (const name in signals) sum += (signals[name] as number) * (weights[name] as number);
  return sum;
}

export function softmax(values: readonly number[]): number[] {
  const top = values.reduce((most, value) => Math.max(most, value), -Infinity);
  const powers = values.map((value) => Math.exp(value - top));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}

/**
 * A query wants either one definition or the files on a topic. Each reading gets its own ranking, and they are mixed by
 * how topic-like the query is. Under the second, a file is shown once, by its lead definition.
 */
export function place({ files, topic }: Measured, weights: Weights): Placed[] {
  const topicShare = MAX_TOPIC_SHARE * sigmoid(weighted(topic, weights.topic));
  const fileShares = softmax(files.map(({ signals }) => weighted(signals, weights.file)));
  const chunks = files.flatMap((file) => file.chunks);
  const standings = new Map(chunks.map((each) => [each, weighted(each.signals, weights.definition)]));
  const ownShares = softmax([...standings.values()]);
  const asFunction = ({ signals: { behaviour, isFunction } }: MeasuredChunk): number =>
    behaviour * weights.definition.behaviour + isFunction * weights.definition.isFunction;
  // A class stands for a topic as well as a function does, but does not show how something is done.
  const asLead = (each: MeasuredChunk): number =>
    (standings.get(each) as number) -
    topicShare * (1 - topic.asksHow) * asFunction(each) +
    topicShare * leadBonus(each.chunk);
  const leads = new Map(
    files.map((file, i) => [file.chunks.reduce((a, b) => (asLead(b) > asLead(a) ? b : a)), fileShares[i] as number]),
  );

  const placed = chunks.map((each, i) => {
    const own = (1 - topicShare) * (ownShares[i] as number);
    const logShare = Math.log(own + topicShare * (leads.get(each) ?? 0));
    return { ...each, logShare, asFileLead: logShare - Math.log(own) };
  });
  placed.sort((a, b) => b.logShare - a.logShare || inSourceOrder(a.chunk, b.chunk));
  const seen = new Set<DefinitionId>();
  return placed.filter(({ chunk }) => !seen.has(chunk.definition.id) && seen.add(chunk.definition.id));
}

/** Imports and one-line constants repeat a topic's words without saying anything about it. */
function leadBonus({ definition }: Chunk): number {
  return definition.parent < 0 ? 0 : Math.log1p(Math.min(100, definition.endLine - definition.startLine)) / 2;
}

export function inSourceOrder(a: Chunk, b: Chunk): number {
  return compareText(a.file.path, b.file.path) || a.startLine - b.startLine;
}

/** The log of the chance that the project has an answer and that this hit is it. */
export function relevanceOf({ logShare }: Placed, { match }: Measured, weights: Weights): number {
  return ANSWERABLE_POWER * Math.log(sigmoid(weighted(match, weights.answerable))) + SHARE_POWER * logShare;
}

/** Spreads relevance over 0 to 1, so that each zoom preset cuts where it was fitted to. */
export function scoreAt(relevance: number, presets: readonly number[]): number {
  const above = presets.findIndex((preset) => preset > relevance);
  const i = above < 0 ? presets.length - 2 : Math.max(0, above - 1);
  const [from, to] = [presets[i] as number, presets[i + 1] as number];
  const [low, high] = [logOddsOf(PRESET_SCORES[i] as number), logOddsOf(PRESET_SCORES[i + 1] as number)];
  return sigmoid(low + ((relevance - from) / (to - from)) * (high - low));
}

/** Best first, one hit for each definition. No hit scores under `floor`. */
export function rank(measured: Measured, floor = 0, weights: Weights = FITTED[measured.mode]): Ranked[] {
  const ranked = place(measured, weights).map((placed) => {
    const { chunk, signals, asFileLead } = placed;
    const least = signals.exactName === 1 ? Math.max(floor, CERTAIN) : floor;
    const score = scoreAt(relevanceOf(placed, measured, weights), weights.presets);
    const terms = (): Record<string, number> => {
      const named = Object.entries(signals).map(([name, value]) => [
        name,
        value * weights.definition[name as keyof typeof signals],
      ]);
      return { ...Object.fromEntries(named), fileOnTopic: asFileLead };
    };
    return { chunk, score: least + (1 - least) * score, terms };
  });
  return ranked.sort((a, b) => b.score - a.score);
}

/** Every hit of a query with quoted text holds that text, which is most or all of what was asked. */
export function floorFor({ literals, isLiteral }: CodeQuery): number {
  return isLiteral ? CERTAIN : literals.length > 0 ? CERTAIN / 2 : 0;
}
