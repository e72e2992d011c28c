import type { LinkTables } from './link-tables.js';
import type { TermId } from './links.js';
import { quotedType } from './quoted-types.js';
import type { FileScopes } from './scopes.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag } from './tags.js';

/** The items of a union, a tuple or a literal beyond these are left out. */
export const MAX_ITEMS = 12;

/** What a type is built from. */
interface TermSource {
  value(node: SyntaxNode | undefined, meaning?: 'type'): TermId;
  type(node: SyntaxNode | undefined): TermId;
  name(text: string, offset: number, meaning: 'type'): TermId;
  member(tag: SyntaxTag, meaning: 'value'): TermId;
  builtin(tag: SyntaxTag, termOf: (node: SyntaxNode) => TermId): TermId;
  tuple(tag: SyntaxTag, items: TermId[]): TermId;
  typeArguments(tag: SyntaxTag): SyntaxNode[];
}

/** The term for a value of the type that a node spells. */
export function typeTerm(file: FileScopes, tables: LinkTables, terms: TermSource, node: SyntaxNode): TermId {
  if (file.tags.on(node, 'lookup')) return tables.add(['type', terms.value(node, 'type')]);
  const tag = file.tags.terms.get(node.id);
  const types = (nodes: SyntaxNode[]): TermId[] => nodes.slice(0, MAX_ITEMS).map((item) => terms.type(item));
  switch (tag?.role) {
    case 'identifier':
      return tables.add(['type', terms.value(node, 'type')]);
    case 'member':
      return tag.variant === 'field' ? terms.member(tag, 'value') : tables.add(['type', terms.value(node, 'type')]);
    case 'generic':
      return tables.add(['type', terms.value(tag.part('type'), 'type'), ...types(terms.typeArguments(tag))]);
    case 'index':
      return tag.is('generic')
        ? tables.add(['type', terms.value(tag.part('receiver'), 'type'), ...types(tag.parts('argument'))])
        : tables.add(['index', terms.type(tag.part('receiver') ?? tag.partsOrChildren('inner')[0]), -1]);
    case 'same':
      return terms.type(tag.partsOrChildren('inner')[0]);
    case 'typeof':
      return terms.value(tag.partsOrChildren('inner')[0]);
    case 'builtin':
      return tag.is('quoted')
        ? quotedType(tables, file.source.textOf(node), (name) => terms.name(name, tag.start, 'type'))
        : terms.builtin(tag, (argument) => terms.type(argument));
    case 'tuple': {
      // `(a, b T)` is two results.
      const eachName = (item: SyntaxNode): SyntaxNode[] => {
        const names = file.tags.on(item, 'parameter')?.parts('name') ?? [];
        return names.length > 1 ? names.map(() => item) : [item];
      };
      return terms.tuple(tag, types(tag.partsOrChildren('inner').flatMap(eachName)));
    }
    case 'union':
    case 'intersection':
      return tables.combine(tag.role, types(tag.partsOrChildren('inner')));
    default:
      return terms.value(node, 'type');
  }
}
