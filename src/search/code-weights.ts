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
      meaning: 4.95,
      meaningAlone: 14.85,
      meaningOfChange: -3.7,
      words: 8.44,
      allWords: 3.83,
      mentioned: 1.04,
      behaviour: 2.76,
      path: 4.21,
      fileWords: 4.7,
      fileSize: -2.67,
      ...FIXED.definition,
    },
    file: {
      meaning: 7.07,
      words: 1.84,
      fileName: 2.43,
      folder: 1.43,
      bestText: 4,
      bestHead: 2.26,
      bestName: 1.61,
      exactName: 0.94,
      matches: 0.48,
      focus: 2.05,
      used: 1.53,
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
    answerable: { base: -5.59, bestMeaning: 16.9, bestCoverage: 6.93, knownTerms: 2.31, projectSize: -5.75 },
    presets: [-7.09, -5.09, -2.24, -1.04, -0.44],
  },
  keyword: {
    definition: {
      meaning: 0,
      meaningAlone: 0,
      meaningOfChange: 0,
      words: 16.05,
      allWords: 2.96,
      mentioned: 0.73,
      behaviour: 2.36,
      path: 6.79,
      fileWords: 5.74,
      fileSize: -2.59,
      ...FIXED.definition,
    },
    file: {
      meaning: 0,
      words: 2.15,
      fileName: 2.77,
      folder: 1.48,
      bestText: 3.79,
      bestHead: 3.48,
      bestName: 2.06,
      exactName: 1.04,
      matches: 1.42,
      focus: 1.47,
      used: 1.24,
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
    answerable: { base: -3.4, bestMeaning: 0, bestCoverage: 10.62, knownTerms: 7.03, projectSize: -6.27 },
    presets: [-8.98, -6.98, -1.83, -1.03, -0.48],
  },
};
