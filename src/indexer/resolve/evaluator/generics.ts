import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import {
  type AbstractValue,
  entityOf,
  isTypeParameter,
  MAX_INFERENCE_DEPTH,
  type MaybeValue,
  substitute,
  type TypeBindings,
} from '../symbols/values.js';
import { returnedBy } from './calls.js';
import { evaluate } from './evaluate.js';
import { lineageOf } from './inheritance.js';
import { containerOf } from './library.js';
import { instanceOf } from './types.js';

/** A type's parameters: those it declares, or those that its bases mention, as in Python's `Generic[T]`. */
export function typeParametersOf(context: BindingContext, entity: CodeEntity): CodeEntity[] {
  const { file, symbol } = entity;
  if (symbol.typeParameters) return symbol.typeParameters.map((id) => context.entity(file, id));
  if (!symbol.bases) return [];
  const mentioned = (): CodeEntity[] =>
    (symbol.bases ?? [])
      .map((base) => evaluate(context, file, base))
      .flatMap((base) => (base && 'args' in base ? base.args : []))
      .flatMap((arg) => (arg?.kind === 'instance' && arg.entity.symbol.kind === 'typeParameter' ? [arg.entity] : []));
  return context.once(entity, 'typeParameters', () => [...new Set(mentioned())]) ?? [];
}

export function bindTypeArguments(context: BindingContext, generic: CodeEntity, args: MaybeValue[]): TypeBindings {
  const parameters = args.length > 0 ? typeParametersOf(context, generic) : [];
  return { types: new Map(parameters.map((parameter, at) => [parameter, args[at]])) };
}

/** A type's written arguments, followed by the defaults of those that are left out. */
export function withDefaults(context: BindingContext, type: MaybeValue, args: MaybeValue[]): MaybeValue[] {
  const generic = entityOf(type);
  const parameters = generic?.symbol.typeParameters;
  if (!generic || !parameters || parameters.length <= args.length) return args;
  const all = [...args];
  for (const id of parameters.slice(args.length)) {
    const { value } = context.entity(generic.file, id).symbol;
    if (value === undefined) break;
    all.push(substitute(evaluate(context, generic.file, value), [bindTypeArguments(context, generic, all)]));
  }
  return all;
}

/** The parts of a declared type, and those of an actual type that correspond to them by position. */
function correspondingParts(
  context: BindingContext,
  declared: AbstractValue,
  actual: AbstractValue,
): [declared: MaybeValue[], actual: MaybeValue[]] | undefined {
  if (declared.kind === 'instance' && actual.kind === 'instance' && declared.args.length > 0) {
    const same = lineageOf(context, actual).find(
      (type) => type?.kind === 'instance' && type.entity === declared.entity,
    );
    return same?.kind === 'instance' ? [declared.args, same.args] : undefined;
  }
  if (declared.kind === 'external' && actual.kind === 'external') return [declared.args, actual.args];
  if (declared.kind === 'external' && actual.kind === 'instance')
    return [declared.args, containerOf(context, actual)?.args ?? []];
  if (declared.kind === 'external' && context.library.callables?.includes(declared.name) && actual.kind === 'named')
    return [declared.args.slice(-1), [returnedBy(context, actual)]];
  // A class is passed where `type[T]` is declared.
  if (declared.kind === 'external' && entityOf(actual)?.symbol.kind === 'class')
    return [declared.args, [instanceOf(context, actual)]];
  if (declared.kind === 'named' && actual.kind === 'named')
    return [[returnedBy(context, declared)], [returnedBy(context, actual)]];
  if (declared.kind === 'tuple' && actual.kind === 'tuple') return [declared.items, actual.items];
  if (declared.kind !== 'union' && declared.kind !== 'intersection') return undefined;
  // In `T | Promise<T>` the bare parameter comes last, since a shape that fits says more.
  const items = declared.items.toSorted((a, b) => Number(isTypeParameter(a)) - Number(isTypeParameter(b)));
  return [items, items.map(() => actual)];
}

/** Learns what type parameters stand for by matching a declared type against an actual one. The first answer holds. */
export function unify(
  context: BindingContext,
  declared: MaybeValue,
  actual: MaybeValue,
  types: Map<CodeEntity, MaybeValue>,
  depth = 0,
): void {
  if (!declared || !actual || depth > MAX_INFERENCE_DEPTH) return;
  if (declared.kind === 'instance' && isTypeParameter(declared)) {
    if (!types.get(declared.entity))
      types.set(declared.entity, actual.kind === 'instance' ? { ...actual, role: undefined } : actual);
    return;
  }
  const [declaredParts, actualParts] = correspondingParts(context, declared, actual) ?? [[], []];
  for (const [at, part] of declaredParts.entries()) unify(context, part, actualParts[at], types, depth + 1);
}
