import type { DefinitionKind } from '../../model/code.js';
import type { Declaration } from './declaration.js';
import { type SymbolKind, wordsOf } from './links.js';
import type { TaggedFile } from './scopes.js';
import { unquoted } from './source-text.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag } from './tags.js';

const MAX_WRAPPING = 8;

/** The node inside any parentheses, pointers and the like. */
export function unwrapped({ tags }: TaggedFile, node: SyntaxNode): SyntaxNode {
  let inner = node;
  for (let depth = 0; depth < MAX_WRAPPING; depth++) {
    const tag = tags.terms.get(inner.id);
    const isWrapping = tag?.role === 'same' || (tag?.variant === 'results' && inner.namedChildCount === 1);
    const next = isWrapping ? tag.partsOrChildren('inner')[0] : undefined;
    if (!next) break;
    inner = next;
  }
  return inner;
}

/** The node that holds the last word of a callee or a type: `c` in `a.b.c<T>`. */
export function nameNodeOf(file: TaggedFile, node: SyntaxNode): SyntaxNode | undefined {
  let inner: SyntaxNode | undefined = node;
  for (let depth = 0; inner && depth < MAX_WRAPPING; depth++) {
    inner = unwrapped(file, inner);
    const tag = file.tags.terms.get(inner.id);
    if (tag?.role === 'member') return tag.part('name');
    if (tag?.role === 'generic') inner = tag.part('type');
    else if (tag?.role === 'index' && tag.is('generic')) inner = tag.part('receiver');
    else return tag && ['identifier', 'self', 'super'].includes(tag.role) ? inner : undefined;
  }
  return undefined;
}

export function ownerNameOf(file: TaggedFile, owner: SyntaxNode): string {
  const text = unquoted(file.source.textOf(nameNodeOf(file, owner) ?? owner));
  return wordsOf(text).at(-1)?.replace(/\s+/g, ' ').slice(0, 100) ?? text;
}

/** The function or the class that a declaration's value is, if it is written right there. */
export function literalValueOf(file: TaggedFile, tag: SyntaxTag): SyntaxTag | undefined {
  const value = tag.part('value');
  if (!value) return undefined;
  const inner = unwrapped(file, value);
  const object = file.tags.on(inner, 'object');
  return file.tags.on(inner, 'function') ?? (object?.variant === 'class' ? object : undefined);
}

/** Whether a value is another module or a part of one, as in `require('a').b`. */
export function isRequired(file: TaggedFile, value: SyntaxNode | undefined): boolean {
  let node = value;
  for (let depth = 0; node && depth < MAX_WRAPPING; depth++) {
    const tag = file.tags.terms.get(unwrapped(file, node).id);
    if (tag?.role === 'require') return true;
    node = tag?.role === 'member' ? tag.part('receiver') : undefined;
  }
  return false;
}

/** Only variables outside functions are listed, and of a class's only the constants. */
function variableKindOf({ name, kind, parent }: Declaration, tag: SyntaxTag): DefinitionKind | undefined {
  if (tag.role !== 'definition' || !parent?.isOpen || kind === 'import') return undefined;
  if (tag.variant === 'constant' || /^_*[A-Z][A-Z\d_]+$/.test(name)) return 'constant';
  return parent.isType ? undefined : 'variable';
}

/** The kind that a declaration is listed with, judged by where it stands and what it holds; undefined for none. */
export function definitionKindOf(
  file: TaggedFile,
  declaration: Declaration,
  tag: SyntaxTag,
): DefinitionKind | undefined {
  if (tag.is('unlisted')) return undefined;
  const { name, parent, ownerName } = declaration;
  let kind = (tag.role === 'definition' ? tag.variant : 'variable') as DefinitionKind;
  if (kind === 'variable' || kind === 'constant') {
    const literal = declaration.steps?.length ? undefined : literalValueOf(file, tag);
    if (!literal) return variableKindOf(declaration, tag);
    kind = literal.role === 'function' ? 'function' : 'class';
  }
  if (kind === 'function' && (parent?.isType || ownerName)) kind = 'method';
  return kind === 'method' && file.grammar.constructors?.includes(name) ? 'constructor' : kind;
}

export function symbolKindOf(tag: SyntaxTag): SymbolKind {
  if (tag.role !== 'definition') return 'variable';
  if (tag.is('mixin')) return 'class';
  switch (tag.variant as DefinitionKind) {
    case 'function':
    case 'method':
      return 'function';
    case 'class':
    case 'enum':
      return 'class';
    case 'type':
      return tag.is('distinct') ? 'class' : 'alias';
    case 'constructor':
    case 'interface':
    case 'module':
      return tag.variant as SymbolKind;
    default:
      return 'variable';
  }
}

/** The nodes around a definition that belong to it, such as `export`, innermost first. */
export function wrappersOf({ tags }: TaggedFile, node: SyntaxNode): SyntaxTag[] {
  const wrappers: SyntaxTag[] = [];
  for (let outer = node.parent; outer && wrappers.length < MAX_WRAPPING; outer = outer.parent) {
    const wrapper = tags.on(outer, 'wrapper');
    if (!wrapper) break;
    wrappers.push(wrapper);
  }
  return wrappers;
}
