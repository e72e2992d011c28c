import type { NameMeaning } from '../../parse/links.js';
import { ruleFor } from '../modules/index.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import {
  type AbstractValue,
  type CompoundValue,
  derived,
  doubted,
  type ExternalValue,
  externalPath,
  firstOf,
  type InstanceValue,
  type MaybeValue,
  type NamedValue,
  named,
} from '../symbols/values.js';
import { blanketMethod } from './blanket-impls.js';
import { evaluate, load } from './evaluate.js';
import { extensionMethod } from './extension-methods.js';
import { lineageOf } from './inheritance.js';
import { byProtocol, containerOf, elementOf } from './library.js';
import { isClassObject, kindIn, libraryMember } from './library-tables.js';
import { resolveNamesakes, throughWildcards } from './names.js';
import { namespaceMember } from './namespaces.js';
import { attachedMembers, bindingsFor, inheritedMember } from './type-members.js';
import { instanceOf } from './types.js';

/** A member of a value: one that its type has, or else one of what it points to or of a base in a library. */
function instanceMember(context: BindingContext, type: InstanceValue, name: string, meaning: NameMeaning): MaybeValue {
  const found = inheritedMember(context, type, name, meaning);
  if (found) return found;
  const entry = meaning === 'value' && context.library.records ? byProtocol(context, type, 'index') : undefined;
  if (entry) return entry;
  const lineage = lineageOf(context, type);
  const pointee = byProtocol(context, type, 'dereference');
  const others = [...(pointee ? [pointee] : []), ...lineage.filter((base) => base && base.kind !== 'instance')];
  const answers = others.map((other) => memberOf(context, other, name, meaning));
  const inProject = answers.find((answer) => answer?.kind === 'named');
  if (inProject) return inProject;
  const container = answers.find((answer) => answer?.kind === 'external' && answer.receiver?.args.length);
  if (container && !context.library.methods?.same?.includes(name)) return container;
  const isOutside = answers.some(Boolean) || (context.library.common?.includes(name) && !lineage.includes(undefined));
  return isOutside ? { kind: 'external', name, args: [], receiver: type } : undefined;
}

function exportsNamed(context: BindingContext, module: CodeEntity, name: string): CodeEntity[] {
  const members = context.membersNamed(module, name);
  const exported = members.filter(({ symbol }) => symbol.exported);
  return exported.length > 0 || (module.file.grammar.explicitExports && module.id === 0) ? exported : members;
}

/** The value that a module exports as itself, as with `module.exports = …`. */
export function wholeExport(context: BindingContext, module: CodeEntity): MaybeValue {
  return resolveNamesakes(context, exportsNamed(context, module, '='), 'value');
}

/** What other files get by that name from a module. */
export function moduleMember(
  context: BindingContext,
  module: CodeEntity,
  name: string,
  meaning: NameMeaning,
): MaybeValue {
  const { file } = module;
  const namespace = file.namespaceOf(module.id);
  if (namespace !== undefined) return namespaceMember(context, namespace, name, meaning);
  return context.once(module, `${meaning} ${name}`, () => {
    const own = resolveNamesakes(context, exportsNamed(context, module, name), meaning);
    if (own) return own;
    if (name === 'default' && file.grammar.explicitExports) return wholeExport(context, module) ?? named([module]);
    const wildcards = exportsNamed(context, module, '*');
    const fromOutside = ({ symbol }: CodeEntity): MaybeValue => {
      const source = evaluate(context, file, symbol.value);
      return source?.kind === 'external' ? memberOf(context, source, name, meaning) : undefined;
    };
    return (
      ruleFor(file).submodule?.(context, module, name) ??
      memberOf(context, load(context, wholeExport(context, module)), name, meaning) ??
      throughWildcards(context, wildcards, name, meaning) ??
      (file.grammar.explicitExports ? firstOf(wildcards, fromOutside) : undefined)
    );
  });
}

