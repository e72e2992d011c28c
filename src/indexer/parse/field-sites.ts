// The uses of fields that are not written as `value.name`.
import type { ContextualTypes } from './contextual-types.js';
import type { Declaration } from './declaration.js';
import { type SiteAccess, type TermId, UNKNOWN } from './links.js';
import type { FileScopes } from './scopes.js';
import { unquoted } from './source-text.js';
import type { SymbolWriter } from './symbols.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag } from './tags.js';

export interface FieldSite {
  term: TermId;
  nameNode: SyntaxNode;
  access?: SiteAccess;
}

/** A key of a struct literal, a named argument of a constructor, or a component's attribute. */
function keySite(file: FileScopes, { terms, tables }: SymbolWriter, tag: SyntaxTag): FieldSite[] {
  const nameNode = tag.part('name') ?? tag.node;
  const owner = tag.part('owner');
  let holder = tag.variant === 'type' ? terms.type(owner) : terms.value(owner);
  if (!owner) holder = terms.self('self', file.scopeAt(tag.start));
  if (tag.variant === 'parameter') holder = tables.add(['parameter', holder, 0]);
  if (holder === UNKNOWN) return [];
  const term = tables.add(['member', holder, unquoted(file.source.textOf(nameNode)), 'value']);
  return [{ term, nameNode, access: tag.is('reads') ? undefined : 'key' }];
}

/** A property of an object literal sets that field of the type which is expected of the literal. */
function propertySite(types: ContextualTypes, property: Declaration): FieldSite[] {
  const { nameNode } = property;
  return nameNode ? [{ term: types.setBy(property), nameNode, access: 'key' }] : [];
}

/** A pattern reads each member on the way to the name that it binds. */
function patternSites({ declared }: SymbolWriter, declaration: Declaration): FieldSite[] {
  const { steps = [], kind } = declaration;
  if (kind !== 'variable') return [];
  return steps.flatMap((step, at) =>
    step.op === 'member' ? [{ term: declared.partOf(declaration, steps.slice(0, at + 1)), nameNode: step.node }] : [],
  );
}

export function fieldSites(file: FileScopes, writer: SymbolWriter, types: ContextualTypes): FieldSite[] {
  return [
    ...file.tags.all('initializer').flatMap((tag) => keySite(file, writer, tag)),
    ...file.declarations.flatMap((declaration) =>
      declaration.parent?.kind === 'object' ? propertySite(types, declaration) : patternSites(writer, declaration),
    ),
  ].filter(({ term }) => writer.tables.terms[term]?.[0] === 'member');
}
