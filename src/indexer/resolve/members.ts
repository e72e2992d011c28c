import type { Want } from '../parse/links.js';
import { blanketMethod } from './blankets.js';
import { evaluate, load } from './evaluate.js';
import { unify } from './generics.js';
import { byProtocol, containerOf, isClassObject, libraryMember } from './library.js';
import { ruleFor } from './modules/index.js';
import { choose, namespaceMember, nearestFirst, preferred, throughWildcards } from './names.js';
import type { Session } from './session.js';
import type { Entity } from './source-file.js';
import { bind, instanceOf, lineageOf, ownedBy, ownerOf, partsOf } from './types.js';
import {
  type Bindings,
  derived,
  doubted,
  type External,
  externalPath,
  firstOf,
  type Instance,
  type Maybe,
  type Named,
  named,
  type Value,
} from './values.js';

const NO_TYPES: Bindings['types'] = new Map();

/** Members of that name that are written in extensions of a type, or by themselves outside it. */
function attachedMembers(session: Session, type: Instance | External, name: string): Entity[] {
  const owned = ownedBy(session, type);
  if (owned.length === 0) return owned;
  const found: Entity[] = [];
  for (const entity of owned) {
    if (entity.symbol.kind === 'extension') found.push(...session.membersNamed(entity, name));
    else if (entity.symbol.name === name && (!entity.symbol.private || entity.file === session.file))
      found.push(session.entity(entity.file, entity.id));
  }
  // A type's own methods come before those it has for an interface's sake.
  const inherent = found.filter((member) => !session.parentOf(member).symbol.bases);
  return inherent.length > 0 && !session.file.grammar.overloading ? inherent : found;
}

/** The members of that name that a type has itself, wherever they are written. */
export function ownMembers(session: Session, type: Instance, name: string): Entity[] {
  const parts = partsOf(session, type.entity);
  const inside =
    parts.length === 1
      ? session.membersNamed(type.entity, name)
      : parts.flatMap((part) => session.membersNamed(part, name));
  const attached = attachedMembers(session, type, name);
  return attached.length > 0 ? nearestFirst(session, [...inside, ...attached]) : inside;
}

/** What the type parameters that a member can mention stand for, when it is reached through a type. */
function bindingsFor(session: Session, member: Entity, holder: Instance | External, self: Value): Bindings[] {
  const extension = member.symbol.ownerName ? member : session.parentOf(member);
  const outer = (holder.kind === 'instance' && holder.bindings) || [];
  if (holder.args.length === 0) return [{ types: NO_TYPES, self }, ...outer];
  const types = holder.kind === 'instance' ? bind(session, holder.entity, holder.args).types : new Map();
  if (extension.symbol.ownerName) unify(session, ownerOf(session, extension), holder, types);
  return [{ types, self }, ...outer];
}

/** The methods that a class answers to, or those that its instances do. A mixin's can be given to either. */
function onSide(members: Entity[], { isClass = false }: Instance, { file, symbol }: Entity): Entity[] {
  const fitting = members.filter((member) => !!member.symbol.static === isClass);
  const isMixin = file.definitionKeys[symbol.definition ?? 0]?.startsWith('module');
  return fitting.length === 0 && isClass && isMixin ? members : fitting;
}

/** A member that a type has or inherits within the project. */
export function inheritedMember(session: Session, type: Instance, name: string, want: Want): Maybe {
  const { overloading, separateCallNames } = type.entity.file.grammar;
  const self: Instance = type.role === 'super' ? { ...type, role: 'self' } : type;
  let found: Named | undefined;
  for (const holder of lineageOf(session, type).slice(type.role === 'super' ? 1 : 0)) {
    if (holder?.kind !== 'instance') continue;
    let members = ownMembers(session, holder, name);
    if (overloading && type.role === 'super') members = members.filter(({ symbol }) => !symbol.abstract);
    if (members.length === 0) continue;
    if (holder.entity.file.grammar.implicitSelf && want === 'call') members = onSide(members, type, holder.entity);
    if (separateCallNames)
      members = members.filter(
        ({ symbol }) => symbol.getter || symbol.kind !== (want === 'call' ? 'variable' : 'function'),
      );
    if (members.some(({ symbol }) => symbol.kind === 'import')) return choose(session, members, want);
    members = preferred(
      members.filter(({ symbol }) => symbol.kind !== 'constructor' || symbol.name !== holder.entity.symbol.name),
      want,
    );
    const [first] = members;
    if (!first) continue;
    const bindings = bindingsFor(session, first, holder, self);
    // A field that is only assigned here may have its type declared further up.
    const isDeclared =
      first.symbol.kind !== 'variable' ||
      members.some(({ symbol }) => symbol.type !== undefined || symbol.definition !== undefined);
    if (found && overloading)
      found = {
        ...found,
        entities: [...found.entities, ...members],
        bindings: [...(found.bindings ?? []), ...bindings],
      };
    else if (!found || isDeclared) found = { kind: 'named', entities: members, bindings };
    if (isDeclared && !(overloading && first.symbol.kind === 'function')) break;
  }
  return found;
}

