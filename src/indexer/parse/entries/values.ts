// What an argument says, as far as its own file tells.
import { nameNodeOf } from '../classify.js';
import type { Declaration } from '../declaration.js';
import { wordsOf } from '../links.js';
import type { FileScopes } from '../scopes.js';
import type { SyntaxNode } from '../syntax.js';
import { bare, callAt, isBlock, itemsOf } from './calls.js';
import { PLACEHOLDER } from './wiring.js';

const MAX_DEPTH = 6;
const MAX_LENGTH = 400;
const STRING = /^([rRbBuUfF@$]{0,2})#*("""|'''|["'`])(.*)\2#*$/s;
const NAME = /^[\w$@]+(?:(?:\.|::|->)\w+)*$/;
const UNKNOWN_TEXT = `\${…}`;

/** The declaration of a plain name, or of a member of `this` or of a type in this file. */
function declarationNamed(file: FileScopes, name: string, offset: number): Declaration | undefined {
  const [first = '', ...rest] = name.split(/\.|::|->/);
  const found = file.lookUp(first, offset, 'value');
  const held = 'local' in found ? found.local : found.scope.names?.get(first)?.[0];
  const start = /^(?:\$?this|self|static)$/.test(first) ? file.selfHolder(file.scopeAt(offset)) : held;
  return rest.reduce((holder, word) => holder?.names?.get(word)?.[0], start ?? file.root.names?.get(first)?.[0]);
}

export function declarationAt(file: FileScopes, node: SyntaxNode): Declaration | undefined {
  const text = node.endIndex - node.startIndex < MAX_LENGTH ? file.source.textOf(node) : '';
  return NAME.test(text) ? declarationNamed(file, text, node.startIndex) : undefined;
}

/** What a variable is first given. A parameter's default does not count. */
export function initialValueOf(file: FileScopes, declaration: Declaration | undefined): SyntaxNode | undefined {
  const isPlain = declaration?.kind === 'variable' && !declaration.steps?.some(({ op }) => op !== 'result');
  const { tag } = (isPlain && declaration) || {};
  const value = tag?.role === 'parameter' || tag?.is('element') ? undefined : tag?.part('value');
  return value && bare(file, value);
}

function valueNamed(file: FileScopes, name: string, offset: number, depth: number): string {
  if (!NAME.test(name)) return UNKNOWN_TEXT;
  const value = initialValueOf(file, declarationNamed(file, name, offset));
  const text = value && textAt(file, value, depth + 1);
  return text === undefined || text === UNKNOWN_TEXT ? `\${${name}}` : text;
}

function interpolationIn({ grammar }: FileScopes, prefix: string, quote: string): RegExp | undefined {
  if (/[fF$]/.test(prefix)) return /(?<!\{)\{([^{}]+)\}/g;
  if (quote === '`') return PLACEHOLDER;
  if (quote !== '"') return undefined;
  return { ruby: /#\{([^{}]*)\}/g, kotlin: /\$\{([^{}]*)\}|\$(\w+)/g, php: /\{(\$[^{}]*)\}|(\$\w+)/g }[
    grammar.language
  ];
}

/** A string's text with `${name}` for each part that is not known. Undefined for what is plainly no string. */
export function textAt(file: FileScopes, node: SyntaxNode, depth = 0): string | undefined {
  if (depth > MAX_DEPTH || node.endIndex - node.startIndex > MAX_LENGTH || isBlock(file, node)) return undefined;
  const source = file.source.textOf(node);
  if (/^:\w+$/.test(source)) return source.slice(1);
  if (/^\d|^(?:null|nil|None|true|false)$/.test(source)) return undefined;
  if (NAME.test(source)) return valueNamed(file, source, node.startIndex, depth);
  const textOf = (part: SyntaxNode): string => textAt(file, bare(file, part), depth + 1) ?? UNKNOWN_TEXT;
  const [left, right] = node.namedChildren;
  const operator = left && right && file.source.text.slice(left.endIndex, right.startIndex);
  const isJoined = operator && left.startIndex === node.startIndex && /^\s*\+\s*$|^\s+\.?\s*$/.test(operator);
  if (left && right && (isJoined || (operator === '.' && file.grammar.language === 'php')))
    return node.namedChildren.map(textOf).join('');
  const [, prefix = '', quote = '', content] = STRING.exec(source) ?? [];
  if (content !== undefined) {
    const inside = interpolationIn(file, prefix, quote);
    const filled = (_: string, braced?: string, plain?: string): string =>
      valueNamed(file, (braced ?? plain ?? '').trim(), node.startIndex, depth);
    return inside ? content.replace(inside, filled) : content;
  }
  // Such as `Sprintf("/users/%d", id)` and `endpointFor('api/users')`.
  const [first] = callAt(file, node)?.args ?? [];
  const inner = first && textOf(first);
  if (inner?.includes('/')) return inner.replace(/%[sdv]|\{\d*\}/g, () => UNKNOWN_TEXT);
  return itemsOf(file, node) ? undefined : UNKNOWN_TEXT;
}

/** The text of a string, or of each one in a list. */
export function textsAt(file: FileScopes, node: SyntaxNode): string[] {
  const list = initialValueOf(file, declarationAt(file, node)) ?? node;
  const source = file.source.textOf(list);
  if (/^%[wi]/.test(source)) return source.slice(3, -1).trim().split(/\s+/);
  return (itemsOf(file, list) ?? [node]).flatMap((item) => textAt(file, bare(file, item)) ?? []);
}

/** The last word of a name or a type as it is written: `Paid` in `events.Paid<T>`, `Paid::class` and `"Paid"`. */
export function lastWordOf(text: string): string | undefined {
  return wordsOf(text.replace(/(?:::|\.)class\b.*|<.*|[&*?'"`]/g, '')).at(-1);
}

/** The name of the event that an argument stands for: its class if it is an object, or else its own name. */
export function symbolAt(file: FileScopes, node: SyntaxNode): string | undefined {
  const declaration = declarationAt(file, node);
  const isLocal = declaration?.kind === 'variable' && declaration.visibleFrom >= 0;
  const meant = isLocal ? (initialValueOf(file, declaration) ?? declaration.tag?.part('type')) : node;
  const name = meant && (callAt(file, meant)?.name ?? file.source.textOf(nameNodeOf(file, meant) ?? meant));
  const word = name && lastWordOf(name === 'class' ? file.source.textOf(meant) : name);
  return word && /^[\w:-]+$/.test(word) ? word : undefined;
}
