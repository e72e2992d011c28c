import type { Term, TermId } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { FileSymbols } from '../symbols/file-symbols.js';
import { entityOf, isInstance, type MaybeValue, named } from '../symbols/values.js';
import { evaluate } from './evaluate.js';
import { namespaceMember } from './namespaces.js';

/** Adds to what a bare call names the functions that C++ finds in the namespaces of the arguments' types. */
export function withArgumentLookup(
  context: BindingContext,
  file: FileSymbols,
  [, calleeTerm, ...args]: Term,
  found: MaybeValue,
): MaybeValue {
  const callee = file.grammar.argumentLookup ? context.term(file, calleeTerm as TermId) : undefined;
  if (callee?.[0] !== 'name' || found?.kind === 'instance') return found;
  // A method, a type or a variable of that name ends the search.
  const first = entityOf(found);
  if (first && (first.symbol.kind !== 'function' || first.symbol.ownerName)) return found;
  if (first && context.parentOf(first).symbol.kind !== 'module') return found;

  const types = args.map((arg) => evaluate(context, file, arg as TermId)).filter(isInstance);
  const paths = new Set(types.flatMap(({ entity }) => entity.file.namespaceOf(entity.symbol.parent) || []));
  const known = found?.kind === 'named' ? found.entities : [];
  const more = [...paths]
    .map((path) => namespaceMember(context, path, callee[2], 'call'))
    .flatMap((value) => (value?.kind === 'named' ? value.entities : []))
    .filter((entity) => entity.symbol.kind === 'function' && !known.includes(entity));
  return more.length > 0 ? named([...known, ...more]) : found;
}
