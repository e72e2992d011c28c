// Lambdas in languages where their type is an interface with one abstract method.

import type { TermId } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import { entityOf, type InstanceValue, type MaybeValue } from '../symbols/values.js';
import { UNKNOWN_COST, UNLIKELY_COST } from './conversion-cost.js';
import { lineageOf } from './inheritance.js';
import { hasConversions, kindIn } from './library-tables.js';

export function hasFunctionalInterfaces({ library }: BindingContext): boolean {
  return !library.protocols?.call || !!library.functionalInterfaces;
}

/** The method that a lambda of an interface's type implements. */
export function abstractMethodOf(context: BindingContext, type: InstanceValue): CodeEntity | undefined {
  for (const holder of lineageOf(context, type)) {
    if (holder?.kind !== 'instance' || holder.entity.symbol.kind !== 'interface') continue;
    const { file, symbol } = holder.entity;
    const method = symbol.members?.map((id) => context.entity(file, id)).find((member) => member.symbol.abstract);
    if (method) return method;
  }
  return undefined;
}

/** How many parameters an argument has, if it is a lambda. */
function arityOfArgument(context: BindingContext, file: FileSymbols, argument: TermId): number | undefined {
  const term = argument < 0 ? undefined : context.term(file, argument);
  if (term?.[0] === 'labelled') return arityOfArgument(context, file, term[1]);
  if (term?.[0] === 'lambda') return Number(term[1]);
  const symbol = term?.[0] === 'symbol' ? context.entity(file, term[1]).symbol : undefined;
  return symbol?.kind === 'function' && !symbol.name ? (symbol.parameters?.length ?? 0) : undefined;
}

function arityOfType(context: BindingContext, type: MaybeValue): number | undefined {
  if (type?.kind === 'external') {
    const listed = kindIn(context.library.lambdas, type.name);
    if (listed === 'parameters') return type.args.length;
    if (listed === 'parametersAndResult') return type.args.length - 1;
    return listed === undefined ? undefined : Number(listed);
  }
  const signature = entityOf(type)?.symbol;
  if (signature?.kind === 'function') return signature.parameters?.length ?? 0;
  if (type?.kind !== 'instance' || !hasFunctionalInterfaces(context)) return undefined;
  const method = abstractMethodOf(context, type);
  if (method) return method.symbol.parameters?.length ?? 0;
  return arityOfType(
    context,
    lineageOf(context, type).find((base) => base?.kind === 'external'),
  );
}

/** The cost of passing a lambda, judged by how many parameters it has. Undefined for any other argument. */
export function lambdaCost(
  context: BindingContext,
  parameter: MaybeValue,
  file: FileSymbols,
  argument: TermId,
): number | undefined {
  const given = context.library.lambdas && arityOfArgument(context, file, argument);
  if (given === undefined) return undefined;
  const wanted = arityOfType(context, parameter);
  if (wanted !== undefined) return wanted === given ? 0 : UNLIKELY_COST;
  const isValueType = parameter?.kind === 'external' && hasConversions(context, parameter);
  return isValueType || parameter?.kind === 'instance' ? UNLIKELY_COST : UNKNOWN_COST;
}
