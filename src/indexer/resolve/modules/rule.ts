import { posix } from 'node:path';
import type { Want } from '../../parse/links.js';
import type { Session } from '../session.js';
import { type Entity, folderOf, type SourceFile } from '../source-file.js';
import { firstOf, type Maybe, named } from '../values.js';

/**
 * How one language finds what its imports name. A rule learns about the project only through the session, which notes
 * what it read. Answers are a module (`moduleAt`), a namespace, `externalPath(…)` or, for a missing file, undefined.
 */
export interface ModuleRule {
  /** What a specifier means, written in the module `scope`. */
  find(session: Session, specifier: string, scope: Entity, want: Want): Maybe;
  /** A name that nothing in scope declares. `user` is the class, out-of-line member or module that it is used in. */
  ambient?(session: Session, name: string, scope: Entity, want: Want, user: Entity): Maybe;
  /** A module that is a member of another without being declared in it. */
  submodule?(session: Session, module: Entity, name: string): Maybe;
  /** A member of a `folder` value that `find` returned. */
  inFolder?(session: Session, folder: string, name: string): Maybe;
  /** Whether the file being bound holds the text of a file, and so sees its `private` names. */
  includes?(session: Session, file: SourceFile): boolean;
  /** The names of the files that configure the rule. */
  configFiles?: RegExp;
  /** The JSON that the rule needs from such a file, and no more: a change in it rebinds every importer. */
  readConfig?(path: string, text: string): unknown;
}

/** The module of the first of some paths that is a file of the project. */
export function moduleAt(session: Session, ...paths: string[]): Maybe {
  return firstOf(paths, (path) => {
    const file = session.fileAt(path);
    return file && named([session.entity(file, 0)]);
  });
}

const NOT_NORMAL = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** Joins paths; the top of the project is the empty path. */
export function under(...paths: string[]): string {
  const plain = paths.filter(Boolean).join('/');
  if (!NOT_NORMAL.test(plain)) return plain;
  const joined = posix.normalize(plain).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

/** A folder and those above it, nearest first, ending with the top of the project. */
export function foldersUpFrom(folder: string): string[] {
  return folder ? [folder, ...foldersUpFrom(folderOf(folder))] : [''];
}
