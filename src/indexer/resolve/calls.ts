import type { Term, TermId } from '../parse/links.js';
import { contentOf, evaluate, load, refer } from './evaluate.js';
import { isGeneric, unify } from './generics.js';
import { positionsOf } from './labels.js';
import { abstractMethodOf } from './lambdas.js';
import { isClassObject, protocolMember } from './library.js';
import { callbackType, libraryResult } from './library-calls.js';
import { inheritedMember, memberOf, moduleMember, ownMembers, wholeExport } from './members.js';
import { accepts, type Choice, chooseOverload, parameterType } from './overloads.js';
import type { Session } from './session.js';
import type { Entity, SourceFile } from './source-file.js';
import { bind, instanceOf, lineageOf, typeParametersOf } from './types.js';
import {
  type Bindings,
  derived,
  doubted,
  type External,
  firstOf,
  type Instance,
  type Maybe,
  type Named,
  named,
  substitute,
} from './values.js';

export type CallTerm = Extract<Term, ['call' | 'new', ...number[]]>;

/** What a call runs. */
export type Callee =
  | ({ kind: 'function'; source: Named } & Choice)
  | { kind: 'construction'; source: Maybe; type: Instance; choice?: Choice }
  | { kind: 'external'; source: External };

/** The nearest constructors that a class has or inherits. */
function constructorsOf(session: Session, type: Instance): Entity[] {
  for (const holder of lineageOf(session, type).slice(type.role === 'super' ? 1 : 0)) {
    if (holder?.kind !== 'instance') continue;
    const names = [...(holder.entity.file.grammar.constructors ?? []), holder.entity.symbol.name];
    const members = names.flatMap((name) => ownMembers(session, holder, name));
    const constructors = members.filter(({ symbol }) => symbol.kind === 'constructor');
    if (constructors.length > 0) return constructors;
  }
  return [];
}

/** What may run when a type's name is called: its companion's `apply`, or what the project adds to a library's type. */
function factoriesOf(session: Session, type: Maybe): Entity[] {
  if (type?.kind === 'named') {
    const [name] = [session.library.protocols?.call ?? []].flat();
    const companion = type.entities.find(({ symbol }) => symbol.singleton);
    return name && companion ? session.membersNamed(companion, name) : [];
  }
  const { constructors: [name] = [], strictArity } = session.file.grammar;
  const isLibrarys = type?.kind === 'external' && !type.receiver;
  const found = name && strictArity && isLibrarys ? memberOf(session, type, name, 'call') : undefined;
  return found?.kind === 'named' ? found.entities : [];
}

/** The one method that a value of a callable type runs when it is called. */
function callOperator(session: Session, type: Instance): Maybe {
  const underlying = lineageOf(session, type).find((base) => base?.kind === 'named');
  if (underlying || session.library.protocols?.call) return underlying ?? protocolMember(session, type, 'call');
  const method = abstractMethodOf(session, type);
  const found = method && inheritedMember(session, type, method.symbol.name, 'call');
  return method && found?.kind === 'named' ? { ...found, entities: [method] } : undefined;
}

/** The functions behind a value that can be called. */
function functionsOf(session: Session, value: Maybe, depth = 0): Named | undefined {
  if (!value || depth > 4) return undefined;
  const through = (inner: Maybe): Named | undefined =>
    derived(functionsOf(session, load(session, inner), depth + 1), value);
  if (value.kind === 'instance') return through(callOperator(session, value));
  if (value.kind === 'union' || value.kind === 'intersection')
    return doubted(firstOf(value.items, through) as Named | undefined, value.kind === 'union');
  if (value.kind !== 'named') return undefined;
  const functions = value.entities.filter(({ symbol }) => symbol.kind === 'function' || symbol.kind === 'constructor');
  return functions.length > 0 ? { ...value, entities: functions } : undefined;
}

/** The overloads that have room for the type arguments that a call spells out. */
function takingTypeArguments({ entities, typeArguments }: Named): Entity[] {
  if (!typeArguments) return entities;
  const fitting = entities.filter(({ symbol }) => (symbol.typeParameters?.length ?? 0) >= typeArguments.length);
  return fitting.length > 0 ? fitting : entities;
}

function findCallee(session: Session, file: SourceFile, [op, calleeTerm, ...args]: CallTerm): Callee | undefined {
  const written = refer(session, file, calleeTerm);
  const holder = written?.kind === 'named' ? written.entities[0] : undefined;
  // A record's accessor, which is not written out.
  if (
    written?.kind === 'named' &&
    holder?.symbol.getter &&
    holder.symbol.kind === 'variable' &&
    holder.file.grammar.separateCallNames
  ) {
    return { kind: 'function', source: written, chosen: holder, rivals: [] };
  }
  const isVariant = holder?.symbol.kind === 'variant';
  let source = isVariant ? undefined : load(session, written);
  const first = source?.kind === 'named' ? source.entities[0] : undefined;
  if (first?.symbol.kind === 'module' && first.id === 0)
    source = load(session, wholeExport(session, first) ?? moduleMember(session, first, 'default', 'call'));
  const construction = (type: Maybe): Callee | undefined => {
    if (type?.kind !== 'instance') return type?.kind === 'external' ? { kind: 'external', source: type } : undefined;
    const constructors = constructorsOf(session, type);
    return {
      kind: 'construction',
      source,
      type,
      choice: constructors.length > 0 ? chooseOverload(session, constructors, file, args) : undefined,
    };
  };
  if (isVariant) return construction(load(session, written));
  const factories = op === 'call' ? factoriesOf(session, source) : [];
  const added = named(factories.filter((entity) => accepts(session, entity, file, args)));
  if (added) return { kind: 'function', source: added, ...chooseOverload(session, added.entities, file, args) };
  if (source?.kind === 'external')
    return isClassObject(source) ? construction(source.args[0]) : { kind: 'external', source };
  // `new T()`, or `this(…)`, `super(…)` and `Self(…)`.
  const isWrittenType = ['type', 'self', 'super'].includes(session.term(file, calleeTerm)?.[0] ?? '');
  if (source?.kind === 'instance' && isWrittenType) return construction(source);
  const functions = functionsOf(session, source);
  const isConstructorFunction = op === 'new' && functions?.entities[0]?.symbol.type === undefined;
  if (functions && !isConstructorFunction)
    return {
      kind: 'function',
      source: functions,
      ...chooseOverload(session, takingTypeArguments(functions), file, args),
    };
  return source?.kind === 'named' ? construction(instanceOf(session, source, source.typeArguments)) : undefined;
}

