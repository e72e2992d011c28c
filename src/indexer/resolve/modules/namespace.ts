import { type NameMeaning, wordsOf } from '../../parse/links.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import { externalPath, type MaybeValue } from '../symbols/values.js';
import type { ModuleHost, ModuleRule } from './rule.js';

/** Walks down from a value by the words of a path. All but the last name a namespace or a type. */
export function followPath(host: ModuleHost, start: MaybeValue, words: string[], meaning: NameMeaning): MaybeValue {
  return words.reduce(
    (value, word, at) => host.memberOf(value, word, at === words.length - 1 ? meaning : 'type'),
    start,
  );
}

/** Imports name packages, types and their members in full, as in Java. Where the files lie does not matter. */
export const namespace: ModuleRule = {
  find(host, specifier, _scope, meaning) {
    const words = wordsOf(specifier);
    return followPath(host, { kind: 'namespace', path: '' }, words, meaning) ?? externalPath(words.join('.'));
  },
};

/** A path that is written in full, or that starts at a name in scope. */
export function findInScope(host: ModuleHost, path: string, scope: CodeEntity, meaning: NameMeaning): MaybeValue {
  const words = wordsOf(path);
  const [first = '', ...rest] = words;
  const found =
    followPath(host, { kind: 'namespace', path: '' }, words, meaning) ??
    followPath(host, host.lookUp(scope, first, rest.length > 0 ? 'type' : meaning), rest, meaning);
  return found ?? externalPath(words.join('.'));
}

/** Imports may be relative to the package or namespace that they stand in, as in Scala. */
export const relative: ModuleRule = { find: findInScope };

/** A bare name in a lambda may be a member of a receiver that is not written, but only if the project defines it. */
export const kotlin: ModuleRule = {
  find: namespace.find,
  ambient: ({ project }, name) => (project.holds('definedName', name) ? undefined : externalPath(name)),
};
