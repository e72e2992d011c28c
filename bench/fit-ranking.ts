// Fits the weights of src/code/search/weights.ts, and reports NDCG@10 on repositories left out of the fit.
// usage: npx tsx bench/fit-ranking.ts CORPORA LABELS HOME

import { place, rank, relevanceOf, weighted } from '../src/code/search/ranking.js';
import { FIXED, type Weights } from '../src/code/search/weights.js';
import type { Chunk } from '../src/indexer/index/code-index.js';
import { type Case, gatherCases } from './support/ranking-cases.js';
import { type Choice, fitChoices, yesOrNo } from './support/regression.js';
import { ndcgAt10, overlaps, readRepositories, SETS, type Target } from './support/search-sets.js';
import { mean, percentile } from './support/statistics.js';
import { tinyProjects } from './support/tiny-projects.js';

const FOLDS = 5;
const RIDGE = 3;
/** The small sets count for a little more each. */
const SET_WEIGHTS = {
  files: 1,
  behaviour: 1.3,
  paraphrase: 1.3,
  commit: 1,
  how: 1.3,
  tiny: 2,
  unanswerable: 1,
  'off-topic': 2,
};
/** What the thresholds of `wide` and `normal` are fitted to, with a margin for other repositories. */
const MAX_NDCG_LOST = 0.002;
const OFF_TOPIC_REJECTED = 0.975;
/** The share of hits that are labelled relevant, from `normal`, `close` and `macro` up. */
const PRESET_PRECISIONS = [0.2, 0.6, 0.8];

const spanOf = ({ file, startLine, endLine }: Chunk): Target => ({ path: file.path, startLine, endLine });

/** A class is not the answer just because the function asked for lies within it. */
function shownSpan(chunk: Chunk): Target {
  const { kind, parent } = chunk.definition;
  const hasMembers = parent < 0 || kind === 'class' || kind === 'module' || kind === 'interface';
  return hasMembers ? { ...spanOf(chunk), endLine: chunk.startLine } : spanOf(chunk);
}

const isRelevant = (chunk: Chunk, { targets }: Case): boolean =>
  targets.some((target) => overlaps(shownSpan(chunk), target));

type Signals = Record<string, number>;

/** Fits the signals that are not fixed. Each case gives its alternatives' signals and how right each is. */
function fitSignals<T>(cases: readonly Case[], fixed: Signals, alternatives: (each: Case) => [object, number][]): T {
  const all = cases.map((each) => ({ each, rows: alternatives(each) as [Signals, number][] }));
  const names = Object.keys(all.flatMap(({ rows }) => rows)[0]?.[0] ?? {}).filter((name) => !(name in fixed));
  const choices = all.map(
    ({ each, rows }): Choice => ({
      rows: rows.map(([signals]) => names.map((name) => signals[name] as number)),
      offsets: rows.map(([signals]) => weighted(fixed, signals)),
      labels: rows.map(([, label]) => label),
      weight: SET_WEIGHTS[each.set],
    }),
  );
  return { ...named<object>(names, fitChoices(choices, RIDGE)), ...fixed } as T;
}

function fitYesOrNo<T>(examples: [signals: object, isYes: boolean, each: Case][]): T {
  const choices = examples.map(([signals, isYes, { set }]) => yesOrNo(Object.values(signals), isYes, SET_WEIGHTS[set]));
  return named(Object.keys(examples[0]?.[0] ?? {}), fitChoices(choices, RIDGE / 10));
}

function named<T>(names: string[], values: number[]): T {
  return Object.fromEntries(names.map((name, i) => [name, Math.round((values[i] as number) * 100) / 100])) as T;
}

/** Each wanted file against the unwanted ones. Otherwise the fit would learn that a second good answer is a bad one. */
function oneForEachTarget(each: Case): Case[] {
  const { measured, targets } = each;
  return targets.map((target) => {
    const others = new Set(targets.flatMap(({ path }) => (path === target.path ? [] : path)));
    const files = measured.files.filter(({ chunks }) => !others.has(chunks[0]?.chunk.file.path ?? ''));
    return { ...each, targets: [target], measured: { ...measured, files } };
  });
}

