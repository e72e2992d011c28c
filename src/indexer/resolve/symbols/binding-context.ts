import type { SymbolId, Term, TermId, Uses } from '../../parse/links.js';
import type { Library } from '../../parse/manifest.js';
import { ownerEntryName } from './changed-names.js';
import { entryKey, type FileListKind, type ProjectFact, ROOT_NAME_KEY } from './dependency-keys.js';
import { append, type CodeEntity, type FileSymbols } from './file-symbols.js';
import type { ProjectSymbols } from './project-symbols.js';

/** Evaluations nested deeper give up, well before the stack would overflow. */
const MAX_DEPTH = 200;
const MAX_STEPS = 20_000;
const MAX_WRAPPERS = 8;
const NO_CYCLE = Number.POSITIVE_INFINITY;

/**
 * The binding of one file. All it learns of other files goes through here and is noted in `reads`. No value that it
 * works out outlives it, so a file's edges depend on the present surfaces alone and never on what was bound before.
 */
export class BindingContext {
  reads = new Set<number>();
  readonly library: Library;
  private readonly locals: CodeEntity[];
  private readonly localExtensions: CodeEntity[];
  private readonly memos = new Map<string, Map<object, unknown>>();
  /** Answers that rest on an unfinished one. They are forgotten when that is finished. */
  private readonly provisional: [memo: Map<object, unknown>, subject: object][] = [];
  /** The depth of the outermost unfinished answer that the current one has asked for. */
  private cycleDepth = NO_CYCLE;
  private depth = 0;
  private steps = 0;

  constructor(
    private readonly project: ProjectSymbols,
    readonly file: FileSymbols,
    readonly uses: Uses,
  ) {
    this.library = file.grammar.library ?? {};
    const offset = file.surface.symbols.length;
    this.locals = uses.symbols.map((symbol, at) => ({ file, id: offset + at, symbol, key: 0, table: undefined }));
    this.localExtensions = this.locals.filter(({ symbol }) => symbol.kind === 'extension');
  }

  get rootName(): string {
    this.reads.add(ROOT_NAME_KEY);
    return this.project.rootName;
  }

  /**
   * Memoises the answer to a question about a subject. Asking again while it is being worked out gives undefined, which
   * ends every cycle. Answers built on that undefined are forgotten afterwards, or `a = a.next()` would leave `a` unknown.
   */
  once<T extends object | string>(subject: object, question: string, answer: () => T | undefined): T | undefined {
    let memo = this.memos.get(question);
    if (!memo) {
      memo = new Map();
      this.memos.set(question, memo);
    }
    // A number is the depth of an unfinished answer, and null is a finished one that is undefined.
    const known = memo.get(subject);
    if (typeof known === 'number') {
      this.cycleDepth = Math.min(this.cycleDepth, known);
      return undefined;
    }
    if (known !== undefined) return (known ?? undefined) as T | undefined;
    if (this.isExhausted) return undefined;
    const { depth, cycleDepth, provisional } = this;
    const earlier = provisional.length;
    this.cycleDepth = NO_CYCLE;
    memo.set(subject, depth);
    const result = this.step(answer);
    memo.set(subject, result ?? null);
    if (this.cycleDepth < depth) provisional.push([memo, subject]);
    else if (provisional.length > earlier) for (const [stale, key] of provisional.splice(earlier)) stale.delete(key);
    this.cycleDepth = this.cycleDepth < depth ? Math.min(cycleDepth, this.cycleDepth) : cycleDepth;
    return result;
  }

  /** As `once`, but for all bindings until the project changes. Each of them relies on what the first one read. */
  lasting(question: string, answer: () => string[]): readonly string[] {
    const { reads, project } = this;
    let known = project.lasting.get(question);
    if (!known) {
      this.reads = new Set();
      known = { paths: answer(), reads: [...this.reads] };
      project.lasting.set(question, known);
      this.reads = reads;
    }
    for (const key of known.reads) reads.add(key);
    return known.paths;
  }

  /** One step of an evaluation, which gives up when it has gone too deep or taken too long. */
  step<T>(answer: () => T): T | undefined {
    if (this.depth === 0) this.steps = 0;
    if (this.isExhausted) return undefined;
    this.steps++;
    this.depth++;
    const result = answer();
    this.depth--;
    return result;
  }

  private get isExhausted(): boolean {
    return this.depth > MAX_DEPTH || (this.depth > 0 && this.steps > MAX_STEPS);
  }

  term(file: FileSymbols, id: TermId): Term | undefined {
    const { terms } = file.surface;
    return id < terms.length ? terms[id] : this.uses.terms[id - terms.length];
  }

  entity(file: FileSymbols, id: SymbolId): CodeEntity {
    const entity = (file.entity(id) ?? this.locals[id - file.surface.symbols.length]) as CodeEntity;
    if (file !== this.file && entity.symbol.name) this.reads.add(entity.key);
    return entity;
  }

  parentOf({ file, symbol }: CodeEntity): CodeEntity {
    return this.entity(file, symbol.parent);
  }

  /** All symbols of the file being bound. */
  ownEntities(): CodeEntity[] {
    return [...this.file.surface.symbols.map((_, id) => this.entity(this.file, id)), ...this.locals];
  }

