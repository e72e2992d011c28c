import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readModelConfig, readModelJson } from '../model-config.js';
import { SAFETENSORS } from '../model-files.js';
import { type ModernBertConfig, modernBertGraph } from './modern-bert.js';
import { readSafetensors } from './safetensors.js';

/** The ONNX graph of a model that has only its weights. */
export async function convertModel(folder: string): Promise<Uint8Array> {
  const config = readModelJson(folder, 'model') as unknown as ModernBertConfig;
  const weights = readSafetensors(await readFile(join(folder, SAFETENSORS)));
  return modernBertGraph(config, weights, readModelConfig(folder).pooling === 'cls');
}
