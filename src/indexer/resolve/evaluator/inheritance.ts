import { compareText } from '../../../common/collections.js';
import type { BindingContext } from '../symbols/binding-context.js';
import { type CodeEntity, EXTENSIONS, type FileSymbols } from '../symbols/file-symbols.js';
import {
  type AbstractValue,
  type ExternalValue,
  type InstanceValue,
  instance,
  isInstance,
  type MaybeValue,
  substitute,
} from '../symbols/values.js';
import { evaluate } from './evaluate.js';
import { bindTypeArguments } from './generics.js';
import { isSameType, partsOf } from './type-parts.js';
import { ownerOf } from './types.js';

const MAX_LINEAGE = 40;
const MANY_FILES = 8;
const MANY = 'many';

/** Whether an extension or an out-of-line member belongs to a type. */
function belongsTo(context: BindingContext, owned: CodeEntity, type: AbstractValue): boolean {
  if (type.kind === 'instance' && owned.file.grammar.visibility === 'directory') return true;
  const owner = ownerOf(context, owned);
  if (type.kind === 'external') return owner?.kind === 'external' && owner.name === type.name;
  return type.kind === 'instance' && owner?.kind === 'instance' && isSameType(context, type.entity, owner.entity);
}

/**
 * The extensions and out-of-line members of a type, in all files. Given a name, other members may be left out, which
 * spares a look into each of the files when they are many.
 */
export function ownedBy(context: BindingContext, type: InstanceValue | ExternalValue, member?: string): CodeEntity[] {
  const name = type.kind === 'instance' ? type.entity.symbol.name : type.name;
  if (!name) return [];
  const { ownerSpace } = type.kind === 'instance' ? type.entity.file : context.file;
  const remembered = <T extends object | string>(question: string, answer: () => T): T | undefined =>
    type.kind === 'instance'
      ? context.once(type.entity, question, answer)
      : context.once(context, `${question} ${name}`, answer);
  const writtenIn = (files: FileSymbols[]): CodeEntity[] => {
    const all = context.file.ownerSpace === ownerSpace ? new Set(files).add(context.file) : files;
    return [...all].flatMap((file) => context.ownedIn(file, name));
  };
  const belongs = (owned: CodeEntity): boolean => belongsTo(context, owned, type);
  const all = remembered('owned', () =>
    context.pathsIn('extended', ownerSpace, name).length > MANY_FILES
      ? MANY
      : writtenIn(context.filesIn('extended', ownerSpace, name)).filter(belongs),
  );
  if (all !== MANY) return all ?? [];
  const some = remembered(`owned for ${member}`, () => {
    if (member === undefined) return writtenIn(context.filesIn('extended', ownerSpace, name)).filter(belongs);
    const files = [EXTENSIONS, member].flatMap((each) => context.filesIn('attached', `${ownerSpace} ${name}`, each));
    return writtenIn(files.sort((a, b) => compareText(a.path, b.path)))
      .filter(({ symbol }) => symbol.kind === 'extension' || symbol.name === member)
      .filter(belongs);
  });
  return some ?? [];
}

function directBases(context: BindingContext, entity: CodeEntity): MaybeValue[] {
  const { file, symbol } = entity;
  if (symbol.extended) return [evaluate(context, file, symbol.value)];
  // A type parameter's bound, or the type that a distinct type is made from.
  const underlying =
    symbol.type === undefined || symbol.kind === 'function' ? [] : [evaluate(context, file, symbol.type)];
  const extensions = file.grammar.visibility === 'directory' ? [] : ownedBy(context, instance(entity), EXTENSIONS);
  const holders = [...partsOf(context, entity), ...extensions.filter((owned) => owned.symbol.kind === 'extension')];
  const written = holders.flatMap((holder) =>
    (holder.symbol.bases ?? []).map((base) => evaluate(context, holder.file, base)),
  );
  return [...underlying, ...written].flatMap((base) => (base?.kind === 'intersection' ? base.items : [base]));
}

/**
 * All that a type inherits from, nearest first, in terms of its own type parameters. A base that is reached twice
 * comes after everything that inherits from it. Undefined stands for a base that could not be found.
 */
export function ancestorsOf(context: BindingContext, entity: CodeEntity): MaybeValue[] {
  const ancestors = context.once(entity, 'ancestors', () => {
    const all = directBases(context, entity).flatMap((base) =>
      base?.kind === 'instance' ? lineageOf(context, base) : [base],
    );
    const lastOf = (type: InstanceValue): number =>
      all.findLastIndex((other) => other?.kind === 'instance' && other.entity === type.entity);
    return all
      .filter((type, at) => type?.kind !== 'instance' || (type.entity !== entity && lastOf(type) === at))
      .slice(0, MAX_LINEAGE);
  });
  return ancestors ?? [];
}

/** A type followed by its ancestors, with its type arguments carried up to them. */
export function lineageOf(context: BindingContext, type: InstanceValue): MaybeValue[] {
  const ancestors = ancestorsOf(context, type.entity);
  if (type.args.length === 0 || ancestors.length === 0) return [type, ...ancestors];
  const bindings = [bindTypeArguments(context, type.entity, type.args)];
  return [type, ...ancestors.map((ancestor) => substitute(ancestor, bindings))];
}

/** The project's types in which a member is looked for, nearest first. Through `super`, the type itself is skipped. */
export function searchOrder(context: BindingContext, type: InstanceValue): InstanceValue[] {
  return lineageOf(context, type)
    .slice(type.role === 'super' ? 1 : 0)
    .filter(isInstance);
}
