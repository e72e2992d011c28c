import { returnedBy } from './calls.js';
import { evaluate, load, refer } from './evaluate.js';
import { libraryType } from './library.js';
import { ownMembers, wholeExport } from './members.js';
import type { Session } from './session.js';
import type { Entity } from './source-file.js';
import {
  type Bindings,
  derived,
  doubted,
  type External,
  type Instance,
  instance,
  type Maybe,
  substitute,
  type Value,
} from './values.js';

const MAX_LINEAGE = 40;
const MAX_UNION = 12;

/** A type's parameters: those it declares, or those that its bases mention, as in Python's `Generic[T]`. */
export function typeParametersOf(session: Session, entity: Entity): Entity[] {
  const { file, symbol } = entity;
  if (symbol.typeParameters) return symbol.typeParameters.map((id) => session.entity(file, id));
  if (!symbol.bases) return [];
  const mentioned = (): Entity[] =>
    (symbol.bases ?? [])
      .map((base) => evaluate(session, file, base))
      .flatMap((base) => (base && 'args' in base ? base.args : []))
      .flatMap((arg) => (arg?.kind === 'instance' && arg.entity.symbol.kind === 'typeParameter' ? [arg.entity] : []));
  return session.once(entity, 'typeParameters', () => [...new Set(mentioned())]) ?? [];
}

export function bind(session: Session, generic: Entity, args: Maybe[]): Bindings {
  const parameters = args.length > 0 ? typeParametersOf(session, generic) : [];
  return { types: new Map(parameters.map((parameter, at) => [parameter, args[at]])) };
}

/** A type's written arguments, followed by the defaults of those that are left out. */
export function withDefaults(session: Session, type: Maybe, args: Maybe[]): Maybe[] {
  const generic = type?.kind === 'named' ? type.entities[0] : undefined;
  const parameters = generic?.symbol.typeParameters;
  if (!generic || !parameters || parameters.length <= args.length) return args;
  const all = [...args];
  for (const id of parameters.slice(args.length)) {
    const { value } = session.entity(generic.file, id).symbol;
    if (value === undefined) break;
    all.push(substitute(evaluate(session, generic.file, value), [bind(session, generic, all)]));
  }
  return all;
}

/** A value of the type that a name refers to. */
export function instanceOf(session: Session, type: Maybe, args: Maybe[] = []): Maybe {
  if (type?.kind === 'external')
    return type.isPath ? libraryType(session, type.name.slice(type.name.lastIndexOf('.') + 1), args) : type;
  if (type?.kind === 'union')
    return unionOf(
      session,
      type.items.map((item) => instanceOf(session, item)),
    );
  if (type?.kind !== 'named') return type?.kind === 'namespace' || type?.kind === 'folder' ? undefined : type;
  const entity = type.entities.find(({ symbol }) => symbol.kind !== 'module') ?? (type.entities[0] as Entity);
  const { file, symbol } = entity;
  switch (symbol.kind) {
    case 'alias': {
      const target = substitute(evaluate(session, file, symbol.type), [
        bind(session, entity, args),
        ...(type.bindings ?? []),
      ]);
      return derived(target, type);
    }
    case 'variable':
      // An alias that is an ordinary assignment, or a class held in a variable.
      if (symbol.extended || symbol.members) return instance(entity);
      if (symbol.aliased !== undefined) return evaluate(session, file, symbol.aliased);
      return session.once(entity, 'asType', () => {
        const held = refer(session, file, symbol.value, 'type') ?? load(session, type);
        // A mixin's parameter is often declared as a signature: `new () => Base`.
        const isSignature =
          held?.kind === 'named' && held.entities[0]?.symbol.kind === 'function' && !held.entities[0].symbol.name;
        return isSignature ? returnedBy(session, held) : instanceOf(session, held, args);
      });
    case 'module':
      return entity.id === 0 && !file.grammar.filesAreTypes
        ? session.step(() => instanceOf(session, wholeExport(session, entity), args))
        : instance(entity);
    case 'variant':
      return derived(instance(entity), type);
    case 'typeParameter':
      return substitute(instance(entity), type.bindings);
    default:
      return derived(instance(entity, args), type);
  }
}

/** The type that an extension or an out-of-line member belongs to. */
export function ownerOf(session: Session, entity: Entity): Maybe {
  return session.once(entity, 'owner', () => instanceOf(session, refer(session, entity.file, entity.symbol.owner)));
}

export function selfOf(session: Session, holder: Entity, role: 'self' | 'super'): Maybe {
  const own = (): Value =>
    instance(
      holder,
      (holder.symbol.typeParameters ?? []).map((id) => instance(session.entity(holder.file, id))),
    );
  const self = holder.symbol.ownerName && holder.symbol.kind !== 'class' ? ownerOf(session, holder) : own();
  return self?.kind === 'instance' && self.entity.symbol.kind !== 'typeParameter' ? { ...self, role } : self;
}

