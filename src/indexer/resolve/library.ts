// Follows the project's types through the standard library's containers and wrappers, by the manifest's tables.
import type { Library } from '../parse/manifest.js';
import { returnedBy } from './calls.js';
import { load } from './evaluate.js';
import { resultOf } from './library-calls.js';
import { kindIn } from './library-tables.js';
import { inheritedMember, memberOf } from './members.js';
import type { Session } from './session.js';
import { instanceOf, lineageOf, unionOf } from './types.js';
import {
  derived,
  type External,
  external,
  externalPath,
  firstOf,
  type Instance,
  instance,
  isProjects,
  type Maybe,
} from './values.js';

type Protocols = NonNullable<Library['protocols']>;

export const SEQUENCE = 'sequence';

export function libraryType(session: Session, name: string, args: Maybe[]): Maybe {
  const { dynamic, transparent, unions, tuples, iterators } = session.library;
  if (dynamic?.includes(name)) return undefined;
  if (transparent?.includes(name)) return args[0];
  const yielded = args.length === 2 && kindIn(iterators, name);
  if (yielded) return external(SEQUENCE, [yielded === 'values' ? args[1] : { kind: 'tuple', items: args }]);
  const computed = kindIn(session.library.types, name);
  if (computed) return resultOf(session, computed, args[0], () => args[0], name);
  if (unions?.includes(name)) return unionOf(session, args);
  // `tuple[T, ...]` is a sequence.
  if (tuples?.includes(name) && args.length > 1 && (args[1] || args.length > 2)) return { kind: 'tuple', items: args };
  return external(name, args);
}

/** Whether a value is a class, as in `type[T]`. */
export function isClassObject({ name, isPath, receiver, args }: External): boolean {
  return (name === 'type' || name === 'Type') && !isPath && !receiver && args.length === 1;
}

/** The library container that a value is, or that its class is built on. */
export function containerOf(session: Session, value: Maybe): External | undefined {
  if (value?.kind === 'tuple') return derived(external(SEQUENCE, [unionOf(session, value.items)]), value);
  const candidates = value?.kind === 'instance' ? lineageOf(session, value) : [value];
  const found = candidates.find((type) => type?.kind === 'external' && (type.args.length > 0 || type === value));
  const indexed =
    !found && value?.kind === 'instance' && session.library.records && byProtocol(session, value, 'index');
  if (indexed) return derived(external(session.library.records?.[0], [external(), indexed]), value);
  const item = !found && value?.kind === 'instance' ? protocolMember(session, value, 'iterate') : undefined;
  // An iterator that names the type of its items.
  const isIterator = item?.kind === 'named' && item.entities[0]?.symbol.kind === 'alias';
  return derived(isIterator ? external(SEQUENCE, [instanceOf(session, item)]) : (found as External | undefined), value);
}

export function heldBy(session: Session, container: External): Maybe {
  const { name, args } = container;
  if (args.length === 0) return /^(str|string|String|bytes|)$/.test(name) && !container.isPath ? container : undefined;
  return derived(args[session.library.maps?.includes(name) ? 1 : 0], container);
}

/** The member through which a project's type takes part in a built-in operation. */
export function protocolMember(session: Session, value: Instance, protocol: keyof Protocols): Maybe {
  return firstOf([session.library.protocols?.[protocol] ?? []].flat(), (name) =>
    inheritedMember(session, value, name, 'call'),
  );
}

/** What such an operation gives: a method's result, a field's type or an associated type. */
export function byProtocol(session: Session, value: Instance, protocol: keyof Protocols): Maybe {
  const member = protocolMember(session, value, protocol);
  const kind = member?.kind === 'named' ? member.entities[0]?.symbol.kind : undefined;
  if (kind === 'alias') return instanceOf(session, member);
  return kind === 'variable' ? load(session, member) : returnedBy(session, member);
}

function overUnion(session: Session, items: Maybe[], each: (session: Session, item: Maybe) => Maybe): Maybe {
  return unionOf(session, items.map((item) => each(session, item)).filter(Boolean));
}

/** What reading a class's attribute gives, where its value has a say in that, as Python's descriptors do. */
export function asAttribute(session: Session, value: Maybe): Maybe {
  const read = value?.kind === 'instance' ? protocolMember(session, value, 'attribute') : undefined;
  if (value?.kind !== 'instance' || read?.kind !== 'named') return value;
  // One overload is for reading it from the class, and gives the attribute itself.
  const isItself = (result: Maybe): boolean =>
    result?.kind === 'instance' &&
    lineageOf(session, value).some((type) => type?.kind === 'instance' && type.entity === result.entity);
  const results = read.entities.map((overload) => returnedBy(session, { ...read, entities: [overload] }));
  return results.find((result) => result && !isItself(result));
}

