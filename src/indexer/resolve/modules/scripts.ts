// What the rules of scripting languages share, whose load paths and globals are only settled when they run.
import { posix } from 'node:path';
import type { Session } from '../session.js';
import type { SourceFile } from '../source-file.js';
import { doubted, firstOf, type Maybe, named, type Value } from '../values.js';
import { foldersUpFrom, moduleAt, under } from './rule.js';

/** The first of some paths under one of the usual load folders, looked for in a folder and then above it. */
export function onLoadPath(session: Session, start: string, loadFolders: string[], paths: string[]): Maybe {
  return firstOf(foldersUpFrom(start), (folder) =>
    moduleAt(session, ...loadFolders.flatMap((inner) => paths.map((path) => under(folder, inner, path)))),
  );
}

/** The one other file whose path ends like this, which is likely what an unknown load path leads to. */
export function endingWith(session: Session, file: SourceFile, ending: string): Maybe {
  const [only, another] = session
    .filesIn('fileName', '', posix.basename(ending))
    .filter((other) => other !== file && `/${other.path}`.endsWith(`/${ending}`));
  return only && !another ? doubted(moduleAt(session, only.path)) : undefined;
}

/** Without an underscore, a colon or a capital, a name may well be a built-in or a program that a test stubs. */
const DISTINCTIVE = /[_:]|[a-z][A-Z]/;

/** One of no known alternatives: its call is listed as unresolved instead of being taken for a library's. */
const UNDECIDED: Value = { kind: 'union', items: [] };

/** A top-level function of any file. Nothing shows that the file is loaded, so it is never more than likely. */
export function globalFunction(session: Session, name: string): Maybe {
  const functions = session
    .filesIn('callable', session.file.grammar.family, name)
    .flatMap((file) => session.callablesIn(file, name))
    .filter(({ symbol }) => symbol.parent === 0 && !symbol.private && !symbol.ownerName);
  if (functions.length === 0) return undefined;
  const isUnique = functions.every(({ file }) => file === functions[0]?.file);
  return isUnique && DISTINCTIVE.test(name) ? doubted(named(functions)) : UNDECIDED;
}
