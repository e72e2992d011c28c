// State stores, such as Pinia's and Zustand's, hand back the object that they were made from.

import type { BindingContext } from '../symbols/binding-context.js';
import { type ExternalValue, external, type MaybeValue } from '../symbols/values.js';
import { returnedBy } from './calls.js';
import { kindOfPath } from './library-tables.js';

/** The types of what makes a store, which hold its state. No name in code has a space. */
const FACTORY = 'store factory';
const HOOK = 'store hook';

function stateIn(value: MaybeValue): MaybeValue {
  return value?.kind === 'external' && value.name === HOOK ? value.args[0] : undefined;
}

/** What a call gives if it makes or reads a store, in a list since that may be unknown; else undefined. */
export function storeResult(
  context: BindingContext,
  callee: ExternalValue,
  args: (() => MaybeValue)[],
): [MaybeValue] | undefined {
  const { name, receiver, isPath } = callee;
  const selected = (store: MaybeValue, selector?: () => MaybeValue): [MaybeValue] => [
    selector ? returnedBy(context, selector()) : stateIn(store),
  ];
  if (name === FACTORY) return [callee.args[0]];
  if (name === HOOK) return selected(callee, args[0]);
  if (/^get(?:Initial)?State$/.test(name) && stateIn(receiver)) return selected(receiver);
  const kind = isPath ? kindOfPath(context.library.stores, name) : undefined;
  if (kind === 'selector') return selected(args[0]?.(), args[1]);
  if (!kind) return undefined;
  // `create<State>()(…)` is written so for the sake of TypeScript's inference.
  if (args.length === 0) return [{ ...callee, args: [] }];
  const given = args[kind === 'factory' ? Math.min(1, args.length - 1) : 0]?.();
  return [
    external(kind === 'factory' ? FACTORY : HOOK, [given?.kind === 'instance' ? given : returnedBy(context, given)]),
  ];
}

/** The state that a call passes to a selector, if it is one that takes a selector. */
export function selectedState(context: BindingContext, callee: ExternalValue, first: () => MaybeValue): MaybeValue {
  const takesStore = callee.isPath && kindOfPath(context.library.stores, callee.name) === 'selector';
  return stateIn(takesStore ? first() : callee.name === 'subscribe' ? callee.receiver : callee);
}
