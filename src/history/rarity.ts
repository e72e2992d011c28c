import { inverseFrequency } from '../retrieval/keyword-index.js';

/** A word is not common just because one of three texts has it. */
const MIN_TEXTS = 200;

/** From 1 for a word that one text has, to 0 for one that all have. */
export function rarityOf(holders: number, texts: number): number {
  const among = Math.max(MIN_TEXTS, texts);
  return inverseFrequency(Math.max(1, holders), among) / inverseFrequency(1, among);
}
