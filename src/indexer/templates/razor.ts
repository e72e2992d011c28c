import { posix } from 'node:path';
import { closingOf, contained } from './brackets.js';
import { endOf, matchAt, VOID_ELEMENT } from './markup.js';
import { type Translated, Translation } from './translation.js';

const DIRECTIVE =
  /(using(?! *\()|model|inject|inherits|layout|implements|page|namespace|attribute|typeparam|rendermode|\w+TagHelper|tagHelperPrefix)(?:[ \t]+(.*)|$)/my;
const STATEMENT = /(?:if|for|foreach|while|switch|using|lock|try|do)\b|\{/y;
const CONTINUATION = /\s*(?:else|catch|finally)\b/y;
const IN_MARKUP =
  /@\*|@@|(?<!\w)@|@(?=\()|<(\/?)([a-z][\w.:-]*)|\/?>|(?<=\s)([a-z][\w-]*)="(?=\w[\w.]*"|\(?[\w, ]*\)? *=>)|\n/gi;
const IN_CODE =
  /@\*|\$?@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){1,6}'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[{}]|@:|@?<(?=[a-zA-Z])|@/g;
/** Code and markup that are nested deeper are read as markup, so that the stack cannot overflow. */
const MAX_DEPTH = 200;

/**
 * Writes a view or a component as a class. Markup becomes the body of a lambda in a field without a name, so that its
 * uses are the class's own.
 */
class RazorWriter extends Translation {
  private at = 0;
  private depth = 0;
  private isInLambda = false;
  private isBroken = false;

  constructor(
    text: string,
    private readonly hasComponents: boolean,
  ) {
    super(text);
  }

  /** Reads markup to the end of the file, of a line or of the element that starts here. */
  markup(until: 'end' | 'line' | 'element'): void {
    let [root, tag, open] = ['', '', 0];
    for (let found = this.next(IN_MARKUP); found; found = this.next(IN_MARKUP)) {
      const { 0: token, 1: slash, 2: name, 3: parameter, index } = found;
      if (token === '\n' && until === 'line') return;
      if (token === '@*') this.at = endOf(this.text, '*@', this.at);
      else if (token === '@') this.transition(until === 'end');
      else if (parameter) this.parameter(tag, parameter, index);
      else if (name) {
        root ||= name;
        tag = slash ? '' : name;
        if (name === root) open += slash ? -1 : 1;
        if (this.isComponent(tag)) this.statement(index, `new ${tag}();`);
      } else if (token.endsWith('>')) {
        if (tag === root && (token === '/>' || VOID_ELEMENT.test(tag))) open--;
        tag = '';
        if (until === 'element' && open <= 0) return;
      }
    }
  }

  /** Adds to the class's own members. */
  member(offset: number, code: string): void {
    if (this.isInLambda) this.add('};');
    this.isInLambda = false;
    this.put(offset, code);
  }

  private statement(offset: number, code: string): void {
    this.put(offset, '');
    if (this.depth === 0) this.openLambda();
    this.add(code);
  }

  private openLambda(): void {
    if (!this.isInLambda) this.add('object _ = () => {');
    this.isInLambda = true;
  }

  private next(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    this.at = found ? pattern.lastIndex : this.text.length;
    return found;
  }

  private isComponent(tag: string): boolean {
    return this.hasComponents && /^[A-Z][\w.]*$/.test(tag);
  }

  /** A component's parameter may be given code without an `@`, and a tag helper one of the model's members. */
  private parameter(tag: string, name: string, offset: number): void {
    if (this.isComponent(tag) && /^[A-Z]/.test(name)) this.attributeValue(offset);
    else if (/^asp-(?:validation-)?for$/.test(name)) this.attributeValue(offset, 'Model.');
  }

  private attributeValue(offset: number, receiver = ''): void {
    const code = matchAt(/(?:\([^()]{0,500}\)|[^"]){0,2000}/y, this.text, this.at);
    if (code.startsWith('@')) return;
    this.at += code.length;
    this.expression(offset, receiver + code);
  }

  private expression(offset: number, code: string): void {
    const kept = contained(code);
    if (kept.trim()) this.statement(offset, `_ = ${kept};`);
  }

  /** What follows an `@`. */
  private transition(isTopLevel: boolean): void {
    const { text, at } = this;
    const directive = isTopLevel && /^\s*$/.test(text[at - 2] ?? '') && matchAt(DIRECTIVE, text, at);
    const members = isTopLevel && matchAt(/(?:code|functions)\s*\{/y, text, at);
    const attribute = this.hasComponents && matchAt(/[a-z][\w:-]*="/y, text, at);
    this.at += (directive || members || attribute || matchAt(/section\s+\w+/y, text, at)).length;
    if (directive) this.directive(at, directive);
    else if (attribute) this.attributeValue(at);
    else if (members) {
      this.member(at, '');
      this.blockAt(this.at);
    } else if (matchAt(STATEMENT, text, at) && this.depth < MAX_DEPTH) {
      this.statement(at, '');
      // What `@{ … }` declares stays in scope after it.
      if (text[at] === '{') this.blockAt(at + 1);
      else
        do this.block(0);
        while (matchAt(CONTINUATION, text, this.at));
    } else if (this.at === at) this.expression(at, this.implicitExpression());
  }

  private directive(offset: number, line: string): void {
    const [word, ...words] = line.trim().replace(/;$/, '').split(/\s+/);
    const rest = contained(words.join(' '));
    if (!rest) return;
    if (word === 'using' || word === 'namespace') this.member(offset, `using ${rest};`);
    else if (word === 'model') this.member(offset, `${rest} Model;`);
    else if (word === 'inject') this.member(offset, `${rest};`);
    else if (word === 'inherits') this.member(offset, `using Inherited = ${rest.replace(/<.*/, '')};`);
    else if (word === 'layout' || word === 'implements') this.expression(offset, `typeof(${rest})`);
  }

  /** An expression in parentheses, or a name with the members, calls and indexes that follow it without a space. */
  private implicitExpression(): string {
    const { text, at: start } = this;
    this.at += matchAt(/(?:await\s+)?[a-z_]\w*/iy, text, start).length;
    for (;;) {
      const isBracket = text[this.at] === '(' || (text[this.at] === '[' && this.at > start);
      const step = isBracket
        ? this.lengthOfBrackets()
        : Number(this.at > start) && matchAt(/[?!]?\.[a-z_]\w*/iy, text, this.at).length;
      this.at += step;
      if (step === 0 || text[start] === '(') return text.slice(start, this.at);
    }
  }

  /** Once a bracket is left open, none is followed, or each would be to the end of the file. */
  private lengthOfBrackets(): number {
    const close = this.isBroken ? -1 : closingOf(this.text, this.at);
    this.isBroken = close < 0;
    return this.isBroken ? 0 : close + 1 - this.at;
  }

  /** Copies the inside of a block that opens before an offset. */
  private blockAt(offset: number): void {
    this.at = offset;
    this.block(1);
  }

  /** Copies C# up to the brace that ends a block, of which `open` are open already. Markup may stand between statements. */
  private block(open: number): void {
    let [from, braces] = [this.at, open];
    const copy = (to: number): void => this.put(from, this.text.slice(from, to));
    this.depth++;
    for (let found = this.next(IN_CODE); found; found = this.next(IN_CODE)) {
      const { 0: token, index } = found;
      if (token === '{') braces++;
      else if (token === '}' && --braces === 0) {
        copy(open > 0 ? index : this.at);
        break;
      } else if (/^@[*:<]?$/.test(token) || (token === '<' && this.startsStatement(index))) {
        copy(index);
        this.leaveCode(token);
        from = this.at;
      }
    }
    this.add('}'.repeat(Math.max(0, braces - open)));
    this.depth--;
  }

  private startsStatement(offset: number): boolean {
    let before = offset - 1;
    while (before > 0 && /[ \t]/.test(this.text[before] as string)) before--;
    return '\n{};:>'.includes(this.text[before] as string) && this.text[before - 1] !== '=';
  }

  private leaveCode(token: string): void {
    if (token === '@*') this.at = endOf(this.text, '*@', this.at);
    else if (token === '@:') this.markup('line');
    else if (token === '@') {
      const isStray = this.depth === 1 && this.isInLambda && !!matchAt(/model /y, this.text, this.at);
      if (!matchAt(STATEMENT, this.text, this.at) && this.startsStatement(this.at - 1)) this.transition(isStray);
      if (isStray) this.openLambda();
    } else {
      // `@<p>…</p>` is a value.
      this.add(token === '@<' ? '() => {' : '{');
      this.at--;
      this.markup('element');
      this.add('}');
    }
  }
}

export function translateRazor(text: string, path: string): Translated {
  const { name, ext } = posix.parse(path);
  const isComponent = ext === '.razor';
  const identifier = (words: string): string => words.replace(/\W|^(?=\d)/g, '_');
  const out = new RazorWriter(text, isComponent);
  // The real namespace is in the project's file. One that no code names keeps `Index` from hiding a namesake. No code
  // names a view either, so its class has no name, and its uses are the file's.
  out.add(`namespace __${identifier(path)} { class ${isComponent ? identifier(name) : '_'} {`);
  out.markup('end');
  out.member(text.trimEnd().length, '}}');
  return { code: out.code };
}
