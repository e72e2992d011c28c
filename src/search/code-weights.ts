// Every number that ranking uses. bench/fit-ranking.ts prints FITTED; docs/search.md explains the model.
import type { DefinitionSignals, FileSignals, MatchSignals, Measured, TopicSignals } from './code-signals.js';

export interface Weights {
  definition: DefinitionSignals;
  file: FileSignals;
  topic: TopicSignals;
  /** Log-odds that the project has an answer at all. */
  answerable: MatchSignals;
  /** The relevance at which the score reaches each zoom preset's threshold, widest first. */
  presets: number[];
}

const ROLES = { test: -3, prose: -2.5, peripheral: -2 };

/** Set by judgement. The benchmarks ask only for source and avoid names, so a fit would get these wrong. */
export const FIXED = { definition: { ...ROLES, name: 5, exactName: 8 }, file: ROLES };

/** However topic-like a query, the best file's other definitions must be able to beat far weaker files. */
export const MAX_TOPIC_SHARE = 0.95;

/** Under 1, so that good hits are not marked down much for being many. */
export const SHARE_POWER = 0.6;

export const FITTED: Record<Measured['mode'], Weights> = {
  hybrid: {
    definition: {
      meaning: 3.17,
      meaningAlone: 16.75,
      words: 8.06,
      allWords: 4.09,
      mentioned: 1.15,
      behaviour: 2.81,
      fileWords: 4.99,
      fileSize: -2.89,
      ...FIXED.definition,
    },
    file: {
      meaning: 7.53,
      words: 2.33,
      fileName: 2.73,
      folder: 1.45,
      bestText: 3.5,
      bestHead: 2.58,
      bestName: 1.83,
      exactName: 0.95,
      matches: 1.34,
      used: 0.29,
      ...FIXED.file,
    },
    topic: {
      base: -0.63,
      length: -1.72,
      isSymbol: 4.71,
      asksHow: 6.95,
      asksForChange: -6.58,
      isSentence: -3.35,
      listsThings: 2.17,
      nouns: 4.75,
      bestFileWords: 5.51,
    },
    answerable: { base: -2.82, bestMeaning: 21.8, bestCoverage: -1.2, knownTerms: 10.92, projectSize: -12.99 },
    presets: [-6.02, -4.02, -1.97, -1.27, -0.47],
  },
  keyword: {
    definition: {
      meaning: 0,
      meaningAlone: 0,
      words: 15.98,
      allWords: 2.84,
      mentioned: 0.91,
      behaviour: 2.37,
      fileWords: 6.19,
      fileSize: -2.89,
      ...FIXED.definition,
    },
    file: {
      meaning: 0,
      words: 2.4,
      fileName: 3.01,
      folder: 1.48,
      bestText: 3.61,
      bestHead: 3.54,
      bestName: 2.22,
      exactName: 1.03,
      matches: 2.19,
      used: 0.27,
      ...FIXED.file,
    },
    topic: {
      base: -0.63,
      length: -1.72,
      isSymbol: 4.71,
      asksHow: 6.95,
      asksForChange: -6.58,
      isSentence: -3.35,
      listsThings: 2.17,
      nouns: 4.75,
      bestFileWords: 5.51,
    },
    answerable: { base: -0.01, bestMeaning: 0, bestCoverage: 2.04, knownTerms: 13.59, projectSize: -10.7 },
    presets: [-8.49, -6.49, -0.74, -0.44, -0.14],
  },
};
