import { contained } from './brackets.js';
import { attributeOf, type OpeningTag } from './markup.js';
import { type Piece, type Translated, Translation } from './translation.js';

/** Keywords, and the globals that templates may use. */
const NO_MEMBERS = new Set(
  `as async await break case catch class const continue debugger default delete do else enum export extends false finally
  for function if import in instanceof let new null of require return super switch this throw true try typeof undefined
  var void while with yield Array Boolean Date Intl JSON Map Math Number Object RegExp Set String console`.split(/\s+/),
);
const FREE_NAME = /(?<![\w$]|[^.]\.)[a-z_$][\w$]*/gi;

/** Writes a component's scripts and template as TypeScript. */
export class ScriptWriter extends Translation {
  /** The words in the template's code that may be names. */
  readonly names = new Set<string>();
  /** The blocks that are open, each with how many namesakes of its element are open inside it. */
  private readonly blocks: { name: string; depth: number }[] = [];
  /** Only TypeScript's casts keep a script from being read with JSX. */
  private isTypeScript = false;

  script(tag: OpeningTag): void {
    const { name, content } = tag;
    if (!content || name.toLowerCase() !== 'script' || /json|template/.test(attributeOf(tag, 'type') ?? '')) return;
    this.isTypeScript ||= /^(?:ts|typescript)$/.test(attributeOf(tag, 'lang') ?? '');
    // What follows on the script's last line must not run into its last statement or comment.
    const lastLine = content.text.slice(content.text.lastIndexOf('\n') + 1);
    const ending = lastLine.trim() ? `${contained(lastLine) || lastLine};` : '';
    this.put(content.start, content.text.slice(0, content.text.length - lastLine.length) + ending);
  }

  /** Adds a piece of the template's code, with the words that make a statement of it. */
  statement(before: string, { text, start }: Piece, after: string): void {
    const code = contained(text);
    if (!code.trim()) return;
    for (const name of code.match(FREE_NAME) ?? []) if (!NO_MEMBERS.has(name)) this.names.add(name);
    this.put(start, before + code + after);
  }

  expression(piece: Piece): void {
    this.statement('void [', piece, '];');
  }

  /** Declares the variable or the pattern of a loop. */
  loop(variable: string, list: Piece): void {
    this.statement(`const ${this.pattern(variable) || '_'} = (`, list, ')[_];');
  }

  /** Declares variables, or patterns, whose values are unknown. */
  locals(patterns: string): void {
    if (this.pattern(patterns)) this.add(`let [${this.pattern(patterns)}] = _();`);
  }

  /** Opens a block for the variables that an element declares. It ends with the element. */
  open(offset: number, name: string): void {
    this.put(offset, '{');
    this.blocks.push({ name, depth: 0 });
  }

  /** Notes an element that opens no block. */
  pass({ name, isEmpty }: OpeningTag): void {
    const block = this.blocks.at(-1);
    if (block?.name === name && !isEmpty) block.depth++;
  }

  close(name: string): void {
    const block = this.blocks.at(-1);
    if (block?.name !== name || block.depth-- > 0) return;
    this.blocks.pop();
    this.add('}');
  }

  closeAll(): void {
    this.add('}'.repeat(this.blocks.splice(0).length));
  }

  /** A statement that makes each of the template's names a member of what the module rule finds for a specifier. */
  membersOf(specifier: string): string {
    return `const { ${[...this.names].join(', ')} } = require(${JSON.stringify(specifier)});`;
  }

  finish(): Translated {
    this.closeAll();
    return { code: this.code, parser: this.isTypeScript ? undefined : 'tsx' };
  }

  private pattern(text: string): string {
    return contained(text).replaceAll('\n', ' ').trim();
  }
}
