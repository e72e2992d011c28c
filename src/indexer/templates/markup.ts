// Reads HTML with code in it. An HTML parser cannot, since `{a < b}` and `title={f("x")}` are not HTML.

import { closingOf } from './brackets.js';
import { type Piece, pieceOf } from './translation.js';

export interface Attribute {
  name: string;
  start: number;
  /** Without its quotes. Braces are kept. */
  value?: Piece;
}

export interface OpeningTag {
  kind: 'open';
  name: string;
  start: number;
  attributes: Attribute[];
  /** It has no closing tag. */
  isEmpty: boolean;
  /** The text of a script or a style. */
  content?: Piece;
}

export type Markup =
  | OpeningTag
  | { kind: 'close'; name: string }
  /** `code` is what stands between braces. */
  | ({ kind: 'code' | 'text' } & Piece);

/** What opens code: Svelte and Astro have single braces, which also work inside tags. */
export type Braces = '{' | '{{';

export const VOID_ELEMENT = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;

export function matchAt(pattern: RegExp, text: string, offset: number): string {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0] ?? '';
}

/** The offset just past a string, or the end of the text. */
export function endOf(text: string, closer: string, offset: number): number {
  const at = text.indexOf(closer, offset);
  return at < 0 ? text.length : at + closer.length;
}

class MarkupReader {
  /** Once code is left open, none is looked for, or each brace would be followed to the end of the file. */
  private isBroken = false;

  constructor(
    private readonly text: string,
    private readonly braces: Braces,
    private at: number,
  ) {}

  *read(): Generator<Markup> {
    const { text } = this;
    const next = new RegExp(`<!--|<(/?)([a-z][\\w.:-]*)|${this.braces.replaceAll('{', '\\{')}`, 'gi');
    while (this.at < text.length) {
      next.lastIndex = this.at;
      const found = next.exec(text);
      yield { kind: 'text', ...pieceOf(text, this.at, found?.index ?? text.length) };
      if (!found) return;
      const { 0: token, 1: slash, 2: name, index } = found;
      this.at = next.lastIndex;
      if (token === '<!--') this.at = endOf(text, '-->', this.at);
      else if (name) yield slash ? { kind: 'close', name } : this.tag(name, index);
      else {
        this.at = this.endOfCode(index);
        if (!this.isBroken) yield { kind: 'code', ...pieceOf(text, next.lastIndex, this.at - token.length) };
      }
    }
  }

  private endOfCode(start: number): number {
    const { text, braces } = this;
    const close = this.isBroken ? -1 : braces === '{' ? closingOf(text, start) : text.indexOf('}}', start);
    this.isBroken = close < 0;
    return (this.isBroken ? start : close) + braces.length;
  }

  private tag(name: string, start: number): OpeningTag {
    const { text } = this;
    const attributes: Attribute[] = [];
    for (;;) {
      this.at += matchAt(/[\s/=]*/y, text, this.at).length;
      if (this.at >= text.length || '<>'.includes(text[this.at] as string)) break;
      attributes.push(this.attribute());
    }
    const isEmpty = text[this.at - 1] === '/' || VOID_ELEMENT.test(name);
    const tag: OpeningTag = { kind: 'open', name, start, attributes, isEmpty };
    if (text[this.at] === '>') this.at++;
    if (isEmpty || !/^(?:script|style|SCRIPT|STYLE)$/.test(name)) return tag;
    const close = text.indexOf(`</${name}`, this.at);
    tag.content = pieceOf(text, this.at, close < 0 ? text.length : close);
    this.at += tag.content.text.length;
    return tag;
  }

  private attribute(): Attribute {
    const start = this.at;
    if (this.braces === '{' && this.text[start] === '{') return { name: '', start, value: this.value() };
    const name = matchAt(/[^\s=<>/]+/y, this.text, start);
    const equals = matchAt(/\s*=\s*/y, this.text, start + name.length);
    this.at += name.length + equals.length;
    return { name, start, value: equals ? this.value() : undefined };
  }

  private value(): Piece {
    const { text } = this;
    const quote = matchAt(/["'`]/y, text, this.at);
    const start = this.at + quote.length;
    const isEnd = (character: string): boolean => (quote ? character === quote : /[\s>]/.test(character));
    let end = start;
    while (end < text.length && !isEnd(text[end] as string) && (quote || !text.startsWith('/>', end)))
      end = this.braces === '{' && text[end] === '{' ? this.endOfCode(end) : end + 1;
    this.at = end + quote.length;
    return pieceOf(text, start, end);
  }
}

export function readMarkup(text: string, braces: Braces, from = 0): Generator<Markup> {
  return new MarkupReader(text, braces, from).read();
}

/** The code between braces in an attribute's value. */
export function* codeIn(value: Piece | undefined, braces: Braces): Generator<Piece> {
  if (!value?.text.includes(braces)) return;
  for (const part of readMarkup(value.text, braces)) {
    if (part.kind === 'code') yield { text: part.text, start: value.start + part.start };
  }
}

/** The value of a tag's attribute: empty if it has none, and undefined if the tag lacks the attribute. */
export function attributeOf({ attributes }: OpeningTag, name: string): string | undefined {
  const attribute = attributes.find((each) => each.name === name);
  return attribute && (attribute.value?.text ?? '');
}
