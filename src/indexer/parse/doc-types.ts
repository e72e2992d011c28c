// Types that PHP's comments give, such as `@return list<Order>`, where the language itself can only say `array`.
import type { Declaration } from './declaration.js';
import type { LinkTables } from './link-tables.js';
import { type TermId, UNKNOWN } from './links.js';
import { quotedType } from './quoted-types.js';
import type { FileScopes } from './scopes.js';
import { lastStartingBy } from './source-text.js';
import type { SyntaxTag } from './tags.js';
import type { TermBuilder } from './terms.js';

/** A tag, a type that has spaces only inside angle brackets or around a bar, and maybe a variable. */
const DOC_TAG =
  /@(?:phpstan-|psalm-)?(param|return|var)\s+((?:[^\s<*]|<[^\n]{0,200}>| \| ){1,200})(?:[ \t]+&?\$(\w+))?/g;
/** How far above a declaration its comment may end, as it does for the last of many parameters. */
const MAX_GAP = 2000;

/** A documented type in the notation of `quotedType`, where `_` stands for the root namespace. */
function normalised(type: string): string {
  return type
    .replace(/([\w\\]+|\([^()]*\))((?:\[\])+)/g, (_, item: string, { length }: string) =>
      ['array<'.repeat(length / 2), item, '>'.repeat(length / 2)].join(''),
    )
    .replace(/[?()$]|non-empty-/g, '')
    .replace(/-/g, '_')
    .replace(/(?<!\w)\\/g, '_.')
    .replace(/[\\<>]/g, (sign) => ({ '<': '[', '>': ']' })[sign] ?? '.');
}

/** Reads the types of declarations from the comments above them. */
export class DocTypes {
  private readonly comments: SyntaxTag[];
  /** The names that comments declare as type parameters, whose values may be of any type. */
  private readonly templates: Set<string | undefined>;

  constructor(
    private readonly file: FileScopes,
    private readonly tables: LinkTables,
    private readonly terms: TermBuilder,
  ) {
    const { grammar, tags, source } = file;
    this.comments = grammar.docTypes
      ? tags.all('comment').filter(({ start }) => source.text.startsWith('/**', start))
      : [];
    const declared = grammar.docTypes
      ? source.text.matchAll(/@(?:\w+-)?(?:template|(?:import-)?type)\S*\s+(\w+)/g)
      : [];
    this.templates = new Set([...declared].map(([, name]) => name));
  }

  /** The documented type, if it says more than the declared one: any where there is none, or else one with arguments. */
  refine(declaration: Declaration, declared: TermId): TermId {
    const written = this.comments.length > 0 ? this.writtenFor(declaration) : undefined;
    if (!written || (declared !== UNKNOWN && !/[<[]|^(?:static|\$this)$/.test(written))) return declared;
    const type = quotedType(this.tables, normalised(written), (name) => this.termOf(name, declaration));
    return type === UNKNOWN ? declared : type;
  }

  private writtenFor({ start, name, isFunction, kind, tag }: Declaration): string | undefined {
    const { text } = this.file.source;
    const comment = this.comments[lastStartingBy(this.comments, start, (above) => above.start)];
    if (!comment || start - comment.end > MAX_GAP || /[;{}]/.test(text.slice(comment.end, start))) return undefined;
    const isOwn = ([, word, , variable]: RegExpMatchArray): boolean => {
      if (isFunction) return word === 'return';
      if (kind !== 'variable' || word === 'return') return false;
      return variable ? variable === name.replace('$', '') : word === 'var' && tag?.role !== 'parameter';
    };
    return [...text.slice(comment.start, comment.end).matchAll(DOC_TAG)].findLast(isOwn)?.[2];
  }

  private termOf(name: string, declaration: Declaration): TermId {
    if (this.templates.has(name)) return UNKNOWN;
    const scope = this.file.scopeAt(declaration.start);
    if (['this', 'self', 'static'].includes(name)) return this.terms.self('self', scope);
    if (name.startsWith('_.')) return this.terms.import(name.slice(2), scope);
    return this.terms.name(name, declaration.start, 'type');
  }
}
