// The evaluator works out what a term refers to and what type it has. Its files call each other in a circle because the
// questions do: a member needs its receiver's type, that type needs its bases, and each base is a term again.

import type { NameMeaning, Term, TermId } from '../../parse/links.js';
import { ruleFor } from '../modules/index.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import {
  derived,
  doubted,
  external,
  firstOf,
  holdsProjectType,
  instance,
  type MaybeValue,
  named,
  substitute,
} from '../symbols/values.js';
import { callResult, expectedArgument, parameterOf, returnedBy } from './calls.js';
import { findFixture } from './fixtures.js';
import { withDefaults } from './generics.js';
import {
  asAttribute,
  elementOf,
  indexOf,
  itemOf,
  libraryType,
  loopKeyOf,
  payloadOf,
  unwrap,
  withInferredArguments,
} from './library.js';
import { inLibraryNamespace, widestOf } from './library-tables.js';
import { memberOf } from './members.js';
import { findModel, modelMember } from './models.js';
import { moduleHost } from './module-host.js';
import { lookUp } from './names.js';
import { ofArity } from './namesakes.js';
import { excluding, guardedType, narrowed } from './narrowing.js';
import { instanceOf, selfOf } from './types.js';
import { unionOf } from './unions.js';

/** What a term refers to. Imports are followed, but a variable stays the variable. */
export function refer(
  context: BindingContext,
  file: FileSymbols,
  id: TermId | undefined,
  meaning?: NameMeaning,
): MaybeValue {
  const term = id === undefined ? undefined : context.term(file, id);
  return term && context.once(term, meaning ?? 'any', () => compute(context, file, term, meaning));
}

/** The value of a term. */
export function evaluate(context: BindingContext, file: FileSymbols, id: TermId | undefined): MaybeValue {
  return load(context, refer(context, file, id));
}

/** What an import or a bare re-export stands for, in the sense that its user wants. Anything else is itself. */
export function follow(context: BindingContext, entity: CodeEntity, meaning: NameMeaning): MaybeValue {
  const { file, symbol } = entity;
  const isAlias = symbol.kind === 'import' || (symbol.hidden && symbol.definition === undefined);
  return isAlias ? refer(context, file, symbol.value, meaning) : named([entity]);
}

function holdsValue({ symbol }: CodeEntity): boolean {
  return symbol.kind === 'variable' || symbol.kind === 'object' || symbol.kind === 'variant' || !!symbol.getter;
}

/** Reads a variable, a field or a getter. Other values are left as they are. */
export function load(context: BindingContext, value: MaybeValue): MaybeValue {
  if (value?.kind === 'named' && value.whenRead) return derived(value.whenRead(), value);
  if (value?.kind !== 'named' || !holdsValue(value.entities[0] as CodeEntity)) return value;
  const holders = value.entities.length === 1 ? value.entities : value.entities.filter(holdsValue);
  const declared = holders.length === 1 ? holders : holders.filter(({ symbol }) => symbol.type !== undefined);
  const content = firstOf(declared.length > 0 ? declared : holders, (entity) => {
    const stored = contentOf(context, entity);
    const held = entity.symbol.attribute ? asAttribute(context, stored) : stored;
    return held?.kind === 'external' && context.library.empty?.includes(held.name) ? undefined : held;
  });
  return derived(substitute(content, value.bindings), value);
}

/** What a variable holds, or what a function returns. */
export function contentOf(context: BindingContext, entity: CodeEntity): MaybeValue {
  const { file, symbol } = entity;
  if (symbol.kind === 'object' || symbol.extended) return instance(entity);
  if (symbol.kind === 'variant') return instance(context.parentOf(entity));
  return context.once(entity, 'content', () => {
    const type = evaluate(context, file, symbol.type);
    if (!type) return evaluate(context, file, symbol.value);
    return symbol.value === undefined
      ? type
      : withInferredArguments(context, type, () => evaluate(context, file, symbol.value));
  });
}

function operandOf(context: BindingContext, file: FileSymbols, term: Term): MaybeValue {
  return evaluate(context, file, term[1] as TermId);
}

function operandsOf(context: BindingContext, file: FileSymbols, term: Term, from: number): MaybeValue[] {
  return term.slice(from).map((id) => evaluate(context, file, id as TermId));
}

