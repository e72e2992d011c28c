import { closingOf, withoutStrings } from './brackets.js';
import { type Attribute, codeIn, type OpeningTag, readMarkup } from './markup.js';
import { ScriptWriter } from './script-writer.js';
import type { Piece, Translated } from './translation.js';

/** These name a function. */
const APPLIES = /^(?:use|transition|in|out|animate):([\w$.]+)/;
/** Without a value, these name a variable. */
const SHORTHAND = /^(?:bind|class|style):([\w$]+)$/;

function each(out: ScriptWriter, { text, start }: Piece): void {
  const at = [...withoutStrings(text).matchAll(/\sas\s(?!const\b)/g)].at(-1)?.index ?? text.length;
  const rest = text.slice(at + 4).trimStart();
  const end = /^[[{]/.test(rest) ? closingOf(rest, 0) + 1 : rest.search(/[^\w$]|$/);
  out.loop(rest.slice(0, end), { text: text.slice(0, at), start });
  const [index = ''] = /^[^(]*/.exec(rest.slice(end)) ?? [];
  out.locals(index);
  const key = rest.slice(end + index.length);
  out.expression({ text: key, start: start + text.length - key.length });
}

function awaited(out: ScriptWriter, { text, start }: Piece): void {
  const [promise = '', word, variable = ''] = text.split(/\s(then|catch)(?:\s|$)/);
  const piece = { text: promise, start };
  if (word === 'then' && /^\s*[\w$]+\s*$/.test(variable))
    out.statement(`const ${variable.trim()} = await (`, piece, ');');
  else {
    out.expression(piece);
    out.locals(variable);
  }
}

/** What stands between braces: an expression, or a tag such as `#each` or `@const`. */
function tag(out: ScriptWriter, { text, start }: Piece): void {
  const [head = '', word = ''] = /^\s*([#:/@][a-z]+)(?:\s+if\b)?/.exec(text) ?? [];
  const rest = { text: text.slice(head.length), start: start + head.length };
  if (word === '#snippet') out.statement('function ', rest, ' ');
  if (word.startsWith('#')) out.open(start, word);
  if (word.startsWith('/')) {
    out.put(start, '');
    out.close(word.replace('/', '#'));
  } else if (word === '#each') each(out, rest);
  else if (word === '#await') awaited(out, rest);
  else if (word === ':then' || word === ':catch') out.locals(rest.text);
  else if (word === '@const') out.statement('const ', rest, ';');
  else if (word !== '#snippet') out.expression(rest);
}

function attribute(out: ScriptWriter, { name, start, value }: Attribute): void {
  const applied = APPLIES.exec(name)?.[1];
  const variable = value ? undefined : SHORTHAND.exec(name)?.[1];
  if (applied) out.expression({ text: `${applied}(..._)`, start });
  if (variable) out.expression({ text: variable, start });
  if (name.startsWith('let:')) out.locals(value?.text.slice(1, -1) ?? name.slice(4));
  else for (const code of codeIn(value, '{')) tag(out, code);
}

function element(out: ScriptWriter, opening: OpeningTag): void {
  const { name, start, attributes, isEmpty } = opening;
  const declares = attributes.some((each) => each.name.startsWith('let:'));
  if (declares) out.open(start, name);
  else out.pass(opening);
  if (/^[A-Z][\w.]*$|^\w+\.[\w.]+$/.test(name)) out.put(start, `${name}(..._);`);
  for (const each of attributes) attribute(out, each);
  if (declares && isEmpty) out.close(name);
  out.script(opening);
}

export function translateSvelte(text: string): Translated {
  const out = new ScriptWriter(text);
  for (const part of readMarkup(text, '{')) {
    if (part.kind === 'open') element(out, part);
    else if (part.kind === 'close') out.close(part.name);
    else if (part.kind === 'code') tag(out, part);
  }
  return out.finish();
}
