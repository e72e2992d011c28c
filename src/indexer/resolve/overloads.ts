import { SPREAD, type TermId } from '../parse/links.js';
import { evaluate } from './evaluate.js';
import { haveSameLabels, positionsOf } from './labels.js';
import { lambdaMisfit } from './lambdas.js';
import { misfit, NEVER, UNSURE } from './misfit.js';
import type { Session } from './session.js';
import type { Entity, SourceFile } from './source-file.js';
import { ancestorsOf, ownerOf } from './types.js';
import { external, type Maybe } from './values.js';

export function acceptsCount({ symbol }: Entity, args: TermId[]): boolean {
  const { parameters = [], required = parameters.length, variadic } = symbol;
  const given = args.filter((arg) => arg !== SPREAD).length;
  return (given >= required || given < args.length) && (variadic || given <= parameters.length);
}

/** Whether a call fits a function by the number and the labels of its arguments. */
export function accepts(session: Session, entity: Entity, file: SourceFile, args: TermId[]): boolean {
  return acceptsCount(entity, args) && !!positionsOf(session, entity, file, args);
}

/** The type of the parameter that takes the argument at a position. */
export function parameterType(session: Session, { file, symbol }: Entity, position: number): Maybe {
  const { parameters = [], variadic } = symbol;
  return evaluate(session, file, parameters[variadic ? Math.min(position, parameters.length - 1) : position]);
}

function hasLibraryBase(session: Session, type: Entity): boolean {
  return ancestorsOf(session, type).some((base) => base?.kind === 'external');
}

function mayTake(session: Session, method: Entity, args: TermId[]): boolean {
  const isRuledOut = (arg: TermId, at: number): boolean =>
    misfit(session, parameterType(session, method, at), evaluate(session, session.file, arg)) === NEVER;
  return acceptsCount(method, args) && (!!method.symbol.variadic || !args.some(isRuledOut));
}

/**
 * Whether a call may well mean a library's method of the same name. One kind is an overload that a library's base class
 * has, when the project's does not fit. The other is the own method of a library's type that the project extends, when
 * the project's would be calling itself, or serves a library's interface and no argument vouches for it.
 */
export function mayBeTheLibrarys(session: Session, method: Entity, args: TermId[], caller: number): boolean {
  const extension = session.parentOf(method);
  if (method.file.grammar.overloading && extension.symbol.bases && extension.symbol.kind !== 'extension') {
    return hasLibraryBase(session, extension) && !mayTake(session, method, args);
  }
  if (
    extension.symbol.kind !== 'extension' ||
    !extension.symbol.bases ||
    ownerOf(session, extension)?.kind !== 'external'
  )
    return false;
  if (method.file === session.file && method.symbol.definition === caller) return true;
  const fits = (arg: TermId, at: number): boolean =>
    misfit(session, parameterType(session, method, at), evaluate(session, session.file, arg)) < UNSURE;
  return evaluate(session, method.file, extension.symbol.bases[0])?.kind === 'external' && !args.some(fits);
}

/** Whether the interface that a method is written for is imported where it is called. */
function isInScope(session: Session, method: Entity): boolean {
  const { file, symbol } = session.parentOf(method);
  const base = symbol.kind === 'extension' ? evaluate(session, file, symbol.bases?.[0]) : undefined;
  return session.membersNamed(session.entity(session.file, 0), typeName(base)).length > 0;
}

export function typeName(type: Maybe): string {
  return type?.kind === 'instance' ? type.entity.symbol.name : type?.kind === 'external' ? type.name : '';
}

export interface Choice {
  chosen: Entity;
  /** Other definitions that fit as well, for all that is known. */
  rivals: Entity[];
}

/** The definition that a prototype announces, if it is among some functions. Default values are on the prototype. */
function definitionFor(session: Session, prototype: Entity, candidates: Entity[]): Entity {
  const shapeOf = (entity: Entity): string =>
    (entity.symbol.parameters ?? []).map((_, at) => `${typeName(parameterType(session, entity, at))},`).join('');
  const shape = shapeOf(prototype);
  return candidates.find((other) => !other.symbol.prototype && shapeOf(other) === shape) ?? prototype;
}

/** Whether two functions can only be variants of one, such as those in the branches of an `#if`. */
export function areVariants(a: Entity, b: Entity): boolean {
  const [first, second] = [a, b].map(({ symbol }) => `${symbol.parent} ${symbol.parameters}`);
  return a.file === b.file && first === second && haveSameLabels(a, b);
}

/** The overload that a call means, by the number of its arguments and then by their evident types. */
export function chooseOverload(session: Session, candidates: Entity[], file: SourceFile, args: TermId[]): Choice {
  const counted =
    candidates.length > 1 ? candidates.filter((candidate) => accepts(session, candidate, file, args)) : candidates;
  const fitting = [
    ...new Set(
      (counted.length > 0 ? counted : candidates).map((candidate) =>
        candidate.symbol.prototype ? definitionFor(session, candidate, candidates) : candidate,
      ),
    ),
  ];
  if (fitting.length === 1) return { chosen: fitting[0] as Entity, rivals: [] };
  const values = args.map((arg) => evaluate(session, file, arg));
  const scored = fitting.map((candidate) => {
    const positions = positionsOf(session, candidate, file, args);
    const parameters = values.map((_, at) => parameterType(session, candidate, positions?.[at] ?? at));
    const { variadic, parameters: declared = [] } = candidate.symbol;
    const last = values.at(-1);
    // An array can stand for all the variable arguments. Otherwise they are the last resort.
    const passesArray =
      variadic && values.length === declared.length && last?.kind === 'external' && last.name === 'array';
    if (passesArray) parameters.push(external('array', [parameters.pop()]));
    const isLastResort =
      variadic && !passesArray && candidate.file.grammar.overloading && values.every((value) => typeName(value));
    const misfits = values.map(
      (value, at) =>
        lambdaMisfit(session, parameters[at], file, args[at] as TermId) ?? misfit(session, parameters[at], value),
    );
    const penalty =
      (isLastResort ? 2 * UNSURE : variadic ? 0.5 : 0) +
      (candidate.symbol.conditional ? 0.25 : 0) +
      (isInScope(session, candidate) ? 0 : 0.75);
    return {
      candidate,
      shape: parameters.map(typeName).join(),
      score: misfits.reduce((sum, each) => sum + each, penalty),
    };
  });
  const best = scored.reduce((leader, next) => (next.score < leader.score ? next : leader));
  const chosen = best.candidate;
  const isSameDefinition = (other: Entity): boolean =>
    other.file === chosen.file && other.symbol.definition === chosen.symbol.definition;
  // With overloading, what stands further up the hierarchy with the same parameters is overridden.
  const isOverridden = (other: (typeof scored)[number]): boolean =>
    !!chosen.file.grammar.overloading &&
    (other.candidate.file !== chosen.file || other.candidate.symbol.parent !== chosen.symbol.parent) &&
    (other.shape === best.shape || other.score > best.score);
  const rivals = scored.filter(
    (other) =>
      other.score <= best.score + 0.5 &&
      !isSameDefinition(other.candidate) &&
      !isOverridden(other) &&
      // The calling file's own function cannot be built together with another file's of the same shape.
      !(chosen.file === file && other.candidate.file !== file && other.shape === best.shape) &&
      !(other.candidate.symbol.prototype && !chosen.symbol.prototype),
  );
  return { chosen, rivals: rivals.map(({ candidate }) => candidate) };
}
