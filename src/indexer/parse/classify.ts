import type { DefinitionKind } from '../../common/code.js';
import { type SymbolKind, wordsOf } from './links.js';
import type { Mark } from './marks.js';
import type { Declaration, FileInput } from './scopes.js';
import type { Node } from './syntax.js';

const MAX_WRAPPING = 8;

/** The node inside any parentheses, pointers and the like. */
export function unwrapped({ marks }: FileInput, node: Node): Node {
  let inner = node;
  for (let depth = 0; depth < MAX_WRAPPING; depth++) {
    const mark = marks.terms.get(inner.id);
    const isWrapping = mark?.role === 'same' || (mark?.variant === 'results' && inner.namedChildCount === 1);
    const next = isWrapping ? mark.partsOrChildren('inner')[0] : undefined;
    if (!next) break;
    inner = next;
  }
  return inner;
}

/** The node that holds the last word of a callee or a type: `c` in `a.b.c<T>`. */
export function nameNodeOf(file: FileInput, node: Node): Node | undefined {
  let inner: Node | undefined = node;
  for (let depth = 0; inner && depth < MAX_WRAPPING; depth++) {
    inner = unwrapped(file, inner);
    const mark = file.marks.terms.get(inner.id);
    if (mark?.role === 'member') return mark.part('name');
    if (mark?.role === 'generic') inner = mark.part('type');
    else if (mark?.role === 'index' && mark.is('generic')) inner = mark.part('receiver');
    else return mark && ['identifier', 'self', 'super'].includes(mark.role) ? inner : undefined;
  }
  return undefined;
}

export function ownerNameOf(file: FileInput, owner: Node): string {
  const text = file.source.textOf(nameNodeOf(file, owner) ?? owner);
  return wordsOf(text).at(-1)?.replace(/\s+/g, ' ').slice(0, 100) ?? text;
}

/** The function or the class that a declaration's value is, if it is written right there. */
export function literalValueOf(file: FileInput, mark: Mark): Mark | undefined {
  const value = mark.part('value');
  if (!value) return undefined;
  const inner = unwrapped(file, value);
  const object = file.marks.on(inner, 'object');
  return file.marks.on(inner, 'function') ?? (object?.variant === 'class' ? object : undefined);
}

/** Whether a value is another module or a part of one, as in `require('a').b`. */
export function isRequired(file: FileInput, value: Node | undefined): boolean {
  let node = value;
  for (let depth = 0; node && depth < MAX_WRAPPING; depth++) {
    const mark = file.marks.terms.get(unwrapped(file, node).id);
    if (mark?.role === 'require') return true;
    node = mark?.role === 'member' ? mark.part('receiver') : undefined;
  }
  return false;
}

/** The kind that a declaration is listed with, judged by where it stands and what it holds; undefined for none. */
export function definitionKindOf(file: FileInput, declaration: Declaration, mark: Mark): DefinitionKind | undefined {
  if (mark.is('unlisted')) return undefined;
  const { name, parent, ownerName } = declaration;
  let kind = (mark.role === 'definition' ? mark.variant : 'variable') as DefinitionKind;
  if (kind === 'variable' || kind === 'constant') {
    const literal = declaration.steps?.length ? undefined : literalValueOf(file, mark);
    if (literal) kind = literal.role === 'function' ? 'function' : 'class';
    else if (mark.role !== 'definition' || !parent?.isOpen || declaration.kind === 'import') return undefined;
    else if (/^_*[A-Z][A-Z\d_]+$/.test(name)) return 'constant';
    else return parent.isType && kind === 'variable' ? undefined : kind;
  }
  if (kind === 'function' && (parent?.isType || ownerName)) kind = 'method';
  return kind === 'method' && file.grammar.constructors?.includes(name) ? 'constructor' : kind;
}

export function symbolKindOf(mark: Mark): SymbolKind {
  if (mark.role !== 'definition') return 'variable';
  if (mark.is('mixin')) return 'class';
  switch (mark.variant as DefinitionKind) {
    case 'function':
    case 'method':
      return 'function';
    case 'class':
    case 'enum':
      return 'class';
    case 'type':
      return mark.is('distinct') ? 'class' : 'alias';
    case 'constructor':
    case 'interface':
    case 'module':
      return mark.variant as SymbolKind;
    default:
      return 'variable';
  }
}

/** The nodes around a definition that belong to it, such as `export`, innermost first. */
export function wrappersOf({ marks }: FileInput, node: Node): Mark[] {
  const wrappers: Mark[] = [];
  for (let outer = node.parent; outer && wrappers.length < MAX_WRAPPING; outer = outer.parent) {
    const wrapper = marks.on(outer, 'wrapper');
    if (!wrapper) break;
    wrappers.push(wrapper);
  }
  return wrappers;
}
