// The methods that Lombok writes for a class's fields. They are no definitions, but a call of one reads or writes its field.

import type { Declaration } from './declaration.js';
import type { DeclaredTerms } from './declared-terms.js';
import type { LinkTables } from './link-tables.js';
import type { CodeSymbol, SymbolId, TermId } from './links.js';
import type { FileScopes } from './scopes.js';
import type { SyntaxTag } from './tags.js';

const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

/** Adds the getters, setters and builder that a class's settings, or those of its fields, ask for. */
export function addGeneratedMembers(
  { source }: FileScopes,
  tables: LinkTables,
  type: Declaration,
  id: SymbolId,
  declared: DeclaredTerms,
): void {
  const typeOf = (field: Declaration): TermId => declared.typeOf(field, field.tag as SyntaxTag);
  const asks = (setting: string, field?: Declaration): boolean => !!(type.tag?.is(setting) || field?.tag?.is(setting));
  const add = (parent: SymbolId, member: Omit<CodeSymbol, 'parent'>): SymbolId => {
    const holder = tables.symbols[parent] as CodeSymbol;
    const added = tables.symbols.push({ ...member, parent }) - 1;
    holder.members = [...(holder.members ?? []), added];
    return added;
  };
  const instanceOf = (symbol: SymbolId): TermId => tables.add(['type', tables.add(['symbol', symbol])]);
  const builder = asks('builder') ? add(id, { kind: 'class', name: `${type.name}Builder` }) : undefined;
  if (builder !== undefined) {
    for (const name of ['builder', 'toBuilder']) add(id, { kind: 'function', name, type: instanceOf(builder) });
    add(builder, { kind: 'function', name: 'build', type: instanceOf(id) });
  }
  for (const field of [...(type.names?.values() ?? [])].flat()) {
    if (field.field === undefined || field.kind !== 'variable') continue;
    if (builder === undefined && !['getters', 'setters', 'withers'].some((setting) => asks(setting, field))) continue;
    const method = (parent: SymbolId, name: string, result: TermId, isWriter: boolean): void => {
      const parameters = isWriter ? [typeOf(field)] : [];
      const written = parent === id ? type.names?.get(name) : undefined;
      if (written?.some((each) => each.isFunction && (each.parameters?.length ?? 0) === parameters.length)) return;
      add(parent, {
        kind: 'function',
        name,
        type: result,
        field: field.field,
        accessor: true,
        ...(isWriter && { parameters }),
      });
    };
    const typeNode = field.tag?.part('type');
    const isFlag = !!typeNode && source.textOf(typeNode) === 'boolean';
    const stem = capitalised(isFlag ? field.name.replace(/^is(?=[A-Z])/, '') : field.name);
    const [getter, setter] = asks('fluent', field)
      ? [field.name, field.name]
      : [`${isFlag ? 'is' : 'get'}${stem}`, `set${stem}`];
    if (asks('getters', field)) method(id, getter, typeOf(field), false);
    // A setter returns either nothing or its object, so a call that is chained on it is on the object.
    if (asks('setters', field)) method(id, setter, instanceOf(id), true);
    if (asks('withers', field)) method(id, `with${stem}`, instanceOf(id), true);
    if (builder !== undefined) method(builder, field.name, instanceOf(builder), true);
  }
}
