import { embeddingStart, embeddingStatus, embeddingStop } from './embedding.js';
import { exportIds, exportPage, importBatch } from './exchange.js';
import { findMemory } from './find-memory.js';
import { memoryCapture } from './memory-capture.js';
import { memoryDelete } from './memory-delete.js';
import { memoryRecall } from './memory-recall.js';
import type { Tool } from './tool.js';

/** Every tool, in the order in which `tools/list` shows them. */
export const TOOLS: readonly Tool[] = [
  findMemory,
  memoryCapture,
  memoryRecall,
  memoryDelete,
  embeddingStatus,
  embeddingStart,
  embeddingStop,
  importBatch,
  exportIds,
  exportPage,
];
