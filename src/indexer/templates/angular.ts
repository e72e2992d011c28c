import { posix } from 'node:path';
import { pascalCase } from '../../common/casing.js';
import { closingOf, withoutStrings } from './brackets.js';
import { type Attribute, codeIn, type OpeningTag, readMarkup } from './markup.js';
import { ScriptWriter } from './script-writer.js';
import { breaksIn, type Piece, type Translated } from './translation.js';

const CONTROL_FLOW = /@(?:let\s([^;]{1,2000});|(?:else\s+)?[a-z]+\s*([({]))|\}/g;
const INLINE_TEMPLATE = /(?<=\btemplate:\s{0,20})(?:`[^`]*`|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")/g;
const SELF = '$component';
/** A member may be named after one of TypeScript's keywords. */
const KEYWORD_MEMBER = /(?<![\w$.])(?:this\.|(?=(?:delete|export|import|continue|new)[.(]))/g;

/** Turns `a | date: b` into a list of `a`, a call of the pipe and `b`. */
function withoutPipes(code: string): string {
  let [plain, done, depth] = ['', 0, 0];
  const pipeDepths = new Set<number>();
  for (const { 0: token, 1: pipe, index } of withoutStrings(code).matchAll(/\|\||\|\s*([\w$]+)|[:()[\]{}]/g)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) pipeDepths.delete(depth--);
    else if (pipe || (token === ':' && pipeDepths.has(depth))) {
      plain += `${code.slice(done, index)},${breaksIn(token)}${pipe ? `require('pipe:${pipe}').transform(..._)` : ''}`;
      done = index + token.length;
      pipeDepths.add(depth);
    }
  }
  return plain + code.slice(done);
}

class AngularWriter extends ScriptWriter {
  /** Elements that are given names, as by `#input`. Those are in scope in the whole template. */
  private readonly references: string[] = [];

  /** A block in which the names are the members of a component. */
  translate(component: string): string {
    for (const part of readMarkup(this.text, '{{')) {
      if (part.kind === 'open') this.element(part);
      else if (part.kind === 'close') this.close(part.name);
      else if (part.kind === 'code') this.expression(part);
      else this.controlFlow(part);
    }
    this.closeAll();
    this.put(this.text.length, '');
    for (const name of this.references) this.names.delete(name);
    this.names.delete(SELF);
    return `{const ${SELF} = require(${JSON.stringify(component)}); ${this.membersOf(component)}${this.code}}`;
  }

  override statement(before: string, { text, start }: Piece, after: string): void {
    super.statement(before, { text: withoutPipes(text).replace(KEYWORD_MEMBER, `${SELF}?.`), start }, after);
  }

  private element(tag: OpeningTag): void {
    const { name, start, attributes, isEmpty } = tag;
    const declares = name.includes('-') || attributes.some((each) => each.name.startsWith('*'));
    if (declares) this.open(start, name);
    else this.pass(tag);
    const component = /^(?!ng-)\w+-[\w-]+$/.test(name) ? this.construct(name, start) : '';
    for (const attribute of attributes) this.attribute(attribute, component);
    if (declares && isEmpty) this.close(name);
  }

  /** Makes an object of the class that has a selector, and returns the object's name. */
  private construct(selector: string, offset: number): string {
    const name = pascalCase(selector);
    this.put(offset, `const ${name} = require('selector:${selector}'); const $${name} = new ${name}(..._);`);
    return `$${name}`;
  }

  private attribute({ name, start, value }: Attribute, component: string): void {
    const [, sign = '', key = ''] = /^([[(*#]*)([a-z][\w-]*)[\])]*$/i.exec(name) ?? [];
    if (/^(?!ng[A-Z])[a-z]+[A-Z]\w*$/.test(key) && sign !== '#') {
      this.put(start, '{');
      this.construct(key, start);
      this.add('}');
    }
    if (component && sign !== '#' && sign !== '*' && /^\w+$/.test(key))
      this.put(start, sign === '(' ? `void ${component}.${key};` : `${component}.${key} = _;`);
    if (sign === '#') this.references.push(key);
    else if (/^let-\w+$/.test(name)) this.locals(name.slice(4));
    else if (!value) return;
    else if (sign === '*') this.clauses(value);
    else if (name.startsWith('(')) this.statement('{', value, '}');
    else if (name.startsWith('[')) this.expression(value);
    else for (const code of codeIn(value, '{{')) this.expression(code);
  }

  /** Blocks such as `@if (a) { … }`, which stand in the text between tags. */
  private controlFlow({ text, start }: Piece): void {
    let done = 0;
    for (const { 0: token, 1: declared, 2: bracket, index } of text.matchAll(CONTROL_FLOW)) {
      if (index < done || /\w/.test(text[index - 1] ?? '')) continue;
      if (declared) this.statement('const ', { text: declared, start: start + index + 5 }, ';');
      else if (bracket) this.open(start + index, '@');
      else this.close('@');
      if (bracket !== '(') continue;
      const from = index + token.length;
      done = closingOf(text, from - 1);
      if (done < 0) return;
      this.clauses({ text: text.slice(from, done), start: start + from });
    }
  }

  /** What a block or a structural directive is given, as in `let user of users; trackBy: byId`. */
  private clauses({ text, start }: Piece): void {
    for (const { 0: clause, index } of withoutStrings(text).matchAll(/[^;]+/g)) {
      const part = (from: number, to = clause.length): Piece => ({
        text: text.slice(index + from, index + to),
        start: start + index + from,
      });
      const loop = /^\s*(?:let\s+)?([\w$]+)\s+of\s/.exec(clause);
      const alias = /(?:^|\s)as\s+([\w$]+)\s*$/.exec(clause);
      const label = index > 0 || /^\s*when\s/.test(clause) ? /^\s*\w+\s*[:\s]/.exec(clause)?.[0] : '';
      const end = alias?.index ?? clause.search(/\s(?:else|then)\s|$/);
      if (loop) this.loop(loop[1] as string, part(loop[0].length, end));
      else if (/^\s*let\s/.test(clause)) this.locals(clause.replace(/\blet\s|=[^,]*/g, ''));
      else if (alias && index === 0) this.statement(`const ${alias[1]} = (`, part(0, end), ');');
      else if (!/^\s*(?:(?:prefetch|hydrate)\s+)?(?:on|minimum|after|else|then)\s/.test(clause))
        this.expression(part(label?.length ?? 0, end));
      if (alias && (loop || index > 0)) this.locals(alias[1] as string);
    }
  }
}

/** A template in a file of its own. Its component is the class that names the file. */
export function translateAngular(text: string, path: string): Translated {
  return { code: new AngularWriter(text).translate(`template:${posix.basename(path)}`) };
}

/** TypeScript with the templates in its `@Component` decorators turned into functions. */
export function translateAngularComponent(text: string): Translated {
  const pieces = text.split(/(?=@Component\()/).map((piece) => {
    const end = piece.startsWith('@Component(') ? closingOf(piece, '@Component'.length) : -1;
    const name = end < 0 ? undefined : /\bclass\s+([\w$]+)/.exec(piece.slice(end))?.[1];
    if (!name) return piece;
    const translate = (quoted: string): string =>
      `[() => ${new AngularWriter(quoted.slice(1, -1)).translate(`component:${name}`)}]`;
    return piece.slice(0, end).replace(INLINE_TEMPLATE, translate) + piece.slice(end);
  });
  return { code: pieces.join('') };
}
