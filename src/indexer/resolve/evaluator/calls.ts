import type { TermId } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import {
  derived,
  doubted,
  entityOf,
  type InstanceValue,
  isGeneric,
  type MaybeValue,
  named,
  substitute,
  type TypeBindings,
} from '../symbols/values.js';
import { matchArguments } from './argument-matching.js';
import {
  type Callee,
  type CallTerm,
  type ConstructionCallee,
  calleeOf,
  type FunctionCallee,
  functionsOf,
} from './callee.js';
import { contentOf, evaluate } from './evaluate.js';
import { frameworkResult, WITH_FIXTURES } from './framework-calls.js';
import { bindTypeArguments, typeParametersOf, unify } from './generics.js';
import { lineageOf } from './inheritance.js';
import { callbackType, libraryResult } from './library-calls.js';
import { LAMBDA_RECEIVER } from './library-tables.js';
import { parameterType } from './overloads.js';
import { instanceOf } from './types.js';

/** What a call's arguments, and any type arguments it spells out, say about the type parameters of its callee. */
function inferTypeArguments(
  context: BindingContext,
  file: FileSymbols,
  args: TermId[],
  callee: CodeEntity,
  source: MaybeValue,
): TypeBindings[] {
  const outer = (source?.kind === 'named' && source.bindings) || [];
  const own = bindTypeArguments(context, callee, (source?.kind === 'named' && source.typeArguments) || []);
  args.forEach((arg, at) => {
    const declared = substitute(parameterType(context, callee, at), outer);
    if (isGeneric(declared)) unify(context, declared, evaluate(context, file, arg), own.types);
  });
  return [...outer, own];
}

function functionResult(
  context: BindingContext,
  { chosen, source, rivals }: FunctionCallee,
  file: FileSymbols,
  args: TermId[],
): MaybeValue {
  const declared = contentOf(context, chosen);
  const bindings = isGeneric(declared) ? inferTypeArguments(context, file, args, chosen, source) : source.bindings;
  const rivalsDisagree = rivals.some(({ symbol }) => symbol.type !== chosen.symbol.type);
  return doubted(substitute(declared, bindings), rivalsDisagree);
}

/** The type that is constructed. Type arguments that are not written are inferred from the constructor's arguments. */
function constructedType(
  context: BindingContext,
  { type, choice }: ConstructionCallee,
  file: FileSymbols,
  args: TermId[],
): InstanceValue {
  if (!choice || type.args.length > 0) return type;
  const parameters = typeParametersOf(context, type.entity);
  if (parameters.length === 0) return type;
  const inferred = inferTypeArguments(context, file, args, choice.chosen, undefined).at(-1);
  return { ...type, args: parameters.map((parameter) => inferred?.types.get(parameter)) };
}

/** The value that a call gives. */
export function callResult(context: BindingContext, file: FileSymbols, term: CallTerm): MaybeValue {
  const callee = calleeOf(context, file, term);
  if (callee?.kind === 'function' && callee.source.whenCalled) return callee.source.whenCalled;
  const declared = callee && declaredResult(context, file, term, callee);
  return frameworkResult(context, file, term, callee?.kind === 'external', declared) ?? declared;
}

function declaredResult(context: BindingContext, file: FileSymbols, term: CallTerm, callee: Callee): MaybeValue {
  const args = term.slice(2) as TermId[];
  if (callee.kind === 'function') return derived(functionResult(context, callee, file, args), callee.source);
  if (callee.kind === 'construction') return derived(constructedType(context, callee, file, args), callee.source);
  const lazyArgs = args.map((arg) => () => evaluate(context, file, arg));
  return derived(libraryResult(context, callee.source, term[0] === 'new', lazyArgs), callee.source);
}

/** The type that a call expects of the argument at a position. */
export function expectedArgument(
  context: BindingContext,
  file: FileSymbols,
  call: TermId,
  position: number,
  expectedResult: () => MaybeValue,
): MaybeValue {
  const term = context.term(file, call) as CallTerm;
  const callee = calleeOf(context, file, term);
  if (callee?.kind === 'external' && callee.source.name === WITH_FIXTURES)
    return { kind: 'tuple', items: callee.source.args };
  if (callee?.kind === 'external') return callbackType(context, callee.source, () => evaluate(context, file, term[2]));
  const chosen = callee?.kind === 'function' ? callee.chosen : callee?.choice?.chosen;
  if (!callee || !chosen) return undefined;
  const bindings = inferTypeArguments(context, file, term.slice(2) as TermId[], chosen, callee.source);
  const parameter = matchArguments(context, chosen, file, term.slice(2) as TermId[])?.[position] ?? position;
  const result = chosen.symbol.typeParameters && evaluate(context, chosen.file, chosen.symbol.type);
  if (isGeneric(result)) unify(context, result, expectedResult(), (bindings.at(-1) as TypeBindings).types);
  if (callee.kind === 'construction')
    bindings.unshift(bindTypeArguments(context, callee.type.entity, callee.type.args));
  return derived(substitute(parameterType(context, chosen, parameter), bindings), callee.source);
}

/** What `this` is in a lambda of a function type, if that has a receiver. */
function receiverOf(context: BindingContext, callable: MaybeValue): MaybeValue {
  if (callable?.kind === 'external') return callable.name === LAMBDA_RECEIVER ? callable.args[0] : undefined;
  const signature = entityOf(callable);
  if (callable?.kind !== 'named' || !signature || signature.symbol.name) return undefined;
  return derived(substitute(evaluate(context, signature.file, signature.symbol.owner), callable.bindings), callable);
}

/** The type of one parameter of a function type, or at position -1 that of its receiver. */
export function parameterOf(context: BindingContext, callable: MaybeValue, position: number): MaybeValue {
  if (position < 0) return receiverOf(context, callable);
  if (callable?.kind === 'tuple') return derived(callable.items[position], callable);
  if (callable?.kind === 'external' && context.library.callables?.includes(callable.name)) {
    const [first] = callable.args;
    return first?.kind === 'external' && first.name === 'list'
      ? first.args[position]
      : callable.args[Math.min(position, callable.args.length - 1)];
  }
  const functions = functionsOf(context, callable);
  // The project's interface may get its method from the library's.
  const base =
    !functions &&
    callable?.kind === 'instance' &&
    lineageOf(context, callable).find((type) => type?.kind === 'external');
  if (base) return parameterOf(context, base, position);
  return (
    functions &&
    derived(
      substitute(parameterType(context, functions.entities[0] as CodeEntity, position), functions.bindings),
      callable,
    )
  );
}

/** What calling a value gives, without regard to arguments. */
export function returnedBy(context: BindingContext, callable: MaybeValue): MaybeValue {
  if (callable?.kind === 'external' && context.library.callables?.includes(callable.name)) return callable.args.at(-1);
  const first = entityOf(callable);
  if (first?.symbol.kind === 'class') return instanceOf(context, named([first]));
  const functions = functionsOf(context, callable);
  return (
    functions &&
    derived(substitute(contentOf(context, functions.entities[0] as CodeEntity), functions.bindings), functions)
  );
}
