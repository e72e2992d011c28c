import type { Definition } from '../../model/code.js';
import { nameNodeOf } from './classify.js';
import { ContextualTypes } from './contextual-types.js';
import { enclosingDefinition } from './definitions.js';
import { fieldSites } from './field-sites.js';
import {
  type Site,
  type SiteAccess,
  type SiteKind,
  type Surface,
  type TermId,
  UNKNOWN,
  type Uses,
  wordsOf,
} from './links.js';
import { namedUses } from './named-uses.js';
import type { FileScopes } from './scopes.js';
import { lastStartingBy, type SourceSpan, unquoted } from './source-text.js';
import { SymbolWriter } from './symbols.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag } from './tags.js';

/** Finds the places in a file that may become edges. */
class SiteFinder {
  readonly sites: Site[] = [];
  /** Imports, package clauses and what is marked `@ignore`, whose names are not references. */
  private readonly silent: SourceSpan[];

  constructor(
    private readonly file: FileScopes,
    private readonly writer: SymbolWriter,
  ) {
    const { tags } = file;
    const imports = [...tags.all('import_prefix'), ...tags.all('import'), ...tags.all('package')];
    const ignored = [...tags.terms.values()].filter(({ role }) => role === 'ignore');
    const sources = imports.flatMap((tag) =>
      tag.parts('source').map((node) => ({ start: node.startIndex, end: node.endIndex })),
    );
    this.silent = [];
    for (const span of [...imports, ...sources, ...ignored].sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (span.start >= (this.silent.at(-1)?.end ?? 0)) this.silent.push(span);
    }
  }

  run(): void {
    this.importsAndBases();
    const types = new ContextualTypes(this.file, this.writer.tables, this.writer.terms);
    this.providedMembers(types);
    for (const { term, nameNode, access } of fieldSites(this.file, this.writer, types))
      this.add('reference', term, nameNode.startIndex, unquoted(this.file.source.textOf(nameNode)), access);
    for (const { kind, term, offset, name } of namedUses(this.file, this.writer)) this.add(kind, term, offset, name);
    this.lookups();
    const tags = [...this.file.tags.terms.values()];
    // Inner calls first, so that each link of a long chain finds the one before it done.
    const calls = tags.filter(({ role }) => role === 'call' || role === 'new').sort((a, b) => a.end - b.end);
    for (const tag of calls) this.call(tag);
    if (this.file.grammar.typesByArity) for (const tag of tags) if (tag.role === 'generic') this.generic(tag);
    for (const tag of tags) {
      if (tag.role === 'member') this.member(tag);
      else if (tag.role === 'require' && tag.part('source')) this.require(tag, tag.part('source') as SyntaxNode);
    }
    for (const tag of tags) if (tag.role === 'identifier') this.identifier(tag);
  }

  private add(kind: SiteKind, term: TermId, offset: number, name: string, access?: SiteAccess): void {
    const { file } = this;
    if (term === UNKNOWN) return;
    const site: Site = [kind, term, enclosingDefinition(file.scopeAt(offset)), file.source.lineAt(offset), name];
    if (access) site.push(access);
    this.sites.push(site);
  }

  private addAt(kind: SiteKind, term: TermId, nameNode: SyntaxNode, access?: SiteAccess): void {
    this.file.claimed.add(nameNode.startIndex);
    this.add(kind, term, nameNode.startIndex, this.file.source.textOf(nameNode), access);
  }

  private accessOf({ node }: SyntaxTag): SiteAccess | undefined {
    return this.file.tags.on(node, 'write') && 'write';
  }

  private importsAndBases(): void {
    const { file, writer } = this;
    for (const declaration of file.declarations) {
      const { specifier, tag, outer } = declaration;
      if (specifier === undefined || !tag || !outer || tag.is('silent')) continue;
      const whole = tag.settings.binds === 'first';
      const term = whole
        ? writer.terms.import(specifier, outer)
        : writer.tables.add(['symbol', writer.idOf(declaration)]);
      this.add(
        'import',
        term,
        tag.part('source')?.startIndex ?? tag.start,
        specifier.slice(tag.settings.prefix?.length),
      );
    }
    for (const kind of ['extends', 'implements'] as const) {
      for (const tag of file.tags.all(kind)) {
        const nameNode = nameNodeOf(file, tag.part('inner') ?? tag.node);
        if (nameNode && !tag.is('silent') && !tag.is('spread')) this.addAt(kind, writer.base(tag), nameNode);
      }
    }
  }

