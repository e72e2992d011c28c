import type { Definition } from '../../model/code.js';
import { literalValueOf, wrappersOf } from './classify.js';
import type { Declaration } from './declaration.js';
import type { FileScopes } from './scopes.js';
import { lastStartingBy, type SourceSpan } from './source-text.js';
import type { SyntaxTag } from './tags.js';

const MAX_SIGNATURE = 300;
const MAX_DOC = 1000;

/** Cuts text to a length without splitting a surrogate pair. */
function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
}

/** The words of an XML doc comment, which opens with `<summary>` or the like. Other text is left as it is. */
function withoutXmlTags(text: string): string {
  if (!/^\s*<(?:summary|inheritdoc|remarks)\b/.test(text)) return text;
  return text
    .replace(/<(?:see|seealso|paramref|typeparamref) \w+="([^"]*)" ?\/>/g, '$1')
    .replace(/<(?:param|typeparam|exception) \w+="([^"]*)">/g, '$1: ')
    .replace(/<\/?[a-z]+(?: [^<>]*)?\/?>/g, '')
    .replace(/\n\s*\n/g, '\n');
}

/** The text of comments or a docstring, without markers and common indentation. */
export function docText(pieces: string[]): string {
  const lines = pieces.flatMap((piece) => {
    const text = piece.trim().slice(0, MAX_DOC * 4);
    const quoted = /^(?:[a-zA-Z]{0,2}|~[sS])("""|'''|"|')([\s\S]*?)(?:\1)?$/.exec(text);
    if (quoted) return (quoted[2] ?? '').split('\n');
    const block = /^(?:\/\*[*!]?|--\[=*\[|=begin)([\s\S]*?)(?:\*+\/|\]=*\]|=end)?$/.exec(text);
    if (block) return (block[1] ?? '').split('\n').map((line) => line.replace(/^\s*\*(?=\s|$)/, ''));
    return text.split('\n').map((line) => line.replace(/^\s*(?:\/\/[/!]?|#+(?::(?= |$))?|--+)/, ''));
  });
  const indents = lines.slice(1).flatMap((line) => (line.trim() ? [line.search(/\S/)] : []));
  const indent = Math.min(...indents);
  const text = lines.map((line, at) => (at === 0 ? line : line.slice(indent)).trimEnd()).join('\n');
  return cut(withoutXmlTags(text).trim(), MAX_DOC);
}

export type DefinitionHeader = Omit<Definition, 'name' | 'qualifiedName' | 'kind' | 'key' | 'parent'>;

/** Reads what stands around a definition: its wrappers, decorators and comments. */
export class HeaderReader {
  /** Comments and decorators, in order. */
  private readonly trivia: SyntaxTag[];
  /** Comments and decorators, by the offset where their text ends. */
  private readonly byEnd = new Map<number, SyntaxTag>();
  private readonly wrapsOne = new Map<SyntaxTag, boolean>();

  constructor(private readonly file: FileScopes) {
    const { tags, source } = file;
    this.trivia = [...tags.all('decorator'), ...tags.all('comment')].sort((a, b) => a.start - b.start);
    for (const tag of this.trivia) {
      if (!tags.on(tag.node, 'docstring')) this.byEnd.set(source.skipSpaceBack(tag.end), tag);
    }
  }

  of(declaration: Declaration, tag: SyntaxTag): DefinitionHeader {
    const { source } = this.file;
    const span = this.wrappedSpan(tag);
    const { start, docStart, doc } = this.above(span.start);
    return {
      startLine: source.lineAt(start),
      endLine: source.lineAt(Math.max(start, source.skipSpaceBack(Math.max(span.end, tag.end)) - 1)),
      nameLine: source.lineAt(declaration.nameNode?.startIndex ?? declaration.start),
      docLine: source.lineAt(docStart),
      signature: this.signatureOf(declaration, tag, span),
      doc,
    };
  }

  /** The decorators and the comments that stand right above an offset. */
  above(offset: number): { start: number; docStart: number; doc: string } {
    const { source } = this.file;
    const comments: string[] = [];
    let start = offset;
    let docStart = offset;
    for (;;) {
      const end = source.skipSpaceBack(docStart);
      const tag = this.byEnd.get(end);
      if (!tag || tag.start >= docStart || source.lineAt(docStart) - source.lineAt(end - 1) > 1) break;
      if (tag.role === 'decorator') start = tag.start;
      else if (source.startsLine(tag.start)) comments.push(source.textOf(tag.part('inner') ?? tag.node));
      else break;
      docStart = tag.start;
      // A doc block is whole; what stands above it is about something else.
      if (tag.role === 'comment' && source.text.startsWith('/**', tag.start)) break;
    }
    return { start, docStart, doc: docText(comments.reverse().slice(0, 100)) };
  }

  private wrappedSpan(tag: SyntaxTag): SourceSpan {
    let inner = tag;
    for (const wrapper of wrappersOf(this.file, tag.node)) {
      if (!this.wrapsOne.has(wrapper)) {
        const { typeId } = inner.node;
        this.wrapsOne.set(wrapper, wrapper.node.namedChildren.filter((child) => child.typeId === typeId).length === 1);
      }
      if (!this.wrapsOne.get(wrapper)) break;
      inner = wrapper;
    }
    return inner;
  }

  private signatureOf(declaration: Declaration, tag: SyntaxTag, span: SourceSpan): string {
    const nameStart = declaration.nameNode?.startIndex ?? span.start;
    const end = Math.min(this.signatureEnd(declaration, tag, span.end, nameStart), nameStart + MAX_SIGNATURE * 8);
    const header = this.withoutTrivia({ start: span.start, end }, nameStart);
    const oneLine = header
      .replace(/\s+/g, ' ')
      .replace(/([([]|(?<! )<) /g, '$1')
      .replace(/,? ([)\]])/g, '$1');
    return cut(oneLine.trim().replace(/ ?(?:=>|= [{[(]|[{:;=,])$/, ''), MAX_SIGNATURE);
  }

  /** A signature ends where the body starts. A variable or a type without a body has only the line of its name. */
  private signatureEnd(declaration: Declaration, tag: SyntaxTag, end: number, nameStart: number): number {
    const holdsValue = declaration.kind === 'variable';
    const body = ((holdsValue && literalValueOf(this.file, tag)) || tag).part('body');
    const bodyStart = body && body.startIndex > nameStart ? body.startIndex : end;
    if (bodyStart !== end || !(holdsValue || declaration.isOpen)) return bodyStart;
    const lineEnd = this.file.source.text.indexOf('\n', nameStart);
    return lineEnd < 0 ? end : Math.min(end, lineEnd);
  }

  /** The text of a span without its comments, and without the decorators that stand before the name. */
  private withoutTrivia({ start, end }: SourceSpan, nameStart: number): string {
    const { text } = this.file.source;
    let kept = '';
    let at = start;
    for (let next = lastStartingBy(this.trivia, at - 1, (piece) => piece.start) + 1; ; next++) {
      const piece = this.trivia[next];
      if (!piece || piece.start >= end) break;
      if (piece.role === 'decorator' && piece.end > nameStart) continue;
      kept += text.slice(at, Math.max(at, piece.start));
      at = Math.max(at, piece.end);
    }
    return kept + text.slice(at, Math.max(at, end));
  }
}
