// Every number that ranking uses. bench/fit-ranking.ts prints FITTED; docs/search.md explains the model.
import type { DefinitionSignals, FileSignals, MatchSignals, Measured, TopicSignals } from './signals.js';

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
export const FIXED = { definition: { ...ROLES, name: 5, exactName: 8, quoted: 4 }, file: ROLES };

/** However topic-like a query, the best file's other definitions must be able to beat far weaker files. */
export const MAX_TOPIC_SHARE = 0.95;

/** Under 1, so that good hits are not marked down much for being many. */
export const SHARE_POWER = 0.6;

/** Over 1, so that a query about something else falls further than a good answer's lesser hits. */
export const ANSWERABLE_POWER = 1.5;

export const FITTED: Record<Measured['mode'], Weights> = {
  hybrid: {
    definition: {
      meaning: 7.15,
      meaningAlone: 21.45,
      meaningOfChange: -4.71,
      words: 6.49,
      allWords: 4.18,
      mentioned: 1.05,
      behaviour: 1.1,
      path: 4.59,
      fileWords: 4.11,
      fileSize: -2.43,
      isFunction: 3.87,
      trivial: -5.24,
      ...FIXED.definition,
    },
    file: {
      meaning: 5.36,
      words: 1.24,
      fileName: 2.11,
      folder: 1.23,
      bestText: 5.11,
      bestHead: -0.29,
      bestName: 0.54,
      exactName: 3.42,
      matches: 0.97,
      focus: 2.45,
      used: 2.11,
      ...FIXED.file,
    },
    topic: {
      base: -1.33,
      length: -4.44,
      isSymbol: 3.99,
      asksHow: 1.49,
      asksForChange: -5.81,
      isSentence: -1.78,
      listsThings: 2.02,
      nouns: 3.95,
      bestFileWords: 2.17,
      bestMeaning: 11.63,
    },
    answerable: { base: -7.42, bestMeaning: 20.64, bestCoverage: 6.45, knownTerms: 1.93, projectSize: -3.79 },
    presets: [-11.38, -9.38, -3.18, -1.08, -0.43],
  },
  keyword: {
    definition: {
      meaning: 0,
      meaningAlone: 0,
      meaningOfChange: 0,
      words: 15.72,
      allWords: 3.07,
      mentioned: 0.97,
      behaviour: 0.71,
      path: 7.13,
      fileWords: 5.53,
      fileSize: -2.5,
      isFunction: 3.84,
      trivial: -4.27,
      ...FIXED.definition,
    },
    file: {
      meaning: 0,
      words: 1.45,
      fileName: 2.63,
      folder: 1.2,
      bestText: 5.6,
      bestHead: 1.46,
      bestName: 2.33,
      exactName: 1,
      matches: 1.27,
      focus: 1.66,
      used: 1.63,
      ...FIXED.file,
    },
    topic: {
      base: 2.45,
      length: -2.86,
      isSymbol: 3.66,
      asksHow: 2.45,
      asksForChange: -6.69,
      isSentence: -2.61,
      listsThings: 1.46,
      nouns: 3.14,
      bestFileWords: 4.78,
      bestMeaning: 0,
    },
    answerable: { base: -3.52, bestMeaning: 0, bestCoverage: 9.94, knownTerms: 7.5, projectSize: -5.97 },
    presets: [-11.29, -9.29, -2.14, -1.09, -0.49],
  },
};
