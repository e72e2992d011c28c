// One pass over all files' wiring: the full name of each entry, and the calls into and out of it.
import { pushTo } from '../../common/collections.js';
import { type Confidence, type FileEdge, isField } from '../../model/code.js';
import { type EntryType, entryLabel } from '../../model/entries.js';
import type { Place } from '../index/code-index.js';
import { lineOwners } from '../index/line-owners.js';
import { fullName } from '../parse/entries/found.js';
import type { Signal, WiredEntry, Wiring } from '../parse/entries/wiring.js';
import { Prefixes } from './prefixes.js';
import { RouteTable } from './route-table.js';
import { nearestTo, type Target, type Targets } from './targets.js';

/** An address that fits more routes says too little. An event may well have many listeners. */
const MAX_ROUTES_CALLED = 3;
const MAX_LISTENERS = 50;
const RUNNABLE = /^(?:function|method|class|module|entry)$/;

export interface EntryPoint {
  path: string;
  /** Of its definition or, for a page that has none, of its file. */
  key: string;
  type: EntryType;
  /** One for each place where it is mounted. */
  labels: string[];
  handlers: { path: string; key: string }[];
}

export interface FileLinks {
  added: FileEdge[];
  /** By position. */
  names: [position: number, qualifiedName: string][];
}

/** What a pass finds. */
export interface Linked {
  entries: EntryPoint[];
  routes: RouteTable<EntryPoint>;
  byFile: Map<string, FileLinks>;
}

export class Links implements Linked {
  readonly entries: EntryPoint[] = [];
  readonly routes: RouteTable<EntryPoint> = new RouteTable();
  readonly byFile: Map<string, FileLinks> = new Map();
  private readonly listeners = new Map<string, EntryPoint[]>();

  constructor(private readonly targets: Targets) {}

  /** Yields between files. */
  *link(files: ReadonlyMap<string, Wiring>): Generator<void> {
    for (const [path, { entries, routers }] of files) {
      if (entries.length + Object.keys(routers).length > 0) this.targets.outline(path);
      yield;
    }
    const prefixes = new Prefixes(files, this.targets);
    for (const [path, { entries }] of files) {
      for (const entry of entries) this.addEntry(path, entry, prefixes);
      yield;
    }
    for (const [path, { signals }] of files) {
      this.addSignals(path, signals);
      yield;
    }
  }

  private of(path: string): FileLinks {
    const links = this.byFile.get(path) ?? { added: [], names: [] };
    this.byFile.set(path, links);
    return links;
  }

  private addEntry(path: string, wired: WiredEntry, prefixes: Prefixes): void {
    const { targets } = this;
    const { type, key, method = 'ANY', needs } = wired;
    const { definition } = targets.place(path, key) ?? {};
    if (!definition || (needs && !needs.some((each) => targets.hasFile(each)))) return;
    const name = targets.filled(path, wired.name, definition.nameLine);
    const names = [...new Set(prefixes.of(path, wired.on).map((each) => fullName({ ...wired, name }, each)))];
    if (names.length === 0) names.push(fullName(wired, []));
    const handlers = this.handlersOf(path, wired);
    const labels = names.map((each) => entryLabel(type, each, method));
    const ends = handlers.map(({ file, definition }) => ({ path: file.path, key: definition.key }));
    const entry = { path, key, type, labels, handlers: ends };
    this.entries.push(entry);
    for (const each of names) {
      if (type === 'route') this.routes.add(entry, method, each);
      else pushTo(this.listeners, each, entry);
    }
    if (needs) return;
    const links = this.of(path);
    if (labels[0] !== definition.name) links.names.push([definition.position, labels[0] as string]);
    for (const { file, definition: handler, edge, confidence } of handlers) {
      // It calls a factory of handlers already.
      if (edge?.kind === 'call' && edge.from.definition.key === key) continue;
      const { line, name } = edge ?? { line: definition.nameLine, name: handler.name };
      links.added.push(callOf(definition.position, line, name, { path: file.path, key: handler.key }, confidence));
    }
  }

  private handlersOf(path: string, { handler, members = [] }: WiredEntry): Target[] {
    const found = handler.flatMap((pointer) => this.targets.find(path, pointer) ?? []);
    const first =
      found.find(({ definition }) => RUNNABLE.test(definition.kind)) ??
      found.find(({ definition }) => !isField(definition));
    if (first?.definition.kind !== 'class') return first ? [first] : [];
    const methods = members.flatMap((name) => this.targets.member(first, name) ?? []);
    return methods.length > 0 ? methods.map((each) => ({ ...each, confidence: first.confidence })) : [first];
  }

  private addSignals(path: string, signals: readonly Signal[]): void {
    let owners: Int32Array | undefined;
    for (const signal of signals) {
      const { type, method, line } = signal;
      const name = this.entries.length > 0 ? this.targets.filled(path, signal.name, line) : signal.name;
      const routes = type === 'route' ? nearestTo(path, this.routes.match(method, name), (each) => each.path) : [];
      const listeners = type === 'event' ? (this.listeners.get(name) ?? []) : [];
      const reached = [...(routes.length <= MAX_ROUTES_CALLED ? routes : []), ...listeners.slice(0, MAX_LISTENERS)];
      for (const entry of reached) {
        owners ??= lineOwners(this.targets.outline(path).map(({ definition }: Place) => definition));
        this.of(path).added.push(callOf(owners[line] ?? 0, line, name, entry, 'likely'));
      }
    }
  }
}

function callOf(
  from: number,
  line: number,
  name: string,
  to: { path: string; key: string },
  confidence: Confidence,
): FileEdge {
  return { kind: 'call', from, toPath: to.path, toKey: to.key, line, name, confidence };
}
