import type { Definition } from '../../common/code.js';
import { nameNodeOf } from './classify.js';
import { enclosingDefinition } from './definitions.js';
import { type Site, type SiteKind, type Surface, type TermId, UNKNOWN, type Uses, wordsOf } from './links.js';
import type { Mark } from './marks.js';
import type { FileScopes } from './scopes.js';
import { lastStartingBy, type Span, unquoted } from './source.js';
import { SymbolWriter } from './symbols.js';
import type { Node } from './syntax.js';

/** Finds the places in a file that may become edges. */
class SiteFinder {
  readonly sites: Site[] = [];
  /** Imports, package clauses and what is marked `@ignore`, whose names are not references. */
  private readonly silent: Span[];

  constructor(
    private readonly file: FileScopes,
    private readonly writer: SymbolWriter,
  ) {
    const { marks } = file;
    const imports = [...marks.all('import_prefix'), ...marks.all('import'), ...marks.all('package')];
    const ignored = [...marks.terms.values()].filter(({ role }) => role === 'ignore');
    const sources = imports.flatMap((mark) =>
      mark.parts('source').map((node) => ({ start: node.startIndex, end: node.endIndex })),
    );
    this.silent = [];
    for (const span of [...imports, ...sources, ...ignored].sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (span.start >= (this.silent.at(-1)?.end ?? 0)) this.silent.push(span);
    }
  }

  run(): void {
    this.importsAndBases();
    const marks = [...this.file.marks.terms.values()];
    // Inner calls first, so that each link of a long chain finds the one before it done.
    const calls = marks.filter(({ role }) => role === 'call' || role === 'new').sort((a, b) => a.end - b.end);
    for (const mark of calls) this.call(mark);
    for (const mark of marks) {
      if (mark.role === 'member') this.member(mark);
      else if (mark.role === 'require' && mark.part('source')) this.require(mark, mark.part('source') as Node);
    }
    for (const mark of marks) if (mark.role === 'identifier') this.identifier(mark);
  }

  private add(kind: SiteKind, term: TermId, offset: number, name: string): void {
    const { file } = this;
    if (term !== UNKNOWN)
      this.sites.push([kind, term, enclosingDefinition(file.scopeAt(offset)), file.source.lineAt(offset), name]);
  }

  private addAt(kind: SiteKind, term: TermId, nameNode: Node): void {
    this.file.claimed.add(nameNode.startIndex);
    this.add(kind, term, nameNode.startIndex, this.file.source.textOf(nameNode));
  }

  private importsAndBases(): void {
    const { file, writer } = this;
    for (const declaration of file.declarations) {
      const { specifier, mark, outer } = declaration;
      if (specifier === undefined || !mark || !outer || mark.is('silent')) continue;
      const whole = mark.settings.binds === 'first';
      const term = whole
        ? writer.terms.import(specifier, outer)
        : writer.tables.add(['symbol', writer.idOf(declaration)]);
      this.add(
        'import',
        term,
        mark.part('source')?.startIndex ?? mark.start,
        specifier.slice(mark.settings.prefix?.length),
      );
    }
    for (const kind of ['extends', 'implements'] as const) {
      for (const mark of file.marks.all(kind)) {
        const nameNode = nameNodeOf(file, mark.part('inner') ?? mark.node);
        if (nameNode && !mark.is('silent') && !mark.is('spread')) this.addAt(kind, writer.base(mark), nameNode);
      }
    }
  }

  private call(mark: Mark): void {
    // A definition that is written as a call.
    if (this.file.byNode.has(mark.node.id)) return;
    const { terms } = this.writer;
    const callee = terms.calleeNode(mark);
    const nameNode = callee ? nameNodeOf(this.file, callee) : mark.part('name');
    if (nameNode && !mark.is('silent') && !this.isIgnored(nameNode.startIndex))
      this.addAt('call', mark.is('awaited') ? terms.call(mark) : terms.value(mark.node), nameNode);
  }

  private require(mark: Mark, source: Node): void {
    this.add(
      'import',
      this.writer.terms.value(mark.node),
      source.startIndex,
      unquoted(this.file.source.textOf(source)),
    );
  }

  private isReference(offset: number): boolean {
    return !this.file.claimed.has(offset) && !this.isIgnored(offset);
  }

  private isIgnored(offset: number): boolean {
    const span = this.silent[lastStartingBy(this.silent, offset, ({ start }) => start)];
    return !!span && offset < span.end;
  }

  private member(mark: Mark): void {
    const name = mark.part('name');
    if (name && mark.is('silent')) this.file.claimed.add(name.startIndex);
    else if (name && this.isReference(name.startIndex))
      this.addAt('reference', this.writer.terms.written(mark.node), name);
  }

  private identifier(mark: Mark): void {
    const { file } = this;
    if (mark.is('silent') || !this.isReference(mark.start)) return;
    const name = file.source.text.slice(mark.start, mark.end);
    const want = mark.variant === 'type' ? 'type' : 'value';
    const found = file.lookUp(name, mark.start, want);
    if ('local' in found && found.local.definition === undefined && found.local.kind !== 'import') return;
    const { terms, tables } = this.writer;
    const term = terms.written(mark.node);
    this.add(tables.terms[term]?.[0] === 'call' ? 'call' : 'reference', term, mark.start, name);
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
  const packages = file.marks.all('package').flatMap((mark) => mark.parts('name'));
  if (packages.length > 0) surface.package = packages.flatMap((node) => wordsOf(file.source.textOf(node))).join('.');
  const isForOtherPlatform = new RegExp(file.grammar.conditionalPaths ?? '(?!)').test(definitions[0]?.name ?? '');
  if (isForOtherPlatform || file.marks.all('package').some((mark) => mark.is('conditional')))
    surface.conditional = true;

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
