import { lstatSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pacer } from '../common/async.js';
import type { ChangeFeed } from './change-feed.js';
import type { TrackedFile } from './index/records.js';
import { stampOf } from './read/source-file.js';
import type { Gap } from './walk/gaps.js';
import { parentOf } from './walk/ignore-files.js';
import { entryType, requireFewFiles, walk } from './walk/walk.js';

export interface SurveyOptions {
  root: string;
  feed: ChangeFeed;
  known: ReadonlyMap<string, TrackedFile>;
  /** Files indexed in another format are read again. */
  format: string;
  /** Suspect every file. */
  force: boolean;
  maxFiles: number;
  signal: AbortSignal;
}

export interface DiskChanges {
  /** New files, and those that may have changed. */
  suspects: string[];
  removed: string[];
}

/** Compares the disk with the index at and under the given paths. The empty path is the whole project. */
export async function survey(paths: ReadonlySet<string>, options: SurveyOptions): Promise<DiskChanges> {
  const { root, feed, known, maxFiles, signal } = options;
  const { rules, watcher, gaps } = feed;
  const onIgnoredFolder = (folder: string): void => feed.noteIgnored(folder);
  const startedAt = performance.now();
  const pace = pacer();
  const present = new Set<string>();
  const folders = new Set<string>();
  const onFolder = (folder: string): void => {
    folders.add(folder);
    watcher.add(folder);
  };
  const found: Gap[] = [];
  const onGap = (gap: Gap): void => void found.push(gap);
  let onlyFiles = true;
  for (const path of paths) {
    await pace();
    if (path !== '' && isWithin(parentOf(path), paths)) continue;
    // The walk finds out whether the root is gone or cannot be read.
    const type = path === '' ? 'folder' : entryType(join(root, path));
    const isWanted = path === '' || (type && !rules.reasonToIgnore(path, type === 'folder'));
    onlyFiles &&= isWanted === true && type === 'file' && known.has(path);
    if (isWanted && type === 'file') present.add(path);
    else if (isWanted)
      for (const file of await walk({ root, folder: path, rules, onFolder, onGap, onIgnoredFolder, maxFiles, signal }))
        present.add(file);
    else if (type === 'folder') onIgnoredFolder(path);
  }

  gaps.replace((path) => isWithin(path, paths), found);

  const suspects: string[] = [];
  for (const path of present) {
    await pace();
    if (options.force || paths.has(path) || !looksUnchanged(known.get(path), options)) suspects.push(path);
  }
  // The common case, a saved file, needs no look at the rest of the project.
  if (onlyFiles) return { suspects, removed: [] };
  watcher.removeWhere((folder) => !folders.has(folder) && isWithin(folder, paths));
  const removed: string[] = [];
  let total = present.size;
  for (const path of known.keys()) {
    await pace();
    if (!isWithin(path, paths)) total++;
    else if (!present.has(path)) removed.push(path);
  }
  requireFewFiles(root, total, maxFiles);
  if (paths.has('')) feed.scanned(performance.now() - startedAt);
  return { suspects, removed };
}

function isWithin(path: string, scopes: ReadonlySet<string>): boolean {
  return scopes.has(path) || (path !== '' && isWithin(parentOf(path), scopes));
}

function looksUnchanged(file: TrackedFile | undefined, { root, format }: SurveyOptions): boolean {
  try {
    return file?.format === format && file.stamp === stampOf(lstatSync(root + sep + file.path));
  } catch {
    return false;
  }
}
