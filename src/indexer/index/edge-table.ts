import { createHash } from 'node:crypto';
import { endsStep, runAtOnce, type Steps } from '../../common/steps.js';
import type { FileEdge } from '../../model/code.js';
import { isFieldKey, plainKey } from '../../model/definition-keys.js';
import { type PackedEdges, packEdges } from '../../model/packed-edges.js';
import { Postings } from '../../retrieval/postings.js';
import { StringTable, withRoom } from '../../retrieval/string-table.js';
import type { CodeEdges, Edge, IndexedFile, Place, UseSite } from './code-index.js';
import { detailsIn, detailsText } from './edge-details.js';
import type { FileEntry, Outlines } from './outlines.js';

/** The columns of a site's row. `DETAILS` stands for its name, its kind and whatever else an edge has. */
const [TARGET, DETAILS, FROM, LINE, WIDTH] = [0, 1, 2, 3, 4];
/** An unresolved call is kept as an edge to its name at this path. */
const NOWHERE = '';
const MIN_WASTE = 20_000;
const MANY_EDGES = 500;
const MAX_DECODED = 50_000;

/** The sites in one version of a file: its edges, and then its unresolved calls. */
interface Outgoing {
  entry: FileEntry;
  rows: Int32Array;
  edgeCount: number;
  /** Which of the edges were added to those of its binding, and a hash of them. */
  links?: { rows: Set<number>; hash: string };
}

type Target = Pick<Edge, 'toPath' | 'toKey'>;

/** A project's edges in both directions, as rows of numbers. Objects are made only for those that are asked for. */
export class EdgeTable implements CodeEdges {
  readonly state = {
    paths: new StringTable(),
    /** These two are by a path's number. */
    outgoing: [] as (Outgoing | undefined)[],
    usedCounts: new Int32Array(0),
    /** For each target, as a path's number and a key, the paths that have edges to it. */
    users: new Postings(),
    /** From `detailsText`. */
    details: new StringTable(),
    size: 0,
    revision: 0,
    removedSites: 0,
  };
  private readonly decodedTargets = new Map<number, Target>();
  private readonly decodedDetails = new Map<number, object>();
  private last: { target: number; revision: number; edges: readonly Edge[] } | undefined;

  constructor(
    private readonly outlines: Outlines,
    private readonly entryAt: (path: string) => FileEntry | undefined,
  ) {}

  get size(): number {
    return this.state.size;
  }

  get revision(): number {
    return this.state.revision;
  }

  put(path: string, { targets, sites, unresolved }: PackedEdges): void {
    this.remove(path);
    const entry = this.entryAt(path);
    if (!entry) return;
    const { paths, users, details, outgoing } = this.state;
    const source = paths.numberOf(path);
    const used = new Set<number>();
    const numbersOf = (toPath: string, toKey: string, rest: string): number[] => {
      const target = users.terms.numberOf(`${paths.numberOf(toPath)} ${toKey}`);
      if (!used.has(target)) {
        used.add(target);
        if (users.listOf(target).length === 0) this.countUse({ toPath, toKey }, 1);
        users.add(target, source);
      }
      return [target, details.numberOf(rest)];
    };
    const numbered = targets.map(([kind, confidence, toPath, toKey, name, access]) =>
      numbersOf(toPath, toKey, detailsText(name, kind, confidence, access)),
    );
    const rows = new Int32Array((sites.length + unresolved.length) * WIDTH);
    let at = 0;
    const addRow = ([target = 0, rest = 0]: number[], from: number, line: number): void => {
      rows[at + TARGET] = target;
      rows[at + DETAILS] = rest;
      rows[at + FROM] = from;
      rows[at + LINE] = line;
      at += WIDTH;
    };
    for (const [target, from, line] of sites) addRow(numbered[target] as number[], from, line);
    for (const [from, line, name] of unresolved) addRow(numbersOf(NOWHERE, name, detailsText(name)), from, line);
    while (outgoing.length < source) outgoing.push(undefined);
    outgoing[source] = { entry, rows, edgeCount: sites.length };
    this.state.size += sites.length;
  }