function withTypeArguments(callee: MaybeValue, typeArguments: () => MaybeValue[]): MaybeValue {
  if (callee?.kind === 'external') return { ...callee, args: typeArguments() };
  return callee?.kind === 'named' ? { ...callee, typeArguments: typeArguments() } : callee;
}

/** All branches have one type, so any that shows it to be the project's will do. */
function typeOfBranches(branches: MaybeValue[]): MaybeValue {
  return (
    branches.find((branch) => holdsProjectType(branch)) ?? (branches.includes(undefined) ? undefined : branches[0])
  );
}

/** One of the several results of a call, as in Go's `value, err := f()`. */
function resultAt(results: MaybeValue, position: number): MaybeValue {
  if (results?.kind === 'tuple') return derived(results.items[position], results);
  if (position === 0) return results;
  return results?.kind === 'external' ? external() : undefined;
}

function compute(context: BindingContext, file: FileSymbols, term: Term, meaning: NameMeaning | undefined): MaybeValue {
  switch (term[0]) {
    case 'symbol':
      return follow(context, context.entity(file, term[1]), meaning ?? 'value');
    case 'name':
      return lookUp(context, context.entity(file, term[1]), term[2], meaning ?? term[3]);
    case 'import':
      return ruleFor(file).find(moduleHost(context), term[2], context.entity(file, term[1]), meaning ?? 'value');
    case 'lookup': {
      const scope = context.entity(file, term[1]);
      return term[3] === 'model'
        ? findModel(context, scope, term[2])
        : findFixture(context, scope, term[2], term[3] === 'overridden');
    }
    case 'lambda':
      return undefined;
    case 'labelled':
      return operandOf(context, file, term);
    case 'member': {
      const object = operandOf(context, file, term);
      const found = memberOf(context, object, term[2], meaning ?? term[3]);
      const added = object && derived(modelMember(context, object, term[2], meaning ?? term[3], found), object);
      return added ?? found ?? inLibraryNamespace(context, object, term[2]);
    }
    case 'self':
    case 'super':
      return selfOf(context, context.entity(file, term[1]), term[0]);
    case 'call':
    case 'new':
      return callResult(context, file, term);
    case 'type': {
      const type = ofArity(refer(context, file, term[1], 'type'), term.length - 2);
      return instanceOf(context, type, withDefaults(context, type, operandsOf(context, file, term, 2)));
    }
    case 'applied':
      return withTypeArguments(refer(context, file, term[1]), () => operandsOf(context, file, term, 2));
    case 'builtin':
      return libraryType(context, term[1], operandsOf(context, file, term, 2));
    case 'tuple':
    case 'intersection':
      return { kind: term[0], items: operandsOf(context, file, term, 1) };
    case 'union':
      return unionOf(context, operandsOf(context, file, term, 1));
    case 'first':
      return firstOf(term.slice(1).entries(), ([at, id]) => doubted(evaluate(context, file, id as TermId), at > 1));
    case 'branches':
      return typeOfBranches(operandsOf(context, file, term, 1));
    case 'widest':
      return widestOf(context, operandsOf(context, file, term, 1));
    case 'element':
      return elementOf(context, operandOf(context, file, term));
    case 'key':
      return loopKeyOf(context, operandOf(context, file, term));
    case 'index':
      return indexOf(context, operandOf(context, file, term), term[2]);
    case 'unwrap':
      return unwrap(context, operandOf(context, file, term));
    case 'guarded':
      return guardedType(operandOf(context, file, term));
    case 'narrowed':
      return narrowed(context, operandOf(context, file, term), evaluate(context, file, term[2]));
    case 'excluding':
      return excluding(context, operandOf(context, file, term), () => evaluate(context, file, term[2]));
    case 'returned':
      return returnedBy(context, operandOf(context, file, term));
    case 'at':
      return itemOf(context, operandOf(context, file, term), term[2]);
    case 'result':
      return resultAt(operandOf(context, file, term), term[2]);
    case 'parameter':
      return parameterOf(context, operandOf(context, file, term), term[2]);
    case 'payload':
      return payloadOf(context, operandOf(context, file, term), refer(context, file, term[2]), term[3]);
    case 'expected':
      return expectedArgument(context, file, term[1], term[3], () => evaluate(context, file, term[2]));
  }
}
