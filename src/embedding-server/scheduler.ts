import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { messageOf } from '../common/errors.js';
import { planBatches, type TokenBatch } from './batches.js';
import { type Centre, recentre } from './centre.js';
import type { EmbeddingEvent, EmbedRequest } from './protocol.js';
import type { TextTokenizer } from './tokenizer.js';
import type { WorkerPool } from './worker-pool.js';

/** A backlog shorter than this is done sooner than more threads could load the model. */
const BATCHES_WORTH_A_POOL = 8;
const TOKENISING_SLICE_MS = 2;

interface Job {
  id: number;
  priority: EmbedRequest['priority'];
  waiting: TokenBatch[];
  textsLeft: number;
  vectors: Float32Array;
}

export interface SchedulerOptions {
  tokenizer: TextTokenizer;
  centre: Centre;
  dimensions: number;
  /** Always loaded. It answers queries, and takes background work only while there is no background pool. */
  resident: WorkerPool;
  createBackgroundPool: () => WorkerPool | undefined;
  releaseAfterMs: number;
  send: (message: EmbeddingEvent) => void;
}

/** Cuts requests into batches and hands them to threads: interactive ones first, otherwise oldest first. */
export class Scheduler {
  private readonly jobs = new Map<number, Job>();
  private background: WorkerPool | undefined;
  private releaseTimer: NodeJS.Timeout | undefined;

  constructor(private readonly options: SchedulerOptions) {}

  get isBusy(): boolean {
    return this.jobs.size > 0;
  }

  async add(request: EmbedRequest): Promise<void> {
    const { id, role, priority, texts } = request;
    const { tokenizer, send } = this.options;
    if (role === 'query' && !texts.every((text) => tokenizer.canRead(text))) return send({ status: 'unreadable', id });
    const vectors = new Float32Array(texts.length * this.options.dimensions);
    const job: Job = { id, priority, waiting: [], textsLeft: texts.length, vectors };
    this.jobs.set(id, job);
    try {
      job.waiting = planBatches(await this.tokenise(request));
    } catch (error) {
      this.fail(job, error);
    }
    this.dispatch();
  }

  /** Batches already running finish, and their vectors are dropped. */
  cancel(id: number): void {
    this.jobs.delete(id);
  }

  private async tokenise(request: EmbedRequest): Promise<number[][]> {
    const rows: number[][] = [];
    let sliceStart = performance.now();
    for (const text of request.texts) {
      if (performance.now() - sliceStart > TOKENISING_SLICE_MS) {
        await yieldToEventLoop();
        if (!this.jobs.has(request.id)) return [];
        sliceStart = performance.now();
      }
      rows.push(this.options.tokenizer.encode(text, request));
    }
    return rows;
  }

  private dispatch(): void {
    const { resident } = this.options;
    this.fill(resident, 'interactive');
    if (!this.background && this.backlog() >= BATCHES_WORTH_A_POOL) {
      this.background = this.options.createBackgroundPool();
      this.reportWorkers();
    }
    this.fill(this.background ?? resident, 'background');
    if (this.background?.isIdle) {
      this.releaseTimer ??= setTimeout(() => this.releaseBackground(), this.options.releaseAfterMs);
    } else {
      clearTimeout(this.releaseTimer);
      this.releaseTimer = undefined;
    }
  }

  private backlog(): number {
    let batches = 0;
    for (const job of this.jobs.values()) if (job.priority === 'background') batches += job.waiting.length;
    return batches;
  }

  private fill(pool: WorkerPool, priority: Job['priority']): void {
    for (const job of this.jobs.values()) {
      while (job.priority === priority && pool.hasRoom && job.waiting.length > 0) {
        void this.run(pool, job, job.waiting.pop() as TokenBatch);
      }
    }
  }

  private async run(pool: WorkerPool, job: Job, { rows, positions }: TokenBatch): Promise<void> {
    const { dimensions, centre, send } = this.options;
    try {
      const { vectors } = await pool.run(rows);
      for (const [row, position] of positions.entries()) {
        const vector = vectors.subarray(row * dimensions, (row + 1) * dimensions);
        job.vectors.set(recentre(vector, centre), position * dimensions);
      }
      job.textsLeft -= rows.length;
      if (job.textsLeft === 0 && this.jobs.delete(job.id)) send({ status: 'done', id: job.id, vectors: job.vectors });
    } catch (error) {
      this.fail(job, error);
    }
    this.dispatch();
  }

  private fail({ id }: Job, error: unknown): void {
    if (this.jobs.delete(id)) this.options.send({ status: 'error', id, message: messageOf(error) });
  }

  private async releaseBackground(): Promise<void> {
    const pool = this.background;
    this.background = undefined;
    this.releaseTimer = undefined;
    await pool?.release();
    this.reportWorkers();
  }

  private reportWorkers(): void {
    this.options.send({ status: 'workers', workers: this.options.resident.threads + (this.background?.threads ?? 0) });
  }
}
