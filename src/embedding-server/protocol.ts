import type { EmbeddingStatus, EmbedOptions } from './embedder.js';

export type OnnxRuntime = NonNullable<EmbeddingStatus['runtime']>;
export type DownloadProgress = NonNullable<EmbeddingStatus['download']>;

/** No text is read past this, whatever the model allows: attention's memory grows with the square of the length. */
export const MAX_TOKENS = 512;
/** Far more than any real text needs to fill its tokens. Cutting here bounds the cost of a huge one. */
export const MAX_CHARS_PER_TOKEN = 32;

export interface EmbeddingTuning {
  /** Threads for background work, besides the one that answers queries. */
  backgroundWorkers: number;
  /** How long those threads keep their memory after the last batch. */
  releaseAfterMs: number;
  heartbeatMs: number;
  /** A server that misses this many heartbeats in a row is hung. */
  missedHeartbeats: number;
  /** So is one that takes this long over a single batch. */
  batchLimitMs: number;
  /** A download that receives nothing for this long has stalled. */
  stallMs: number;
  /** The first pause before trying again to start a server that could not. It doubles each time. */
  failureBackoffMs: number;
}

/** The server's one command-line argument, as JSON. */
export interface EmbeddingServerConfig {
  model: string;
  modelId: string;
  modelDir: string;
  tuning: EmbeddingTuning;
}

export interface EmbedRequest extends Pick<EmbedOptions, 'role' | 'priority' | 'maxTokens'> {
  id: number;
  texts: string[];
}

export type EmbeddingCommand = ({ action: 'embed' } & EmbedRequest) | { action: 'cancel'; id: number };

export interface ModelInfo {
  dimensions: number;
  runtime: OnnxRuntime;
}

export type EmbeddingEvent =
  /** Heartbeats. They prove that the process is alive and nothing more. */
  | { status: 'processing' | 'idle' }
  | ({ status: 'downloading' } & DownloadProgress)
  /** The model was downloaded or converted, and the server waits to be replaced by one that loads it. */
  | { status: 'prepared' }
  | ({ status: 'ready' } & ModelInfo)
  | { status: 'workers'; workers: number }
  /** All of a request's vectors, end to end. */
  | { status: 'done'; id: number; vectors: Float32Array }
  | { status: 'error'; id: number; message: string }
  /** A query is in a script that the model cannot read. */
  | { status: 'unreadable'; id: number }
  /** The server cannot go on, and waits to be killed. */
  | { status: 'fatal'; message: string };