  setLinks({ path }: IndexedFile, links: readonly FileEdge[]): void {
    const hash = links.length > 0 ? createHash('sha1').update(JSON.stringify(links)).digest('base64') : undefined;
    if (hash === this.outgoingAt(path)?.links?.hash) return;
    const stored = <Site extends UseSite>(site: Site): Omit<Site, 'from'> & { from: number } => ({
      ...site,
      from: site.from.definition.position,
    });
    // The bound edges keep their order, so that it is the same again once the links are gone.
    const all: FileEdge[] = this.boundInFile(path).map(stored);
    for (const link of links) all.splice(all.findLastIndex(({ line }) => line <= link.line) + 1, 0, link);
    this.put(path, packEdges(all, this.unresolvedInFile(path).map(stored)));
    const [outgoing, added] = [this.outgoingAt(path), new Set(links)];
    if (outgoing && hash)
      outgoing.links = { hash, rows: new Set(all.flatMap((edge, at) => (added.has(edge) ? at : []))) };
  }

  boundInFile(path: string): readonly Edge[] {
    const links = this.outgoingAt(path)?.links;
    return links ? this.fromFile(path).filter((_, at) => !links.rows.has(at)) : this.fromFile(path);
  }

  remove(path: string): void {
    const { state } = this;
    const source = state.paths.find(path);
    const { rows, edgeCount = 0 } = state.outgoing[source] ?? {};
    state.revision++;
    if (!rows) return;
    for (const target of new Set(rows.filter((_, at) => at % WIDTH === TARGET))) {
      state.users.remove(target, source);
      if (state.users.listOf(target).length === 0) this.countUse(this.targetNumbered(target), -1);
    }
    state.outgoing[source] = undefined;
    state.size -= edgeCount;
    state.removedSites += rows.length / WIDTH;
    if (state.removedSites > Math.max(MIN_WASTE, state.size / 2)) runAtOnce(this.compact());
  }

  to({ file, definition }: Place): readonly Edge[] {
    return this.into(file.path, definition.key);
  }

  countFilesUsing({ file, definition }: Place): number {
    return this.state.users.listOf(this.targetAt(file.path, definition.key)).length;
  }

  countTo({ file, definition }: Place): number {
    const { users, outgoing } = this.state;
    const target = this.targetAt(file.path, definition.key);
    let count = 0;
    for (const source of users.listOf(target)) {
      const { rows } = outgoing[source] as Outgoing;
      for (let at = TARGET; at < rows.length; at += WIDTH) if (rows[at] === target) count++;
    }
    return count;
  }

  importsOfFile(path: string): Edge[] {
    const key = plainKey({ kind: 'module', qualifiedName: path, signature: '' });
    return this.into(path, key).filter(({ kind }) => kind === 'import');
  }

  usedDefinitions(path: string): number {
    return this.state.usedCounts[this.state.paths.find(path)] ?? 0;
  }

  from({ file, definition }: Place): readonly Edge[] {
    const outgoing = this.outgoingAt(file.path);
    if (!outgoing) return [];
    const { entry, edgeCount } = outgoing;
    const own = entry.file.id === file.id ? definition : this.outlines.byKey(entry, definition.key);
    return own ? this.select(outgoing, 0, edgeCount, FROM, own.position) : [];
  }

  fromFile(path: string): readonly Edge[] {
    const outgoing = this.outgoingAt(path);
    return outgoing ? this.select(outgoing, 0, outgoing.edgeCount) : [];
  }

  unresolvedInFile(path: string): readonly UseSite[] {
    const outgoing = this.outgoingAt(path);
    return outgoing ? this.select(outgoing, outgoing.edgeCount, Infinity).map(siteOf) : [];
  }

  unresolvedCalls(names: ReadonlySet<string>): UseSite[] {
    return [...names].flatMap((name) => this.into(NOWHERE, name).map(siteOf));
  }

  targetOf({ toPath, toKey }: Edge): Place | undefined {
    const entry = this.entryAt(toPath);
    const definition = entry && this.outlines.byKey(entry, toKey);
    return definition && { file: entry.file, definition };
  }

