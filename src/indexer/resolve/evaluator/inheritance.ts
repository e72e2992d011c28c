import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import {
  type AbstractValue,
  type ExternalValue,
  type InstanceValue,
  instance,
  isInstance,
  type MaybeValue,
  substitute,
} from '../symbols/values.js';
import { evaluate } from './evaluate.js';
import { bindTypeArguments } from './generics.js';
import { ownMembers } from './type-members.js';
import { ownerOf } from './types.js';

const MAX_LINEAGE = 40;

/** The declarations that make up one type: merged interfaces, partial and reopened classes. */
export function partsOf(context: BindingContext, entity: CodeEntity): CodeEntity[] {
  const { file, symbol } = entity;
  if (!symbol.name || !['class', 'interface', 'module'].includes(symbol.kind)) return [entity];
  const parts = context.once(entity, 'parts', () => {
    const namespace = file.grammar.partialTypes ? file.namespaceOf(symbol.parent) : undefined;
    const parent = context.parentOf(entity);
    const holder = symbol.ownerName ? ownerOf(context, entity) : parent.symbol.kind === 'class' && instance(parent);
    let namesakes: CodeEntity[];
    // A nested type may be reopened in any part of the type around it, or from outside.
    if (file.grammar.partialTypes && holder && holder.kind === 'instance')
      namesakes = ownMembers(context, holder, symbol.name);
    else if (namespace === undefined) namesakes = context.membersNamed(parent, symbol.name);
    else namesakes = context.globals(namespace, symbol.name);
    const isPart = (other: CodeEntity): boolean =>
      ['class', 'interface', 'module'].includes(other.symbol.kind) &&
      (!file.grammar.typesByArity || other.symbol.typeParameters?.length === symbol.typeParameters?.length);
    return [entity, ...namesakes.filter((other) => other !== entity && isPart(other))];
  });
  return parts ?? [entity];
}

/** Whether an extension or an out-of-line member belongs to a type. */
function belongsTo(context: BindingContext, owned: CodeEntity, type: AbstractValue): boolean {
  if (type.kind === 'instance' && owned.file.grammar.visibility === 'directory') return true;
  const owner = ownerOf(context, owned);
  if (type.kind === 'external') return owner?.kind === 'external' && owner.name === type.name;
  return type.kind === 'instance' && owner?.kind === 'instance' && partsOf(context, type.entity).includes(owner.entity);
}

/** The extensions and out-of-line members of a type, in all files. */
export function ownedBy(context: BindingContext, type: InstanceValue | ExternalValue): CodeEntity[] {
  const name = type.kind === 'instance' ? type.entity.symbol.name : type.name;
  if (!name) return [];
  const find = (): CodeEntity[] => {
    const { ownerSpace } = type.kind === 'instance' ? type.entity.file : context.file;
    const files = new Set(context.filesIn('extended', ownerSpace, name));
    if (context.file.ownerSpace === ownerSpace) files.add(context.file);
    return [...files].flatMap((file) => context.ownedIn(file, name)).filter((owned) => belongsTo(context, owned, type));
  };
  return (
    (type.kind === 'instance'
      ? context.once(type.entity, 'owned', find)
      : context.once(context, `owned ${name}`, find)) ?? []
  );
}

function directBases(context: BindingContext, entity: CodeEntity): MaybeValue[] {
  const { file, symbol } = entity;
  if (symbol.extended) return [evaluate(context, file, symbol.value)];
  // A type parameter's bound, or the type that a distinct type is made from.
  const underlying =
    symbol.type === undefined || symbol.kind === 'function' ? [] : [evaluate(context, file, symbol.type)];
  const extensions = file.grammar.visibility === 'directory' ? [] : ownedBy(context, instance(entity));
  const holders = [...partsOf(context, entity), ...extensions.filter((owned) => owned.symbol.kind === 'extension')];
  const written = holders.flatMap((holder) =>
    (holder.symbol.bases ?? []).map((base) => evaluate(context, holder.file, base)),
  );
  return [...underlying, ...written].flatMap((base) => (base?.kind === 'intersection' ? base.items : [base]));
}

/**
 * All that a type inherits from, nearest first, in terms of its own type parameters. A base that is reached twice
 * comes after everything that inherits from it. Undefined stands for a base that could not be found.
 */
export function ancestorsOf(context: BindingContext, entity: CodeEntity): MaybeValue[] {
  const ancestors = context.once(entity, 'ancestors', () => {
    const all = directBases(context, entity).flatMap((base) =>
      base?.kind === 'instance' ? lineageOf(context, base) : [base],
    );
    const lastOf = (type: InstanceValue): number =>
      all.findLastIndex((other) => other?.kind === 'instance' && other.entity === type.entity);
    return all
      .filter((type, at) => type?.kind !== 'instance' || (type.entity !== entity && lastOf(type) === at))
      .slice(0, MAX_LINEAGE);
  });
  return ancestors ?? [];
}

/** A type followed by its ancestors, with its type arguments carried up to them. */
export function lineageOf(context: BindingContext, type: InstanceValue): MaybeValue[] {
  const ancestors = ancestorsOf(context, type.entity);
  if (type.args.length === 0 || ancestors.length === 0) return [type, ...ancestors];
  const bindings = [bindTypeArguments(context, type.entity, type.args)];
  return [type, ...ancestors.map((ancestor) => substitute(ancestor, bindings))];
}

/** The project's types in which a member is looked for, nearest first. Through `super`, the type itself is skipped. */
export function searchOrder(context: BindingContext, type: InstanceValue): InstanceValue[] {
  return lineageOf(context, type)
    .slice(type.role === 'super' ? 1 : 0)
    .filter(isInstance);
}
