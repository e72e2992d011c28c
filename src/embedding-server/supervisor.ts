import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { abortable, withDeadline } from '../common/async.js';
import { FoveaError, messageOf, systemCodeOf } from '../common/errors.js';
import type { Log } from '../common/log.js';
import { withRetries } from '../common/retry.js';
import type { Embedder, EmbeddingStatus, EmbedOptions } from './embedder.js';
import { modelIdOf } from './model-files.js';
import {
  type DownloadProgress,
  type EmbeddingTuning,
  MAX_CHARS_PER_TOKEN,
  MAX_TOKENS,
  type ModelInfo,
} from './protocol.js';
import { type ServerExit, ServerProcess } from './server-process.js';
import { DEFAULT_TUNING } from './tuning.js';

export interface SupervisorOptions {
  /** A Hugging Face repository or a folder. */
  model: string;
  /** Where downloads are kept. */
  modelDir: string;
  /** While this file exists, the server stays stopped. */
  stopMarkerPath: string;
  log: Log;
  tuning?: Partial<EmbeddingTuning>;
  /** Added to the server's environment. */
  env?: NodeJS.ProcessEnv;
}

const CRASH_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 5 * 60_000;
/** A server that dies this many times without embedding anything has failed, and callers stop waiting for it. */
const CRASHES_BEFORE_FAILING = 5;

/** Keeps the embedding server running, and gives each request its deadline and retries. */
export class EmbeddingSupervisor implements Embedder {
  readonly modelId: string;

  private readonly tuning: EmbeddingTuning;
  private readonly counts = { queued: 0, completed: 0, timeouts: 0, retries: 0, restarts: 0 };
  private readonly waiters = new Set<() => void>();
  private server: ServerProcess | undefined;
  private restartTimer: NodeJS.Timeout | undefined;
  private info: ModelInfo | undefined;
  private isStopped: boolean;
  private isClosed = false;
  private isReleased = false;
  /** Why the server cannot start. It stands during later attempts, so that nobody waits for those. */
  private failure: string | undefined;
  private lastError: string | null = null;
  private failedLoads = 0;
  private crashes = 0;

  constructor(private readonly options: SupervisorOptions) {
    this.modelId = modelIdOf(options.model);
    this.tuning = { ...DEFAULT_TUNING, ...options.tuning };
    this.isStopped = existsSync(options.stopMarkerPath);
  }

  async embed(texts: readonly string[], options: EmbedOptions): Promise<Float32Array[]> {
    if (texts.length === 0) return [];
    const { role, priority, maxTokens, retries, downloadWaitMs } = options;
    const maxChars = (maxTokens ?? MAX_TOKENS) * MAX_CHARS_PER_TOKEN;
    const request = { role, priority, maxTokens, texts: texts.map((text) => text.slice(0, maxChars)) };
    // A refusal is returned rather than thrown, which keeps it from being retried.
    const attempt = async (signal: AbortSignal): Promise<Float32Array[] | FoveaError> => {
      const server = await this.serverOrRefusal(signal, downloadWaitMs);
      return server instanceof FoveaError ? server : server.embed(request, signal);
    };
    this.counts.queued += texts.length;
    try {
      const result = await withDeadline('Embedding', options.timeoutMs, options.signal, (signal) =>
        withRetries(() => attempt(signal), { retries, signal, onRetry: () => this.counts.retries++ }),
      );
      if (result instanceof FoveaError) throw result;
      this.counts.completed += texts.length;
      this.crashes = 0;
      return result;
    } catch (error) {
      if (systemCodeOf(error) === 'timeout') {
        this.counts.timeouts++;
        this.lastError = messageOf(error);
      }
      throw error;
    } finally {
      this.counts.queued -= texts.length;
    }
  }

  warmUp(): void {
    this.isReleased = false;
    if (this.server || this.restartTimer || this.isStopped || this.isClosed) return;
    const { model, modelDir, env } = this.options;
    const config = { model, modelDir, modelId: this.modelId, tuning: this.tuning };
    try {
      this.server = new ServerProcess(config, env, () => this.onProgress());
      void this.server.exited.then((exit) => this.onExit(exit));
    } catch (error) {
      this.onExit({ kind: 'crash', reason: messageOf(error), stderr: '' });
    }
  }

  async whenReady(signal: AbortSignal): Promise<void> {
    await this.until(() => this.isClosed || this.server?.isReady === true, signal);
    if (this.isClosed) throw this.refusal();
  }

  status(): EmbeddingStatus {
    const download = this.server?.download;
    return {
      state: this.state(),
      pid: this.server?.pid ?? null,
      model: this.options.model,
      dimensions: this.info?.dimensions ?? null,
      runtime: this.info?.runtime ?? null,
      workers: this.server?.workers ?? 0,
      ...this.counts,
      lastError: this.lastError,
      ...(download && { download }),
    };
  }

