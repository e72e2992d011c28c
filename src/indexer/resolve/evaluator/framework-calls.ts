// Calls whose result a framework decides: an ORM's, and those that are given a class, as a container's look-up is.
import { entryFor } from '../../parse/frameworks.js';
import type { Term, TermId } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { FileSymbols } from '../symbols/file-symbols.js';
import {
  doubted,
  entityOf,
  external,
  holdsProjectType,
  isInstance,
  isTypeParameter,
  type MaybeValue,
  typeName,
} from '../symbols/values.js';
import type { CallTerm } from './callee.js';
import { evaluate } from './evaluate.js';
import { isModelMethod, modelResult, queryOf } from './models.js';
import { instanceOf } from './types.js';

/** The type of a test function that passes its argument to each test, as Playwright's and Vitest's `extend` make. */
export const WITH_FIXTURES = 'WithFixtures';

/** The last word that a term is written with. */
function nameOf(context: BindingContext, file: FileSymbols, term: Term | undefined): string {
  if (term?.[0] === 'symbol') return context.entity(file, term[1]).symbol.name;
  if (term?.[0] === 'call' || term?.[0] === 'applied') return nameOf(context, file, context.term(file, term[1]));
  return term?.[0] === 'name' || term?.[0] === 'member' ? term[2] : '';
}

/** A value of the class that an argument is: `Cart`, `Cart.class`, `Cart::class` or `Cart.self`, or that it is a query of. */
function instanceFor(context: BindingContext, file: FileSymbols, id: TermId | undefined): MaybeValue {
  const term = id === undefined ? undefined : context.term(file, id);
  if (term?.[0] === 'member' && /^(?:class|self|java)$/.test(term[2])) return instanceFor(context, file, term[1]);
  const value = evaluate(context, file, id);
  if (value?.kind === 'external') return /^(?:K?Class|Query)$/.test(value.name) ? value.args[0] : undefined;
  const kind = entityOf(value)?.symbol.kind;
  return kind === 'class' || kind === 'interface' ? instanceOf(context, value) : undefined;
}

/** What a call returns, where the framework says more than the declarations, which gave `declared`. */
export function frameworkResult(
  context: BindingContext,
  file: FileSymbols,
  [op, calleeId, ...args]: CallTerm,
  isLibrarys: boolean,
  declared: MaybeValue,
): MaybeValue {
  const { frameworks } = file.grammar;
  if (!frameworks || op === 'new') return undefined;
  const written = context.term(file, calleeId);
  const callee = written?.[0] === 'applied' ? context.term(file, written[1]) : written;
  const name = nameOf(context, file, callee);
  const receiverId = callee?.[0] === 'member' ? callee[1] : undefined;
  const receiver = (): MaybeValue => evaluate(context, file, receiverId);
  const given = (): MaybeValue => {
    if (written?.[0] === 'applied') return evaluate(context, file, written[2]);
    return args.slice(0, 3).reduce<MaybeValue>((found, arg) => found ?? instanceFor(context, file, arg), undefined);
  };
  const { models, byClass } = frameworks;
  const fromModel = isLibrarys && isModelMethod(models, name) && modelResult(context, models, receiver(), name, given);
  if (fromModel) return fromModel;

  if (holdsProjectType(declared) && !isTypeParameter(declared)) return undefined;
  const owner = receiverId === undefined ? '' : nameOf(context, file, context.term(file, receiverId)) || 'this';
  const kind =
    entryFor(byClass, `${owner}.${name}`) ?? (owner && entryFor(byClass, `${typeName(receiver()) || owner}.${name}`));
  const value = kind ? given() : undefined;
  if (!kind || !isInstance(value) || (!isLibrarys && declared?.kind === 'external' && declared.name)) return undefined;
  if (kind === 'fixtures') return external(WITH_FIXTURES, [value]);
  return doubted(kind === 'query' ? queryOf(value) : value, !isLibrarys);
}
