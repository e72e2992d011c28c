import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { messageOf } from '../common/errors.js';
import { replaceFile } from '../common/replace-file.js';
import { HubError, type HubFile, HubRepository } from './hub.js';
import { CONFIG_FILES, chooseFiles, requireConvertible } from './model-files.js';
import type { DownloadProgress } from './protocol.js';

/** Lists the files and their hashes. It is written last, so a folder that has it is complete. */
const MANIFEST = 'fovea-manifest.json';
const PARTIAL = '.partial';
const ABANDONED_AFTER_MS = 10 * 60_000;
const PROGRESS_EVERY_MS = 100;

export function cacheFolder(repository: string, modelDir: string): string {
  return join(modelDir, repository);
}

/**
 * Downloads the files of a repository's model that `folder` lacks or holds damaged.
 * Processes can share the folder with no lock: each file is written under a name of its own, checked, then renamed.
 */
export async function downloadModel(
  repository: string,
  folder: string,
  stallMs: number,
  onProgress: (progress: DownloadProgress) => void,
): Promise<void> {
  onProgress({ receivedBytes: 0, totalBytes: 0 });
  const hub = new HubRepository(repository, stallMs);
  const explain = (error: unknown): never => {
    const reason =
      error instanceof HubError
        ? error.message
        : `${messageOf(error)}. Make room in ${folder}, or set FOVEA_MODEL_DIR to a folder that can be written`;
    throw new Error(`The model ${repository} could not be downloaded: ${reason}.`);
  };
  const listed = await hub.list().catch(explain);
  const { onnx, all } = chooseFiles(repository, (path) => listed.some((file) => file.path === path));
  if (!onnx) {
    const config = await json(hub.read(CONFIG_FILES.model)).catch(explain);
    requireConvertible(repository, config as Record<string, unknown>);
  }
  const files = listed.filter((file) => all.includes(file.path));
  await downloadFiles(hub, files, folder, onProgress).catch(explain);
}

async function downloadFiles(
  hub: HubRepository,
  files: HubFile[],
  folder: string,
  onProgress: (progress: DownloadProgress) => void,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const needed: HubFile[] = [];
  for (const file of files) if (!(await matches(join(folder, file.path), file))) needed.push(file);

  const progress = { receivedBytes: 0, totalBytes: needed.reduce((sum, file) => sum + file.size, 0) };
  let reportedAt = -Infinity;
  async function* counted(file: HubFile): AsyncGenerator<Uint8Array> {
    for await (const chunk of hub.read(file.path)) {
      progress.receivedBytes += chunk.length;
      if (performance.now() - reportedAt >= PROGRESS_EVERY_MS) {
        reportedAt = performance.now();
        onProgress(progress);
      }
      yield chunk;
    }
  }
  for (const file of needed) {
    await writeAtomically(folder, file.path, async (partial) => {
      await writeFile(partial, counted(file));
      if (await matches(partial, file)) return;
      throw new HubError(`${file.path} arrived damaged: its hash is not the hub's. Check any proxy or HF_ENDPOINT`);
    });
  }
  await writeAtomically(folder, MANIFEST, (partial) => writeFile(partial, JSON.stringify(files)));
  if (!(await isCached(folder))) throw new Error('its files do not read back as they were written');
}

async function writeAtomically(folder: string, path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const target = join(folder, path);
  await mkdir(dirname(target), { recursive: true });
  // At the top of the folder, where `removeAbandoned` looks.
  await replaceFile(target, write, join(folder, randomUUID() + PARTIAL));
}

/** A killed download leaves its file behind. A recent one may be another process's work in progress. */
export async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const stats = name.endsWith(PARTIAL) && (await stat(join(folder, name)).catch(() => undefined));
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await rm(join(folder, name)).catch(() => undefined);
  }
}

/** Whether `folder` holds a whole, undamaged download. Uses no network. */
export async function isCached(folder: string): Promise<boolean> {
  try {
    const files: HubFile[] = JSON.parse(await readFile(join(folder, MANIFEST), 'utf8'));
    for (const file of files) if (!(await matches(join(folder, file.path), file))) return false;
    return files.length > 0;
  } catch {
    return false;
  }
}

async function matches(path: string, expected: HubFile): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  if (!file) return false;
  try {
    const isSha256 = expected.hash.length === 64;
    const hash = isSha256 ? createHash('sha256') : createHash('sha1').update(`blob ${expected.size}\0`);
    const buffer = Buffer.allocUnsafe(1 << 20);
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length);
      if (bytesRead === 0) return hash.digest('hex') === expected.hash;
      hash.update(buffer.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
}
