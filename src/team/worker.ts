import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../common/log.js';
import { type Backoff, keepTrying } from '../common/retry.js';
import { DAY_MS } from '../common/time.js';
import type { Embedder } from '../embedding-server/embedder.js';
import { embedDigests } from '../indexer/embed-digests.js';
import { fillMissing, spaceOf } from '../memory/core/embed.js';
import { TeamCodeVectors } from '../store/code/team-code-vectors.js';
import type { Database } from '../store/engine/database.js';
import { EmbeddingJobs } from '../store/engine/embedding-jobs.js';

/** A second or two of work, so that several workers share a backlog evenly. */
const BATCH = { memories: 32, digests: 64 * Math.min(8, availableParallelism()) };
const IDLE_MS = 500;
const BACKOFF: Backoff = { retries: Infinity, minTimeout: 500, maxTimeout: 10_000 };
/** Daemons copy a worker's code vectors when they next look. It keeps this many of its newest for them. */
const KEPT_VECTORS = 200_000;
const RECLAIM_MS = DAY_MS;

/** Embeds whatever the daemons on a database have queued and its role may read. */
export class Worker {
  readonly embedded = { memories: 0, digests: 0 };
  /** Told whenever it has finished a batch or found none. */
  onAlive: (() => void) | undefined;
  private reclaimedAt = 0;

  constructor(
    private readonly db: Database,
    private readonly embedder: Embedder,
    private readonly log: Log,
  ) {}

  /** Works until the signal aborts, or with `once` until no job is free. It outlasts a server that is down. */
  async run(signal: AbortSignal, once = false): Promise<void> {
    if (once) return this.drain(signal);
    const onFailure = (error: unknown): void => this.log.error('Will try again', error);
    while (!signal.aborted)
      await keepTrying((isRetry) => this.poll(isRetry, signal), { ...BACKOFF, signal, onFailure });
  }

  private async drain(signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted && (await this.embedBatch(signal))) this.onAlive?.();
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private async poll(isRetry: boolean, signal: AbortSignal): Promise<void> {
    const hasWorked = await this.embedBatch(signal);
    if (!hasWorked && Date.now() - this.reclaimedAt > RECLAIM_MS) await this.reclaim();
    if (isRetry) this.log.info('Working again');
    this.onAlive?.();
    if (!hasWorked) await sleep(IDLE_MS, undefined, { signal });
  }

  /** Resolves to false if no job was free. A person is more likely to be waiting for a memory, so those come first. */
  private async embedBatch(signal: AbortSignal): Promise<boolean> {
    return (await this.embedMemories(signal)) || this.embedCode(signal);
  }

  private async embedMemories(signal: AbortSignal): Promise<boolean> {
    const { db, embedder } = this;
    const jobs = new EmbeddingJobs(db, 'memory', spaceOf(embedder));
    const held = await jobs.claimAny(BATCH.memories);
    if (held.length === 0) return false;
    const ids = held.map(({ key }) => key);
    this.embedded.memories += await jobs.holding(held, () => fillMissing(db, embedder, ids, signal));
    return true;
  }

  private async embedCode(signal: AbortSignal): Promise<boolean> {
    const { db, embedder } = this;
    const jobs = new EmbeddingJobs(db, 'code', embedder.modelId);
    const held = await jobs.claimAny(BATCH.digests);
    await jobs.holding(held, async () => {
      const digests = await jobs.texts(held);
      for (const isShared of [true, false]) {
        const keys = held.filter((job) => job.isShared === isShared && digests.has(job.key)).map(({ key }) => key);
        await new TeamCodeVectors(db, embedder.modelId, isShared).makeClaimed(keys, async (missing) => {
          const records = await embedDigests(embedder, missing, digests, signal);
          this.embedded.digests += records.length;
          return records;
        });
      }
    });
    return held.length > 0;
  }

  private async reclaim(): Promise<void> {
    this.reclaimedAt = Date.now();
    await new TeamCodeVectors(this.db, this.embedder.modelId).deleteUnused('', KEPT_VECTORS);
  }
}
