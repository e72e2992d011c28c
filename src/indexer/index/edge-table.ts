import { pushTo } from '../../common/collections.js';
import type { FileEdge, UnresolvedCall } from '../../model/code.js';
import { isFieldKey, plainKey } from '../../model/definition-keys.js';
import type { CodeEdges, CodeIndex, Edge, IndexedDefinition, IndexedFile, Place, UseSite } from './code-index.js';

interface Outgoing {
  edges: Edge[];
  unresolved: UseSite[];
  /** Without the links, if there are any. */
  bound?: Edge[];
  /** By the key of the definition that they leave. Made when first asked for. */
  bySource?: Map<string, Edge[]>;
}

/** A project's edges in both directions. */
export class EdgeTable implements CodeEdges {
  private readonly outgoing = new Map<string, Outgoing>();
  /** By the target's path, then its key. */
  private readonly incoming = new Map<string, Map<string, Edge[]>>();
  private readonly definitionsByKey = new WeakMap<IndexedFile, Map<string, IndexedDefinition>>();
  private edgeCount = 0;
  private changes = 0;

  constructor(private readonly index: CodeIndex) {}

  get size(): number {
    return this.edgeCount;
  }

  get revision(): number {
    return this.changes;
  }

  put(file: IndexedFile, fileEdges: readonly FileEdge[], calls: readonly UnresolvedCall[]): void {
    this.remove(file.path);
    const outline = this.index.outline(file);
    const places: Place[] = [];
    const placeAt = (position: number): Place => {
      places[position] ??= { file, definition: outline[position] as IndexedDefinition };
      return places[position];
    };
    const edges = fileEdges.map(({ kind, from, toPath, toKey, line, name, confidence, access }): Edge => {
      return { kind, from: placeAt(from), toPath, toKey, line, name, confidence, access };
    });
    const unresolved = calls.map(({ from, line, name }) => ({ from: placeAt(from), line, name }));
    this.outgoing.set(file.path, { edges, unresolved });
    for (const edge of edges) {
      const byKey = this.incoming.get(edge.toPath) ?? new Map<string, Edge[]>();
      this.incoming.set(edge.toPath, byKey);
      pushTo(byKey, edge.toKey, edge);
    }
    this.edgeCount += edges.length;
  }

  setLinks(file: IndexedFile, links: readonly FileEdge[]): void {
    const stored = <Site extends UseSite>(site: Site): Omit<Site, 'from'> & { from: number } => ({
      ...site,
      from: site.from.definition.position,
    });
    const all = [...this.boundInFile(file.path).map(stored), ...links].sort((a, b) => a.line - b.line);
    this.put(file, all, this.unresolvedInFile(file.path).map(stored));
    const outgoing = this.outgoing.get(file.path) as Outgoing;
    const added = new Set(links);
    outgoing.bound = outgoing.edges.filter((_, at) => !added.has(all[at] as FileEdge));
  }

  boundInFile(path: string): readonly Edge[] {
    return this.outgoing.get(path)?.bound ?? this.fromFile(path);
  }

  remove(path: string): void {
    const edges = this.fromFile(path);
    const cleaned = new Set<Edge[]>();
    for (const { toPath, toKey } of edges) {
      const byKey = this.incoming.get(toPath);
      const list = byKey?.get(toKey);
      if (!byKey || !list || cleaned.has(list)) continue;
      const kept = list.filter(({ from }) => from.file.path !== path);
      cleaned.add(kept);
      if (kept.length > 0) byKey.set(toKey, kept);
      else if (byKey.delete(toKey) && byKey.size === 0) this.incoming.delete(toPath);
    }
    this.edgeCount -= edges.length;
    this.outgoing.delete(path);
    this.changes++;
  }

  to({ file, definition }: Place): readonly Edge[] {
    return this.incoming.get(file.path)?.get(definition.key) ?? [];
  }

  importsOfFile(path: string): Edge[] {
    return (
      this.incoming.get(path)?.get(plainKey({ kind: 'module', qualifiedName: path, signature: '' })) ?? []
    ).filter(({ kind }) => kind === 'import');
  }

  usedDefinitions(path: string): number {
    let count = 0;
    for (const key of this.incoming.get(path)?.keys() ?? []) if (!isFieldKey(key)) count++;
    return count;
  }

  from({ file, definition }: Place): readonly Edge[] {
    const outgoing = this.outgoing.get(file.path);
    if (outgoing && !outgoing.bySource) {
      outgoing.bySource = new Map();
      for (const edge of outgoing.edges) pushTo(outgoing.bySource, edge.from.definition.key, edge);
    }
    return outgoing?.bySource?.get(definition.key) ?? [];
  }

  fromFile(path: string): readonly Edge[] {
    return this.outgoing.get(path)?.edges ?? [];
  }

  unresolvedInFile(path: string): readonly UseSite[] {
    return this.outgoing.get(path)?.unresolved ?? [];
  }

  unresolvedCalls(names: ReadonlySet<string>): UseSite[] {
    const calls: UseSite[] = [];
    for (const { unresolved } of this.outgoing.values()) {
      for (const call of unresolved) if (names.has(call.name)) calls.push(call);
    }
    return calls;
  }

  targetOf({ toPath, toKey }: Edge): Place | undefined {
    const file = this.index.file(toPath);
    if (!file) return undefined;
    let definitions = this.definitionsByKey.get(file);
    if (!definitions) {
      const all = [...this.index.outline(file), ...this.index.fields(file)];
      definitions = new Map(all.map((definition) => [definition.key, definition]));
      this.definitionsByKey.set(file, definitions);
    }
    const definition = definitions.get(toKey);
    return definition && { file, definition };
  }
}
