import type { Term, TermId } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import {
  derived,
  doubted,
  type ExternalValue,
  entityOf,
  firstOf,
  type InstanceValue,
  type MaybeValue,
  type NamedValue,
  named,
} from '../symbols/values.js';
import { withArgumentLookup } from './argument-lookup.js';
import { accepts } from './argument-matching.js';
import { load, refer } from './evaluate.js';
import { abstractMethodOf, hasFunctionalInterfaces } from './functional-interfaces.js';
import { bindTypeArguments } from './generics.js';
import { lineageOf, searchOrder } from './inheritance.js';
import { protocolMember } from './library.js';
import { isClassObject } from './library-tables.js';
import { memberOf, moduleMember, wholeExport } from './members.js';
import { chooseOverload, type OverloadChoice } from './overloads.js';
import { inheritedMember, ownMembers } from './type-members.js';
import { instanceOf } from './types.js';

export type CallTerm = Extract<Term, ['call' | 'new', ...number[]]>;

export interface FunctionCallee extends OverloadChoice {
  kind: 'function';
  source: NamedValue;
}

export interface ConstructionCallee {
  kind: 'construction';
  source: MaybeValue;
  type: InstanceValue;
  /** Absent when the type has no constructor written out. */
  choice?: OverloadChoice;
}

/** What a call runs. `source` is the value that was called. */
export type Callee = FunctionCallee | ConstructionCallee | { kind: 'external'; source: ExternalValue };

/** The nearest constructors that a class has or inherits. */
function constructorsOf(context: BindingContext, type: InstanceValue): CodeEntity[] {
  for (const holder of searchOrder(context, type)) {
    const names = [...(holder.entity.file.grammar.constructors ?? []), holder.entity.symbol.name];
    const members = names.flatMap((name) => ownMembers(context, holder, name));
    const constructors = members.filter(({ symbol }) => symbol.kind === 'constructor');
    if (constructors.length > 0) return constructors;
  }
  return [];
}

/** What may run when a type's name is called: its companion's `apply`, or what the project adds to a library's type. */
function factoriesOf(context: BindingContext, type: MaybeValue): CodeEntity[] {
  if (type?.kind === 'named') {
    const [name] = [context.library.protocols?.call ?? []].flat();
    const companion = type.entities.find(({ symbol }) => symbol.singleton);
    return name && companion ? context.membersNamed(companion, name) : [];
  }
  const { constructors: [name] = [], strictArity } = context.file.grammar;
  const isFromLibrary = type?.kind === 'external' && !type.receiver;
  const found = name && strictArity && isFromLibrary ? memberOf(context, type, name, 'call') : undefined;
  return found?.kind === 'named' ? found.entities : [];
}

/** The one method that a value of a callable type runs when it is called. */
function callOperator(context: BindingContext, type: InstanceValue): MaybeValue {
  const underlying = lineageOf(context, type).find((base) => base?.kind === 'named');
  const operator = underlying ?? protocolMember(context, type, 'call');
  if (operator || !hasFunctionalInterfaces(context)) return operator;
  const method = abstractMethodOf(context, type);
  const found = method && inheritedMember(context, type, method.symbol.name, 'call');
  return method && found?.kind === 'named' ? { ...found, entities: [method] } : undefined;
}

/** The functions behind a value that can be called. */
export function functionsOf(context: BindingContext, value: MaybeValue, depth = 0): NamedValue | undefined {
  if (!value || depth > 4) return undefined;
  const through = (inner: MaybeValue): NamedValue | undefined =>
    derived(functionsOf(context, load(context, inner), depth + 1), value);
  if (value.kind === 'instance') return through(callOperator(context, value));
  if (value.kind === 'union' || value.kind === 'intersection')
    return doubted(firstOf(value.items, through) as NamedValue | undefined, value.kind === 'union');
  if (value.kind !== 'named') return undefined;
  const functions = value.entities.filter(({ symbol }) => symbol.kind === 'function' || symbol.kind === 'constructor');
  return functions.length > 0 ? { ...value, entities: functions } : undefined;
}

/** The overloads that have room for the type arguments that a call spells out. */
function takingTypeArguments({ entities, typeArguments }: NamedValue): CodeEntity[] {
  if (!typeArguments) return entities;
  const fitting = entities.filter(({ symbol }) => (symbol.typeParameters?.length ?? 0) >= typeArguments.length);
  return fitting.length > 0 ? fitting : entities;
}

