import type { TermId } from '../../parse/links.js';
import { accepts } from '../evaluator/argument-matching.js';
import { calleeOf } from '../evaluator/callee.js';
import { ancestorsOf } from '../evaluator/inheritance.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';

/** A name that more files than this define says nothing about its target. */
const MAX_FILES = 8;
const MAX_GUESSES = 3;

export interface NameGuess {
  targets: CodeEntity[];
  /** There is one candidate, and more speaks for it than a bare name. */
  isLikely: boolean;
}

const NO_GUESS: NameGuess = { targets: [], isLikely: false };

function wordsIn(name: string): string[] {
  return name.toLowerCase() === name
    ? name.split(/[^a-z\d]+/).filter(Boolean)
    : (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+/g) ?? []).map((word) => word.toLowerCase());
}

/** The name that the receiver of a call goes by: `mailer` in `this.mailer.send()`. */
function receiverName(context: BindingContext, id: TermId): string {
  const term = context.term(context.file, id);
  if (term?.[0] === 'narrowed' || term?.[0] === 'excluding') return receiverName(context, term[1]);
  // In a view, a local that it is handed reads like a call.
  if (term?.[0] === 'call' && term.length === 2 && context.file.grammar.template) return receiverName(context, term[1]);
  if (term?.[0] === 'symbol') return context.entity(context.file, term[1]).symbol.name;
  return term?.[0] === 'name' || term?.[0] === 'member' ? term[2] : '';
}

function holderName(context: BindingContext, method: CodeEntity): string {
  return method.file.ownerNameOf(method.symbol) ?? context.parentOf(method).symbol.name;
}

/** Leaves out the methods that override another of the candidates. */
function withoutOverrides(context: BindingContext, methods: CodeEntity[]): CodeEntity[] {
  if (methods.length < 2) return methods;
  const holders = new Set(methods.map((method) => context.parentOf(method)));
  return methods.filter(
    (method) =>
      !ancestorsOf(context, context.parentOf(method)).some(
        (base) => base?.kind === 'instance' && holders.has(base.entity),
      ),
  );
}

/** The project's functions of a name, each definition once. */
function functionsNamed(context: BindingContext, name: string): CodeEntity[] {
  const isSame = (a: CodeEntity, b: CodeEntity): boolean =>
    a.file === b.file && a.symbol.definition === b.symbol.definition && a.symbol.ownerName === b.symbol.ownerName;
  const distinct = context.once(context, `callables ${name}`, () => {
    const all = context.callablesNamed(name, context.file.grammar.family, MAX_FILES);
    return all.filter((entity, at) => all.findIndex((other) => isSame(other, entity)) === at);
  });
  return distinct ?? [];
}

/** The functions of a name that a call could mean. One with a receiver can only mean methods. */
function candidatesFor(context: BindingContext, name: string, hasReceiver: boolean, args: TermId[]): CodeEntity[] {
  const fits = (entity: CodeEntity): boolean => {
    const { file, symbol } = entity;
    if (hasReceiver && !file.definitionKeys[symbol.definition ?? 0]?.startsWith('method')) return false;
    // Languages that hoist are the dynamic ones, where argument counts prove little.
    if (context.file.grammar.hoisting) return true;
    return !symbol.getter && (symbol.kind !== 'function' || accepts(context, entity, context.file, args));
  };
  return withoutOverrides(context, functionsNamed(context, name).filter(fits));
}

/** The methods of the class that a receiver is named after, as `mailer` is after `Mailer`. */
function ofClassNamedLike(context: BindingContext, receiver: TermId, methods: CodeEntity[]): CodeEntity[] {
  const name = wordsIn(receiverName(context, receiver)).join('');
  return name.length > 2 ? methods.filter((method) => wordsIn(holderName(context, method)).join('') === name) : [];
}

/** Whether the project's only method of a name is likely what a call of that name on an unknown receiver means. */
function isLikelyAlone(context: BindingContext, method: CodeEntity, name: string): boolean {
  const isOfClass = context.parentOf(method).symbol.kind !== 'object';
  const isDistinctive = (wordsIn(name).length > 1 || name.startsWith('_')) && !name.endsWith('__');
  // If it overrides something, that is a library's method, which any number of other classes may have too.
  return isOfClass && isDistinctive && !method.symbol.overrides;
}

function guessMethod(context: BindingContext, name: string, receiver: TermId, args: TermId[]): NameGuess {
  const receiverTerm = context.term(context.file, receiver);
  // A method that `super` lacks within the project can only be a library's.
  if (receiverTerm?.[0] === 'super') return NO_GUESS;

  const candidates = candidatesFor(context, name, true, args);
  const ofNamesakeClass = ofClassNamedLike(context, receiver, candidates);
  if (ofNamesakeClass.length === 1) return { targets: ofNamesakeClass, isLikely: true };
  if (context.library.common?.includes(name) || candidates.length > MAX_GUESSES) return NO_GUESS;

  // What a library's function returns is usually of a library's type.
  const isFromLibrary =
    receiverTerm?.[0] === 'call' && calleeOf(context, context.file, receiverTerm)?.kind === 'external';
  const [first] = candidates;
  const isLikely = !isFromLibrary && !!first && isLikelyAlone(context, first, name) && candidates.length === 1;
  return { targets: candidates, isLikely };
}

/** Candidates, by name alone, for a call whose receiver is of unknown type or which has none. */
export function guessByName(
  context: BindingContext,
  name: string,
  receiver: TermId | undefined,
  args: TermId[],
): NameGuess {
  if (receiver !== undefined) return guessMethod(context, name, receiver, args);
  const candidates = candidatesFor(context, name, false, args);
  return candidates.length > MAX_GUESSES ? NO_GUESS : { targets: candidates, isLikely: false };
}