function fitWeights(cases: readonly Case[]): Weights {
  const onTopic = cases.filter(({ set }) => SETS.some((name) => name === set));
  const weights = {
    definition: fitSignals(
      onTopic.filter(({ set }) => set !== 'files' && set !== 'how'),
      FIXED.definition,
      (each) =>
        each.measured.files.flatMap(({ chunks }) =>
          chunks.map(({ chunk, signals }): [object, number] => [signals, Number(isRelevant(chunk, each))]),
        ),
    ),
    file: fitSignals(
      onTopic.filter(({ set }) => set === 'files').flatMap(oneForEachTarget),
      FIXED.file,
      ({ measured, targets }) =>
        measured.files.map(({ signals, chunks }) => [signals, Number(chunks[0]?.chunk.file.path === targets[0]?.path)]),
    ),
    topic: fitYesOrNo(onTopic.map((each) => [each.measured.topic, each.set === 'files', each])),
  } as Weights;
  // A query whose answer is not found, such as a paraphrase without vectors, says nothing of what a match looks like.
  const telling = cases.filter(
    (each) => each.targets.length === 0 || ndcgOf(place(each.measured, weights).slice(0, 3), each) > 0,
  );
  weights.answerable = fitYesOrNo(telling.map((each) => [each.measured.match, each.targets.length > 0, each]));
  return { ...weights, presets: fitPresets(cases, weights) };
}

function fitPresets(cases: readonly Case[], weights: Weights): number[] {
  const answers = cases.map((each) => {
    const top = place(each.measured, weights).slice(0, 10);
    return {
      each,
      top: top.map((placed) => ({ chunk: placed.chunk, relevance: relevanceOf(placed, each.measured, weights) })),
    };
  });
  const inSet = (set: Case['set']): typeof answers => answers.filter(({ each }) => each.set === set);
  const ndcgLost = (set: Case['set'], cut: number): number =>
    mean(
      inSet(set).map(
        ({ each, top }) =>
          ndcgOf(top, each) -
          ndcgOf(
            top.filter(({ relevance }) => relevance >= cut),
            each,
          ),
      ),
    );
  const precision = (cut: number): number =>
    mean(
      answers.flatMap(({ each, top }) =>
        top.filter(({ relevance }) => relevance >= cut).map(({ chunk }) => Number(isRelevant(chunk, each))),
      ),
    );

  const normal = percentile(
    inSet('off-topic').map(({ top }) => top[0]?.relevance ?? -Infinity),
    OFF_TOPIC_REJECTED,
  );
  let wide = normal - 0.5;
  while ([...SETS, 'tiny' as const].some((set) => ndcgLost(set, wide) > MAX_NDCG_LOST)) wide -= 0.05;
  const presets = [wide - 2, wide];
  for (const wanted of PRESET_PRECISIONS) {
    let cut = Math.max(normal, (presets.at(-1) as number) + 0.3);
    while (precision(cut) < wanted) cut += 0.05;
    presets.push(cut);
  }
  return presets.map((value) => Math.round(value * 100) / 100);
}

function ndcgOf(hits: readonly { chunk: Chunk }[], { targets }: Case): number {
  return ndcgAt10(
    hits.map(({ chunk }) => shownSpan(chunk)),
    targets,
  );
}

function crossValidate(cases: readonly Case[]): string {
  // Sorted so that the repositories with every set are spread over the folds.
  const size = (name: string): number => cases.filter(({ repository }) => repository === name).length;
  const repositories = [...new Set(cases.map(({ repository }) => repository))].sort((a, b) => size(b) - size(a));
  const foldOf = ({ repository }: Case): number => repositories.indexOf(repository) % FOLDS;
  const models = Array.from({ length: FOLDS }, (_, fold) => fitWeights(cases.filter((each) => foldOf(each) !== fold)));
  const heldOut = (each: Case): number =>
    ndcgOf(
      rank(each.measured, 0, models[foldOf(each)]).filter(({ score }) => score >= 0.25),
      each,
    );
  return SETS.map((set) => `${set} ${mean(cases.filter((each) => each.set === set).map(heldOut)).toFixed(3)}`).join(
    ', ',
  );
}

const [corpora, labels, home] = process.argv.slice(2);
if (!corpora || !labels || !home) throw new Error('usage: fit-ranking.ts CORPORA LABELS HOME');
const repositories = readRepositories(corpora, labels);
const tiny = tinyProjects(repositories, `${home}-tiny`);
const { hybrid, keyword } = await gatherCases([...repositories, ...tiny], home);
console.log(JSON.stringify({ hybrid: fitWeights(hybrid), keyword: fitWeights(keyword) }));
console.error(`Left out, with vectors: ${crossValidate(hybrid)}`);
console.error(`Left out, by keyword alone: ${crossValidate(keyword)}`);
