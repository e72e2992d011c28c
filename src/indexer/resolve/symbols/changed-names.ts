import { type CodeSymbol, holdsTerm, type SymbolId, type Term, type TermId } from '../../parse/links.js';
import { append, type FileSymbols } from './file-symbols.js';

/** The name under which a file's extensions and out-of-line members of one type are listed. */
export function ownerEntryName(ownerName: string): string {
  return `@${ownerName}`;
}

/** The symbols of a file that can be looked up by name. */
interface NamedSymbols {
  byName: Map<string, SymbolId[]>;
  /** How a digest refers to each: by its name and its place among namesakes. */
  mentions: Map<SymbolId, string>;
}

function namedSymbolsOf(file: FileSymbols): NamedSymbols {
  const { symbols } = file.surface;
  const members = new Set([0, ...symbols.flatMap((symbol) => symbol.members ?? [])]);
  const byName = new Map<string, SymbolId[]>();
  const mentions = new Map<SymbolId, string>();
  symbols.forEach((symbol, id) => {
    const isNamed = members.has(id) || (symbol.name && (symbol.ownerName || file.isCallable(symbol)));
    if (!isNamed) return;
    append(byName, symbol.name, id);
    mentions.set(id, `${symbol.name}#${byName.get(symbol.name)?.length}`);
  });
  return { byName, mentions };
}

/**
 * Writes out all that can be learnt from some symbols. Positions in the file's tables do not appear, so an edit
 * elsewhere in the file leaves the digest as it was.
 *
 * A symbol with a name is only mentioned, since whoever reaches it depends on that name too. Locals, anonymous
 * functions and the like have no such name, so they are written out wherever they are reached.
 */
class DigestWriter {
  /** What is reached is queued and numbered, which bounds both the recursion and the output. */
  private readonly queue: [isTerm: boolean, id: number][] = [];
  private readonly numbers = new Map<string, number>();

  constructor(
    private readonly file: FileSymbols,
    private readonly mentions: NamedSymbols['mentions'],
  ) {}

  /** The digest of the symbols themselves. */
  ofSymbols(ids: SymbolId[]): string {
    for (const id of ids) this.queue.push([false, id]);
    return this.finish([]);
  }

  /** The digest of a list that only says which symbols are in it. */
  ofList(ids: SymbolId[]): string {
    return this.finish(ids.map((id) => this.symbol(id)));
  }

  private finish(lines: unknown[]): string {
    for (const [isTerm, id] of this.queue) {
      const term = isTerm ? this.file.surface.terms[id] : undefined;
      lines.push(term ? this.describeTerm(term) : this.describeSymbol(id));
    }
    return JSON.stringify(lines);
  }

  private enqueue(isTerm: boolean, id: number): number {
    const key = `${isTerm}${id}`;
    if (!this.numbers.has(key)) this.numbers.set(key, this.queue.push([isTerm, id]));
    return this.numbers.get(key) as number;
  }

  private term(id: TermId | undefined): number | undefined {
    return id === undefined || id < 0 ? id : this.enqueue(true, id);
  }

  private symbol(id: SymbolId): string | number {
    return this.mentions.get(id) ?? this.enqueue(false, id);
  }

  private describeTerm(term: Term): unknown[] {
    return term.map((operand, at) => {
      if (holdsTerm(term, at)) return this.term(operand as TermId);
      return at === 1 && typeof operand === 'number' ? this.symbol(operand) : operand;
    });
  }

  private describeSymbol(id: SymbolId): object {
    const own = this.file.surface.symbols[id] as CodeSymbol;
    const listsMembers = own.kind === 'interface' || !this.mentions.has(id);
    return {
      ...own,
      parent: this.symbol(own.parent),
      definition: own.definition === undefined ? undefined : this.file.definitionKeys[own.definition],
      field: own.field === undefined ? undefined : this.file.definitionKeys[own.field],
      type: this.term(own.type),
      value: this.term(own.value),
      aliased: this.term(own.aliased),
      owner: this.term(own.owner),
      members: listsMembers ? own.members?.map((member) => this.symbol(member)) : undefined,
      bases: own.bases?.map((base) => this.term(base)),
      typeParameters: own.typeParameters?.map((parameter) => this.symbol(parameter)),
      parameters: own.parameters?.map((parameter) => this.term(parameter)),
    };
  }
}

/** For each name in a file, a text that changes whenever looking that name up would give another answer. */
function digestsOf(file: FileSymbols): Map<string, string> {
  const { byName, mentions } = namedSymbolsOf(file);
  const digests = new Map<string, string>();
  for (const [name, ids] of byName) digests.set(name, new DigestWriter(file, mentions).ofSymbols(ids));
  for (const [ownerName, ids] of file.lookups.byOwner)
    digests.set(ownerEntryName(ownerName), new DigestWriter(file, mentions).ofList(ids));
  return digests;
}

/** The keys of the names that mean something else in the new version of a file. */
export function changedNames(before: FileSymbols, after: FileSymbols): number[] {
  const old = digestsOf(before);
  const current = digestsOf(after);
  const names = new Set([...old.keys(), ...current.keys()]);
  return [...names].filter((name) => old.get(name) !== current.get(name)).map((name) => after.keyOfName(name));
}
