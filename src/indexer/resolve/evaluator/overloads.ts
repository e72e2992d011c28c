import type { TermId } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import { external, isInstance, type MaybeValue, substitute, type TypeBindings, typeName } from '../symbols/values.js';
import { accepts, matchArguments } from './argument-matching.js';
import { isConditional } from './build-variants.js';
import { conversionCost, INFERRED_COST, isOfKnownType, UNKNOWN_COST, UNLIKELY_COST } from './conversion-cost.js';
import { evaluate } from './evaluate.js';
import { lambdaCost } from './functional-interfaces.js';
import { partsOf } from './type-parts.js';
import { ownerOf } from './types.js';

/** Each is less than one step up a hierarchy costs. */
const PENALTIES = { conditional: 0.25, variadic: 0.5, extension: 0.6, outOfScope: 0.75 };
/** With `exactGenerics`, these decide between overloads that take the arguments equally well. */
const TIE_BREAKS = { generic: 0.02, leftOut: 0.01 };
/** An overload that costs no more than this above the best is its rival. */
const TIE_MARGIN = 0.5;
const ROUNDING = 0.001;

/** The type of the parameter that takes the argument at a position. */
export function parameterType(context: BindingContext, { file, symbol }: CodeEntity, position: number): MaybeValue {
  const { parameters = [], variadic } = symbol;
  return evaluate(context, file, parameters[variadic ? Math.min(position, parameters.length - 1) : position]);
}

/** Whether the interface that a method is written for is imported where it is called. */
function isInScope(context: BindingContext, method: CodeEntity): boolean {
  const { file, symbol } = context.parentOf(method);
  const base = symbol.kind === 'extension' ? evaluate(context, file, symbol.bases?.[0]) : undefined;
  return context.membersNamed(context.entity(context.file, 0), typeName(base)).length > 0;
}

export interface OverloadChoice {
  chosen: CodeEntity;
  /** Other definitions that fit as well, for all that is known. */
  rivals: CodeEntity[];
  /** Its rivals are only meant in another build, or if an argument of unknown type fits them better. */
  isPreferred?: boolean;
}

/** The definition that a prototype announces, if it is among some functions. Default values are on the prototype. */
function definitionFor(context: BindingContext, prototype: CodeEntity, candidates: CodeEntity[]): CodeEntity {
  const shapeOf = (entity: CodeEntity): string =>
    (entity.symbol.parameters ?? []).map((_, at) => `${typeName(parameterType(context, entity, at))},`).join('');
  const shape = shapeOf(prototype);
  return candidates.find((other) => !other.symbol.prototype && shapeOf(other) === shape) ?? prototype;
}

/** The candidates that take the number and labels of the arguments, or all if none does. Prototypes are followed. */
function viableOverloads(
  context: BindingContext,
  candidates: CodeEntity[],
  file: FileSymbols,
  args: TermId[],
): CodeEntity[] {
  const accepting =
    candidates.length > 1 ? candidates.filter((candidate) => accepts(context, candidate, file, args)) : [];
  const viable = (accepting.length > 0 ? accepting : candidates).map((candidate) =>
    candidate.symbol.prototype ? definitionFor(context, candidate, candidates) : candidate,
  );
  return [...new Set(viable)];
}

interface RankedOverload {
  candidate: CodeEntity;
  /** The names of the parameter types that the arguments go to. */
  signature: string;
  /** The same for those arguments whose types are not known. */
  unknowns: string;
  cost: number;
}

/** A call whose overloads are being ranked. */
interface Call {
  file: FileSymbols;
  args: TermId[];
  values: MaybeValue[];
  /** What the type parameters of the receiver stand for. */
  bindings: TypeBindings[];
}

/** The cost of passing a value of a known type where a function's own type parameter takes it as it is, if one does. */
function inferenceCost(
  context: BindingContext,
  candidate: CodeEntity,
  parameter: MaybeValue,
  value: MaybeValue,
): number | undefined {
  if (!context.library.exactGenerics || !isInstance(parameter) || !isOfKnownType(value)) return undefined;
  const { file, id, symbol } = parameter.entity;
  if (file !== candidate.file || !candidate.symbol.typeParameters?.includes(id)) return undefined;
  const isNull = context.library.empty?.includes(typeName(value));
  const breaksBound = conversionCost(context, evaluate(context, file, symbol.type), value) >= UNLIKELY_COST;
  return isNull || breaksBound ? UNLIKELY_COST : INFERRED_COST;
}

/** The cost of calling an extension method on its receiver. A type's own method wins a tie with it. */
function receiverCost(context: BindingContext, candidate: CodeEntity, { bindings }: Call): number {
  if (!candidate.file.grammar.overloading || !candidate.symbol.ownerName) return 0;
  const [owner, receiver] = [ownerOf(context, candidate), bindings[0]?.self];
  const cost = inferenceCost(context, candidate, owner, receiver) ?? conversionCost(context, owner, receiver);
  return PENALTIES.extension + cost;
}

