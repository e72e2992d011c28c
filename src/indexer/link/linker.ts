import { isDeepStrictEqual } from 'node:util';
import { pacer } from '../../common/async.js';
import { compareText } from '../../common/collections.js';
import type { LinkedIndex } from '../index/code-index.js';
import type { RecordFile, Span } from '../index/record-file.js';
import type { Wiring } from '../parse/entries/wiring.js';
import { type EntryPoint, type FileLinks, type Linked, Links } from './links.js';
import { RouteTable } from './route-table.js';
import { Targets } from './targets.js';

export interface EntryPoints {
  /** By path, then in source order. */
  readonly all: readonly EntryPoint[];
  /** The routes that answer a request. */
  routesFor(method: string | undefined, address: string): EntryPoint[];
}

const NO_LINKS: FileLinks = { added: [], names: [] };

/**
 * Completes entry points once all files are bound. A route's full path can depend on any file, so each pass starts
 * afresh from every file's wiring, which also makes an updated index equal a new one.
 */
export class Linker implements EntryPoints {
  readonly state = {
    wirings: new Map<string, Span>(),
    linked: { entries: [], routes: new RouteTable(), byFile: new Map() } as Linked,
    /** What the last pass looked at. */
    read: { paths: new Set<string>(), names: new Set<string>() },
  };
  private readonly changed = new Set<string>();
  private readonly decoded = new Map<Span, Wiring>();

  constructor(
    private readonly index: LinkedIndex,
    private readonly records: RecordFile,
  ) {}

  get all(): readonly EntryPoint[] {
    return this.state.linked.entries;
  }

  routesFor(method: string | undefined, address: string): EntryPoint[] {
    return this.state.linked.routes.match(method, address);
  }

  /** For each file that is about to be put or removed, with its wiring as JSON. A new file may be one that a string names. */
  setFile(path: string, wiring: string | undefined): void {
    const { wirings, read } = this.state;
    const old = wirings.get(path);
    if (old || !this.index.file(path)) read.paths.add(path);
    if (old) this.decoded.delete(old);
    this.records.erase(old);
    if (wiring) wirings.set(path, this.records.write(wiring));
    else wirings.delete(path);
    this.changed.add(path);
  }

  noteBound(path: string): void {
    this.changed.add(path);
  }

  async link(): Promise<void> {
    const { index, changed, state } = this;
    const isIdle = state.wirings.size === 0 && state.linked.entries.length === 0;
    if (isIdle || ![...changed].some((path) => this.dependsOn(path))) {
      if (isIdle) state.read.paths.clear();
      return changed.clear();
    }
    const pace = pacer();
    const targets = new Targets(index);
    const [before, links] = [state.linked.byFile, new Links(targets)];
    const wirings = [...state.wirings].sort(([a], [b]) => compareText(a, b));
    for (const _ of links.link(new Map(wirings.map(([path, span]) => [path, this.wiringIn(span)])))) await pace();
    const { entries, routes, byFile } = links;
    for (const path of new Set([...before.keys(), ...byFile.keys()])) {
      const [old, current] = [before.get(path) ?? NO_LINKS, byFile.get(path) ?? NO_LINKS];
      if (changed.has(path) || !isDeepStrictEqual(old, current)) this.apply(path, current);
      await pace();
    }
    state.linked = { entries, routes, byFile };
    state.read = { paths: targets.pathsRead, names: targets.namesRead };
    changed.clear();
  }

  release(): void {
    this.decoded.clear();
  }

  private wiringIn(span: Span): Wiring {
    const wiring = this.decoded.get(span) ?? JSON.parse(this.records.text(span));
    this.decoded.set(span, wiring);
    return wiring;
  }

  private dependsOn(path: string): boolean {
    const { wirings, read } = this.state;
    const file = this.index.file(path);
    if (!file || wirings.has(path) || read.paths.has(path)) return true;
    return read.names.size > 0 && this.index.outline(file).some(({ name }) => read.names.has(name.toLowerCase()));
  }

  private apply(path: string, { added, names }: FileLinks): void {
    const { index } = this;
    const file = index.file(path);
    if (!file) return;
    const full = new Map(names);
    for (const { kind, position, name, qualifiedName } of index.outline(file)) {
      const wanted = full.get(position) ?? name;
      if (kind === 'entry' && qualifiedName !== wanted) index.qualify(path, position, wanted);
    }
    index.edges.setLinks(file, added);
  }
}
