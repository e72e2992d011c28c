// Which of several namesakes the usual build has, where that is decided in another file.

import { ruleFor } from '../modules/index.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';

/** Whether a macro puts the items that it is given under a condition that does not hold in the usual build. */
function gates(context: BindingContext, name: string): boolean {
  const macros = context.callablesNamed(name);
  return macros.length > 0 && macros.every(({ symbol }) => symbol.gates);
}

/** Whether the usual build leaves a symbol out: by its own condition, a macro's around it, or its module's. */
export function isConditional(context: BindingContext, { file, symbol }: CodeEntity): boolean {
  if (symbol.conditional || symbol.wrappedBy?.some((name) => gates(context, name))) return true;
  const declarations = ruleFor(file).declarationsOf?.(context, file) ?? [];
  return declarations.length > 0 && declarations.every((declaration) => isConditional(context, declaration));
}

/** Namesakes in their order, but those of the usual build first. */
export function usualFirst(context: BindingContext, entities: CodeEntity[]): CodeEntity[] {
  if (entities.length < 2 || !entities.some(({ symbol }) => symbol.wrappedBy)) return entities;
  return entities.toSorted((a, b) => Number(isConditional(context, a)) - Number(isConditional(context, b)));
}
