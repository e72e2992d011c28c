import { availableParallelism } from 'node:os';
import type { Activity } from '../common/activity.js';
import { abortable, throttled } from '../common/async.js';
import { batches } from '../common/collections.js';
import { FoveaError, isTransient, messageOf } from '../common/errors.js';
import type { Log } from '../common/log.js';
import type { Backoff } from '../common/retry.js';
import type { Embedder } from '../embedding-server/embedder.js';
import { type BatchOutcome, type EmbeddingBacklog, EmbeddingLoop } from '../embedding-server/embedding-loop.js';
import type { CodeFiles } from '../store/code/code-files.js';
import type { CodeVectors } from '../store/code/code-vectors.js';
import { embedDigests } from './embed-digests.js';
import { byUrgency } from './embedding-order.js';
import type { Chunk, IndexedFile } from './index/code-index.js';
import type { LiveIndex } from './live-index.js';

/** A few seconds of work: the longest that a saved file waits for its turn. */
const GROUP_SIZE = 32 * Math.min(8, availableParallelism());
const KEYS_PER_QUERY = 1000;
/** A huge project's chunks would not all fit in memory as objects. */
const FILES_PER_LOOK_UP = 500;
const FILES_PER_BATCH = 5;
/** Each attempt keeps the daemon awake, so after five in a row the work waits until the project is used again. */
const BACKOFF: Backoff = { retries: 4, minTimeout: 100 };

/** The keys being embedded, each with the end of that work. Projects share it, so two worktrees embed a text once. */
export type Claims = Map<string, Promise<unknown>>;

export interface FillerOptions {
  live: LiveIndex;
  embedder: Embedder;
  stored(): Promise<{ files: CodeFiles; vectors: CodeVectors }>;
  /** How many chunks one update may have embedded. */
  budget: number;
  claims: Claims;
  activity: Activity;
  log: Log;
  signal: AbortSignal;
}

/** Gives a project's chunks their vectors in the background: from the store where it can, else from the model. */
export class VectorFiller {
  /** Why the last attempt failed, until one succeeds. */
  lastError: string | undefined;
  /** The next file to embed is the last. */
  private queue: IndexedFile[] = [];
  /** The files that are over the budget, each with how many of its chunks lack a vector. */
  private leftOut: { file: IndexedFile; lacking: number }[] = [];
  /** Their total, as of one state of the index. */
  private counted: { changes: number; chunks: number } | undefined;
  private readonly loop: EmbeddingLoop;
  /** Without a working embedder of its own, nothing else would notice what workers and teammates have made. */
  private readonly adoptFromHelpers = throttled(async () => {
    if ((await this.options.stored()).vectors.hasHelpers) await this.adopt(this.queue);
  });

  constructor(private readonly options: FillerOptions) {
    this.loop = new EmbeddingLoop(this.backlog(), options);
  }

  /** How many chunks are over the budget. */
  get leftToKeywords(): number {
    const { changes } = this.options.live;
    if (this.counted?.changes !== changes) {
      const chunks = this.leftOut.reduce((sum, { file, lacking }) => sum + (this.isCurrent(file) ? lacking : 0), 0);
      this.counted = { changes, chunks };
    }
    return this.counted.chunks;
  }

  /** How many chunks are still to get a vector. */
  get pending(): number {
    return this.options.live.index.vectorsPending - this.leftToKeywords;
  }

  /** Takes the vectors that the store already has. Files far beyond the budget are unlikely ever to have had any. */
  async adopt(files: readonly IndexedFile[]): Promise<void> {
    const { live, budget } = this.options;
    for (const some of batches(byUrgency(live.index, files, budget * 2).wanted, FILES_PER_LOOK_UP)) {
      const chunks = some.flatMap((file) => this.lacking(file));
      for (const group of batches(chunks, KEYS_PER_QUERY)) {
        this.options.signal.throwIfAborted();
        const { vectors } = await this.options.stored();
        this.assign(group, await vectors.signs(keysOf(group)));
      }
    }
  }

  /** The same in the background, for what is waiting to be embedded. It is much faster than the loop would be. */
  adoptQueued(): void {
    if (this.options.embedder.status().state !== 'stopped') this.adopt(this.queue.toReversed()).catch(() => undefined);
  }

  /** Embeds what these files still lack, ahead of older work: the source that is most used first. */
  enqueue(files: readonly IndexedFile[]): void {
    const { index } = this.options.live;
    const { wanted, leftOut } = byUrgency(index, files, this.options.budget);
    const wanting = wanted.filter((file) => index.idsLackingVectors(file).length > 0);
    const left = leftOut.map((file) => ({ file, lacking: index.idsLackingVectors(file).length }));
    this.queue = this.queue.filter((file) => this.isCurrent(file)).concat(wanting.toReversed());
    this.leftOut = this.leftOut.filter(({ file }) => this.isCurrent(file)).concat(left);
    this.counted = undefined;
    this.offer(wanting).catch((error) => isTransient(error) || this.options.log.error('Cannot queue jobs', error));
    this.resume();
  }