/** Whether a field is called through an accessor that the compiler writes, as in a Java record. */
function hasImplicitAccessor({ file, symbol }: CodeEntity): boolean {
  return !!symbol.getter && symbol.kind === 'variable' && !!file.grammar.separateCallNames;
}

/** The value behind the name that is called. For a module, that is what it exports as itself or by default. */
function calledValue(context: BindingContext, written: MaybeValue): MaybeValue {
  const value = load(context, written);
  const module = entityOf(value);
  if (module?.symbol.kind !== 'module' || module.id !== 0) return value;
  return load(context, wholeExport(context, module) ?? moduleMember(context, module, 'default', 'call'));
}

function asFunctionCall(context: BindingContext, source: NamedValue, file: FileSymbols, args: TermId[]): Callee {
  return {
    kind: 'function',
    source,
    ...chooseOverload(context, takingTypeArguments(source), file, args, source.bindings),
  };
}

function asFactoryCall(
  context: BindingContext,
  type: MaybeValue,
  file: FileSymbols,
  args: TermId[],
): Callee | undefined {
  const factories = named(factoriesOf(context, type).filter((factory) => accepts(context, factory, file, args)));
  return factories && asFunctionCall(context, factories, file, args);
}

/** Whether the best constructor takes nothing, so that the one which C++ adds for copying must be meant. */
function isImplicitCopy(context: BindingContext, choice: OverloadChoice | undefined, args: TermId[]): boolean {
  return !!context.library.pointers && !!choice && args.length === 1 && !choice.chosen.symbol.parameters;
}

function asConstruction(
  context: BindingContext,
  source: MaybeValue,
  type: MaybeValue,
  file: FileSymbols,
  args: TermId[],
): Callee | undefined {
  if (type?.kind === 'external') return { kind: 'external', source: type };
  if (type?.kind !== 'instance') return undefined;
  const constructors = constructorsOf(context, type);
  const bindings = [bindTypeArguments(context, type.entity, type.args)];
  const choice = constructors.length > 0 ? chooseOverload(context, constructors, file, args, bindings) : undefined;
  return { kind: 'construction', source, type, choice: isImplicitCopy(context, choice, args) ? undefined : choice };
}

/** What a call of a value runs: a library's code, a constructor or a function. */
function calleeOfValue(
  context: BindingContext,
  source: MaybeValue,
  file: FileSymbols,
  [op, calleeTerm, ...args]: CallTerm,
): Callee | undefined {
  const construct = (type: MaybeValue): Callee | undefined => asConstruction(context, source, type, file, args);
  if (source?.kind === 'external')
    return isClassObject(source) ? construct(source.args[0]) : { kind: 'external', source };

  // `new T()`, `this(…)`, `super(…)` and `Self(…)` evaluate to an instance, but construct it rather than call it.
  const namesType = ['type', 'self', 'super'].includes(context.term(file, calleeTerm)?.[0] ?? '');
  if (source?.kind === 'instance' && namesType) return construct(source);

  const functions = functionsOf(context, source);
  const isConstructorFunction = op === 'new' && entityOf(functions)?.symbol.type === undefined;
  if (functions && !isConstructorFunction) return asFunctionCall(context, functions, file, args);
  return source?.kind === 'named' ? construct(instanceOf(context, source, source.typeArguments)) : undefined;
}

function findCallee(context: BindingContext, file: FileSymbols, call: CallTerm): Callee | undefined {
  const [op, calleeTerm, ...args] = call;
  const written = refer(context, file, calleeTerm);
  const entity = entityOf(written);
  if (written?.kind === 'named' && entity && hasImplicitAccessor(entity))
    return { kind: 'function', source: written, chosen: entity, rivals: [] };
  if (entity?.symbol.kind === 'variant') return asConstruction(context, undefined, load(context, written), file, args);

  const value = withArgumentLookup(context, file, call, calledValue(context, written));
  const factory = op === 'call' ? asFactoryCall(context, value, file, args) : undefined;
  return factory ?? calleeOfValue(context, value, file, call);
}

export function calleeOf(context: BindingContext, file: FileSymbols, term: CallTerm): Callee | undefined {
  return context.once(term, 'callee', () => findCallee(context, file, term));
}
