import { type LexicalSyntax, syntaxOf } from './syntax.js';

export interface CodeToken {
  text: string;
  kind: 'word' | 'string' | 'sign';
  /** Set on the first token of a line: how far it is indented. */
  indent?: number;
  /** And which line that is, from 0. */
  line?: number;
}

const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/[a-z]*/y;
const BEFORE_REGEX = new Set([...'(,=:[!&|?{;>', 'return', 'case']);
/** From a backtick or the end of a substitution, to the next of either. */
const TEMPLATE_PART = /[`}](?:[^`\\$]|\\[\s\S]|\$(?!\{))*(?:`|\$\{)/y;
/** What is left over of a comment, string or regular expression that never closes, after a search to the end. */
const UNCLOSED = /\/[*[]|<!--|\{-|=begin|r#+"|R"|(?:--)?\[=*\[|\\["'`/]/y;
/** Once such searches may have passed this many characters, the rest is read as prose, which keeps the time linear. */
const MAX_SEARCHED = 2e8;

/** The tokens of some code, without its comments. It needs no grammar, and copes with any text. */
export function* tokensOf(code: string, syntax: LexicalSyntax): Generator<CodeToken> {
  const scanner = new Scanner(code, syntax);
  for (let match = scanner.next(); match; match = scanner.next()) {
    const token = scanner.tokenOf(match);
    if (token) yield token;
  }
}

class Scanner {
  private pattern: RegExp;
  private searched = 0;
  /** For each open brace, whether it began a substitution in a template. */
  private readonly braces: boolean[] = [];
  private previous: CodeToken | undefined;
  private line = 0;
  private lineStart = 0;
  private lineEnd: number;

  constructor(
    private readonly code: string,
    private readonly syntax: LexicalSyntax,
  ) {
    this.pattern = new RegExp(syntax.token);
    this.lineEnd = code.indexOf('\n');
  }

  next(): RegExpExecArray | null {
    const match = this.pattern.exec(this.code);
    if (match && this.searched <= MAX_SEARCHED) this.countSearch(match);
    return match;
  }

  /** Undefined for a comment, and for a backslash that joins two lines. */
  tokenOf({ 0: text, 1: comment, 2: string, 3: word, index }: RegExpExecArray): CodeToken | undefined {
    const { dialect, layout } = this.syntax;
    if (comment !== undefined) return undefined;
    if (text === '\\' && this.code[index + 1] === '\n' && layout !== 'free') {
      this.passLinesBefore(index + 2);
      return undefined;
    }
    const token: CodeToken = { text, kind: word ? 'word' : string ? 'string' : 'sign' };
    if (this.passLinesBefore(index) || !this.previous) [token.indent, token.line] = [index - this.lineStart, this.line];
    if (string && dialect) token.text = unquoted(string);
    else if (dialect === 'javascript' && !word) this.readScriptLiteral(token, index);
    this.passLinesBefore(this.pattern.lastIndex);
    this.previous = token;
    return token;
  }

  private countSearch({ 1: comment, 2: string, index }: RegExpExecArray): void {
    UNCLOSED.lastIndex = index;
    const isClosed = string !== undefined || (comment !== undefined && !comment.startsWith('--['));
    if (isClosed || !UNCLOSED.test(this.code)) return;
    this.searched += this.code.length - index;
    if (this.searched <= MAX_SEARCHED) return;
    this.pattern = Object.assign(new RegExp(syntaxOf('').token), { lastIndex: this.pattern.lastIndex });
  }

  /** Widens a sign to the regular expression or template that it opens, if it does. */
  private readScriptLiteral(token: CodeToken, index: number): void {
    const literal = this.searched <= MAX_SEARCHED && scriptLiteralAt(this.code, index, this.previous, this.braces);
    if (!literal) return;
    Object.assign(token, { text: literal, kind: 'string' });
    this.pattern.lastIndex = index + literal.length;
  }

  /** Returns whether there were any. */
  private passLinesBefore(position: number): boolean {
    const before = this.lineStart;
    while (this.lineEnd >= 0 && this.lineEnd < position) {
      this.line++;
      this.lineStart = this.lineEnd + 1;
      this.lineEnd = this.code.indexOf('\n', this.lineStart);
    }
    return this.lineStart > before;
  }
}

/** One spelling for every style of quotes: the prefix, a quote and the content. */
function unquoted(literal: string): string {
  const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|"|')/.exec(literal) ?? [];
  const content = literal.slice(opening.length, -quote.length);
  return `${prefix.toLowerCase().replace('u', '')}"${content.replace(/\\(["'])|\\./g, (all, escaped) => escaped ?? all)}`;
}

function scriptLiteralAt(
  code: string,
  at: number,
  previous: CodeToken | undefined,
  braces: boolean[],
): string | undefined {
  const read = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(code)?.[0];
  };
  const sign = code[at];
  if (sign === '/') return !previous || BEFORE_REGEX.has(previous.text) ? read(REGEX) : undefined;
  if (sign === '{') braces.push(false);
  if (sign !== '`' && !(sign === '}' && braces.pop())) return undefined;
  const part = read(TEMPLATE_PART);
  if (part?.endsWith('${')) braces.push(true);
  return part;
}