  async start(): Promise<EmbeddingStatus> {
    rmSync(this.options.stopMarkerPath, { force: true });
    this.isStopped = false;
    this.forgetFailures();
    await this.until(() => Boolean(this.refusal() || this.server?.isReady || this.server?.download?.receivedBytes));
    return this.status();
  }

  async stop(): Promise<EmbeddingStatus> {
    this.isStopped = true;
    const ended = this.endServer();
    try {
      mkdirSync(dirname(this.options.stopMarkerPath), { recursive: true });
      writeFileSync(this.options.stopMarkerPath, '');
    } catch (error) {
      throw new FoveaError('storage', `Embedding is stopped, but only until the daemon restarts: ${messageOf(error)}`);
    } finally {
      await ended;
    }
    return this.status();
  }

  async release(): Promise<void> {
    if (!this.server?.isReady || this.counts.queued > 0) return;
    this.isReleased = true;
    await this.endServer();
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.endServer();
  }

  private state(): EmbeddingStatus['state'] {
    if (this.isStopped || this.isClosed) return 'stopped';
    if (this.failure) return 'failed';
    if (this.isReleased) return 'idle';
    if (this.server?.isReady) return this.counts.queued > 0 ? 'working' : 'idle';
    return this.server || this.restartTimer ? 'starting' : 'stopped';
  }

  /** Why waiting for the server would be pointless. */
  private refusal(): FoveaError | undefined {
    if (this.isClosed) return new FoveaError('unavailable', 'The daemon is shutting down. Call again to restart it.');
    if (this.isStopped) {
      return new FoveaError('unavailable', 'The embedding server is stopped. Call embedding_start to start it.');
    }
    if (!this.failure) return undefined;
    return new FoveaError('unavailable', `${this.failure} Fovea keeps trying; embedding_start tries now.`);
  }

  private async serverOrRefusal(signal: AbortSignal, downloadWaitMs?: number): Promise<ServerProcess | FoveaError> {
    let isPatient = true;
    const losePatience = (): void => {
      isPatient = false;
      this.notify();
    };
    const timer = downloadWaitMs === undefined ? undefined : setTimeout(losePatience, downloadWaitMs);
    try {
      return await this.until(() => {
        const { server } = this;
        if (server?.isReady) return server;
        return this.refusal() ?? (!isPatient && server?.download && stillDownloading(server.download));
      }, signal);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Keeps a server on its way until `check` returns something. */
  private async until<T>(check: () => T | false | undefined, signal?: AbortSignal): Promise<T> {
    for (;;) {
      signal?.throwIfAborted();
      this.warmUp();
      const result = check();
      if (result) return result;
      let wake = (): void => undefined;
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      this.waiters.add(wake);
      await abortable(changed, signal).finally(() => this.waiters.delete(wake));
    }
  }

  private notify(): void {
    for (const wake of this.waiters) wake();
  }

  private onProgress(): void {
    const { server } = this;
    if (server?.isReady) {
      this.info = server.info;
      this.failedLoads = 0;
      this.options.log.info(`Embedding server ${server.pid} is running ${this.modelId} on ${server.info?.runtime}`);
    }
    if (server?.isReady || server?.download?.receivedBytes) this.failure = undefined;
    this.notify();
  }

  private onExit({ kind, reason, stderr }: ServerExit): void {
    const couldNotLoad = kind === 'fatal' && !this.server?.info;
    this.server = undefined;
    if (kind !== 'requested' && !this.isStopped && !this.isClosed) {
      this.lastError = couldNotLoad ? reason : `The embedding server ended: ${reason}.`;
      this.options.log.error(this.lastError, stderr || undefined);
      if (couldNotLoad) this.failure = reason;
      else if (this.crashes + 1 >= CRASHES_BEFORE_FAILING) {
        this.failure = `The embedding server keeps ending: ${reason}. The daemon's log has its output.`;
      }
      const backoffMs = couldNotLoad
        ? this.tuning.failureBackoffMs * 2 ** this.failedLoads++
        : CRASH_BACKOFF_MS * 2 ** this.crashes++;
      this.restartTimer = setTimeout(() => this.restart(), Math.min(backoffMs, MAX_BACKOFF_MS));
    }
    if (!this.isReleased) this.warmUp();
    this.notify();
  }

  private restart(): void {
    this.restartTimer = undefined;
    this.counts.restarts++;
    this.warmUp();
  }

  private forgetFailures(): void {
    clearTimeout(this.restartTimer);
    this.restartTimer = undefined;
    this.failure = undefined;
    this.failedLoads = 0;
    this.crashes = 0;
  }

  private async endServer(): Promise<void> {
    const { server } = this;
    this.forgetFailures();
    server?.end('requested', 'it was stopped');
    this.notify();
    await server?.exited;
  }
}

function stillDownloading({ receivedBytes, totalBytes }: DownloadProgress): FoveaError {
  const share = totalBytes > 0 ? ` (${Math.floor((100 * receivedBytes) / totalBytes)}%)` : '';
  return new FoveaError('unavailable', `The embedding model is still downloading${share}. Try again shortly.`);
}
