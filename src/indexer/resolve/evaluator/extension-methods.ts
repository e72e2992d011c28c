// Functions that C# and Kotlin call as methods. Those of a type that is named outright are found among its members.
// These are the rest: for any type, or for a library's type that the receiver is known, or only likely, to convert to.

import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import { type AbstractValue, isTypeParameter, type MaybeValue, type NamedValue } from '../symbols/values.js';
import { conversionCost, isTopType, UNKNOWN_COST, UNLIKELY_COST } from './conversion-cost.js';
import { evaluate } from './evaluate.js';
import { bindingsFor } from './type-members.js';
import { ownerOf } from './types.js';

/** How surely a function can be called on a value, if it can. */
function fitOf(context: BindingContext, method: CodeEntity, receiver: AbstractValue): 'sure' | 'possible' | undefined {
  let owner = ownerOf(context, method);
  if (owner?.kind === 'instance' && isTypeParameter(owner)) {
    if (owner.entity.symbol.type === undefined) return 'sure';
    owner = evaluate(context, owner.entity.file, owner.entity.symbol.type);
  }
  if (!owner) return undefined;
  const cost = conversionCost(context, owner, receiver);
  if (cost < UNKNOWN_COST || isTopType(owner)) return 'sure';
  // A library's hierarchy is not known.
  return cost < UNLIKELY_COST && owner.kind === 'external' ? 'possible' : undefined;
}

/** The extension functions of a name that a value takes, although its type has no member of that name. */
export function extensionMethod(context: BindingContext, receiver: AbstractValue, name: string): MaybeValue {
  if (!context.file.grammar.overloading || (receiver.kind !== 'instance' && receiver.kind !== 'external'))
    return undefined;
  const extensions = context.once(context, `extensions ${name}`, () =>
    context
      .callablesNamed(name)
      .filter(({ file, symbol }) => symbol.ownerName && (!symbol.private || file === context.file)),
  );
  if (!extensions?.length) return undefined;
  const fits = extensions.map((method) => fitOf(context, method, receiver));
  const doubt = !fits.includes('sure');
  // A name of one word may as well be the library's own.
  if (doubt && (!/[a-z\d][A-Z]/.test(name) || context.library.common?.includes(name))) return undefined;
  const entities = extensions.filter((_, at) => fits[at] === (doubt ? 'possible' : 'sure'));
  const found: NamedValue = { kind: 'named', entities, bindings: bindingsFor(context, entities, receiver, receiver) };
  return entities.length > 0 ? { ...found, doubt } : undefined;
}
