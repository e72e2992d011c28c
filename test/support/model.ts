import { homedir } from 'node:os';
import { join } from 'node:path';
import { cacheFolder, downloadModel, isCached } from '../../src/embedding-server/model-cache.js';
import { DEFAULT_TUNING } from '../../src/embedding-server/tuning.js';

export const MODEL = 'Xenova/all-MiniLM-L6-v2';

/** Shared by every test and kept between runs. Pass it to a daemon as FOVEA_MODEL_DIR. */
export const MODEL_DIR =
  process.env.FOVEA_MODEL_DIR || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'fovea-test-models');

/** Downloads the model unless it is already there, and returns its folder. */
export async function modelFolder(): Promise<string> {
  const folder = cacheFolder(MODEL, MODEL_DIR);
  if (!(await isCached(folder))) await downloadModel(MODEL, folder, DEFAULT_TUNING.stallMs, () => undefined);
  return folder;
}

/** Lets vitest's `globalSetup` name this file. */
export async function setup(): Promise<void> {
  await modelFolder();
}
