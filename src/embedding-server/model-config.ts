import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, systemCodeOf } from '../common/errors.js';
import type { EmbedOptions } from './embedder.js';
import { CONFIG_FILES } from './model-files.js';
import type { Pooling } from './pooling.js';
import { MAX_TOKENS } from './protocol.js';

export interface ModelConfig {
  pooling: Pooling;
  prefixes: Record<EmbedOptions['role'], string>;
  maxTokens: number;
  padId: number;
}

type Json = Record<string, unknown>;

/** Reads one of a model's JSON files. One that is absent reads as empty. */
export function readModelJson(folder: string, file: keyof typeof CONFIG_FILES): Json {
  const path = join(folder, CONFIG_FILES[file]);
  try {
    return JSON.parse(readFileSync(path, 'utf8')) ?? {};
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return {};
    throw new Error(`${path} cannot be read: ${messageOf(error)}`);
  }
}

const POOLING_FLAGS: [Pooling, string][] = [
  ['mean', 'pooling_mode_mean_tokens'],
  ['cls', 'pooling_mode_cls_token'],
  ['lasttoken', 'pooling_mode_lasttoken'],
  ['max', 'pooling_mode_max_tokens'],
];

export function readModelConfig(folder: string): ModelConfig {
  const model = readModelJson(folder, 'model');
  const pooling = readModelJson(folder, 'pooling');
  const prompts = (readModelJson(folder, 'prompts').prompts ?? {}) as Record<string, string | undefined>;
  const limits = [
    readModelJson(folder, 'sentenceBert').max_seq_length,
    readModelJson(folder, 'tokenizerConfig').model_max_length,
    model.max_position_embeddings,
  ].filter((limit): limit is number => typeof limit === 'number' && limit > 0);
  return {
    pooling: POOLING_FLAGS.find(([mode, flag]) => pooling[flag] || pooling.pooling_mode === mode)?.[0] ?? 'mean',
    prefixes: { query: prompts.query ?? '', document: prompts.document || prompts.passage || '' },
    maxTokens: Math.min(MAX_TOKENS, ...limits),
    padId: typeof model.pad_token_id === 'number' ? model.pad_token_id : 0,
  };
}
