import type { NameMeaning } from '../../parse/links.js';
import { ruleFor } from '../modules/index.js';
import type { BindingContext } from '../symbols/binding-context.js';
import { type CodeEntity, qualify } from '../symbols/file-symbols.js';
import { type MaybeValue, named } from '../symbols/values.js';
import { canMean, nearestFirst, preferred } from './namesakes.js';

/** A namespace's functions that are defined outside it by their qualified names. */
function definedOutside(context: BindingContext, path: string, name: string): CodeEntity[] {
  const ownerName = path.slice(path.lastIndexOf('.') + 1);
  return context.callablesNamed(name).filter(({ symbol }) => symbol.ownerName === ownerName);
}

/** The linker shares no types, so of several of one name, a file means those that it includes. */
function onlyIncluded(context: BindingContext, entities: CodeEntity[]): CodeEntity[] {
  const { includes } = ruleFor(context.file);
  if (!includes || entities.length < 2 || !entities.every((entity) => canMean(entity, 'type'))) return entities;
  const included = entities.filter(({ file }) => includes(context, file.path));
  return included.length > 0 ? included : entities;
}

/** A member of a package or namespace, to which any file may add. */
export function namespaceMember(context: BindingContext, path: string, name: string, meaning: NameMeaning): MaybeValue {
  return context.once(context, `${meaning} ${path} ${name}`, (): MaybeValue => {
    const { includes } = ruleFor(context.file);
    const visible = context.globals(path, name, includes && ((other) => includes(context, other)));
    const found = onlyIncluded(
      context,
      preferred(visible, meaning).filter(({ symbol }) => symbol.kind !== 'module'),
    );
    if (path && found.some(({ symbol }) => symbol.prototype)) found.push(...definedOutside(context, path, name));
    if (found.length > 0) return named(nearestFirst(context, found));
    const inner = qualify(path, name);
    return context.holds('namespace', inner) ? { kind: 'namespace', path: inner } : undefined;
  });
}

/** The namespaces around a module's own, innermost first. */
export function outerNamespaces({ file, id }: CodeEntity): string[] {
  if (file.grammar.visibility !== 'global') return [];
  const words = file.namespaceOf(id)?.split('.').filter(Boolean) ?? [];
  const all = words.map((_, at) => words.slice(0, words.length - 1 - at).join('.'));
  return file.grammar.flatPackages ? all.slice(-1) : all;
}
