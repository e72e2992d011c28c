import type { TermId } from '../parse/links.js';
import { calleeOf } from './calls.js';
import { accepts } from './overloads.js';
import type { Session } from './session.js';
import type { Entity } from './source-file.js';
import { ancestorsOf } from './types.js';

/** A name that more files than this define says nothing about its target. */
const MAX_FILES = 8;
const MAX_GUESSES = 3;

export interface Guess {
  targets: Entity[];
  /** There is one candidate, and more speaks for it than a bare name. */
  isLikely: boolean;
}

function wordsIn(name: string): string[] {
  return name.toLowerCase() === name
    ? name.split(/[^a-z\d]+/).filter(Boolean)
    : (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+/g) ?? []).map((word) => word.toLowerCase());
}

/** The name that the receiver of a call goes by: `mailer` in `this.mailer.send()`. */
function receiverName(session: Session, id: TermId): string {
  const term = session.term(session.file, id);
  if (term?.[0] === 'narrowed' || term?.[0] === 'excluding') return receiverName(session, term[1]);
  if (term?.[0] === 'symbol') return session.entity(session.file, term[1]).symbol.name;
  return term?.[0] === 'name' || term?.[0] === 'member' ? term[2] : '';
}

function holderName(session: Session, method: Entity): string {
  return method.file.ownerNameOf(method.symbol) ?? session.parentOf(method).symbol.name;
}

/** Leaves out the methods that override another of the candidates. */
function withoutOverrides(session: Session, methods: Entity[]): Entity[] {
  if (methods.length < 2) return methods;
  const holders = new Set(methods.map((method) => session.parentOf(method)));
  return methods.filter(
    (method) =>
      !ancestorsOf(session, session.parentOf(method)).some(
        (base) => base?.kind === 'instance' && holders.has(base.entity),
      ),
  );
}

/** Candidates, by name alone, for a call whose receiver is of unknown type or which has none. */
export function guess(session: Session, name: string, receiver: TermId | undefined, args: TermId[]): Guess {
  // What `super` lacks in the project is a library's, never the caller's own or a stranger's.
  if (receiver !== undefined && session.term(session.file, receiver)?.[0] === 'super')
    return { targets: [], isLikely: false };
  const { family, hoisting } = session.file.grammar;
  const isMethod = ({ file, symbol }: Entity): boolean =>
    !!file.definitionKeys[symbol.definition ?? 0]?.startsWith('method');
  const all = session.once(session, `callables ${name}`, () => {
    const found = session
      .filesIn('callable', family, name, MAX_FILES)
      .flatMap((file) => session.callablesIn(file, name));
    return found.filter(
      (entity, at) =>
        !found
          .slice(0, at)
          .some(
            ({ file, symbol }) =>
              file === entity.file &&
              symbol.definition === entity.symbol.definition &&
              symbol.ownerName === entity.symbol.ownerName,
          ),
    );
  });
  // Languages that hoist are the dynamic ones, where argument counts prove little.
  const fits = (entity: Entity): boolean =>
    (receiver === undefined || isMethod(entity)) &&
    (hoisting || !entity.symbol.getter) &&
    (hoisting || entity.symbol.kind !== 'function' || accepts(session, entity, session.file, args));
  const candidates = withoutOverrides(session, all?.filter(fits) ?? []);
  if (receiver === undefined) return { targets: candidates.length > MAX_GUESSES ? [] : candidates, isLikely: false };

  const spoken = wordsIn(receiverName(session, receiver)).join('');
  const namesakes = candidates.filter(
    (method) => spoken.length > 2 && wordsIn(holderName(session, method)).join('') === spoken,
  );
  if (namesakes.length === 1) return { targets: namesakes, isLikely: true };
  if (session.library.common?.includes(name) || candidates.length > MAX_GUESSES)
    return { targets: [], isLikely: false };
  // What a library's function returns is more often the library's.
  const source = session.term(session.file, receiver);
  if (source?.[0] === 'call' && calleeOf(session, session.file, source)?.kind === 'external')
    return { targets: candidates, isLikely: false };
  const [only] = candidates;
  const isOfClass = only && session.parentOf(only).symbol.kind !== 'object';
  const isDistinctive = (wordsIn(name).length > 1 || name.startsWith('_')) && !name.endsWith('__');
  if (candidates.length !== 1 || !isOfClass || !isDistinctive) return { targets: candidates, isLikely: false };
  // The only method of a name can override nothing but a library's, which any number of classes may have.
  return { targets: candidates, isLikely: !only.symbol.overrides };
}