  /** Drops the paths, targets and details that no site has any more. */
  *compact(): Steps {
    const { paths, users, details, outgoing } = this.state;
    const [hasPath, hasDetails] = [new Uint8Array(paths.size), new Uint8Array(details.size)];
    // A dropped number may be given out again before the next step, so what was decoded goes with it.
    yield* users.retain(() => true);
    this.release();
    for (let target = 0; target < users.terms.size; target++) {
      if (users.listOf(target).length > 0) hasPath[Number.parseInt(users.terms.textOf(target), 10)] = 1;
      if (endsStep(target)) yield;
    }
    for (const [source, { rows = [] } = {}] of outgoing.entries()) {
      for (let at = DETAILS; at < rows.length; at += WIDTH) hasDetails[rows[at] as number] = 1;
      if (endsStep(source)) yield;
    }
    yield* paths.retain((number) => hasPath[number] === 1 || outgoing[number] !== undefined);
    yield* details.retain((number) => hasDetails[number] === 1);
    this.release();
    this.state.removedSites = 0;
  }

  release(): void {
    this.decodedTargets.clear();
    this.decodedDetails.clear();
    this.last = undefined;
  }

  private outgoingAt(path: string): Outgoing | undefined {
    return this.state.outgoing[this.state.paths.find(path)];
  }

  private targetAt(path: string, key: string): number {
    return this.state.users.terms.find(`${this.state.paths.find(path)} ${key}`);
  }

  /** One reply often asks this several times of a definition, which may have a hundred thousand uses. */
  private into(path: string, key: string): readonly Edge[] {
    const { users, outgoing, revision } = this.state;
    const target = this.targetAt(path, key);
    if (this.last?.target === target && this.last.revision === revision) return this.last.edges;
    const edges: Edge[] = [];
    for (const source of users.listOf(target))
      this.select(outgoing[source] as Outgoing, 0, Infinity, TARGET, target, edges);
    if (edges.length > MANY_EDGES) this.last = { target, revision, edges };
    return edges;
  }

  /** Adds a range of sites to `edges`: all of them, or those with a value in a column. */
  private select(
    { entry, rows }: Outgoing,
    first: number,
    end: number,
    column = -1,
    value = 0,
    edges: Edge[] = [],
  ): Edge[] {
    let from: Place | undefined;
    let position = -1;
    for (let at = first * WIDTH, stop = Math.min(rows.length, end * WIDTH); at < stop; at += WIDTH) {
      if (column >= 0 && rows[at + column] !== value) continue;
      if (rows[at + FROM] !== position) {
        position = rows[at + FROM] as number;
        from = this.outlines.placeAt(entry, position);
      }
      const { toPath, toKey } = this.targetNumbered(rows[at + TARGET] as number);
      const site = { from, fromId: entry.firstDefinition + position, toPath, toKey, line: rows[at + LINE] };
      edges.push(Object.assign(site, this.detailsNumbered(rows[at + DETAILS] as number)) as Edge);
    }
    return edges;
  }

  private targetNumbered(number: number): Target {
    const known = this.decodedTargets.get(number);
    if (known) return known;
    const text = this.state.users.terms.textOf(number);
    const target = {
      toPath: this.state.paths.textOf(Number.parseInt(text, 10)),
      toKey: text.slice(text.indexOf(' ') + 1),
    };
    if (this.decodedTargets.size >= MAX_DECODED) this.release();
    this.decodedTargets.set(number, target);
    return target;
  }

  private detailsNumbered(number: number): object {
    const details = this.decodedDetails.get(number) ?? detailsIn(this.state.details.textOf(number));
    this.decodedDetails.set(number, details);
    return details;
  }

  private countUse({ toPath, toKey }: Target, change: 1 | -1): void {
    const { state } = this;
    const number = state.paths.find(toPath);
    state.usedCounts = withRoom(state.usedCounts, number + 1);
    if (!isFieldKey(toKey)) state.usedCounts[number] = (state.usedCounts[number] as number) + change;
  }
}

function siteOf({ from, line, name }: Edge): UseSite {
  return { from, line, name };
}
