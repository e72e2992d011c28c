import type { Session } from './session.js';
import { lineageOf } from './types.js';
import { type External, external, type Maybe } from './values.js';

/** How badly an argument fits a parameter: 0 is the same type, and each step up the hierarchy adds one. */
export const UNSURE = 20;
const ANYTHING = 30;
export const FAR_FETCHED = 200;
export const NEVER = Number.POSITIVE_INFINITY;
const TOP_TYPES = ['Object', 'Any', 'object'];

function isPrimitive(type: Maybe): boolean {
  return type?.kind === 'external' && /^[a-z]/.test(type.name) && type.name !== 'array';
}

function externalMisfit(session: Session, parameter: External, argument: External): number {
  if (parameter.name === 'array' && argument.name === 'array') {
    // An array of primitives is of no other array's type.
    const [wanted, given] = [parameter.args[0], argument.args[0]];
    if (!wanted || !given || !(isPrimitive(wanted) || isPrimitive(given))) return misfit(session, wanted, given) / 2;
    return wanted.kind === 'external' && given.kind === 'external' && wanted.name === given.name ? 0 : NEVER;
  }
  if (parameter.name === argument.name) return 0;
  if (!argument.name) return UNSURE;
  const { conversions = {} } = session.library;
  const wider = Object.hasOwn(conversions, argument.name) ? conversions[argument.name] : undefined;
  if (wider?.includes(parameter.name)) return wider.indexOf(parameter.name) + 1;
  if (Object.hasOwn(conversions, parameter.name) && (wider || /^[a-z]|^String$/.test(parameter.name))) return NEVER;
  // A conversion between primitives fits worse than a template, which takes its argument as it is.
  if (!wider && isPrimitive(parameter) && isPrimitive(argument)) return ANYTHING + 1;
  // Library types are usually named after what they extend: `StringWriter`, `ArrayList`.
  return argument.name.endsWith(parameter.name) ? 2 : wider ? FAR_FETCHED : ANYTHING;
}

export function misfit(session: Session, parameter: Maybe, argument: Maybe): number {
  if (!parameter || !argument) return UNSURE;
  if (parameter.kind === 'union') return Math.min(...parameter.items.map((item) => misfit(session, item, argument)));
  if (argument.kind === 'union') return Math.max(...argument.items.map((item) => misfit(session, parameter, item)));
  // The name of a library's constant or method is not that of a type.
  if (argument.kind === 'external' && (argument.isPath || argument.receiver))
    return misfit(session, parameter, external());
  if (argument.kind === 'external' && !argument.name && parameter.kind === 'external') return UNSURE;
  if (parameter.kind === 'external' && TOP_TYPES.includes(parameter.name))
    return argument.kind === 'external' && argument.name === parameter.name ? 0 : ANYTHING;
  if (parameter.kind === 'instance' && parameter.entity.symbol.kind === 'typeParameter')
    return argument.kind === 'external' && !argument.name ? UNSURE : ANYTHING;
  if (argument.kind === 'external' && session.library.empty?.includes(argument.name)) {
    return isPrimitive(parameter) ? FAR_FETCHED : UNSURE;
  }
  if (argument.kind === 'named') {
    const isValueType =
      parameter.kind === 'external'
        ? Object.hasOwn(session.library.conversions ?? {}, parameter.name)
        : parameter.kind === 'instance' && parameter.entity.symbol.kind === 'class';
    return parameter.kind === 'named' ? 0 : isValueType ? FAR_FETCHED : UNSURE;
  }
  if (argument.kind === 'external') {
    if (parameter.kind === 'external') return externalMisfit(session, parameter, argument);
    return argument.name ? FAR_FETCHED : UNSURE + 1;
  }
  if (argument.kind !== 'instance') return UNSURE;
  const lineage = lineageOf(session, argument);
  const distance = lineage.findIndex((type) =>
    parameter.kind === 'instance'
      ? type?.kind === 'instance' && type.entity === parameter.entity
      : type?.kind === 'external' && parameter.kind === 'external' && externalMisfit(session, parameter, type) < UNSURE,
  );
  if (distance >= 0) return Math.min(distance, UNSURE - 1);
  const mayInherit = lineage.some(
    (type) => type === undefined || (type.kind === 'external' && parameter.kind === 'external'),
  );
  return mayInherit || argument.entity.symbol.kind === 'typeParameter' ? ANYTHING + 1 : FAR_FETCHED;
}

/** The type of an arithmetic expression: that of its widest operand, or the string that one of them makes it. */
export function widestOf(session: Session, operands: Maybe[]): Maybe {
  const { conversions = {}, promotions = [] } = session.library;
  const rankOf = (operand: Maybe): number => {
    if (operand?.kind !== 'external' || !Object.hasOwn(conversions, operand.name)) return -1;
    const names = [operand.name, ...(conversions[operand.name] ?? [])];
    return promotions.indexOf(names.find((name) => promotions.includes(name)) ?? '');
  };
  const ranks = operands.map(rankOf);
  const widest = Math.max(...ranks);
  return ranks.includes(-1) && widest < promotions.length - 1 ? undefined : external(promotions[widest]);
}
