import { posix } from 'node:path';
import { type FileSymbols, folderOf } from '../symbols/file-symbols.js';
import { firstOf, type MaybeValue, named } from '../symbols/values.js';
import type { ProjectLookup } from './rule.js';

/** The module of the first of some paths that is a file of the project. */
export function moduleAt(project: ProjectLookup, ...paths: string[]): MaybeValue {
  return firstOf(paths, (path) => {
    const file = project.fileAt(path);
    return file && named([project.entity(file, 0)]);
  });
}

const NOT_NORMAL = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** Joins paths; the top of the project is the empty path. */
export function pathOf(...paths: string[]): string {
  const plain = paths.filter(Boolean).join('/');
  if (!NOT_NORMAL.test(plain)) return plain;
  const joined = posix.normalize(plain).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

/** Of some files, the first of those that share most folders with another. */
export function nearestTo(file: FileSymbols, others: FileSymbols[]): FileSymbols | undefined {
  for (const folder of foldersUpFrom(file.folder)) {
    const inside = others.filter(({ path }) => !folder || path.startsWith(`${folder}/`));
    if (inside.length > 0) return inside.find((other) => other.folder === folder) ?? inside[0];
  }
  return undefined;
}

/** A folder and those above it, nearest first, ending with the top of the project. */
export function foldersUpFrom(folder: string): string[] {
  return folder ? [folder, ...foldersUpFrom(folderOf(folder))] : [''];
}
