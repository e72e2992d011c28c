export interface EmbeddingStatus {
  state: 'stopped' | 'starting' | 'idle' | 'working' | 'failed';
  pid: number | null;
  model: string;
  dimensions: number | null;
  runtime: 'onnxruntime-node' | 'onnxruntime-web' | null;
  workers: number;
  /** Texts waiting or being embedded. */
  queued: number;
  /** Texts embedded since the daemon started. */
  completed: number;
  timeouts: number;
  retries: number;
  restarts: number;
  lastError: string | null;
  /** Present while the model is being downloaded. */
  download?: { receivedBytes: number; totalBytes: number };
}

export interface EmbedOptions {
  /** Some models want a different prefix on each. */
  role: 'query' | 'document';
  /** `interactive` requests jump the queue. */
  priority: 'interactive' | 'background';
  /** Longer texts are cut. The model's own limit applies when absent. */
  maxTokens?: number;
  /** For the whole request, retries included. Heartbeats never extend it. */
  timeoutMs: number;
  retries: number;
  /** How long to wait for a model that is still downloading. The deadline alone applies when absent. */
  downloadWaitMs?: number;
  signal?: AbortSignal;
}

export interface Embedder {
  /** What vectors are stored under: two embedders with the same id give comparable vectors. */
  readonly modelId: string;
  /**
   * Unit vectors, in the order of `texts`. Starts the server if needed, and fails at once if it was stopped. A query that
   * the model cannot read is an `invalid_argument`.
   */
  embed(texts: readonly string[], options: EmbedOptions): Promise<Float32Array[]>;
  /** Starts the server in the background, unless it was stopped. */
  warmUp(): void;
  /** Resolves once the server can embed, however long that takes. Background work parks here. */
  whenReady(signal: AbortSignal): Promise<void>;
  status(): EmbeddingStatus;
  /** Lifts a stop, and resolves when the server is ready, has failed or is busy downloading. */
  start(): Promise<EmbeddingStatus>;
  /** Ends the process. It stays gone until `start`, across daemon restarts too. */
  stop(): Promise<EmbeddingStatus>;
  /** Ends the process if it has nothing to do. The next request starts another. */
  release(): Promise<void>;
  /** Ends the process because the daemon is exiting. */
  close(): Promise<void>;
}

/** Whether a request would be answered without waiting for the model. */
export function isLoaded({ state, pid }: EmbeddingStatus): boolean {
  return (state === 'idle' || state === 'working') && pid !== null;
}
