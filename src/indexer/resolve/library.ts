// Follows the project's types through the standard library's containers and wrappers, by the manifest's tables.
import type { Library, LibraryResult } from '../parse/manifest.js';
import { returnedBy } from './calls.js';
import { load } from './evaluate.js';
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

const SEQUENCE = 'sequence';

export function libraryType(session: Session, name: string, args: Maybe[]): Maybe {
  const { dynamic, transparent, unions, tuples } = session.library;
  if (dynamic?.includes(name)) return undefined;
  if (transparent?.includes(name)) return args[0];
  const computed = resultKind(session.library.types, (type) => type === name);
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
function containerOf(session: Session, value: Maybe): External | undefined {
  const candidates = value?.kind === 'instance' ? lineageOf(session, value) : [value];
  const found = candidates.find((type) => type?.kind === 'external' && (type.args.length > 0 || type === value));
  const item = !found && value?.kind === 'instance' ? protocolMember(session, value, 'iterate') : undefined;
  // An iterator that names the type of its items.
  const isIterator = item?.kind === 'named' && item.entities[0]?.symbol.kind === 'alias';
  return derived(isIterator ? external(SEQUENCE, [instanceOf(session, item)]) : (found as External | undefined), value);
}

function heldBy(session: Session, container: External): Maybe {
  const { name, args } = container;
  if (args.length === 0) return /^(str|string|String|bytes)$/.test(name) ? container : undefined;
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

export function indexOf(session: Session, value: Maybe): Maybe {
  if (value?.kind === 'union') return overUnion(session, value.items, indexOf);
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

/** A name in a library's namespace, such as `std`, that the project only adds to. */
export function inLibraryNamespace(session: Session, object: Maybe, name: string): Maybe {
  const isLibrarys =
    object?.kind === 'namespace' && session.library.namespaces?.includes(object.path.split('.')[0] ?? '');
  return isLibrarys ? externalPath(`${object.path}.${name}`) : undefined;
}

export function libraryMember(session: Session, object: External, name: string): Maybe {
  if (session.library.dynamic?.includes(object.name) && object.isPath && object.name !== 'object') return undefined;
  if (object.name === 'array' && name === 'length') return external('int');
  if (object.isPath) return externalPath(`${object.name}.${name}`);
  return object.receiver ? external() : { kind: 'external', name, args: [], receiver: object };
}

function resultKind(table: Library['methods'], matches: (name: string) => boolean): LibraryResult | undefined {
  for (const [kind, names] of Object.entries(table ?? {})) if (names.some(matches)) return kind as LibraryResult;
  return undefined;
}

function resultOf(session: Session, kind: LibraryResult, subject: Maybe, callback: () => Maybe, holder: string): Maybe {
  if (kind === 'same') return subject;
  if (kind === 'wrapped') return external(session.library.optional, [subject]);
  if (kind === 'zipped')
    return external(SEQUENCE, [
      { kind: 'tuple', items: [elementOf(session, subject), elementOf(session, callback())] },
    ]);
  if (kind === 'unwrapped') return unwrap(session, subject);
  if (kind === 'allUnwrapped') {
    const all =
      subject?.kind === 'tuple' ? { ...subject, items: subject.items.map((item) => unwrap(session, item)) } : undefined;
    return all ?? external(SEQUENCE, [unwrap(session, elementOf(session, subject))]);
  }
  if (kind === 'holder') return external(holder, [subject]);
  if (kind === 'instance') return instanceOf(session, subject);
  if (kind === 'applied') return returnedBy(session, callback());
  const container = containerOf(session, subject);
  if (kind === 'mapped') return external(container?.name, [returnedBy(session, callback())]);
  const held = container && heldBy(session, container);
  if (kind === 'element') return held;
  if (kind === 'optional') return external(session.library.optional, [held]);
  if (kind === 'values') return external(SEQUENCE, [held ?? elementOf(session, subject)]);
  if (kind === 'keys') return external(SEQUENCE, [container?.args[0]]);
  const key = kind === 'entries' && container?.args.length === 2 ? container.args[0] : external();
  return external(SEQUENCE, [{ kind: 'tuple', items: [key, held ?? elementOf(session, subject)] }]);
}

/** What a call of something outside the project gives. It is unknown where it may well be one of the project's values. */
export function libraryResult(session: Session, callee: External, isNew: boolean, args: (() => Maybe)[]): Maybe {
  const { name, receiver } = callee;
  const { methods, functions, dynamic, returns } = session.library;
  const first = (): Maybe => args[0]?.();
  if (!receiver && session.library.callables?.includes(name)) return callee.args.at(-1);
  if (!callee.isPath && !receiver) return isNew || name === '' ? callee : undefined;
  const stated = returns && Object.keys(returns).find((type) => returns[type]?.includes(name));
  if (stated) return external(stated);
  const words = name.split('.');
  const last = words.at(-1) ?? '';
  if (receiver) {
    const kind = resultKind(methods, (method) => method === name);
    if (kind === 'optional' && callee.args.length > 0) return external(session.library.optional, callee.args);
    const isContainer = receiver.kind === 'instance' || receiver.args.length > 0;
    if (kind && (isContainer || kind === 'same')) return resultOf(session, kind, receiver, first, name);
    if (isProjects(receiver)) return undefined;
  } else {
    if (dynamic?.includes(last)) return undefined;
    if (callee.args.length > 0 && /^[A-Z]/.test(last)) return libraryType(session, last, callee.args);
    const kind = resultKind(
      functions,
      (known) => known === name || (known.includes('.') && name.endsWith(`.${known}`)),
    );
    if (kind === 'merged') return { kind: 'intersection', items: args.map((arg) => arg()) };
    if (kind && args.length > 0) return resultOf(session, kind, first(), args[1] ?? first, words.at(-2) ?? last);
    if (isNew || /^[A-Z][a-z]/.test(last)) return external(last);
    if (/^(new|default|with_capacity)$/.test(last)) return libraryType(session, words.at(-2) ?? '', []);
  }
  return firstOf([...callee.args.map((arg) => () => arg), ...args], (arg) => (isProjects(arg()) ? callee : undefined))
    ? undefined
    : external();
}

/** The parameters, as a tuple, of a function that is passed to a container's method such as `map` or `forEach`. */
export function callbackType(session: Session, { receiver, name }: External): Maybe {
  const container = containerOf(session, receiver);
  if (!container || /^(catch|map_err|or_else|unwrap_or_else|set|push|add|insert|put)$/.test(name)) return undefined;
  const held = heldBy(session, container);
  if (/^(reduce|fold)/.test(name)) return { kind: 'tuple', items: [undefined, held] };
  return { kind: 'tuple', items: /sort/i.test(name) ? [held, held] : [held] };
}
