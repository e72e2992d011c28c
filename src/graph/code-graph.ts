import type { Confidence, Definition, EdgeKind, FileEdge, UnresolvedCall } from '../common/code.js';
import { compareText, pushTo } from '../common/collections.js';
import { plainKey } from '../common/definition-keys.js';
import type { CodeIndex, IndexedFile, Place } from '../search/code-index.js';

export interface Edge {
  kind: EdgeKind;
  from: Place;
  toPath: string;
  toKey: string;
  line: number;
  name: string;
  confidence: Confidence;
}

export interface OpenCall {
  from: Place;
  line: number;
  name: string;
}

interface Outgoing {
  edges: Edge[];
  unresolved: OpenCall[];
  /** By the key of the definition that they leave. Made when first asked for. */
  bySource?: Map<string, Edge[]>;
}

/** A project's edges in both directions. A file's edges stay in place until it has been bound again. */
export class CodeGraph {
  private readonly outgoing = new Map<string, Outgoing>();
  /** By the target's path, then its key. */
  private readonly incoming = new Map<string, Map<string, Edge[]>>();
  private edgeCount = 0;
  private changes = 0;

  constructor(private readonly index: CodeIndex) {}

  get size(): number {
    return this.edgeCount;
  }

  /** Differs after every change, so that what is derived from the graph can be kept until then. */
  get revision(): number {
    return this.changes;
  }

  put(file: IndexedFile, fileEdges: readonly FileEdge[], calls: readonly UnresolvedCall[]): void {
    this.remove(file.path);
    const places: Place[] = [];
    const placeAt = (position: number): Place => {
      places[position] ??= { file, definition: file.definitions[position] as Definition };
      return places[position];
    };
    const edges = fileEdges.map(({ kind, from, toPath, toKey, line, name, confidence }): Edge => {
      return { kind, from: placeAt(from), toPath, toKey, line, name, confidence };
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

  remove(path: string): void {
    const edges = this.edgesFromFile(path);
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

  /** In no particular order: see `inSourceOrder`. */
  edgesTo({ file, definition }: Place): readonly Edge[] {
    return this.incoming.get(file.path)?.get(definition.key) ?? [];
  }

  /** The import edges that lead to a file. */
  importsOfFile(path: string): Edge[] {
    return (
      this.incoming.get(path)?.get(plainKey({ kind: 'module', qualifiedName: path, signature: '' })) ?? []
    ).filter(({ kind }) => kind === 'import');
  }

  /** How many of a file's definitions are used, from anywhere. */
  usedDefinitions(path: string): number {
    return this.incoming.get(path)?.size ?? 0;
  }

  edgesFrom({ file, definition }: Place): readonly Edge[] {
    const outgoing = this.outgoing.get(file.path);
    if (outgoing && !outgoing.bySource) {
      outgoing.bySource = new Map();
      for (const edge of outgoing.edges) pushTo(outgoing.bySource, edge.from.definition.key, edge);
    }
    return outgoing?.bySource?.get(definition.key) ?? [];
  }

  edgesFromFile(path: string): readonly Edge[] {
    return this.outgoing.get(path)?.edges ?? [];
  }

  unresolvedInFile(path: string): readonly OpenCall[] {
    return this.outgoing.get(path)?.unresolved ?? [];
  }

  /** The calls of these names that could not be bound. */
  unresolvedCalls(names: ReadonlySet<string>): OpenCall[] {
    const calls: OpenCall[] = [];
    for (const { unresolved } of this.outgoing.values()) {
      for (const call of unresolved) if (names.has(call.name)) calls.push(call);
    }
    return calls.sort(inSourceOrder);
  }

  /** Undefined only for the moment between a target's removal and the rebinding of its users. */
  targetOf({ toPath, toKey }: Edge): Place | undefined {
    const file = this.index.files.get(toPath);
    const definition = file && definitionByKey(file, toKey);
    return definition && file && { file, definition };
  }
}

const keyed = new WeakMap<IndexedFile, Map<string, Definition>>();

export function definitionByKey(file: IndexedFile, key: string): Definition | undefined {
  let definitions = keyed.get(file);
  if (!definitions) {
    definitions = new Map(file.definitions.map((definition) => [definition.key, definition]));
    keyed.set(file, definitions);
  }
  return definitions.get(key);
}

export function inSourceOrder(a: OpenCall, b: OpenCall): number {
  return compareText(a.from.file.path, b.from.file.path) || a.line - b.line;
}
