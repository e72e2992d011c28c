// What the standard library's functions and methods return and pass on, by the manifest's tables.

import type { LibraryResult } from '../../parse/manifest.js';
import type { BindingContext } from '../symbols/binding-context.js';
import {
  type ExternalValue,
  external,
  holdsProjectType,
  type InstanceValue,
  type MaybeValue,
} from '../symbols/values.js';
import { returnedBy } from './calls.js';
import { containerOf, elementOf, libraryType, unwrap, withInferredArguments } from './library.js';
import { heldBy, kindIn, kindOfPath, LAMBDA_RECEIVER, SEQUENCE } from './library-tables.js';
import { selectedState, storeResult } from './stores.js';
import { instanceOf } from './types.js';

/** A value that is only worked out if it is needed. */
type Lazy = () => MaybeValue;

/** The kinds of result that take their subject as a container. */
function containerResult(
  context: BindingContext,
  kind: LibraryResult,
  subject: MaybeValue,
  callback: Lazy,
  holder: string,
): MaybeValue {
  const container = containerOf(context, subject);
  const isMap = !!container && !!context.library.maps?.includes(container.name);
  const held = container && heldBy(context, container);
  const holding = (item: MaybeValue): MaybeValue => external(isMap ? SEQUENCE : container?.name, [item]);
  const flat = (item: MaybeValue): MaybeValue =>
    containerOf(context, item)?.args.length ? elementOf(context, item) : item;
  switch (kind) {
    case 'mapped':
      return holding(returnedBy(context, callback()));
    case 'flatMapped':
      return holding(flat(returnedBy(context, callback())));
    case 'flattened':
      return holding(flat(held));
    case 'iterated':
      return isMap ? holding(elementOf(context, container)) : subject;
    case 'paired':
      return holding(external('Entry', container?.args));
    case 'first':
      return container?.args[0];
    case 'last':
      return container?.args.at(-1);
    case 'listed':
      return external(holder, container?.name === 'array' ? container.args : [subject]);
    case 'element':
      return held;
    case 'yielded':
      return elementOf(context, subject);
    case 'optional':
      return external(context.library.optional, [held]);
    case 'values':
      return external(SEQUENCE, [held ?? elementOf(context, subject)]);
    case 'keys':
      return external(SEQUENCE, [container?.args[0]]);
    default: {
      // Each element is paired with its key or its position.
      const key = kind === 'entries' && container?.args.length === 2 ? container.args[0] : external();
      return external(SEQUENCE, [{ kind: 'tuple', items: [key, held ?? elementOf(context, subject)] }]);
    }
  }
}

/**
 * A result of the kind that a table gives. `subject` is the receiver or the first argument, `callback` is the argument
 * after it, and `holder` names the container that is made, if any.
 */
export function resultByKind(
  context: BindingContext,
  kind: LibraryResult,
  subject: MaybeValue,
  callback: Lazy,
  holder: string,
): MaybeValue {
  switch (kind) {
    case 'same':
      return subject;
    case 'wrapped':
      return external(context.library.optional, [subject]);
    case 'zipped':
      return external(SEQUENCE, [
        { kind: 'tuple', items: [elementOf(context, subject), elementOf(context, callback())] },
      ]);
    case 'unwrapped':
      return unwrap(context, subject);
    case 'allUnwrapped':
      if (subject?.kind === 'tuple') return { ...subject, items: subject.items.map((item) => unwrap(context, item)) };
      return external(SEQUENCE, [unwrap(context, elementOf(context, subject))]);
    case 'holder':
      return external(holder, [subject]);
    case 'instance':
      return instanceOf(context, subject);
    case 'applied':
      return returnedBy(context, callback());
    default:
      return containerResult(context, kind, subject, callback, holder);
  }
}

/** The tables state the type that `stream` or `toList` returns, and it still holds what the receiver held. */
function asStatedType(context: BindingContext, stated: string | undefined, result: MaybeValue): MaybeValue {
  return stated ? external(stated, containerOf(context, result)?.args) : result;
}

/** A function that no table lists returns a library's value, unless it was given one of the project's to hand back. */
function unlistedResult(callee: ExternalValue, args: Lazy[]): MaybeValue {
  const mayReturnProjectType =
    callee.args.some((arg) => holdsProjectType(arg)) || args.some((arg) => holdsProjectType(arg()));
  return mayReturnProjectType ? undefined : external();
}

