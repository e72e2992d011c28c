import type { NameMeaning } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import type {
  AbstractValue,
  ExternalValue,
  InstanceValue,
  MaybeValue,
  NamedValue,
  TypeBindings,
} from '../symbols/values.js';
import { bindTypeArguments, unify } from './generics.js';
import { ownedBy, searchOrder } from './inheritance.js';
import { resolveNamesakes } from './names.js';
import { nearestFirst, preferred } from './namesakes.js';
import { nestedTypes, partsOf } from './type-parts.js';
import { ownerOf } from './types.js';

const NO_TYPES: TypeBindings['types'] = new Map();

/** Members of that name that are written in extensions of a type, or by themselves outside it. */
export function attachedMembers(
  context: BindingContext,
  type: InstanceValue | ExternalValue,
  name: string,
): CodeEntity[] {
  const owned = ownedBy(context, type, name);
  if (owned.length === 0) return owned;
  const found: CodeEntity[] = [];
  for (const entity of owned) {
    if (entity.symbol.kind === 'extension') found.push(...context.membersNamed(entity, name));
    else if (entity.symbol.name === name && (!entity.symbol.private || entity.file === context.file))
      found.push(context.entity(entity.file, entity.id));
  }
  // A type's own methods come before those it has for an interface's sake.
  const inherent = found.filter((member) => !context.parentOf(member).symbol.bases);
  return inherent.length > 0 && !context.file.grammar.overloading ? inherent : found;
}

/** The members of that name that a type has itself, wherever they are written. */
export function ownMembers(context: BindingContext, type: InstanceValue, name: string): CodeEntity[] {
  const parts = partsOf(context, type.entity);
  const written =
    parts.length === 1
      ? context.membersNamed(type.entity, name)
      : parts.flatMap((part) => context.membersNamed(part, name));
  const nested = nestedTypes(context, type.entity, name, written.length > 0);
  const inside = nested.length > 0 ? [...new Set([...written, ...nested])] : written;
  const attached = attachedMembers(context, type, name);
  return attached.length > 0 ? nearestFirst(context, [...inside, ...attached]) : inside;
}

/** What the type parameters that some members can mention stand for, when they are reached through a type. */
export function bindingsFor(
  context: BindingContext,
  members: CodeEntity[],
  holder: InstanceValue | ExternalValue,
  self: AbstractValue,
): TypeBindings[] {
  const outer = (holder.kind === 'instance' && holder.bindings) || [];
  const isForAnyType = members.some(({ symbol }) => symbol.ownerName && symbol.typeParameters);
  if (holder.args.length === 0 && !isForAnyType) return [{ types: NO_TYPES, self }, ...outer];
  const types = holder.kind === 'instance' ? bindTypeArguments(context, holder.entity, holder.args).types : new Map();
  for (const member of members) {
    const extension = member.symbol.ownerName ? member : context.parentOf(member);
    if (extension.symbol.ownerName) unify(context, ownerOf(context, extension), holder, types);
  }
  return [{ types, self }, ...outer];
}

/** The methods that a class answers to, or those that its instances do. A mixin's can be given to either. */
function onSide(members: CodeEntity[], { isClass = false }: InstanceValue, { file, symbol }: CodeEntity): CodeEntity[] {
  const fitting = members.filter((member) => !!member.symbol.static === isClass);
  const isMixin = file.definitionKeys[symbol.definition ?? 0]?.startsWith('module');
  return fitting.length === 0 && isClass && isMixin ? members : fitting;
}

/** The members of one type in the lineage of another that a use of the name could mean. */
function eligibleMembers(
  context: BindingContext,
  type: InstanceValue,
  holder: InstanceValue,
  name: string,
  meaning: NameMeaning,
): CodeEntity[] {
  const { overloading, separateCallNames } = type.entity.file.grammar;
  let members = ownMembers(context, holder, name);
  if (members.length === 0) return members;
  if (overloading && type.role === 'super') members = members.filter(({ symbol }) => !symbol.abstract);
  if (holder.entity.file.grammar.implicitSelf && meaning === 'call') members = onSide(members, type, holder.entity);
  if (!separateCallNames) return members;
  const excludedKind = meaning === 'call' ? 'variable' : 'function';
  return members.filter(({ symbol }) => symbol.getter || symbol.kind !== excludedKind);
}

/** A field that is only assigned here may have its type declared further up. */
function isOnlyAssigned(members: CodeEntity[]): boolean {
  return (
    members[0]?.symbol.kind === 'variable' &&
    members.every(({ symbol }) => symbol.type === undefined && symbol.definition === undefined)
  );
}

function withOverloads(found: NamedValue, members: CodeEntity[], bindings: TypeBindings[]): NamedValue {
  return { ...found, entities: [...found.entities, ...members], bindings: [...(found.bindings ?? []), ...bindings] };
}

/** A member that a type has or inherits within the project. Overloads are gathered from all its ancestors. */
export function inheritedMember(
  context: BindingContext,
  type: InstanceValue,
  name: string,
  meaning: NameMeaning,
): MaybeValue {
  const { overloading } = type.entity.file.grammar;
  const self: InstanceValue = type.role === 'super' ? { ...type, role: 'self' } : type;
  let found: NamedValue | undefined;
  for (const holder of searchOrder(context, type)) {
    const eligible = eligibleMembers(context, type, holder, name, meaning);
    if (eligible.some(({ symbol }) => symbol.kind === 'import')) return resolveNamesakes(context, eligible, meaning);
    const isConstructor = ({ symbol }: CodeEntity): boolean =>
      symbol.kind === 'constructor' && symbol.name === holder.entity.symbol.name;
    const members = preferred(
      eligible.filter((member) => !isConstructor(member)),
      meaning,
    );
    const [first] = members;
    if (!first) continue;

    const bindings = bindingsFor(context, members, holder, self);
    const isDeclared = !isOnlyAssigned(members);
    if (found && overloading) found = withOverloads(found, members, bindings);
    else if (!found || isDeclared) found = { kind: 'named', entities: members, bindings };
    if (isDeclared && !(overloading && first.symbol.kind === 'function')) break;
  }
  return found;
}
