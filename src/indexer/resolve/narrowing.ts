import type { Session } from './session.js';
import { lineageOf, unionOf } from './types.js';
import type { Maybe } from './values.js';

function alternativesOf(value: Maybe): Maybe[] {
  return value?.kind === 'union' ? value.items : [value];
}

function isOfType(session: Session, value: Maybe, type: Maybe): boolean {
  const lineage = value?.kind === 'instance' ? lineageOf(session, value) : [value];
  return alternativesOf(type).some((wanted) =>
    lineage.some((base) =>
      base?.kind === 'instance'
        ? wanted?.kind === 'instance' && wanted.entity === base.entity
        : base?.kind === 'external' && wanted?.kind === 'external' && wanted.name === base.name,
    ),
  );
}

/** A value that has passed a test of its type. What was known stays where it says more, as a subclass does. */
export function narrowed(session: Session, value: Maybe, type: Maybe): Maybe {
  if (!type) return value;
  const fitting = alternativesOf(value).filter((item) => isOfType(session, item, type));
  return fitting.length > 0 ? unionOf(session, fitting) : type;
}

/** A value that has failed such a test. */
export function excluding(session: Session, value: Maybe, type: () => Maybe): Maybe {
  if (value?.kind !== 'union') return value;
  const rest = value.items.filter((item) => !isOfType(session, item, type()));
  return rest.length > 0 && rest.length < value.items.length ? unionOf(session, rest) : value;
}
