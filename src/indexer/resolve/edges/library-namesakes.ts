import type { TermId } from '../../parse/links.js';
import { acceptsCount, matchArguments } from '../evaluator/argument-matching.js';
import { conversionCost, IMPOSSIBLE_COST, UNKNOWN_COST, UNLIKELY_COST } from '../evaluator/conversion-cost.js';
import { evaluate } from '../evaluator/evaluate.js';
import { ancestorsOf } from '../evaluator/inheritance.js';
import { parameterType } from '../evaluator/overloads.js';
import { ownerOf } from '../evaluator/types.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';

function argumentCost(context: BindingContext, method: CodeEntity, arg: TermId, position: number): number {
  return conversionCost(context, parameterType(context, method, position), evaluate(context, context.file, arg));
}

/** The project's method cannot take the arguments, and its class has a base in a library, which may overload it. */
function mayBeInheritedOverload(
  context: BindingContext,
  method: CodeEntity,
  holder: CodeEntity,
  args: TermId[],
): boolean {
  if (!ancestorsOf(context, holder).some((base) => base?.kind === 'external')) return false;
  if (!acceptsCount(method, args)) return true;
  return !method.symbol.variadic && args.some((arg, at) => argumentCost(context, method, arg, at) === IMPOSSIBLE_COST);
}

/**
 * The project adds the method to a library's type, which may have its own of that name. That is suspected when the
 * method would be calling itself, or when it implements a library's interface and no argument is known to fit it.
 */
function mayBeInherentMethod(
  context: BindingContext,
  method: CodeEntity,
  extension: CodeEntity,
  args: TermId[],
  caller: number,
): boolean {
  if (ownerOf(context, extension)?.kind !== 'external') return false;
  if (method.file === context.file && method.symbol.definition === caller) return true;
  const implemented = evaluate(context, method.file, extension.symbol.bases?.[0]);
  return (
    implemented?.kind === 'external' && !args.some((arg, at) => argumentCost(context, method, arg, at) < UNKNOWN_COST)
  );
}

/** An extension method of a library's type cannot take the arguments, so the type's own method must be meant. */
function isUnfitExtension(context: BindingContext, method: CodeEntity, args: TermId[]): boolean {
  if (!method.file.grammar.overloading || method.symbol.variadic) return false;
  if (ownerOf(context, method)?.kind !== 'external') return false;
  const positions = matchArguments(context, method, context.file, args);
  return args.some((arg, at) => argumentCost(context, method, arg, positions?.[at] ?? at) >= UNLIKELY_COST);
}

/** Whether a call that was bound to a method of the project may well mean a library's method of the same name. */
export function mayMeanLibraryMethod(
  context: BindingContext,
  method: CodeEntity,
  args: TermId[],
  caller: number,
): boolean {
  if (method.symbol.ownerName && isUnfitExtension(context, method, args)) return true;
  const holder = context.parentOf(method);
  if (!holder.symbol.bases) return false;
  if (holder.symbol.kind === 'extension') return mayBeInherentMethod(context, method, holder, args, caller);
  return !!method.file.grammar.overloading && mayBeInheritedOverload(context, method, holder, args);
}
