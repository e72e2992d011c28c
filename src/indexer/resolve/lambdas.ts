// Lambdas in languages where their type is an interface with one abstract method.
import type { TermId } from '../parse/links.js';
import { kindIn } from './library-tables.js';
import { FAR_FETCHED, UNSURE } from './misfit.js';
import type { Session } from './session.js';
import type { Entity, SourceFile } from './source-file.js';
import { lineageOf } from './types.js';
import type { Instance, Maybe } from './values.js';

/** The method that a lambda of an interface's type implements. */
export function abstractMethodOf(session: Session, type: Instance): Entity | undefined {
  for (const holder of lineageOf(session, type)) {
    if (holder?.kind !== 'instance' || holder.entity.symbol.kind !== 'interface') continue;
    const { file, symbol } = holder.entity;
    const method = symbol.members?.map((id) => session.entity(file, id)).find((member) => member.symbol.abstract);
    if (method) return method;
  }
  return undefined;
}

/** How many parameters an argument has, if it is a lambda. */
function arityOfArgument(session: Session, file: SourceFile, argument: TermId): number | undefined {
  const term = argument < 0 ? undefined : session.term(file, argument);
  if (term?.[0] === 'lambda') return Number(term[1]);
  const symbol = term?.[0] === 'symbol' ? session.entity(file, term[1]).symbol : undefined;
  return symbol?.kind === 'function' && !symbol.name ? (symbol.parameters?.length ?? 0) : undefined;
}

function arityOfType(session: Session, type: Maybe): number | undefined {
  if (type?.kind === 'external') {
    const listed = kindIn(session.library.lambdas, type.name);
    return listed === undefined ? undefined : Number(listed);
  }
  if (type?.kind !== 'instance') return undefined;
  const method = abstractMethodOf(session, type);
  if (method) return method.symbol.parameters?.length ?? 0;
  return arityOfType(
    session,
    lineageOf(session, type).find((base) => base?.kind === 'external'),
  );
}

/** How badly a lambda fits a parameter, by the number of its own. Undefined for any other argument. */
export function lambdaMisfit(
  session: Session,
  parameter: Maybe,
  file: SourceFile,
  argument: TermId,
): number | undefined {
  const given = session.library.lambdas && arityOfArgument(session, file, argument);
  if (given === undefined) return undefined;
  const wanted = arityOfType(session, parameter);
  if (wanted !== undefined) return wanted === given ? 0 : FAR_FETCHED;
  const isValueType =
    parameter?.kind === 'external' && Object.hasOwn(session.library.conversions ?? {}, parameter.name);
  return isValueType || parameter?.kind === 'instance' ? FAR_FETCHED : UNSURE;
}