/** Whether a method is private to a type that a file has no part of. */
function isOutOfReach(context: BindingContext, method: CodeEntity, file: FileSymbols): boolean {
  if (!method.symbol.private || !method.file.grammar.overloading) return false;
  return !partsOf(context, context.parentOf(method)).some((part) => part.file === file);
}

function tieBreak({ symbol }: CodeEntity, { args }: Call): number {
  const leavesOut = (symbol.parameters?.length ?? 0) > args.length;
  return (symbol.typeParameters ? TIE_BREAKS.generic : 0) + (leavesOut ? TIE_BREAKS.leftOut : 0);
}

function rank(context: BindingContext, candidate: CodeEntity, call: Call): RankedOverload {
  const { file, args, values, bindings } = call;
  const { variadic, parameters: declared = [] } = candidate.symbol;
  const { exactGenerics } = context.library;
  const positions = matchArguments(context, candidate, file, args);
  const parameters = values.map((_, at) => parameterType(context, candidate, positions?.[at] ?? at));

  // One array can be passed for all the variable arguments. Otherwise, a variadic overload is the last resort.
  const last = values.at(-1);
  const passesArray =
    variadic && values.length === declared.length && last?.kind === 'external' && last.name === 'array';
  if (passesArray) parameters.push(external('array', [parameters.pop()]));
  const isLastResort =
    !passesArray && !exactGenerics && candidate.file.grammar.overloading && values.every((value) => typeName(value));
  const variadicPenalty = isLastResort ? 2 * UNKNOWN_COST : PENALTIES.variadic;

  const costs = parameters.map((parameter, at) => {
    const inferred = inferenceCost(context, candidate, parameter, values[at]);
    const wanted = exactGenerics && inferred === undefined ? substitute(parameter, bindings) : parameter;
    return (
      lambdaCost(context, wanted, file, args[at] as TermId) ?? inferred ?? conversionCost(context, wanted, values[at])
    );
  });
  const penalty =
    (variadic ? variadicPenalty : 0) +
    (isConditional(context, candidate) ? PENALTIES.conditional : 0) +
    (isInScope(context, candidate) ? 0 : PENALTIES.outOfScope) +
    (isOutOfReach(context, candidate, file) ? UNLIKELY_COST : 0) +
    (exactGenerics ? tieBreak(candidate, call) : 0) +
    receiverCost(context, candidate, call);
  return {
    candidate,
    signature: parameters.map(typeName).join(),
    unknowns: parameters
      .map((type, at) => (isOfKnownType(values[at]) ? '' : typeName(type)))
      .join()
      .replace(/,+$/, ''),
    cost: costs.reduce((sum, each) => sum + each, penalty),
  };
}

/** Whether a call in a file could as well mean another overload than the best. */
function isRival(other: RankedOverload, best: RankedOverload, file: FileSymbols): boolean {
  const [rival, chosen] = [other.candidate, best.candidate];
  const isDecided =
    file.grammar.library?.exactGenerics && other.unknowns === best.unknowns && !rival.symbol.conditional;
  if (other.cost > best.cost + (isDecided ? ROUNDING : TIE_MARGIN)) return false;
  if (rival.file === chosen.file && rival.symbol.definition === chosen.symbol.definition) return false;
  if (rival.symbol.prototype && !chosen.symbol.prototype) return false;

  const hasSameSignature = other.signature === best.signature;
  // With overloading, a method further up the hierarchy that has the same parameters is overridden.
  const isOfOtherType = rival.file !== chosen.file || rival.symbol.parent !== chosen.symbol.parent;
  if (chosen.file.grammar.overloading && isOfOtherType && (hasSameSignature || other.cost > best.cost)) return false;
  // The calling file's own function cannot be built together with another file's of the same signature.
  return !(chosen.file === file && rival.file !== file && hasSameSignature);
}

/** The overload that a call means, by the number of its arguments and then by their evident types. */
export function chooseOverload(
  context: BindingContext,
  candidates: CodeEntity[],
  file: FileSymbols,
  args: TermId[],
  bindings: TypeBindings[] = [],
): OverloadChoice {
  const viable = viableOverloads(context, candidates, file, args);
  if (viable.length === 1) return { chosen: viable[0] as CodeEntity, rivals: [] };
  const values = file.grammar.noOverloads ? [] : args.map((arg) => evaluate(context, file, arg));
  const ranked = viable.map((candidate) => rank(context, candidate, { file, args, values, bindings }));
  const best = ranked.reduce((leader, next) => (next.cost < leader.cost ? next : leader));
  const rivals = ranked.filter((other) => isRival(other, best, file));
  const isPreferred = rivals.every(
    ({ cost, candidate }) =>
      cost > best.cost + ROUNDING && (context.library.exactGenerics || isConditional(context, candidate)),
  );
  return { chosen: best.candidate, rivals: rivals.map(({ candidate }) => candidate), isPreferred };
}
