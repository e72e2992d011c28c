import { createHash, type Hash } from 'node:crypto';
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

/** Best first. Eight-bit weights are a quarter of the size, and at least as fast on a CPU. */
const ONNX_FILES = ['model_quantized', 'model_quint8_avx2', 'model_int8', 'model_uint8', 'model'].flatMap((name) => [
  `onnx/${name}.onnx`,
  `${name}.onnx`,
]);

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
  onnx: string;
  /** Large models keep their weights beside the graph. */
  externalData: string[];
  all: string[];
}

/** Picks the files to load from those that `model` has. */
export function chooseFiles(model: string, has: (path: string) => boolean): ModelFiles {
  const onnx = ONNX_FILES.find(has);
  if (!onnx || !has(CONFIG_FILES.tokenizer)) {
    throw new Error(
      `${model} has no ${onnx ? CONFIG_FILES.tokenizer : 'onnx/model_quantized.onnx or onnx/model.onnx'}. ` +
        'Set FOVEA_EMBEDDING_MODEL to an ONNX export of an embedding model, such as Xenova/all-MiniLM-L6-v2.',
    );
  }
  const externalData = [`${onnx}_data`, `${onnx}.data`].filter(has);
  return { onnx, externalData, all: [...Object.values(CONFIG_FILES).filter(has), onnx, ...externalData] };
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

/** A repository's name, or a folder's name with a fingerprint of the model in it. */
export function modelIdOf(model: string): string {
  return isRepository(model) ? model : `${basename(resolve(model))}@${fingerprintOf(model)}`;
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
