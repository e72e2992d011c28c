// Calls, annotations and literals of any language in one shape: a name, a receiver, and arguments by position or key.
import { nameNodeOf, unwrapped } from '../classify.js';
import type { FileScopes } from '../scopes.js';
import type { SyntaxNode } from '../syntax.js';
import type { SyntaxTag } from '../tags.js';

export interface Call {
  /** `{}` for an object literal. */
  name: string;
  node: SyntaxNode;
  /** Where its name stands, which is after its receiver. */
  start: number;
  end: number;
  receiver?: SyntaxNode;
  /** A block after the arguments is the last of them. */
  args: SyntaxNode[];
  /** Keyword arguments, and the pairs of any argument that is an object or a hash. */
  options: Map<string, SyntaxNode>;
}

const KEY = /^(?:(["'])(.*?)\1\s*(?:=>|:)|:(\w+)\s*=>|(\w+)\s*(?:=(?![=>])|:(?!:)))/;
const MEMBER_WITHOUT_KEY = /^(?:async\s+)?(\w+)(?:$|\s*\()/;
const OPENS_LIST = /^(?:[[{(]|%[wi][[(]|(?:arrayOf|listOf|array)\(|new\s*\w*\[\])/;
const LONGEST_KEY = 200;

const headOf = ({ source }: FileScopes, { startIndex, endIndex }: SyntaxNode): string =>
  source.text.slice(startIndex, Math.min(endIndex, startIndex + LONGEST_KEY));

/** The expression itself, without the nodes that only hold it. */
export function bare(file: FileScopes, node: SyntaxNode): SyntaxNode {
  const inner = unwrapped(file, node);
  if (file.tags.terms.has(inner.id) || isBlock(file, inner) || inner.namedChildCount !== 1) return inner;
  const [only] = inner.namedChildren as [SyntaxNode];
  const opening = file.source.text.slice(inner.startIndex, only.startIndex);
  // JSX puts an attribute's expression in braces.
  const isHolder = opening === '' ? only.endIndex === inner.endIndex : opening === '{' && file.tags.terms.has(only.id);
  return isHolder ? bare(file, only) : inner;
}

export function isBlock({ tags }: FileScopes, node: SyntaxNode): boolean {
  return !!(tags.on(node, 'function') ?? tags.on(node, 'scope') ?? tags.on(node, 'definition'));
}

/** The items of a list, a tuple, an object or a hash. */
export function itemsOf(file: FileScopes, node: SyntaxNode): SyntaxNode[] | undefined {
  const head = headOf(file, node);
  if (isBlock(file, node) || !OPENS_LIST.test(head)) return undefined;
  let list = node;
  // Such as `[]string{…}` and `arrayOf(…)`, whose items are in their last child.
  for (let last = list.namedChildren.at(-1); last?.endIndex === node.endIndex; last = list.namedChildren.at(-1))
    list = last;
  return file.tags.childrenOf(list);
}

function pairOf(file: FileScopes, node: SyntaxNode): [key: string, value: SyntaxNode] | undefined {
  const [, , quoted, symbol, word] = KEY.exec(headOf(file, node)) ?? [];
  const key = quoted ?? symbol ?? word;
  const value = key === undefined ? undefined : node.namedChildren.at(-1);
  if (!value) return undefined;
  return value.startIndex === node.startIndex && value.endIndex === node.endIndex
    ? pairOf(file, value)
    : [key as string, bare(file, value)];
}

function addPairs(file: FileScopes, holder: SyntaxNode, items: SyntaxNode[], options: Call['options']): void {
  for (const item of items) {
    const short = file.tags.on(holder, 'object') && MEMBER_WITHOUT_KEY.exec(headOf(file, item))?.[1];
    const pair = short ? ([short, item] as const) : pairOf(file, item);
    if (pair) options.set(...pair);
  }
}

function withArguments(file: FileScopes, nodes: SyntaxNode[]): Pick<Call, 'args' | 'options'> {
  const [args, options]: [Call['args'], Call['options']] = [[], new Map()];
  for (const node of nodes) {
    const pair = pairOf(file, node);
    const value = pair ? undefined : bare(file, node);
    const items = value && itemsOf(file, value);
    if (pair) options.set(...pair);
    else if (value && items && (file.tags.on(value, 'object') || (items[0] && pairOf(file, items[0]))))
      addPairs(file, value, items, options);
    else if (value) args.push(value);
  }
  return { args, options };
}

function calleeOf(tag: SyntaxTag): SyntaxNode | undefined {
  return tag.role === 'call' ? tag.part('callee') : (tag.part('type') ?? tag.part('callee'));
}

/** The name of what a tag calls or constructs, as Go's `cobra.Command{…}` does too. */
export function calledName(file: FileScopes, tag: SyntaxTag): SyntaxNode | undefined {
  const isLiteral = tag.role === 'cast' && file.source.text[tag.end - 1] === '}';
  if ((tag.role !== 'call' && tag.role !== 'new' && !isLiteral) || tag.is('silent')) return undefined;
  const callee = calleeOf(tag);
  return callee ? nameNodeOf(file, callee) : tag.part('name');
}

function receiverOf(file: FileScopes, tag: SyntaxTag): SyntaxNode | undefined {
  const callee = calleeOf(tag);
  if (!callee) return tag.part('receiver');
  let term = file.tags.terms.get(unwrapped(file, callee).id);
  if (term?.role === 'generic') term = file.tags.terms.get((term.part('type') ?? callee).id);
  return term?.role === 'member' ? term.part('receiver') : undefined;
}

function argumentsOf(file: FileScopes, tag: SyntaxTag): SyntaxNode[] {
  const children = tag.node.namedChildren;
  const last = children.at(-1);
  if (tag.role === 'cast') return last ? file.tags.childrenOf(last) : [];
  // The attributes of an element.
  if (file.source.text[tag.start] === '<') return children.slice(1);
  return last && file.tags.on(last, 'scope') ? [...tag.arguments(), last] : tag.arguments();
}

export function callAt(file: FileScopes, node: SyntaxNode): Call | undefined {
  const tag = file.tags.terms.get(node.id);
  const name = tag && calledName(file, tag);
  if (!tag || !name) return undefined;
  const receiver = receiverOf(file, tag);
  // What stands between an element's tags belongs to it.
  const isOpeningTag = file.source.text[tag.start] === '<' && file.source.text[tag.end - 2] !== '/';
  return {
    name: file.source.textOf(name),
    node,
    start: name.startIndex,
    end: isOpeningTag ? (node.parent?.endIndex ?? tag.end) : tag.end,
    receiver: receiver && bare(file, receiver),
    ...withArguments(file, argumentsOf(file, tag)),
  };
}

export function objectAt(file: FileScopes, node: SyntaxNode): Call {
  return { name: '{}', node, start: node.startIndex, end: node.endIndex, ...withArguments(file, [node]) };
}

/** A call and those that it is chained to, the last one first. */
export function chainOf(file: FileScopes, node: SyntaxNode | undefined): Call[] {
  const calls: Call[] = [];
  for (let call = node && callAt(file, node); call; call = call.receiver && callAt(file, call.receiver))
    calls.push(call);
  return calls;
}

/** The annotations in a decorator or a list of attributes, each with or without arguments. */
export function annotationsIn(file: FileScopes, node: SyntaxNode, isWanted: (name: string) => boolean): Call[] {
  const { text } = file.source;
  const children = file.tags.childrenOf(node);
  const last = children.length > 1 ? children.at(-1) : undefined;
  const list = last && text[last.startIndex] === '(' ? last : undefined;
  const written = text.slice(node.startIndex, list?.startIndex ?? node.endIndex);
  const isMarker = /^@?[\w.:\\]+$/.test(written);
  if (!list && !isMarker) return children.flatMap((child) => annotationsIn(file, child, isWanted));
  const name = /(\w+)(?:<.*>)?\s*$/.exec(written.slice(-LONGEST_KEY))?.[1];
  if (!name || !isWanted(name)) return [];
  const tag = file.tags.terms.get(node.id);
  const receiver = tag?.role === 'call' ? receiverOf(file, tag) : undefined;
  const args = withArguments(file, list ? file.tags.childrenOf(list) : []);
  return [{ name, node, start: node.startIndex, end: node.endIndex, receiver, ...args }];
}
