// What the rules of scripting languages share, whose load paths and globals are only settled when they run.

import { posix } from 'node:path';
import type { FileSymbols } from '../symbols/file-symbols.js';
import { type AbstractValue, doubted, firstOf, type MaybeValue, named } from '../symbols/values.js';
import { foldersUpFrom, moduleAt, pathOf } from './paths.js';
import type { ProjectLookup } from './rule.js';

/** The first of some paths under one of the usual load folders, looked for in a folder and then above it. */
export function onLoadPath(project: ProjectLookup, start: string, loadFolders: string[], paths: string[]): MaybeValue {
  return firstOf(foldersUpFrom(start), (folder) =>
    moduleAt(project, ...loadFolders.flatMap((inner) => paths.map((path) => pathOf(folder, inner, path)))),
  );
}

/** The one other file whose path ends like this, which is likely what an unknown load path leads to. */
export function pathEndingWith(project: ProjectLookup, file: FileSymbols, ending: string): string | undefined {
  const [only, another] = project
    .pathsIn('fileName', '', posix.basename(ending))
    .filter((path) => path !== file.path && (path === ending || path.endsWith(`/${ending}`)));
  return another ? undefined : only;
}

export function endingWith(project: ProjectLookup, file: FileSymbols, ending: string): MaybeValue {
  const path = pathEndingWith(project, file, ending);
  return path === undefined ? undefined : doubted(moduleAt(project, path));
}

/** Without an underscore, a colon or a capital, a name may well be a built-in or a program that a test stubs. */
const DISTINCTIVE = /[_:]|[a-z][A-Z]/;

/** An empty union, so that the call is listed as unresolved instead of being taken for a library's. */
const UNDECIDED: AbstractValue = { kind: 'union', items: [] };

/** A top-level function of any file. Nothing shows that the file is loaded, so it is never more than likely. */
export function globalFunction(project: ProjectLookup, name: string): MaybeValue {
  const functions = project
    .callablesNamed(name)
    .filter(({ symbol }) => symbol.parent === 0 && !symbol.private && !symbol.ownerName);
  if (functions.length === 0) return undefined;
  const isUnique = functions.every(({ file }) => file === functions[0]?.file);
  return isUnique && DISTINCTIVE.test(name) ? doubted(named(functions)) : UNDECIDED;
}
