import { ANY_OWNER } from '../parse/links.js';
import { evaluate } from './evaluate.js';
import { lookUp } from './names.js';
import { typeName } from './overloads.js';
import type { Session } from './session.js';
import type { Entity } from './source-file.js';
import { lineageOf, ownerOf } from './types.js';
import { firstOf, type Maybe, type Value } from './values.js';

interface Blanket {
  /** The extension, then its interface. */
  holders: Entity[];
  /** The first interface that it asks of a type, if any. */
  bound: Maybe;
}

/** The extensions of all types whose interfaces are in scope in the file being bound. */
function blanketsInScope(session: Session): Blanket[] {
  const extensions = session
    .filesIn('extended', session.file.ownerSpace, ANY_OWNER)
    .flatMap((file) => session.ownedIn(file, ANY_OWNER));
  return extensions.flatMap((extension) => {
    const base = evaluate(session, extension.file, extension.symbol.bases?.[0]);
    const owner = ownerOf(session, extension);
    if (base?.kind !== 'instance' || owner?.kind !== 'instance') return [];
    // `impl<T: Trait> Trait for &T` adds the interface to nothing new.
    if (lineageOf(session, owner).some((bound) => bound?.kind === 'instance' && bound.entity === base.entity))
      return [];
    const inScope = lookUp(session, session.entity(session.file, 0), base.entity.symbol.name, 'type');
    return inScope?.kind === 'named' && inScope.entities.includes(base.entity)
      ? [{ holders: [extension, base.entity], bound: lineageOf(session, owner)[1] }]
      : [];
  });
}

/** A method that a value has through an extension of all types. Its bounds are only roughly checked, hence the doubt. */
export function blanketMethod(session: Session, self: Value, name: string): Maybe {
  const blankets = session.once(session, 'blankets', () => blanketsInScope(session)) ?? [];
  if (blankets.length === 0 || session.library.common?.includes(name)) return undefined;
  return firstOf(blankets, ({ holders, bound }) => {
    const entities = holders.map((holder) => session.membersNamed(holder, name)).find((members) => members.length > 0);
    const mayFit =
      !bound || self.kind !== 'instance' || lineageOf(session, self).some((type) => typeName(type) === typeName(bound));
    return entities && mayFit
      ? { kind: 'named', entities, bindings: [{ types: new Map(), self }], doubt: true }
      : undefined;
  });
}
