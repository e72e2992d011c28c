import { createHash, type Hash } from 'node:crypto';
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { SMALL_MODEL } from '../settings/models.js';
import { CENTRE_VERSION } from './centre.js';

/** Best first. Eight-bit weights are a quarter of the size, and at least as fast on a CPU. */
const ONNX_FILES = ['model_quantized', 'model_quint8_avx2', 'model_int8', 'model_uint8', 'model'].flatMap((name) => [
  `onnx/${name}.onnx`,
  `${name}.onnx`,
]);

export const SAFETENSORS = 'model.safetensors';

export const CONFIG_FILES = {
  tokenizer: 'tokenizer.json',
  tokenizerConfig: 'tokenizer_config.json',
  model: 'config.json',
  sentenceBert: 'sentence_bert_config.json',
  prompts: 'config_sentence_transformers.json',
  pooling: '1_Pooling/config.json',
} as const;

/** Paths inside a model's folder or repository. */
export interface ModelFiles {
  /** Absent for a model that has only its weights. */
  onnx: string | undefined;
  /** Large models keep their weights beside the graph. */
  externalData: string[];
  all: string[];
}

/** Picks the files to load from those that `model` has. */
export function chooseFiles(model: string, has: (path: string) => boolean): ModelFiles {
  const onnx = ONNX_FILES.find(has);
  const weights = onnx ?? (has(CONFIG_FILES.model) && has(SAFETENSORS) && SAFETENSORS);
  if (!weights) throw lacking(model, ONNX_EXPORT);
  if (!has(CONFIG_FILES.tokenizer)) throw lacking(model, CONFIG_FILES.tokenizer);
  const externalData = [`${weights}_data`, `${weights}.data`].filter(has);
  return { onnx, externalData, all: [...Object.values(CONFIG_FILES).filter(has), weights, ...externalData] };
}

const ONNX_EXPORT = 'onnx/model_quantized.onnx or onnx/model.onnx';

function lacking(model: string, file: string): Error {
  return new Error(
    `${model} has no ${file}. Set FOVEA_EMBEDDING_MODEL to an ONNX export of an embedding model, such as ${SMALL_MODEL}.`,
  );
}

/** Refuses bare weights of any other architecture than the one that `convert` knows. `config` is the model's own. */
export function requireConvertible(model: string, config: Record<string, unknown>): void {
  const hasBiases = config.attention_bias || config.mlp_bias || config.norm_bias;
  const isPlain = !hasBiases && config.hidden_activation === 'gelu' && config.local_rope_theta;
  if (config.model_type !== 'modernbert' || !isPlain) throw lacking(model, ONNX_EXPORT);
}

export function filesInFolder(folder: string): ModelFiles {
  if (!existsSync(folder)) {
    throw new Error(
      `The model folder ${folder} does not exist. Set FOVEA_EMBEDDING_MODEL to a model's folder or a Hugging Face repository.`,
    );
  }
  return chooseFiles(folder, (path) => existsSync(join(folder, path)));
}

/** Whether `model` names a Hugging Face repository rather than a folder. */
export function isRepository(model: string): boolean {
  return /^\w[\w.-]*(\/\w[\w.-]*)?$/.test(model) && !existsSync(model);
}

/** A repository's name, or a folder's name with a fingerprint of the model in it, and how its vectors are centred. */
export function modelIdOf(model: string): string {
  // It sets the scale that the others are brought to.
  if (model === SMALL_MODEL) return model;
  const name = isRepository(model) ? model : `${basename(resolve(model))}@${fingerprintOf(model)}`;
  return `${name}~${CENTRE_VERSION}`;
}

export function fingerprintOf(folder: string): string {
  const hash = createHash('sha256');
  try {
    for (const path of filesInFolder(folder).all) hashSamples(hash.update(path), join(folder, path));
  } catch {
    // The server reports what is wrong with the folder when it starts.
  }
  return hash.digest('hex').slice(0, 12);
}

const SAMPLES = 64;
const SAMPLE_BYTES = 16_384;

/** Reads a small file whole and a large one at even steps, so that gigabytes of weights cost a millisecond or two. */
function hashSamples(hash: Hash, path: string): void {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const step = Math.max(SAMPLE_BYTES, Math.ceil(size / SAMPLES));
    const sample = Buffer.alloc(SAMPLE_BYTES);
    hash.update(String(size));
    for (let position = 0; position < size; position += step) {
      hash.update(sample.subarray(0, readSync(file, sample, 0, SAMPLE_BYTES, position)));
    }
  } finally {
    closeSync(file);
  }
}
