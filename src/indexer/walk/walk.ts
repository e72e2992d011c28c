import { type Dirent, lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { pacer, Serial } from '../../common/async.js';
import { FoveaError } from '../../common/errors.js';
import type { IgnoreRules } from './ignore-rules.js';

export interface WalkOptions {
  root: string;
  /** Where to start, relative to the root. */
  folder: string;
  rules: IgnoreRules;
  /** Called before a folder is read, so that a watch set here misses nothing. */
  onFolder(folder: string): void;
  signal: AbortSignal;
  maxFiles: number;
}

/** The files and links under a folder that the rules let in, relative to the root. Links are never followed. */
export async function walk({ root, folder, rules, onFolder, signal, maxFiles }: WalkOptions): Promise<string[]> {
  const pace = pacer();
  const filtering = new Serial();
  let files = 0;

  // Ignored folders are pruned as they are listed, which a static list of globs could not do for nested rules.
  const listWanted = async (absolute: string): Promise<Dirent[]> => {
    if (signal.aborted || files > maxFiles) return [];
    const current = relative(root, absolute).split(sep).join('/');
    onFolder(current);
    const entries = await readdir(absolute, { withFileTypes: true }).catch(() => []);
    return filtering.run(async () => {
      const wanted: Dirent[] = [];
      for (const entry of entries) {
        await pace();
        if (rules.reasonToIgnore(current ? `${current}/${entry.name}` : entry.name, entry.isDirectory())) continue;
        if (!entry.isDirectory()) files++;
        wanted.push(entry);
      }
      return wanted;
    });
  };
  const prunedReaddir = (
    path: string,
    _options: unknown,
    done: (error: Error | null, entries?: Dirent[]) => void,
  ): void => void listWanted(path).then((entries) => done(null, entries), done);

  const entries = await fastGlob('**', {
    cwd: join(root, folder),
    dot: true,
    onlyFiles: false,
    objectMode: true,
    followSymbolicLinks: false,
    fs: { readdir: prunedReaddir as fastGlob.FileSystemAdapter['readdir'] },
  });
  signal.throwIfAborted();
  requireFewFiles(root, files, maxFiles);
  const wanted = entries.filter(({ dirent }) => dirent.isFile() || dirent.isSymbolicLink());
  return wanted.map(({ path }) => (folder ? `${folder}/${path}` : path));
}

export function requireFewFiles(root: string, files: number, maxFiles: number): void {
  if (files <= maxFiles) return;
  throw new FoveaError(
    'too_large',
    `${root} has more than ${maxFiles.toLocaleString('en-US')} files. Choose a smaller root, or exclude folders in .fovea.toml.`,
  );
}

export function entryType(absolute: string): 'folder' | 'file' | undefined {
  try {
    const stats = lstatSync(absolute);
    return stats.isDirectory() ? 'folder' : stats.isFile() || stats.isSymbolicLink() ? 'file' : undefined;
  } catch {
    return undefined;
  }
}