  /** The members of that name that are written inside a symbol. */
  membersNamed(holder: CodeEntity, name: string): CodeEntity[] {
    const { file, symbol } = holder;
    this.readName(file, name);
    if (!symbol.members) return [];
    if (!holder.table) {
      const { symbols } = file.surface;
      holder.table = new Map();
      for (const id of symbol.members)
        append(holder.table, (symbols[id] ?? this.uses.symbols[id - symbols.length])?.name, id);
    }
    return holder.table.get(name)?.map((id) => this.entity(file, id)) ?? [];
  }

  /** A file's extensions and out-of-line members for types of that name. */
  ownedIn(file: FileSymbols, ownerName: string): CodeEntity[] {
    this.readName(file, ownerEntryName(ownerName));
    const written = file.lookups.byOwner.get(ownerName)?.map((id) => file.entity(id) as CodeEntity) ?? [];
    return file === this.file
      ? [...written, ...this.localExtensions.filter(({ symbol }) => symbol.ownerName === ownerName)]
      : written;
  }

  /**
   * What all files add to a namespace under one name, and the private names of those that it `sees`. Of other files'
   * wrappers a few count, and only failing all else.
   */
  globals(namespace: string, name: string, sees?: (path: string) => boolean): CodeEntity[] {
    const space = `${this.file.grammar.family} ${namespace}`;
    const addedBy = (path: string): CodeEntity[] => {
      const file = this.listed(path);
      this.readName(file, name);
      const all = file.lookups.globals.get(`${namespace} ${name}`)?.map((id) => this.entity(file, id)) ?? [];
      return all.filter(({ symbol }) => !symbol.private || sees?.(path));
    };
    const shared = this.pathsIn('global', space, name);
    const seen = sees ? this.pathsIn('private', space, name).filter(sees) : [];
    if (seen.length > 0) return [...new Set([...shared, ...seen])].sort().flatMap(addedBy);
    if (!this.file.grammar.partialTypes) return shared.flatMap(addedBy);
    const found = [...new Set(shared).add(this.file.path)].flatMap(addedBy);
    return found.length > 0
      ? found
      : this.pathsIn('globalWrapper', space, name).slice(0, MAX_WRAPPERS).flatMap(addedBy);
  }

  /** The wanted types of a name in wrappers of another name. It looks no further once it has `limit`. */
  inWrappers(
    list: 'nested' | 'nestedWrapper',
    wrapper: string,
    name: string,
    isWanted: (entity: CodeEntity) => boolean,
    limit = Number.POSITIVE_INFINITY,
  ): CodeEntity[] {
    const found: CodeEntity[] = [];
    for (const path of this.pathsIn(list, `${this.file.grammar.family} ${wrapper}`, name)) {
      const file = this.listed(path);
      this.readName(file, name);
      const ids = file.lookups.nested.get(`${wrapper} ${name}`) ?? [];
      if (found.push(...ids.map((id) => this.entity(file, id)).filter(isWanted)) >= limit) break;
    }
    return found;
  }

  callablesIn(file: FileSymbols, name: string): CodeEntity[] {
    this.readName(file, name);
    return file.lookups.callables.get(name)?.map((id) => this.entity(file, id)) ?? [];
  }

  /** The functions and methods of a name in all files, or none when more than `maxFiles` files define one. */
  callablesNamed(name: string, family = this.file.grammar.family, maxFiles?: number): CodeEntity[] {
    return this.filesIn('callable', family, name, maxFiles).flatMap((file) => this.callablesIn(file, name));
  }

  /** The classes of a name, in any letter case, that may be models. None when more than `maxFiles` files have one. */
  modelsNamed(name: string, maxFiles: number): CodeEntity[] {
    const wanted = name.toLowerCase();
    return this.filesIn('model', this.file.grammar.family, wanted, maxFiles).flatMap((file) =>
      file.surface.symbols.flatMap((symbol, id) =>
        file.mayBeModel(symbol) && symbol.name.toLowerCase() === wanted ? this.entity(file, id) : [],
      ),
    );
  }

  fileAt(path: string): FileSymbols | undefined {
    this.reads.add(entryKey('path', '', path));
    return this.project.files.get(path);
  }

  /** The files in one list, or none when there are more than `limit`. */
  filesIn(list: FileListKind, space: string, name: string, limit = Number.POSITIVE_INFINITY): FileSymbols[] {
    const paths = this.pathsIn(list, space, name);
    return paths.length > limit ? [] : paths.map((path) => this.listed(path));
  }

  /** A file that a list has named. Relying on the list is enough, since a file that goes changes that too. */
  listed(path: string): FileSymbols {
    return this.project.files.get(path) as FileSymbols;
  }

  pathsIn(list: FileListKind, space: string, name: string): readonly string[] {
    const key = entryKey(list, space, name);
    this.reads.add(key);
    return this.project.pathsIn(key);
  }

  holds(fact: ProjectFact, name: string, space = this.file.grammar.family): boolean {
    const key = entryKey(fact, space, name);
    this.reads.add(key);
    return this.project.holds(key);
  }

  /** What a module rule took from its configuration files, by path, in the order of the paths. */
  configs<T>(rule: string): Map<string, T> {
    this.reads.add(entryKey('config', '', rule));
    return this.project.configsOf(rule) as Map<string, T>;
  }

  readName(file: FileSymbols, name: string): void {
    if (file !== this.file) this.reads.add(file.keyOfName(name));
  }
}
