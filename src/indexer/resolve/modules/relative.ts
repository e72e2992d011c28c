import { type Want, wordsOf } from '../../parse/links.js';
import { lookUp } from '../names.js';
import type { Session } from '../session.js';
import type { Entity } from '../source-file.js';
import { externalPath, type Maybe } from '../values.js';
import { walk } from './namespace.js';
import type { ModuleRule } from './rule.js';

/** A path that is written in full, or that starts at a name in scope. */
export function findInScope(session: Session, path: string, scope: Entity, want: Want): Maybe {
  const words = wordsOf(path);
  const [first = '', ...rest] = words;
  const found =
    walk(session, { kind: 'namespace', path: '' }, words, want) ??
    walk(session, lookUp(session, scope, first, rest.length > 0 ? 'type' : want), rest, want);
  return found ?? externalPath(words.join('.'));
}

/** Imports may be relative to the package or namespace that they stand in, as in Scala and C#. */
export const relative: ModuleRule = { find: findInScope };
