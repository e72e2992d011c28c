import * as z from 'zod';
import { byteSize, counted } from '../../common/text.js';
import type { EmbeddingStatus } from '../../embedding-server/embedder.js';
import { defineTool } from '../framework/tool.js';

export function describeEmbedding(status: EmbeddingStatus): string {
  const { state, model, dimensions, runtime, pid, workers, download, lastError } = status;
  const details = [model, dimensions && `${dimensions} dimensions`, runtime, pid && `pid ${pid}`];
  if (pid && workers > 0) details.push(counted(workers, 'worker'));
  const { queued, completed, timeouts, retries, restarts } = status;
  return [
    `Embedding: ${state} (${details.filter(Boolean).join(', ')})`,
    `  ${queued} queued, ${completed} completed, ${timeouts} timeouts, ${retries} retries, ${restarts} restarts`,
    download && `  downloading the model: ${byteSize(download.receivedBytes)} of ${byteSize(download.totalBytes)}`,
    lastError && `  last error: ${lastError}`,
  ]
    .filter(Boolean)
    .join('\n');
}

const shared = { toolsets: ['core'] as const, input: z.object({}), example: {}, render: describeEmbedding };

export const embeddingStatus = defineTool({
  ...shared,
  name: 'embedding_status',
  description: 'State, model and counters of the local embedding server, which powers search by meaning.',
  effect: 'reads',
  run: async (_args, { services }): Promise<EmbeddingStatus> => services.embedder.status(),
});

export const embeddingStart = defineTool({
  ...shared,
  name: 'embedding_start',
  description: 'Start the embedding server after a stop or a failure. Missing vectors are then filled in.',
  effect: 'writes',
  run: (_args, { services }): Promise<EmbeddingStatus> => services.embedder.start(),
});

export const embeddingStop = defineTool({
  ...shared,
  name: 'embedding_stop',
  description: 'Stop the embedding server to free CPU and memory. Searches use keywords alone until embedding_start.',
  effect: 'writes',
  run: (_args, { services }): Promise<EmbeddingStatus> => services.embedder.stop(),
});
