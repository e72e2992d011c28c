import type { BindingContext } from '../symbols/binding-context.js';
import {
  type AbstractValue,
  type ExternalValue,
  type InstanceValue,
  isInstance,
  isTypeParameter,
  type MaybeValue,
  typeName,
} from '../symbols/values.js';
import { lineageOf } from './inheritance.js';
import { hasConversions } from './library-tables.js';

// An argument of the parameter's own type costs 0, and each step up its hierarchy adds 1. Beyond those:

/** One of the two types is not known. */
export const UNKNOWN_COST = 20;
/** The parameter takes anything, as `Object` or a type parameter does. */
const CATCH_ALL_COST = 30;
/** The types seem unrelated, though an implicit conversion could join them. */
export const UNLIKELY_COST = 200;
export const IMPOSSIBLE_COST = Number.POSITIVE_INFINITY;

const TOP_TYPES = ['Object', 'Any', 'object'];

/** A type argument that is still to be inferred fits a little worse than one that is spelled out. */
export const INFERRED_COST = 0.6;

/** The cost between two uses of one generic type, given their type arguments. */
function typeArgumentsCost(context: BindingContext, wanted: MaybeValue[], given: MaybeValue[]): number {
  if (!context.library.exactGenerics) return 0;
  const costs = wanted.map((type, at) => {
    const cost = conversionCost(context, type, given[at]);
    if (cost === 0 || cost >= UNLIKELY_COST) return Math.min(cost, UNLIKELY_COST);
    return given[at] && (cost < UNKNOWN_COST || cost >= CATCH_ALL_COST) ? INFERRED_COST : 0;
  });
  return costs.reduce((sum, cost) => sum + cost, 0);
}

function isPrimitive(type: MaybeValue): boolean {
  return type?.kind === 'external' && /^[a-z]/.test(type.name) && type.name !== 'array';
}

/** The cost between two arrays, given their element types. An array of primitives converts to no other array. */
function arrayCost(context: BindingContext, wanted: MaybeValue, given: MaybeValue): number {
  if (!wanted || !given || !(isPrimitive(wanted) || isPrimitive(given)))
    return conversionCost(context, wanted, given) / 2;
  return wanted.kind === 'external' && given.kind === 'external' && wanted.name === given.name ? 0 : IMPOSSIBLE_COST;
}

function costBetweenLibraryTypes(context: BindingContext, parameter: ExternalValue, argument: ExternalValue): number {
  if (parameter.name === 'array' && argument.name === 'array')
    return arrayCost(context, parameter.args[0], argument.args[0]);
  if (parameter.name === argument.name) return typeArgumentsCost(context, parameter.args, argument.args);
  if (!argument.name) return UNKNOWN_COST;
  const { conversions = {} } = context.library;
  const wider = Object.hasOwn(conversions, argument.name) ? conversions[argument.name] : undefined;
  if (wider?.includes(parameter.name)) {
    const given = parameter.args.length === argument.args.length ? argument.args : [];
    return wider.indexOf(parameter.name) + 1 + typeArgumentsCost(context, parameter.args, given);
  }
  if (Object.hasOwn(conversions, parameter.name) && (wider || /^[a-z]|^String$/.test(parameter.name)))
    return IMPOSSIBLE_COST;
  // A conversion between primitives fits worse than a template, which takes its argument as it is.
  if (!wider && isPrimitive(parameter) && isPrimitive(argument)) return CATCH_ALL_COST + 1;
  // Library types are usually named after what they extend: `StringWriter`, `ArrayList`.
  return argument.name.endsWith(parameter.name) ? 2 : wider ? UNLIKELY_COST : CATCH_ALL_COST;
}

export function isTopType(type: AbstractValue): boolean {
  return type.kind === 'external' && TOP_TYPES.includes(type.name);
}

/** The name of a library's constant or method is not that of its type. */
export function isOfKnownType(value: MaybeValue): boolean {
  return value?.kind === 'external' ? !!value.name && !value.isPath && !value.receiver : !!value;
}

function costOfLibraryValue(context: BindingContext, parameter: AbstractValue, argument: ExternalValue): number {
  const isOfUnknownType = !isOfKnownType(argument);
  if (isOfUnknownType && (parameter.kind === 'external' || isTypeParameter(parameter))) return UNKNOWN_COST;
  if (isOfUnknownType) return UNKNOWN_COST + 1;
  if (isTopType(parameter)) return typeName(parameter) === argument.name ? 0 : CATCH_ALL_COST;
  if (isTypeParameter(parameter)) return CATCH_ALL_COST;
  if (context.library.empty?.includes(argument.name)) return isPrimitive(parameter) ? UNLIKELY_COST : UNKNOWN_COST;
  return parameter.kind === 'external' ? costBetweenLibraryTypes(context, parameter, argument) : UNLIKELY_COST;
}

/** The cost of passing a function, or a class by its name. */
function costOfFunction(context: BindingContext, parameter: AbstractValue): number {
  if (parameter.kind === 'named') return 0;
  if (context.library.exactGenerics && context.library.callables?.includes(typeName(parameter))) return 0;
  const takesData =
    parameter.kind === 'external'
      ? hasConversions(context, parameter)
      : parameter.kind === 'instance' && parameter.entity.symbol.kind === 'class';
  return takesData ? UNLIKELY_COST : UNKNOWN_COST;
}

/** The cost of passing a value of one of the project's types: how far up its hierarchy the parameter's type is. */
function costOfInstance(context: BindingContext, parameter: AbstractValue, argument: InstanceValue): number {
  const isParameterType = (type: MaybeValue): boolean => {
    if (parameter.kind === 'instance') return type?.kind === 'instance' && type.entity === parameter.entity;
    if (parameter.kind !== 'external' || type?.kind !== 'external') return false;
    return costBetweenLibraryTypes(context, parameter, type) < UNKNOWN_COST;
  };
  const lineage = lineageOf(context, argument);
  const distance = lineage.findIndex(isParameterType);
  const found = lineage[distance];
  if (found?.kind === 'instance' && parameter.kind === 'instance')
    return Math.min(distance, UNKNOWN_COST / 2) + typeArgumentsCost(context, parameter.args, found.args);
  if (found) return Math.min(distance, UNKNOWN_COST - 1);
  const mayInherit = lineage.some((type) => !type || (type.kind === 'external' && parameter.kind === 'external'));
  return mayInherit || isTypeParameter(argument) ? CATCH_ALL_COST + 1 : UNLIKELY_COST;
}

/** How badly an argument fits a parameter. Overloads are ranked by the sum of these costs. */
export function conversionCost(context: BindingContext, parameter: MaybeValue, argument: MaybeValue): number {
  if (!parameter || !argument) return UNKNOWN_COST;
  if (parameter.kind === 'union')
    return Math.min(...parameter.items.map((item) => conversionCost(context, item, argument)));
  if (argument.kind === 'union')
    return Math.max(...argument.items.map((item) => conversionCost(context, parameter, item)));
  if (argument.kind === 'external') return costOfLibraryValue(context, parameter, argument);
  if (
    isInstance(parameter) &&
    isInstance(argument) &&
    isTypeParameter(parameter) &&
    parameter.entity === argument.entity
  )
    return 0;
  if (isTopType(parameter) || isTypeParameter(parameter)) return CATCH_ALL_COST;
  if (argument.kind === 'named') return costOfFunction(context, parameter);
  return argument.kind === 'instance' ? costOfInstance(context, parameter, argument) : UNKNOWN_COST;
}
