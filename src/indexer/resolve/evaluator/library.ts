// Follows the project's types through the standard library's containers and wrappers, by the manifest's tables.

import type { Library } from '../../parse/manifest.js';
import type { BindingContext } from '../symbols/binding-context.js';
import {
  derived,
  type ExternalValue,
  entityOf,
  external,
  firstOf,
  holdsProjectType,
  type InstanceValue,
  instance,
  type MaybeValue,
} from '../symbols/values.js';
import { returnedBy } from './calls.js';
import { load } from './evaluate.js';
import { lineageOf } from './inheritance.js';
import { resultByKind } from './library-calls.js';
import { heldBy, kindIn, SEQUENCE } from './library-tables.js';
import { memberOf } from './members.js';
import { inheritedMember } from './type-members.js';
import { instanceOf } from './types.js';
import { overUnion, unionOf } from './unions.js';

type Protocols = NonNullable<Library['protocols']>;

/** A value of a library's type, after the tables have been applied: `Box<T>` is `T`, and `any` is unknown. */
export function libraryType(context: BindingContext, name: string, args: MaybeValue[]): MaybeValue {
  const { dynamic, transparent, unions, tuples, iterators } = context.library;
  if (dynamic?.includes(name)) return undefined;
  if (transparent?.includes(name)) return args[0];
  const yielded = args.length === 2 && kindIn(iterators, name);
  if (yielded) return external(SEQUENCE, [yielded === 'values' ? args[1] : { kind: 'tuple', items: args }]);
  const computed = kindIn(context.library.types, name);
  if (computed) return resultByKind(context, computed, args[0], () => args[0], name);
  if (unions?.includes(name)) return unionOf(context, args);
  // `tuple[T, ...]` is a sequence.
  if (tuples?.includes(name) && args.length > 1 && (args[1] || args.length > 2)) return { kind: 'tuple', items: args };
  return external(name, args);
}

/** The library container that a value is, or that its class is built on. */
export function containerOf(context: BindingContext, value: MaybeValue): ExternalValue | undefined {
  if (value?.kind === 'tuple') return derived(external(SEQUENCE, [unionOf(context, value.items)]), value);
  const candidates = value?.kind === 'instance' ? lineageOf(context, value) : [value];
  const found = candidates.find((type) => type?.kind === 'external' && (type.args.length > 0 || type === value));
  const indexed =
    !found && value?.kind === 'instance' && context.library.records && byProtocol(context, value, 'index');
  if (indexed) return derived(external(context.library.records?.[0], [external(), indexed]), value);
  const item = !found && value?.kind === 'instance' ? protocolMember(context, value, 'iterate') : undefined;
  // An iterator that names the type of its items.
  const isIterator = item?.kind === 'named' && item.entities[0]?.symbol.kind === 'alias';
  return derived(
    isIterator ? external(SEQUENCE, [instanceOf(context, item)]) : (found as ExternalValue | undefined),
    value,
  );
}

/** The member through which a project's type takes part in a built-in operation. */
export function protocolMember(context: BindingContext, value: InstanceValue, protocol: keyof Protocols): MaybeValue {
  return firstOf([context.library.protocols?.[protocol] ?? []].flat(), (name) =>
    inheritedMember(context, value, name, 'call'),
  );
}

/** What such an operation gives: a method's result, a field's type or an associated type. */
export function byProtocol(context: BindingContext, value: InstanceValue, protocol: keyof Protocols): MaybeValue {
  const member = protocolMember(context, value, protocol);
  const kind = entityOf(member)?.symbol.kind;
  if (kind === 'alias') return instanceOf(context, member);
  return kind === 'variable' ? load(context, member) : returnedBy(context, member);
}

/** What reading a class's attribute gives. For a Python descriptor, that is what its `__get__` returns. */
export function asAttribute(context: BindingContext, value: MaybeValue): MaybeValue {
  const read = value?.kind === 'instance' ? protocolMember(context, value, 'attribute') : undefined;
  if (value?.kind !== 'instance' || read?.kind !== 'named') return value;
  // One overload is for reading it from the class, and gives the attribute itself.
  const isItself = (result: MaybeValue): boolean =>
    result?.kind === 'instance' &&
    lineageOf(context, value).some((type) => type?.kind === 'instance' && type.entity === result.entity);
  const results = read.entities.map((overload) => returnedBy(context, { ...read, entities: [overload] }));
  return results.find((result) => result && !isItself(result));
}

