// Types that are declared in several places: merged interfaces, partial classes, and reopened classes and modules.
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import { instance } from '../symbols/values.js';
import { ownMembers } from './type-members.js';
import { ownerOf } from './types.js';

const isType = ({ symbol }: CodeEntity): boolean => ['class', 'interface', 'module'].includes(symbol.kind);

function hasSameArity(a: CodeEntity, b: CodeEntity): boolean {
  return !a.file.grammar.typesByArity || a.symbol.typeParameters?.length === b.symbol.typeParameters?.length;
}

/** The type that a partial type is nested in, whether it is written inside it or names it. */
function outerType(context: BindingContext, entity: CodeEntity): CodeEntity | undefined {
  const parent = context.parentOf(entity);
  if (!entity.symbol.ownerName) return parent.symbol.kind === 'class' ? parent : undefined;
  const owner = ownerOf(context, entity);
  return owner?.kind === 'instance' ? owner.entity : undefined;
}

/** The declarations that make up a type. Other files' wrappers may be left out, since `nestedTypes` finds all they hold. */
export function partsOf(context: BindingContext, entity: CodeEntity): CodeEntity[] {
  const { file, symbol } = entity;
  if (!symbol.name || !isType(entity)) return [entity];
  const parts = context.once(entity, 'parts', () => {
    const { partialTypes } = file.grammar;
    const outer = partialTypes ? outerType(context, entity) : undefined;
    const namespace = partialTypes ? file.namespaceOf(symbol.parent) : undefined;
    let namesakes: CodeEntity[];
    // A nested type may be reopened in any part of the type around it, or from outside.
    if (outer) namesakes = ownMembers(context, instance(outer), symbol.name);
    else if (namespace === undefined) namesakes = context.membersNamed(context.parentOf(entity), symbol.name);
    else namesakes = context.globals(namespace, symbol.name);
    return [entity, ...namesakes.filter((other) => other !== entity && isType(other) && hasSameArity(entity, other))];
  });
  return parts ?? [entity];
}

/** Whether two declarations are parts of one type. */
export function isSameType(context: BindingContext, a: CodeEntity, b: CodeEntity): boolean {
  if (a === b) return true;
  if (!a.file.grammar.partialTypes) return partsOf(context, a).includes(b);
  if (a.symbol.name !== b.symbol.name || !isType(a) || !isType(b) || !hasSameArity(a, b)) return false;
  const [outerA, outerB] = [outerType(context, a), outerType(context, b)];
  if (outerA && outerB) return context.step(() => isSameType(context, outerA, outerB)) ?? false;
  const namespace = a.file.namespaceOf(a.symbol.parent);
  return !outerA && !outerB && namespace !== undefined && namespace === b.file.namespaceOf(b.symbol.parent);
}

/** The types of a name that are written in a type's wrappers. One that is a wrapper itself counts only failing others. */
export function nestedTypes(context: BindingContext, type: CodeEntity, name: string, isFound: boolean): CodeEntity[] {
  const { file, symbol } = type;
  if (!file.grammar.partialTypes || !context.holds('wrapped', symbol.name)) return [];
  const isInType = (entity: CodeEntity): boolean => isSameType(context, type, context.parentOf(entity));
  const find = (list: 'nested' | 'nestedWrapper', limit?: number): CodeEntity[] =>
    context.once(type, `${list} ${name}`, () => context.inWrappers(list, symbol.name, name, isInType, limit)) ?? [];
  const found = find('nested');
  return isFound || found.length > 0 ? found : find('nestedWrapper', 1);
}
