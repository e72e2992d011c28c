import { type Want, wordsOf } from '../../parse/links.js';
import { memberOf } from '../members.js';
import type { Session } from '../session.js';
import { externalPath, type Maybe } from '../values.js';
import type { ModuleRule } from './rule.js';

/** Walks down from a value by the words of a path. All but the last name a namespace or a type. */
export function walk(session: Session, start: Maybe, words: string[], want: Want): Maybe {
  return words.reduce(
    (value, word, at) => memberOf(session, value, word, at === words.length - 1 ? want : 'type'),
    start,
  );
}

/** Imports name packages, types and their members in full, as in Java. Where the files lie does not matter. */
export const namespace: ModuleRule = {
  find(session, specifier, _scope, want) {
    const words = wordsOf(specifier);
    return walk(session, { kind: 'namespace', path: '' }, words, want) ?? externalPath(words.join('.'));
  },
};