/** Fills in the type arguments that a container such as `Vec<_>` leaves out, from the value that it is given. */
export function withInferredArguments(context: BindingContext, type: MaybeValue, value: () => MaybeValue): MaybeValue {
  if (type?.kind !== 'external' || type.args.length > 0) return type;
  const item = elementOf(context, value());
  if (!holdsProjectType(item)) return type;
  if (!context.library.maps?.includes(type.name)) return { ...type, args: [item] };
  return item?.kind === 'tuple' ? { ...type, args: item.items } : type;
}

/** What a loop over a value yields. */
export function elementOf(context: BindingContext, value: MaybeValue): MaybeValue {
  if (value?.kind === 'union') return overUnion(context, value.items, elementOf);
  if (value?.kind === 'tuple') return unionOf(context, value.items);
  const iterator = value?.kind === 'instance' ? byProtocol(context, value, 'iterate') : undefined;
  const container = containerOf(context, iterator ?? value);
  // An iterator's own protocol names the element itself.
  if (!container)
    return iterator?.kind === 'instance' && iterator.entity === (value as InstanceValue).entity ? undefined : iterator;
  const { maps, mapsYield } = context.library;
  if (!maps?.includes(container.name) || mapsYield === 'values') return heldBy(context, container);
  return derived(mapsYield === 'keys' ? container.args[0] : { kind: 'tuple', items: container.args }, container);
}

/** What the first variable of a loop gets where loops can have two: a position, a map's key, or a channel's item. */
export function loopKeyOf(context: BindingContext, value: MaybeValue): MaybeValue {
  const container = containerOf(context, value);
  return container?.name === 'slice' ? external() : derived(container?.args[0], container);
}

/** What `value[i]` gives. The position is -1 unless it is written as a digit. */
export function indexOf(context: BindingContext, value: MaybeValue, position = -1): MaybeValue {
  if (value?.kind === 'union') return overUnion(context, value.items, (_, item) => indexOf(context, item, position));
  if (value?.kind === 'tuple' && position >= 0) return derived(value.items[position], value);
  // A generic function with its type argument written out.
  if (value?.kind === 'named') return value;
  const own = value?.kind === 'instance' ? byProtocol(context, value, 'index') : undefined;
  const container = own ? undefined : containerOf(context, value);
  const held = own ?? (container && heldBy(context, container));
  return held ?? (context.library.pointers && value?.kind === 'instance' ? value : undefined);
}

export function itemOf(context: BindingContext, value: MaybeValue, position: number): MaybeValue {
  return value?.kind === 'tuple' ? derived(value.items[position], value) : elementOf(context, value);
}

/** What `await` or `?` takes out of a value. */
export function unwrap(context: BindingContext, value: MaybeValue): MaybeValue {
  if (value?.kind === 'union') return overUnion(context, value.items, unwrap);
  const awaited = value?.kind === 'instance' ? byProtocol(context, value, 'unwrap') : undefined;
  if (awaited?.kind === 'external') return awaited.args.at(-1);
  if (value?.kind !== 'external' || !context.library.wrappers?.includes(value.name)) return value;
  return derived(value.args[value.args.length === 3 ? 2 : 0], value);
}

/** What a pattern of a library's variant, such as `Some(x)` or `Err(e)`, takes out of a value. */
function libraryPayload(value: MaybeValue, variant: ExternalValue, position: number): MaybeValue {
  if (value?.kind !== 'external') return undefined;
  if (value.args.length === 0) return value.name ? undefined : value;
  return derived(value.args[variant.name.endsWith('Err') ? 1 : position], value);
}

/** What the pattern `Variant(x)` takes out of a value. */
export function payloadOf(
  context: BindingContext,
  value: MaybeValue,
  variant: MaybeValue,
  position: number,
): MaybeValue {
  if (variant?.kind === 'external') return libraryPayload(value, variant, position);
  const entity = variant?.kind === 'instance' ? variant.entity : entityOf(variant);
  if (!entity) return undefined;
  const type = value?.kind === 'instance' && value.entity === entity ? value : instance(entity);
  return load(context, memberOf(context, type, String(position), 'value'));
}