  /** The texts of the source files' chunks, by key, a batch at a time. */
  async *sourceDigests(): AsyncGenerator<Map<string, string>> {
    const { index } = this.options.live;
    const source = byUrgency(index, index.files(), this.options.budget).wanted.filter(({ role }) => role === 'source');
    for (const files of batches(source, FILES_PER_BATCH)) {
      yield this.digestsOf(files.flatMap((file) => (this.isCurrent(file) ? index.chunksOf(file) : [])));
    }
  }

  resume(): void {
    if (!this.loop.isRunning) this.loop.start();
    else if (['stopped', 'failed'].includes(this.options.embedder.status().state)) this.adoptFromHelpers();
  }

  private async offer(files: readonly IndexedFile[]): Promise<void> {
    const { vectors } = await this.options.stored();
    if (!vectors.hasHelpers) return;
    for (const group of batches(
      files.flatMap((file) => this.lacking(file)),
      KEYS_PER_QUERY,
    )) {
      if (this.options.signal.aborted) return;
      await vectors.offer(await this.digestsOf(group.filter((chunk) => this.lacks(chunk))));
    }
  }

  private backlog(): EmbeddingBacklog {
    const { embedder, log } = this.options;
    return {
      backoff: BACKOFF,
      isEmpty: () => this.nextGroup().length === 0,
      prepare: () => embedder.warmUp(),
      embedBatch: async () => {
        const outcome = await this.claimAndFill(this.nextGroup());
        this.lastError = undefined;
        return outcome;
      },
      onFailure: (error) => {
        if (!isTransient(error) && this.lastError !== messageOf(error)) log.error('Cannot fill in vectors', error);
        this.lastError = messageOf(error);
      },
    };
  }

  private nextGroup(): Chunk[] {
    const { queue } = this;
    while (queue.length > 0 && this.lacking(queue.at(-1) as IndexedFile).length === 0) queue.pop();
    let group: Chunk[] = [];
    for (let i = queue.length - 1; i >= 0 && group.length < GROUP_SIZE; i--) {
      group = group.concat(this.lacking(queue[i] as IndexedFile));
    }
    return group.slice(0, GROUP_SIZE);
  }

  private async claimAndFill(group: Chunk[]): Promise<BatchOutcome> {
    const { claims, signal } = this.options;
    const keys = keysOf(group);
    const rivals = keys.flatMap((key) => claims.get(key) ?? []);
    if (rivals.length > 0) {
      await abortable(Promise.allSettled(rivals), signal);
      return 'done';
    }
    const work = this.fill(group).finally(() => {
      for (const key of keys) claims.delete(key);
    });
    for (const key of keys) claims.set(key, work);
    return work;
  }

  private async fill(group: Chunk[]): Promise<BatchOutcome> {
    const { embedder, signal } = this.options;
    const { vectors } = await this.options.stored();
    this.assign(group, await vectors.signs(keysOf(group)));
    const missing = group.filter((chunk) => this.lacks(chunk));
    if (missing.length === 0) return 'done';

    const digests = await this.digestsOf(missing);
    if (digests.size === 0 && missing.some((chunk) => this.lacks(chunk))) {
      throw new FoveaError('unavailable', 'The texts to embed are not in the store yet.');
    }
    const made = await vectors.make([...digests.keys()], (keys) => embedDigests(embedder, keys, digests, signal));
    this.assign(missing, made);
    if (made.size === digests.size) return 'done';
    // Another process is embedding the rest, so their files go to the back.
    const taken = new Set(missing.filter((chunk) => this.lacks(chunk)).map(({ file }) => file));
    this.queue = [...taken, ...this.queue.filter((file) => !taken.has(file))];
    return made.size === 0 ? 'taken' : 'done';
  }

  /** By key, as far as they are stored. */
  private async digestsOf(chunks: readonly Chunk[]): Promise<Map<string, string>> {
    const { files } = await this.options.stored();
    const stored = await files.column('digests', [...new Set(chunks.map(({ file }) => file.path))]);
    const all: Record<string, string> = Object.assign({}, ...[...stored.values()].map((json) => JSON.parse(json)));
    return new Map(keysOf(chunks).flatMap((key) => (key in all ? [[key, all[key] as string]] : [])));
  }

  private assign(chunks: readonly Chunk[], signsByKey: ReadonlyMap<string, Uint8Array>): void {
    for (const chunk of chunks) {
      const signs = signsByKey.get(chunk.vectorKey as string);
      if (signs) this.options.live.index.setVector(chunk, signs);
    }
  }

  private lacking(file: IndexedFile): Chunk[] {
    const { index } = this.options.live;
    return index.idsLackingVectors(file).flatMap((id) => index.chunk(id) ?? []);
  }

  private lacks({ id, file, vectorKey }: Chunk): boolean {
    return vectorKey !== undefined && !this.options.live.index.hasVector(id) && this.isCurrent(file);
  }

  private isCurrent(file: IndexedFile): boolean {
    return this.options.live.index.fileById(file.id) === file;
  }
}

function keysOf(chunks: readonly Chunk[]): string[] {
  return [...new Set(chunks.map(({ vectorKey }) => vectorKey as string))];
}