  /** An object literal names no interface, but its methods implement those of the type that is expected of it. */
  private providedMembers(types: ContextualTypes): void {
    const { file } = this;
    for (const declaration of file.declarations) {
      const { definition, nameNode, name } = declaration;
      const term = types.providedBy(declaration);
      if (term !== UNKNOWN && nameNode && definition !== undefined)
        this.sites.push(['implements', term, definition, file.source.lineAt(nameNode.startIndex), name]);
    }
  }

  /** A look-up that is the same wherever it is written counts once. */
  private lookups(): void {
    const seen = new Set<TermId>();
    for (const tag of this.file.tags.all('lookup')) {
      const term = this.writer.terms.lookup(tag);
      const name = unquoted(this.file.source.textOf(tag.node)).replace(/^:/, '');
      if (!tag.is('seeks') || !seen.has(term)) this.add('reference', term, tag.start, name);
      seen.add(term);
    }
  }

  private call(tag: SyntaxTag): void {
    // A definition that is written as a call.
    if (this.file.byNode.has(tag.node.id)) return;
    const { terms } = this.writer;
    const callee = terms.calleeNode(tag);
    const nameNode = callee ? nameNodeOf(this.file, callee) : tag.part('name');
    if (nameNode && !tag.is('silent') && !this.isIgnored(nameNode.startIndex))
      this.addAt('call', tag.is('awaited') ? terms.call(tag) : terms.value(tag.node), nameNode, this.accessOf(tag));
  }

  private require(tag: SyntaxTag, source: SyntaxNode): void {
    this.add('import', this.writer.terms.value(tag.node), source.startIndex, unquoted(this.file.source.textOf(source)));
  }

  private isReference(offset: number): boolean {
    return !this.file.claimed.has(offset) && !this.isIgnored(offset);
  }

  private isIgnored(offset: number): boolean {
    const span = this.silent[lastStartingBy(this.silent, offset, ({ start }) => start)];
    return !!span && offset < span.end;
  }

  private member(tag: SyntaxTag): void {
    const name = tag.part('name');
    if (name && tag.is('silent')) this.file.claimed.add(name.startIndex);
    else if (name && this.isReference(name.startIndex))
      this.addAt('reference', this.writer.terms.written(tag.node), name, this.accessOf(tag));
  }

  /** The number of its type arguments says which type of a name is meant. */
  private generic(tag: SyntaxTag): void {
    const name = nameNodeOf(this.file, tag.node);
    if (name && this.isReference(name.startIndex)) this.addAt('reference', this.writer.terms.type(tag.node), name);
  }

  private identifier(tag: SyntaxTag): void {
    const { file } = this;
    if (tag.is('silent') || !this.isReference(tag.start)) return;
    const name = file.source.text.slice(tag.start, tag.end);
    const meaning = tag.variant === 'type' ? 'type' : 'value';
    const found = file.lookUp(name, tag.start, meaning);
    if ('local' in found && found.local.definition === undefined && found.local.kind !== 'import') return;
    const { terms, tables } = this.writer;
    const term = terms.written(tag.node);
    this.add(tables.terms[term]?.[0] === 'call' ? 'call' : 'reference', term, tag.start, name, this.accessOf(tag));
  }
}

/** A file's surface, which is all that can be reached from its top level, and its uses, which are the rest. */
export function extractLinks(file: FileScopes, definitions: Definition[]): { surface: Surface; uses: Uses } {
  const writer = new SymbolWriter(file);
  const { symbols, terms } = writer.tables;
  writer.idOf(file.root);
  for (const declaration of file.declarations) {
    if (declaration.ownerName && declaration.parent?.isOpen) writer.idOf(declaration);
  }
  writer.flush();
  const surface: Surface = { grammar: file.grammar.name, symbols: [...symbols], terms: [...terms] };
  const packages = file.tags.all('package').flatMap((tag) => tag.parts('name'));
  if (packages.length > 0) surface.package = packages.flatMap((node) => wordsOf(file.source.textOf(node))).join('.');
  const isForOtherPlatform = new RegExp(file.grammar.conditionalPaths ?? '(?!)').test(definitions[0]?.name ?? '');
  if (isForOtherPlatform || file.tags.all('package').some((tag) => tag.is('conditional'))) surface.conditional = true;

  const finder = new SiteFinder(file, writer);
  finder.run();
  // Types and members declared inside functions can implement and override too.
  for (const declaration of file.declarations) {
    if (declaration.bases || declaration.kind === 'extension') writer.idOf(declaration);
  }
  writer.flush();
  const sites = finder.sites.sort((a, b) => a[3] - b[3]);
  return {
    surface,
    uses: {
      symbols: symbols.slice(surface.symbols.length),
      terms: terms.slice(surface.terms.length),
      sites,
      nameLines: definitions.map(({ nameLine }) => nameLine),
    },
  };
}
