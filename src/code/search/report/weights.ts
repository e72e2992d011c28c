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
    words: -0.07,
    nameWords: 0.34,
    headWords: -0.26,
    titleWords: 0.77,
    titleNameWords: 0.01,
    meaning: 0,
    titleMeaning: 0,
    pasted: -0.21,
    inTrace: 1.51,
    namedInTitle: 0.8,
    namedInProse: 0.18,
    namedInCode: -0.21,
    wordInTitle: 0.32,
    frame: 1.77,
    path: 1.17,
    member: 1.06,
    inherited: 0.06,
    callee: -0.29,
    deeperCallee: -0.3,
    nearMatch: 1.26,
    tested: 0.41,
    fileWords: 2.25,
    fileNames: 0.8,
    pathWords: 1.4,
    fileTitleWords: 1.07,
    fileTitleNames: -0.29,
    pathTitleWords: 3.09,
    fixedForTitle: 1,
    fixedForWhole: 1,
    ownerWords: 0,
    ownerTitleWords: 0,
    caller: 0,
    fileSize: 0.06,
    fileUses: -0.1,
    matches: 1.9,
    ...FIXED.file,
  },
  definition: {
    words: 3.77,
    nameWords: 1.36,
    headWords: -0.81,
    titleWords: 0.92,
    titleNameWords: 1.03,
    meaning: 0,
    titleMeaning: 0,
    pasted: 1.69,
    inTrace: 2.55,
    namedInTitle: 0.23,
    namedInProse: 0.68,
    namedInCode: 0.15,
    wordInTitle: 0.23,
    frame: 1.39,
    path: 2.22,
    member: 1.06,
    inherited: 0.31,
    callee: 1.57,
    deeperCallee: -0.59,
    nearMatch: 0.82,
    tested: 0.36,
    ownerWords: 0,
    ownerTitleWords: 0,
    caller: 0,
    isConstructor: -0.24,
    length: 1.72,
    uses: -0.85,
    calls: -0.01,
    ...FIXED.definition,
  },
  answerable: {
    base: -2.61,
    titleCoverage: 7.46,
    knownWords: 1.84,
    pointsAtCode: 3.06,
    namesCode: 1.62,
    projectSize: -3.47,
  },
};

/** The cosines' weights are about half of what a small sample gave, since it could not pin them down. */
export const FITTED: Record<MeasuredReport['mode'], ReportWeights> = {
  keyword: BY_KEYWORD,
  hybrid: {
    ...BY_KEYWORD,
    file: { ...BY_KEYWORD.file, meaning: 0.75, titleMeaning: 0.5 },
    definition: { ...BY_KEYWORD.definition, meaning: 1.5, titleMeaning: 1 },
  },
};
