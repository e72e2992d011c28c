export const WEIGHTS = {
  meaning: 6,
  body: 4,
  coverage: 1,
  name: 1,
  head: 0.5,
  fileBody: 2,
  fileNames: 1,
  fileName: 1,
  path: 0.5,
  exactName: 5,
  type: 0.2,
  topLevelCode: -1,
  size: 1,
  used: 0.3,
  notSource: -2,
};
export type Signals = Record<keyof typeof WEIGHTS, number>;