/** A container whose type leaves its arguments to its value, as `Vec<_>` does. */
export function completed(session: Session, type: Maybe, value: () => Maybe): Maybe {
  if (type?.kind !== 'external' || type.args.length > 0) return type;
  const item = elementOf(session, value());
  if (!isProjects(item)) return type;
  if (!session.library.maps?.includes(type.name)) return { ...type, args: [item] };
  return item?.kind === 'tuple' ? { ...type, args: item.items } : type;
}

/** What a loop over a value yields. */
export function elementOf(session: Session, value: Maybe): Maybe {
  if (value?.kind === 'union') return overUnion(session, value.items, elementOf);
  if (value?.kind === 'tuple') return unionOf(session, value.items);
  const iterator = value?.kind === 'instance' ? byProtocol(session, value, 'iterate') : undefined;
  const container = containerOf(session, iterator ?? value);
  // An iterator's own protocol names the element itself.
  if (!container)
    return iterator?.kind === 'instance' && iterator.entity === (value as Instance).entity ? undefined : iterator;
  const { maps, mapsYield } = session.library;
  if (!maps?.includes(container.name) || mapsYield === 'values') return heldBy(session, container);
  return derived(mapsYield === 'keys' ? container.args[0] : { kind: 'tuple', items: container.args }, container);
}

/** What the first variable of a loop gets where loops can have two: a position, a map's key, or a channel's item. */
export function keyOf(session: Session, value: Maybe): Maybe {
  const container = containerOf(session, value);
  return container?.name === 'slice' ? external() : derived(container?.args[0], container);
}

export function indexOf(session: Session, value: Maybe, position = -1): Maybe {
  if (value?.kind === 'union') return overUnion(session, value.items, (_, item) => indexOf(session, item, position));
  if (value?.kind === 'tuple' && position >= 0) return derived(value.items[position], value);
  // A generic function with its type argument written out.
  if (value?.kind === 'named') return value;
  const own = value?.kind === 'instance' ? byProtocol(session, value, 'index') : undefined;
  const container = own ? undefined : containerOf(session, value);
  return own ?? (container && heldBy(session, container));
}

export function itemOf(session: Session, value: Maybe, position: number): Maybe {
  return value?.kind === 'tuple' ? derived(value.items[position], value) : elementOf(session, value);
}

export function unwrap(session: Session, value: Maybe): Maybe {
  if (value?.kind === 'union') return overUnion(session, value.items, unwrap);
  const awaited = value?.kind === 'instance' ? byProtocol(session, value, 'unwrap') : undefined;
  if (awaited?.kind === 'external') return awaited.args.at(-1);
  if (value?.kind !== 'external' || !session.library.wrappers?.includes(value.name)) return value;
  return derived(value.args[value.args.length === 3 ? 2 : 0], value);
}

/** What the pattern `Variant(x)` takes out of a value. */
export function payloadOf(session: Session, value: Maybe, variant: Maybe, position: number): Maybe {
  if (variant?.kind === 'external') {
    if (value?.kind !== 'external') return undefined;
    return value.args.length > 0
      ? derived(value.args[variant.name.endsWith('Err') ? 1 : position], value)
      : value.name
        ? undefined
        : value;
  }
  const entity =
    variant?.kind === 'named' ? variant.entities[0] : variant?.kind === 'instance' ? variant.entity : undefined;
  if (!entity) return undefined;
  const type = value?.kind === 'instance' && value.entity === entity ? value : instance(entity);
  return load(session, memberOf(session, type, String(position), 'value'));
}

/** A name that the project lacks in a namespace which it shares with libraries, such as `std` or `org.apache`. */
export function inLibraryNamespace(session: Session, object: Maybe, name: string): Maybe {
  const isLibrarys =
    object?.kind === 'namespace' && session.library.namespaces?.includes(object.path.split('.')[0] ?? '');
  return isLibrarys ? externalPath(`${object.path}.${name}`) : undefined;
}

export function libraryMember(session: Session, object: External, name: string): Maybe {
  if (session.library.dynamic?.includes(object.name) && object.isPath && object.name !== 'object') return undefined;
  if (object.name === 'array' && name === 'length') return external('int');
  if (object.isPath) return externalPath(`${object.name}.${name}`);
  if (object.args.length > 0 && session.library.contents?.includes(name)) return heldBy(session, object);
  return object.receiver ? external() : { kind: 'external', name, args: [], receiver: object };
}
