import { embeddingStart, embeddingStatus, embeddingStop } from './embedding.js';
import type { Tool } from './tool.js';

/** Every tool, in the order in which `tools/list` shows them. */
export const TOOLS: readonly Tool[] = [embeddingStatus, embeddingStart, embeddingStop];
