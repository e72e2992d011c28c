// Which of several symbols of one name is meant.

import type { NameMeaning, SymbolKind } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import type { MaybeValue } from '../symbols/values.js';

/** For each use of a name, the kinds of symbol it may mean, in order of preference. */
const PREFERENCES: Record<NameMeaning, SymbolKind[][]> = {
  type: [['class', 'interface', 'alias', 'typeParameter', 'variant', 'module']],
  call: [['function'], ['class', 'variant'], ['variable']],
  value: [['variable'], ['class', 'variant', 'module', 'function']],
};

export function preferred(entities: CodeEntity[], meaning: NameMeaning): CodeEntity[] {
  if (entities.length < 2) return entities;
  for (const kinds of PREFERENCES[meaning]) {
    const fitting = entities.filter(({ symbol }) => kinds.includes(symbol.kind));
    // Of a class and its companion object, a type means the first and a value the second.
    const meant = fitting.filter(({ symbol }) => meaning === 'call' || !symbol.singleton === (meaning === 'type'));
    if (fitting.length > 0) return meant.length > 0 ? meant : fitting;
  }
  return entities;
}

/** Whether a name that is used in some way can mean a symbol at all. */
export function canMean({ symbol }: CodeEntity, meaning: NameMeaning): boolean {
  return PREFERENCES[meaning].flat().includes(symbol.kind) && (meaning === 'type' || symbol.kind !== 'module');
}

/** Whether a file is built when another is: for the usual platform, or else for the one that both their paths name. */
function isBuiltAlong(file: FileSymbols, other: FileSymbols): boolean {
  const platformOf = ({ path, surface, grammar }: FileSymbols): string => {
    if (!surface.conditional) return '';
    const named = new RegExp(grammar.conditionalPaths ?? '').exec(path)?.groups?.platform;
    return named ?? /_([^_/]+)$/.exec(path)?.[1] ?? path;
  };
  return platformOf(file) === platformOf(other);
}

/** Of a type that is declared in several files, whether this part is in the file that is named after it. */
export function isHomeOfType({ file, symbol }: CodeEntity): boolean {
  return !!file.grammar.partialTypes && symbol.kind === 'class' && file.isNamedAfter(symbol);
}

/** Orders namesakes from several files: definitions before prototypes, then those most likely built with this file. */
export function nearestFirst(context: BindingContext, entities: CodeEntity[]): CodeEntity[] {
  if (entities.length < 2) return entities;
  const own = context.file.path;
  const rank = (entity: CodeEntity): number => {
    const { file, symbol } = entity;
    let shared = 0;
    while (shared < own.length && own[shared] === file.path[shared]) shared++;
    const folders = own.slice(0, shared).split('/').length;
    return (
      (isHomeOfType(entity) ? 8000 : 0) +
      (symbol.prototype ? 0 : 4000) +
      (file === context.file ? 2000 : 0) +
      (isBuiltAlong(file, context.file) ? 1000 : file.surface.conditional ? 0 : 500) +
      folders
    );
  };
  return entities.toSorted((a, b) => rank(b) - rank(a));
}

/** Of types that share a name, those with as many type parameters as a use has arguments, where that tells them apart. */
export function ofArity(type: MaybeValue, count: number): MaybeValue {
  if (type?.kind !== 'named' || type.entities.length < 2 || !type.entities[0]?.file.grammar.typesByArity) return type;
  const entities = type.entities.filter(
    ({ symbol }) => symbol.kind === 'function' || (symbol.typeParameters?.length ?? 0) === count,
  );
  return entities.length > 0 ? { ...type, entities } : type;
}
