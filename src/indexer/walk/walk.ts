import { accessSync, constants, type Dirent, lstatSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pacer } from '../../common/async.js';
import { FoveaError, systemCodeOf } from '../../common/errors.js';
import { skipByName } from '../read/skip.js';
import type { Gap } from './gaps.js';
import type { IgnoreRules } from './ignore-rules.js';
import { unreadable } from './rule-file.js';

export interface WalkOptions {
  root: string;
  /** Where to start, relative to the root. */
  folder: string;
  rules: IgnoreRules;
  /** Called before a folder is read, so that a watch set here misses nothing. */
  onFolder(folder: string): void;
  onGap(gap: Gap): void;
  onIgnoredFolder?(folder: string): void;
  signal: AbortSignal;
  maxFiles: number;
}

/** The files and links under a folder that the rules let in, relative to the root. Links are never followed. */
export async function walk(options: WalkOptions): Promise<string[]> {
  const { root, folder, rules, onFolder, onGap, onIgnoredFolder, signal, maxFiles } = options;
  const pace = pacer();
  const files: string[] = [];
  const folders = [folder];
  for (const current of folders) {
    signal.throwIfAborted();
    onFolder(current);
    const entries = entriesOf(root, current, onGap);
    if (!entries) continue;
    await rules.enter(
      current,
      entries.some(({ name }) => name.startsWith('.')),
    );
    for (const gap of rules.gapsIn(current)) onGap(gap);
    for (const entry of entries) {
      const path = current ? `${current}/${entry.name}` : entry.name;
      const isFolder = entry.isDirectory();
      if (rules.reasonToIgnore(path, isFolder)) {
        if (isFolder) onIgnoredFolder?.(path);
      } else if (mayBeUndecodable(entry.name) && !entryType(join(root, path))) {
        if (isFolder || !skipByName(path)) onGap(undecodableName(path));
      } else if (isFolder) folders.push(path);
      else if (entry.isFile() || entry.isSymbolicLink()) files.push(path);
      await pace();
    }
    requireFewFiles(root, files.length, maxFiles);
    await pace();
  }
  return files;
}

/** Handing each folder to another thread would cost several times as much as listing it. */
function entriesOf(root: string, folder: string, onGap: WalkOptions['onGap']): Dirent[] | undefined {
  const absolute = join(root, folder);
  try {
    // The dot makes it fail for a folder that can be listed but not entered.
    return readdirSync(`${absolute}${sep}.`, { withFileTypes: true });
  } catch (error) {
    const isGone = ['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '') && entryType(absolute) !== 'folder';
    if (!isGone) onGap(unreadableFolder(folder, error));
    return undefined;
  }
}

/** Node puts U+FFFD for each byte of a name that is not UTF-8, and the result names no file. */
export function mayBeUndecodable(name: string): boolean {
  return name.includes('\ufffd');
}

function undecodableName(path: string): Gap {
  return {
    path,
    cause: 'name',
    problem: `the name ${path} is not UTF-8`,
    fix: 'Rename it, or list it in .foveaignore',
  };
}

function unreadableFolder(path: string, error: unknown): Gap {
  const { problem, fix } = unreadable(error);
  const advice = path ? `${fix}, or list it in .foveaignore` : fix;
  return { path, cause: 'folder', problem: `the folder ${path || '.'} ${problem}`, fix: advice };
}

export function isReadableFolder(absolute: string): boolean {
  try {
    accessSync(absolute, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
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
