import { DAY_MS } from '../common/time.js';

const BOOSTS = [
  { withinMs: 3_600_000, factor: 1.2 },
  { withinMs: DAY_MS, factor: 1.1 },
];

/** What a score is multiplied by, for ordering only, when its subject is this old. */
export function recencyFactor(ageMs: number): number {
  return ageMs < 0 ? 1 : (BOOSTS.find(({ withinMs }) => ageMs <= withinMs)?.factor ?? 1);
}
