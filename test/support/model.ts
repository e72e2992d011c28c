import { homedir } from 'node:os';
import { join } from 'node:path';
import { fetchModel } from '../../src/embedding-server/model-cache.js';
import { DEFAULT_TUNING } from '../../src/embedding-server/tuning.js';

export const MODEL = 'Xenova/all-MiniLM-L6-v2';

/** Shared by every test and kept between runs. Pass it to a daemon as FOVEA_MODEL_DIR. */
export const MODEL_DIR =
  process.env.FOVEA_MODEL_DIR || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'fovea-test-models');

/** Downloads the model unless it is already there, and returns its folder. */
export function downloadModel(): Promise<string> {
  return fetchModel(MODEL, MODEL_DIR, DEFAULT_TUNING.stallMs, () => undefined);
}

/** Lets vitest's `globalSetup` name this file. */
export async function setup(): Promise<void> {
  await downloadModel();
}