export function unionOf(session: Session, items: Maybe[]): Maybe {
  const flat = items.flatMap((item) => (item?.kind === 'union' ? item.items : [item]));
  const isEmpty = (item: Value): boolean => item.kind === 'external' && !!session.library.empty?.includes(item.name);
  const known = flat.filter((item): item is Value => !!item && !isEmpty(item)).slice(0, MAX_UNION);
  const isRepeat = (item: Value, at: number): boolean =>
    item.kind === 'instance' &&
    known.findIndex((other) => other.kind === 'instance' && other.entity === item.entity) < at;
  const distinct = known.filter((item, at) => !isRepeat(item, at));
  const isPartial = flat.includes(undefined);
  if (distinct.length === 0) return isPartial ? undefined : flat[0];
  return doubted(distinct.length === 1 ? distinct[0] : { kind: 'union', items: distinct }, isPartial);
}

/** The declarations that make up one type: merged interfaces, partial and reopened classes. */
export function partsOf(session: Session, entity: Entity): Entity[] {
  const { file, symbol } = entity;
  if (!symbol.name || !['class', 'interface', 'module'].includes(symbol.kind)) return [entity];
  const parts = session.once(entity, 'parts', () => {
    const namespace = file.grammar.partialTypes ? file.namespaceOf(symbol.parent) : undefined;
    const parent = session.parentOf(entity);
    const holder = symbol.ownerName ? ownerOf(session, entity) : parent.symbol.kind === 'class' && instance(parent);
    let namesakes: Entity[];
    // A nested type may be reopened in any part of the type around it, or from outside.
    if (file.grammar.partialTypes && holder && holder.kind === 'instance')
      namesakes = ownMembers(session, holder, symbol.name);
    else if (namespace === undefined) namesakes = session.membersNamed(parent, symbol.name);
    else namesakes = session.globals(namespace, symbol.name);
    return [
      entity,
      ...namesakes.filter((other) => other !== entity && ['class', 'interface', 'module'].includes(other.symbol.kind)),
    ];
  });
  return parts ?? [entity];
}

/** Whether an extension or an out-of-line member belongs to a type. */
function belongsTo(session: Session, owned: Entity, type: Value): boolean {
  if (type.kind === 'instance' && owned.file.grammar.visibility === 'directory') return true;
  const owner = ownerOf(session, owned);
  if (type.kind === 'external') return owner?.kind === 'external' && owner.name === type.name;
  return type.kind === 'instance' && owner?.kind === 'instance' && partsOf(session, type.entity).includes(owner.entity);
}

/** The extensions and out-of-line members of a type, in all files. */
export function ownedBy(session: Session, type: Instance | External): Entity[] {
  const name = type.kind === 'instance' ? type.entity.symbol.name : type.name;
  if (!name) return [];
  const find = (): Entity[] => {
    const { ownerSpace } = type.kind === 'instance' ? type.entity.file : session.file;
    const files = new Set(session.filesIn('extended', ownerSpace, name));
    if (session.file.ownerSpace === ownerSpace) files.add(session.file);
    return [...files].flatMap((file) => session.ownedIn(file, name)).filter((owned) => belongsTo(session, owned, type));
  };
  return (
    (type.kind === 'instance'
      ? session.once(type.entity, 'owned', find)
      : session.once(session, `owned ${name}`, find)) ?? []
  );
}

function directBases(session: Session, entity: Entity): Maybe[] {
  const { file, symbol } = entity;
  if (symbol.extended) return [evaluate(session, file, symbol.value)];
  // A type parameter's bound, or the type that a distinct type is made from.
  const underlying =
    symbol.type === undefined || symbol.kind === 'function' ? [] : [evaluate(session, file, symbol.type)];
  const extensions = file.grammar.visibility === 'directory' ? [] : ownedBy(session, instance(entity));
  const holders = [...partsOf(session, entity), ...extensions.filter((owned) => owned.symbol.kind === 'extension')];
  const written = holders.flatMap((holder) =>
    (holder.symbol.bases ?? []).map((base) => evaluate(session, holder.file, base)),
  );
  return [...underlying, ...written].flatMap((base) => (base?.kind === 'intersection' ? base.items : [base]));
}

/**
 * All that a type inherits from, nearest first, in terms of its own type parameters. A base that is reached twice
 * comes after everything that inherits from it. Undefined stands for a base that could not be found.
 */
export function ancestorsOf(session: Session, entity: Entity): Maybe[] {
  const ancestors = session.once(entity, 'ancestors', () => {
    const all = directBases(session, entity).flatMap((base) =>
      base?.kind === 'instance' ? lineageOf(session, base) : [base],
    );
    const lastOf = (type: Instance): number =>
      all.findLastIndex((other) => other?.kind === 'instance' && other.entity === type.entity);
    return all
      .filter((type, at) => type?.kind !== 'instance' || (type.entity !== entity && lastOf(type) === at))
      .slice(0, MAX_LINEAGE);
  });
  return ancestors ?? [];
}

/** A type followed by its ancestors, with its type arguments carried up to them. */
export function lineageOf(session: Session, type: Instance): Maybe[] {
  const ancestors = ancestorsOf(session, type.entity);
  if (type.args.length === 0 || ancestors.length === 0) return [type, ...ancestors];
  const bindings = [bind(session, type.entity, type.args)];
  return [type, ...ancestors.map((ancestor) => substitute(ancestor, bindings))];
}
