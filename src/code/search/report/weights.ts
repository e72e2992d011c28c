// Every number that ranking a report uses. bench/fit-reports.ts fits them; docs/search.md explains the model.
import type { MeasuredReport, Signals } from './measure.js';

export interface ReportWeights {
  file: Signals;
  /** Among the definitions of one file. */
  definition: Signals;
  /** Log-odds that the report is about this project. */
  answerable: Signals;
}

/** Set by judgement. The labels name only functions in source, and too few issues are a message or a trace alone. */
export const FIXED = {
  file: { message: 1.5, traceAlone: 14, test: -4, prose: -5, peripheral: -3 },
  definition: { message: 2.5, traceAlone: 4, isTest: -4, isFunction: 1.5, isType: 0, isTopLevel: 0 },
};

/** Under 1, so that the likeliest file leads even when it is unclear which of its definitions is meant. */
export const DEFINITION_POWER = 0.7;
/** Over 1, so that a report about another project stays under the threshold of `normal`. */
export const ANSWERABLE_POWER = 1.5;
/** The relevance at which the score reaches each zoom preset's threshold, widest first. */
export const PRESETS = [-9, -7, -3.5, -1.3, -0.5];

const BY_KEYWORD: ReportWeights = {
  file: {
    words: -0.5,
    nameWords: -0.01,
    headWords: 0.42,
    titleWords: 0.49,
    titleNameWords: 0.25,
    ownerWords: 0.55,
    ownerTitleWords: 0.68,
    meaning: 0,
    titleMeaning: 0,
    pasted: -0.29,
    inTrace: 1.81,
    namedInTitle: 0.41,
    namedInProse: 0.2,
    namedInCode: -0.03,
    wordInTitle: 0.17,
    frame: 0.36,
    path: 0.94,
    member: 0.66,
    inherited: 0.2,
    callee: 0.27,
    deeperCallee: -0.16,
    caller: 0.29,
    nearMatch: 1.07,
    tested: 0.15,
    matches: 1.27,
    fileWords: 2.6,
    fileNames: 0.27,
    pathWords: 1.28,
    fileTitleWords: 0.54,
    fileTitleNames: -0.33,
    pathTitleWords: 1.99,
    fixedForTitle: 3.06,
    fixedForWhole: 0.43,
    fileSize: -0.66,
    fileUses: -0.43,
    ...FIXED.file,
  },
  definition: {
    words: 3.55,
    nameWords: 1.53,
    headWords: -0.71,
    titleWords: 0.72,
    titleNameWords: 1.03,
    ownerWords: 0.39,
    ownerTitleWords: 3.34,
    meaning: 0,
    titleMeaning: 0,
    pasted: 1.74,
    inTrace: 2.44,
    namedInTitle: 0.15,
    namedInProse: 0.95,
    namedInCode: 0.38,
    wordInTitle: 0.27,
    frame: 1.59,
    path: 2.32,
    member: 0.18,
    inherited: 0.15,
    callee: 1.66,
    deeperCallee: -0.59,
    caller: 0.62,
    nearMatch: 0.52,
    tested: 0.56,
    isConstructor: -0.22,
    length: 1.76,
    uses: -0.79,
    calls: 0.1,
    ...FIXED.definition,
  },
  answerable: {
    base: -2.43,
    titleCoverage: 7.4,
    knownWords: 1.16,
    pointsAtCode: 3.07,
    namesCode: 1.98,
    projectSize: -2.93,
  },
};

/** The cosines' weights were fitted on top of the others, on fewer issues, so they are shrunk by a third. */
export const FITTED: Record<MeasuredReport['mode'], ReportWeights> = {
  keyword: BY_KEYWORD,
  hybrid: {
    ...BY_KEYWORD,
    file: { ...BY_KEYWORD.file, meaning: 1.5, titleMeaning: 0 },
    definition: { ...BY_KEYWORD.definition, meaning: 0.12, titleMeaning: 0.93 },
  },
};
