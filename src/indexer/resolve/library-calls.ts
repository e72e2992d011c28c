// What the standard library's functions and methods return and pass on, by the manifest's tables.
import type { LibraryResult } from '../parse/manifest.js';
import { returnedBy } from './calls.js';
import { completed, containerOf, elementOf, heldBy, libraryType, SEQUENCE, unwrap } from './library.js';
import { kindIn, kindOfPath } from './library-tables.js';
import type { Session } from './session.js';
import { instanceOf } from './types.js';
import { type External, external, firstOf, isProjects, type Maybe } from './values.js';

export function resultOf(
  session: Session,
  kind: LibraryResult,
  subject: Maybe,
  callback: () => Maybe,
  holder: string,
): Maybe {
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
  const isMap = !!container && !!session.library.maps?.includes(container.name);
  const holding = (item: Maybe): Maybe => external(isMap ? SEQUENCE : container?.name, [item]);
  const flat = (item: Maybe): Maybe => (containerOf(session, item)?.args.length ? elementOf(session, item) : item);
  if (kind === 'mapped') return holding(returnedBy(session, callback()));
  if (kind === 'flatMapped') return holding(flat(returnedBy(session, callback())));
  if (kind === 'iterated') return isMap ? holding(elementOf(session, container)) : subject;
  if (kind === 'paired') return holding(external('Entry', container?.args));
  if (kind === 'first' || kind === 'last') return container?.args.at(kind === 'first' ? 0 : -1);
  if (kind === 'listed')
    return container?.name === 'array' ? external(holder, container.args) : external(holder, [subject]);
  const held = container && heldBy(session, container);
  if (kind === 'flattened') return holding(flat(held));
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
  const { methods, dynamic, returns } = session.library;
  const first = (): Maybe => args[0]?.();
  if (!receiver && session.library.callables?.includes(name)) return callee.args.at(-1);
  // `new ArrayList<>(items)` holds what it is given.
  if (isNew && !callee.isPath && !receiver && callee.args.length === 0 && kindOfPath(session.library.functions, name))
    return completed(session, callee, first);
  if (!callee.isPath && !receiver) return isNew || name === '' ? callee : undefined;
  const stated = receiver ? kindIn(returns, name) : kindOfPath(returns, name);
  // `stream` and `toList` are of a stated type and still hold what their receiver held.
  const asStated = (result: Maybe): Maybe => (stated ? external(stated, containerOf(session, result)?.args) : result);
  const words = name.split('.');
  const last = words.at(-1) ?? '';
  if (receiver) {
    const kind = kindIn(methods, name);
    if (kind === 'optional' && callee.args.length > 0) return external(session.library.optional, callee.args);
    if (kind === 'same' && isProjects(callee.args[0])) return callee.args[0];
    const isContainer = receiver.kind === 'instance' || receiver.args.length > 0;
    if (kind && (isContainer || kind === 'same' || kind === 'iterated'))
      return asStated(resultOf(session, kind, receiver, first, name));
    if (stated) return external(stated);
    if (isProjects(receiver)) return undefined;
  } else {
    if (dynamic?.includes(last)) return undefined;
    if (callee.args.length > 0 && /^[A-Z]/.test(last)) return libraryType(session, last, callee.args);
    const kind = kindOfPath(session.library.functions, name);
    if (kind === 'holder' && callee.args.length > 0) return external(last, callee.args);
    if (kind === 'applied') return returnedBy(session, first());
    if (kind === 'mapped' && args.length === 1) return resultOf(session, 'values', first(), first, last);
    if (kind === 'merged') return { kind: 'intersection', items: args.map((arg) => arg()) };
    if (kind && args.length > 0)
      return asStated(resultOf(session, kind, first(), args[1] ?? first, words.at(-2) ?? last));
    if (stated) return external(stated);
    if (isNew || /^[A-Z][a-z]/.test(last)) return external(isNew || !session.library.capitalisedFunctions ? last : '');
    if (/^(new|default|with_capacity)$/.test(last)) return libraryType(session, words.at(-2) ?? '', []);
  }
  return firstOf([...callee.args.map((arg) => () => arg), ...args], (arg) => (isProjects(arg()) ? callee : undefined))
    ? undefined
    : external();
}

/** The parameters, as a tuple, of a function that is passed to the library, as to `map` or `forEach`. */
export function callbackType(session: Session, { receiver, name }: External, first: () => Maybe): Maybe {
  const { callbacks, maps, mapsYield } = session.library;
  const parameters = (...items: Maybe[]): Maybe => ({ kind: 'tuple', items });
  const isOverFirst =
    !receiver && ['same', 'values', 'element', 'mapped'].includes(kindOfPath(session.library.functions, name) ?? '');
  const container = containerOf(session, isOverFirst ? first() : receiver);
  if (!container || /^(catch|set|push|add|insert|put)$/.test(name)) return undefined;
  const isMap = maps?.includes(container.name);
  const [key, second] = container.args;
  const shape = kindIn(callbacks, name);
  if (shape === 'error') return parameters(second);
  if (shape && isMap) return shape === 'valueAndKey' ? parameters(second, key) : parameters(key, second);
  const held = isMap && mapsYield !== 'values' ? elementOf(session, container) : heldBy(session, container);
  if (/^(reduce|fold)/.test(name)) return parameters(undefined, held);
  return /sort|^(min|max)/i.test(name) ? parameters(held, held) : parameters(held);
}
