import { availableParallelism } from 'node:os';
import type { EmbeddingTuning } from './protocol.js';

/** Each thread holds its own copy of the model, and a laptop must stay cool, so it gives a quarter of its cores. */
function backgroundWorkers(cores: number): number {
  return Math.min(cores, 8, Math.max(2, Math.floor(cores / 4)));
}

/** A second thread takes a third off the time that a caller waits for one text. */
export const INTERACTIVE_THREADS = Math.min(2, availableParallelism());

export const DEFAULT_TUNING: EmbeddingTuning = {
  backgroundWorkers: backgroundWorkers(availableParallelism()),
  releaseAfterMs: 5000,
  heartbeatMs: 1000,
  missedHeartbeats: 6,
  batchLimitMs: 120_000,
  stallMs: 30_000,
  failureBackoffMs: 2000,
};