function libraryMethodResult(
  context: BindingContext,
  callee: ExternalValue,
  receiver: ExternalValue | InstanceValue,
  args: Lazy[],
): MaybeValue {
  const { name, args: typeArguments } = callee;
  const isHeld = receiver.kind === 'instance' && context.library.transparentMethods?.includes(name);
  if (isHeld && !containerOf(context, receiver)) return receiver;
  const kind = kindIn(context.library.methods, name);
  if (kind === 'optional' && typeArguments.length > 0) return external(context.library.optional, typeArguments);
  if (kind === 'same' && holdsProjectType(typeArguments[0])) return typeArguments[0];

  const stated = kindIn(context.library.returns, name);
  const isContainer =
    receiver.kind === 'instance' || receiver.args.length > 0 || !!kindIn(context.library.scopeFunctions, name);
  if (kind && (isContainer || kind === 'same' || kind === 'iterated')) {
    const result = resultByKind(context, kind, receiver, () => args[0]?.(), name);
    return asStatedType(context, stated, result);
  }
  if (stated) return external(stated);
  return holdsProjectType(receiver) ? undefined : unlistedResult(callee, args);
}

/** Many functions say by their names what they return: `Counter(…)`, `Vec::new()`. */
function resultByName(context: BindingContext, callee: ExternalValue, isNew: boolean, args: Lazy[]): MaybeValue {
  const [name = '', owner = ''] = callee.name.split('.').reverse();
  if (isNew) return external(name);
  if (/^[A-Z][a-z]/.test(name)) return external(context.library.capitalisedFunctions ? '' : name);
  if (/^(new|default|with_capacity)$/.test(name)) return libraryType(context, owner, []);
  return unlistedResult(callee, args);
}

function libraryFunctionResult(
  context: BindingContext,
  callee: ExternalValue,
  isNew: boolean,
  args: Lazy[],
): MaybeValue {
  const { name: path, args: typeArguments } = callee;
  const [name = '', owner] = path.split('.').reverse();
  if (context.library.dynamic?.includes(name)) return undefined;
  if (typeArguments.length > 0 && /^[A-Z]/.test(name)) return libraryType(context, name, typeArguments);

  const kind = kindOfPath(context.library.functions, path);
  const first = (): MaybeValue => args[0]?.();
  if (kind === 'holder' && typeArguments.length > 0) return external(name, typeArguments);
  if (kind === 'applied')
    return returnedBy(
      context,
      args.map((arg) => arg()).find((arg) => arg?.kind === 'named'),
    );
  if (kind === 'mapped' && args.length === 1) return resultByKind(context, 'values', first(), first, name);
  if (kind === 'merged') return { kind: 'intersection', items: args.map((arg) => arg()) };

  const stated = kindOfPath(context.library.returns, path);
  if (kind && args.length > 0)
    return asStatedType(context, stated, resultByKind(context, kind, first(), args[1] ?? first, owner ?? name));
  return stated ? external(stated) : resultByName(context, callee, isNew, args);
}

/** What a call of something outside the project gives. It is unknown where it may well be one of the project's values. */
export function libraryResult(
  context: BindingContext,
  callee: ExternalValue,
  isNew: boolean,
  args: Lazy[],
): MaybeValue {
  const { name, receiver } = callee;
  const stored = context.library.stores && storeResult(context, callee, args);
  if (stored) return stored[0];
  if (receiver) return libraryMethodResult(context, callee, receiver, args);
  if (context.library.callables?.includes(name)) return callee.args.at(-1);
  if (callee.isPath) return libraryFunctionResult(context, callee, isNew, args);
  // `new ArrayList<>(items)` holds what it is given.
  if (isNew && callee.args.length === 0 && kindOfPath(context.library.functions, name))
    return withInferredArguments(context, callee, () => args[0]?.());
  return isNew || name === '' ? callee : undefined;
}

/** The parameters, as a tuple, of a function that is passed to the library, as to `map` or `forEach`. */
export function callbackType(context: BindingContext, callee: ExternalValue, first: () => MaybeValue): MaybeValue {
  const { receiver, name } = callee;
  const { callbacks, maps, mapsYield } = context.library;
  const parameters = (...items: MaybeValue[]): MaybeValue => ({ kind: 'tuple', items });
  const handedOver = kindIn(context.library.scopeFunctions, name);
  if (handedOver === 'argument') return parameters(receiver ?? first());
  if (handedOver) return external(LAMBDA_RECEIVER, [receiver ?? first()]);
  const state = selectedState(context, callee, first);
  if (state) return parameters(state);
  const isOverFirst =
    !receiver && ['same', 'values', 'element', 'mapped'].includes(kindOfPath(context.library.functions, name) ?? '');
  const container = containerOf(context, isOverFirst ? first() : receiver);
  if (!container || /^(catch|set|push|add|insert|put)$/.test(name)) return undefined;
  const isMap = maps?.includes(container.name);
  const [key, second] = container.args;
  const shape = kindIn(callbacks, name);
  if (shape === 'out') return heldBy(context, container);
  if (shape === 'error') return parameters(second);
  if (shape && shape !== 'indexed' && isMap)
    return shape === 'valueAndKey' ? parameters(second, key) : parameters(key, second);
  const held = isMap && mapsYield !== 'values' ? elementOf(context, container) : heldBy(context, container);
  if (shape === 'indexed' || /^(reduce|fold)/.test(name)) return parameters(undefined, held);
  return /sort|^(min|max)/i.test(name) ? parameters(held, held) : parameters(held);
}