function instanceMember(session: Session, type: Instance, name: string, want: Want): Maybe {
  const found = inheritedMember(session, type, name, want);
  if (found) return found;
  const entry = want === 'value' && session.library.records ? byProtocol(session, type, 'index') : undefined;
  if (entry) return entry;
  const lineage = lineageOf(session, type);
  const pointee = byProtocol(session, type, 'dereference');
  const others = [...(pointee ? [pointee] : []), ...lineage.filter((base) => base && base.kind !== 'instance')];
  const answers = others.map((other) => memberOf(session, other, name, want));
  const inProject = answers.find((answer) => answer?.kind === 'named');
  if (inProject) return inProject;
  const container = answers.find((answer) => answer?.kind === 'external' && answer.receiver?.args.length);
  if (container && !session.library.methods?.same?.includes(name)) return container;
  const isOutside = answers.some(Boolean) || (session.library.common?.includes(name) && !lineage.includes(undefined));
  return isOutside ? { kind: 'external', name, args: [], receiver: type } : undefined;
}

function exportsNamed(session: Session, module: Entity, name: string): Entity[] {
  const members = session.membersNamed(module, name);
  const exported = members.filter(({ symbol }) => symbol.exported);
  return exported.length > 0 || (module.file.grammar.explicitExports && module.id === 0) ? exported : members;
}

/** The value that a module exports as itself, as with `module.exports = …`. */
export function wholeExport(session: Session, module: Entity): Maybe {
  return choose(session, exportsNamed(session, module, '='), 'value');
}

/** What other files get by that name from a module. */
export function moduleMember(session: Session, module: Entity, name: string, want: Want): Maybe {
  const { file } = module;
  const namespace = file.namespaceOf(module.id);
  if (namespace !== undefined) return namespaceMember(session, namespace, name, want);
  return session.once(module, `${want} ${name}`, () => {
    const own = choose(session, exportsNamed(session, module, name), want);
    if (own) return own;
    if (name === 'default' && file.grammar.explicitExports) return wholeExport(session, module) ?? named([module]);
    const wildcards = exportsNamed(session, module, '*');
    const fromOutside = ({ symbol }: Entity): Maybe => {
      const source = evaluate(session, file, symbol.value);
      return source?.kind === 'external' ? memberOf(session, source, name, want) : undefined;
    };
    return (
      ruleFor(file).submodule?.(session, module, name) ??
      memberOf(session, load(session, wholeExport(session, module)), name, want) ??
      throughWildcards(session, wildcards, name, want) ??
      (file.grammar.explicitExports ? firstOf(wildcards, fromOutside) : undefined)
    );
  });
}

function staticMember(session: Session, owner: Named, name: string, want: Want): Maybe {
  return firstOf(owner.entities, (entity) => {
    if (entity.symbol.kind === 'module') return moduleMember(session, entity, name, want);
    const type = instanceOf(session, { ...owner, entities: [entity] }, owner.typeArguments);
    const side = type?.kind === 'instance' && entity.file.grammar.implicitSelf ? { ...type, isClass: true } : type;
    const found = side?.kind === 'named' ? undefined : memberOf(session, side, name, want);
    // The project may only add to a library's module, whose other constants are then the library's.
    if (!found && side !== type && want !== 'call') return externalPath(name);
    return (
      found ??
      (entity.symbol.kind === 'function' && owner.entities.length === 1
        ? { kind: 'external', name: '', args: [] }
        : undefined)
    );
  });
}

/** The member that the alternatives of a union have. Where they differ, the first is taken, with doubt. */
function commonMember(session: Session, items: Maybe[], name: string, want: Want): Maybe {
  const members = items.map((item) => memberOf(session, item, name, want)).filter((member) => member !== undefined);
  const first = members.find((member) => member.kind === 'named');
  if (!first) return members.find((member) => member.kind === 'external' && member.receiver?.args.length) ?? members[0];
  const agrees = (member: Value): boolean => member.kind === 'named' && member.entities[0] === first.entities[0];
  return doubted(first, !members.every(agrees) && first.entities[0]?.symbol.definition !== undefined);
}

function findMember(session: Session, object: Value, name: string, want: Want): Maybe {
  switch (object.kind) {
    case 'instance':
      return instanceMember(session, object, name, want);
    case 'named':
      return staticMember(session, object, name, want);
    case 'namespace':
      return namespaceMember(session, object.path, name, want);
    case 'folder':
      return ruleFor(session.file).inFolder?.(session, object.path, name);
    case 'external': {
      if (isClassObject(object)) return memberOf(session, object.args[0], name, want);
      if (want === 'value' && !object.isPath && session.library.records?.includes(object.name)) return object.args[1];
      const type = object.isPath ? { ...object, name: object.name.slice(object.name.lastIndexOf('.') + 1) } : object;
      const attached = object.receiver ? [] : attachedMembers(session, type, name);
      const [first] = attached;
      return first
        ? { kind: 'named', entities: attached, bindings: bindingsFor(session, first, type, type) }
        : libraryMember(session, object, name);
    }
    case 'tuple':
      return /^\d+$/.test(name)
        ? object.items[Number(name)]
        : { kind: 'external', name, args: [], receiver: containerOf(session, object) };
    case 'union':
      return commonMember(session, object.items, name, want);
    case 'intersection': {
      const members = object.items.map((item) => memberOf(session, item, name, want));
      return (
        members.find((member) => member?.kind === 'named') ?? (members.includes(undefined) ? undefined : members[0])
      );
    }
  }
}

export function memberOf(session: Session, object: Maybe, name: string, want: Want): Maybe {
  if (!object) return undefined;
  const found = session.step(() => findMember(session, object, name, want));
  const isValue = object.kind === 'instance' || (object.kind === 'external' && !object.isPath);
  const blanket =
    want === 'call' && isValue && found?.kind !== 'named' ? blanketMethod(session, object, name) : undefined;
  return derived(blanket ?? found, object);
}
