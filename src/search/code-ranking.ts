import type { Chunk } from './code-index.js';
import type { CodeQuery } from './code-query.js';
import type { Candidate } from './code-signals.js';
import { type Signals, WEIGHTS } from './code-weights.js';

export interface Ranked {
  chunk: Chunk;
  /** Calibrated, from 0 to 1. */
  score: number;
  /** What each signal added before calibration. */
  terms: Record<string, number>;
}

/** Best first, one hit for each definition. */
export function rank(candidates: readonly Candidate[], _query: CodeQuery): Ranked[] {
  const ranked = candidates.map(({ chunk, signals, hasVector }) => {
    const terms = Object.fromEntries(
      Object.entries(WEIGHTS).map(([name, weight]) => [name, weight * signals[name as keyof Signals]]),
    );
    const sum = Object.values(terms).reduce((a, b) => a + b, 0);
    return { chunk, terms, score: 1 / (1 + Math.exp(((hasVector ? 6 : 4) - sum) / 2)) };
  });
  const seen = new Set<object>();
  return ranked
    .sort((a, b) => b.score - a.score)
    .filter(({ chunk }) => !seen.has(chunk.definition) && seen.add(chunk.definition));
}