export function calleeOf(session: Session, file: SourceFile, term: CallTerm): Callee | undefined {
  return session.once(term, 'callee', () => findCallee(session, file, term));
}

/** What a call's arguments, and any type arguments it spells out, say about the type parameters of its callee. */
function inferred(session: Session, file: SourceFile, args: TermId[], callee: Entity, source: Maybe): Bindings[] {
  const outer = (source?.kind === 'named' && source.bindings) || [];
  const own = bind(session, callee, (source?.kind === 'named' && source.typeArguments) || []);
  args.forEach((arg, at) => {
    const declared = substitute(parameterType(session, callee, at), outer);
    if (isGeneric(declared)) unify(session, declared, evaluate(session, file, arg), own.types);
  });
  return [...outer, own];
}

export function callResult(session: Session, file: SourceFile, term: CallTerm): Maybe {
  const callee = calleeOf(session, file, term);
  const args = term.slice(2) as TermId[];
  switch (callee?.kind) {
    case 'function': {
      const { chosen, source, rivals } = callee;
      const declared = contentOf(session, chosen);
      const result = substitute(
        declared,
        isGeneric(declared) ? inferred(session, file, args, chosen, source) : source.bindings,
      );
      return derived(
        doubted(
          result,
          rivals.some(({ symbol }) => symbol.type !== chosen.symbol.type),
        ),
        source,
      );
    }
    case 'construction': {
      const { type, choice, source } = callee;
      const parameters = choice && type.args.length === 0 ? typeParametersOf(session, type.entity) : [];
      const types =
        choice && parameters.length > 0
          ? inferred(session, file, args, choice.chosen, undefined).at(-1)?.types
          : undefined;
      return derived(types ? { ...type, args: parameters.map((parameter) => types.get(parameter)) } : type, source);
    }
    case 'external':
      return derived(
        libraryResult(
          session,
          callee.source,
          term[0] === 'new',
          args.map((arg) => () => evaluate(session, file, arg)),
        ),
        callee.source,
      );
    default:
      return undefined;
  }
}

/** The type that a call expects of the argument at a position. */
export function expectedArgument(
  session: Session,
  file: SourceFile,
  call: TermId,
  position: number,
  context: () => Maybe,
): Maybe {
  const term = session.term(file, call) as CallTerm;
  const callee = calleeOf(session, file, term);
  if (callee?.kind === 'external') return callbackType(session, callee.source, () => evaluate(session, file, term[2]));
  const chosen = callee?.kind === 'function' ? callee.chosen : callee?.choice?.chosen;
  if (!callee || !chosen) return undefined;
  const bindings = inferred(session, file, term.slice(2) as TermId[], chosen, callee.source);
  const parameter = positionsOf(session, chosen, file, term.slice(2) as TermId[])?.[position] ?? position;
  const result = chosen.symbol.typeParameters && evaluate(session, chosen.file, chosen.symbol.type);
  if (isGeneric(result)) unify(session, result, context(), (bindings.at(-1) as Bindings).types);
  if (callee.kind === 'construction') bindings.unshift(bind(session, callee.type.entity, callee.type.args));
  return derived(substitute(parameterType(session, chosen, parameter), bindings), callee.source);
}

/** The type of one parameter of a function type. */
export function parameterOf(session: Session, callable: Maybe, position: number): Maybe {
  if (callable?.kind === 'tuple') return derived(callable.items[position], callable);
  if (callable?.kind === 'external' && session.library.callables?.includes(callable.name)) {
    const [first] = callable.args;
    return first?.kind === 'external' && first.name === 'list'
      ? first.args[position]
      : callable.args[Math.min(position, callable.args.length - 1)];
  }
  const functions = functionsOf(session, callable);
  // The project's interface may get its method from the library's.
  const base =
    !functions &&
    callable?.kind === 'instance' &&
    lineageOf(session, callable).find((type) => type?.kind === 'external');
  if (base) return parameterOf(session, base, position);
  return (
    functions &&
    derived(substitute(parameterType(session, functions.entities[0] as Entity, position), functions.bindings), callable)
  );
}

/** What calling a value gives, without regard to arguments. */
export function returnedBy(session: Session, callable: Maybe): Maybe {
  if (callable?.kind === 'external' && session.library.callables?.includes(callable.name)) return callable.args.at(-1);
  const first = callable?.kind === 'named' ? callable.entities[0] : undefined;
  if (first?.symbol.kind === 'class') return instanceOf(session, named([first]));
  const functions = functionsOf(session, callable);
  return (
    functions && derived(substitute(contentOf(session, functions.entities[0] as Entity), functions.bindings), functions)
  );
}