function staticMember(context: BindingContext, owner: NamedValue, name: string, meaning: NameMeaning): MaybeValue {
  return firstOf(owner.entities, (entity) => {
    if (entity.symbol.kind === 'module') return moduleMember(context, entity, name, meaning);
    const type = instanceOf(context, { ...owner, entities: [entity] }, owner.typeArguments);
    const side = type?.kind === 'instance' && entity.file.grammar.implicitSelf ? { ...type, isClass: true } : type;
    const found = side?.kind === 'named' ? undefined : memberOf(context, side, name, meaning);
    // The project may only add to a library's module, whose other constants are then the library's.
    if (!found && side !== type && meaning !== 'call') return externalPath(name);
    return (
      found ??
      (entity.symbol.kind === 'function' && owner.entities.length === 1
        ? { kind: 'external', name: '', args: [] }
        : undefined)
    );
  });
}

/** The member that the alternatives of a union have. Where they differ, the first is taken, with doubt. */
function commonMember(context: BindingContext, items: MaybeValue[], name: string, meaning: NameMeaning): MaybeValue {
  const members = items.map((item) => memberOf(context, item, name, meaning)).filter((member) => member !== undefined);
  const first = members.find((member) => member.kind === 'named');
  if (!first) return members.find((member) => member.kind === 'external' && member.receiver?.args.length) ?? members[0];
  const agrees = (member: AbstractValue): boolean =>
    member.kind === 'named' && member.entities[0] === first.entities[0];
  return doubted(first, !members.every(agrees) && first.entities[0]?.symbol.definition !== undefined);
}

/** A member of a library's type or module, which the project may have added by an extension. */
function externalMember(
  context: BindingContext,
  object: ExternalValue,
  name: string,
  meaning: NameMeaning,
): MaybeValue {
  if (isClassObject(object)) return memberOf(context, object.args[0], name, meaning);
  if (meaning === 'value' && !object.isPath && context.library.records?.includes(object.name)) return object.args[1];
  // A container's member type, such as `iterator`.
  if (meaning === 'type' && kindIn(context.library.methods, name) === 'yielded' && object.args.length > 0)
    return elementOf(context, object);
  const type = object.isPath ? { ...object, name: object.name.slice(object.name.lastIndexOf('.') + 1) } : object;
  const attached = object.receiver ? [] : attachedMembers(context, type, name);
  if (attached.length === 0) return libraryMember(context, object, name);
  return { kind: 'named', entities: attached, bindings: bindingsFor(context, attached, type, type) };
}

function tupleMember(context: BindingContext, tuple: CompoundValue, name: string): MaybeValue {
  const position = /^\d+$/.test(name) ? name : kindIn(context.library.tupleMembers, name);
  if (position !== undefined) return tuple.items[Number(position)];
  return { kind: 'external', name, args: [], receiver: containerOf(context, tuple) };
}

function findMember(context: BindingContext, object: AbstractValue, name: string, meaning: NameMeaning): MaybeValue {
  switch (object.kind) {
    case 'instance':
      return instanceMember(context, object, name, meaning);
    case 'named':
      return staticMember(context, object, name, meaning);
    case 'namespace':
      return namespaceMember(context, object.path, name, meaning);
    case 'folder':
      return ruleFor(context.file).inFolder?.(context, object.path, name);
    case 'external':
      return externalMember(context, object, name, meaning);
    case 'tuple':
      return tupleMember(context, object, name);
    case 'union':
      return commonMember(context, object.items, name, meaning);
    case 'intersection': {
      const members = object.items.map((item) => memberOf(context, item, name, meaning));
      return (
        members.find((member) => member?.kind === 'named') ?? (members.includes(undefined) ? undefined : members[0])
      );
    }
  }
}

/** What `object.name` refers to. */
export function memberOf(context: BindingContext, object: MaybeValue, name: string, meaning: NameMeaning): MaybeValue {
  if (!object) return undefined;
  const found = context.step(() => findMember(context, object, name, meaning));
  const isValue = object.kind === 'instance' || (object.kind === 'external' && !object.isPath);
  if (!isValue || meaning === 'type' || found?.kind === 'named') return derived(found, object);
  const blanket = meaning === 'call' ? blanketMethod(context, object, name) : undefined;
  return derived(blanket ?? extensionMethod(context, object, name) ?? found, object);
}
