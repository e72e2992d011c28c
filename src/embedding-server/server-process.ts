import { type ChildProcess, fork } from 'node:child_process';
import { abortable } from '../common/async.js';
import { FoveaError } from '../common/errors.js';
import { packagePath } from '../common/package.js';
import type {
  DownloadProgress,
  EmbeddingCommand,
  EmbeddingEvent,
  EmbeddingServerConfig,
  EmbedRequest,
  ModelInfo,
} from './protocol.js';

/** Loading a large tokenizer on a busy machine keeps a healthy server quiet for a while. */
const PATIENCE_WHILE_STARTING = 4;
const UNREADABLE =
  "The embedding model cannot read this query's script. FOVEA_EMBEDDING_MODEL can name a multilingual one.";
const STDERR_KEPT = 4000;

export interface ServerExit {
  /** `fatal` when the server itself said that it cannot go on. */
  kind: 'requested' | 'fatal' | 'crash';
  reason: string;
  stderr: string;
}

interface Reply {
  resolve: (vectors: Float32Array) => void;
  reject: (error: FoveaError) => void;
}

/** One life of the server's process: its requests, its heartbeat and its end. */
export class ServerProcess {
  /** Set once the model is loaded. */
  info: ModelInfo | undefined;
  download: DownloadProgress | undefined;
  workers = 0;
  /** Resolves when the process is gone. */
  readonly exited: Promise<ServerExit>;

  private readonly child: ChildProcess;
  private readonly replies = new Map<number, Reply>();
  private ending: Omit<ServerExit, 'stderr'> | undefined;
  private missedHeartbeats = 0;
  private nextId = 0;

  constructor(
    config: EmbeddingServerConfig,
    env: NodeJS.ProcessEnv | undefined,
    private readonly onChange: () => void,
  ) {
    this.child = fork(packagePath('dist/embedding-server/main.js'), [JSON.stringify(config)], {
      serialization: 'advanced',
      // `fork` hands this on to `spawn`. Without it, Windows opens a console for a child of the detached daemon.
      ...{ windowsHide: true },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // Little here is short-lived JavaScript, so a large young generation would only hold memory.
      execArgv: ['--max-semi-space-size=1'],
      env: {
        // Left to adapt this threshold, glibc keeps the freed weights of released threads.
        MALLOC_MMAP_THRESHOLD_: '131072',
        ...process.env,
        ...env,
        ORT_DISABLE_TELEMETRY: '1',
      },
    });
    let stderr = '';
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-STDERR_KEPT);
    });
    this.child.on('message', (message: EmbeddingEvent) => this.receive(message));
    this.child.on('error', (error) => this.end('crash', error.message));

    // Counting ticks rather than time forgives a laptop's sleep, and a daemon too busy to read its messages.
    const { heartbeatMs, missedHeartbeats } = config.tuning;
    const watchdog = setInterval(() => {
      const limit = missedHeartbeats * (this.info ? 1 : PATIENCE_WHILE_STARTING);
      if (++this.missedHeartbeats > limit) this.end('crash', `it was silent for ${(limit * heartbeatMs) / 1000} s`);
    }, heartbeatMs);

    this.exited = new Promise((resolve) => {
      this.child.once('close', (code, signal) => {
        clearInterval(watchdog);
        this.ending ??= { kind: 'crash', reason: signal ? `it was killed by ${signal}` : `it exited with ${code}` };
        const error = new FoveaError('unavailable', `The embedding server ended: ${this.ending.reason}.`);
        for (const reply of this.replies.values()) reply.reject(error);
        resolve({ ...this.ending, stderr });
      });
    });
  }

  get pid(): number | null {
    return this.child.pid ?? null;
  }

  get isReady(): boolean {
    return this.info !== undefined && this.ending === undefined;
  }

  async embed(request: Omit<EmbedRequest, 'id'>, signal: AbortSignal): Promise<Float32Array[]> {
    const id = this.nextId++;
    const reply = new Promise<Float32Array>((resolve, reject) => this.replies.set(id, { resolve, reject }));
    this.send({ action: 'embed', id, ...request });
    try {
      const vectors = await abortable(reply, signal);
      const dimensions = vectors.length / request.texts.length;
      // Copies, so that each vector's `buffer` holds that vector alone.
      return request.texts.map((_, index) => vectors.slice(index * dimensions, (index + 1) * dimensions));
    } finally {
      this.replies.delete(id);
      if (signal.aborted) this.send({ action: 'cancel', id });
    }
  }

  /** The server has nothing to save, and SIGKILL also ends one that is frozen or in the middle of inference. */
  end(kind: ServerExit['kind'], reason: string): void {
    this.ending ??= { kind, reason };
    if (this.child.pid) this.child.kill('SIGKILL');
  }

  private send(message: EmbeddingCommand): void {
    // A closed channel means that the process is ending, and its end rejects every request.
    this.child.send(message, () => undefined);
  }

  private receive(message: EmbeddingEvent): void {
    this.missedHeartbeats = 0;
    switch (message.status) {
      case 'done':
        this.replies.get(message.id)?.resolve(message.vectors);
        break;
      case 'error':
        this.replies.get(message.id)?.reject(new FoveaError('unavailable', `Embedding failed: ${message.message}`));
        break;
      case 'unreadable':
        this.replies.get(message.id)?.reject(new FoveaError('invalid_argument', UNREADABLE));
        break;
      case 'fatal':
        this.end('fatal', message.message);
        break;
      case 'workers':
        this.workers = message.workers;
        break;
      case 'downloading':
        this.download = { receivedBytes: message.receivedBytes, totalBytes: message.totalBytes };
        this.onChange();
        break;
      case 'prepared':
        // Downloading and converting would hold their memory for the rest of this process's life.
        this.end('requested', 'it is restarting with the prepared model');
        break;
      case 'ready':
        this.info = { dimensions: message.dimensions, runtime: message.runtime };
        this.workers = 1;
        this.onChange();
        break;
    }
  }
}
