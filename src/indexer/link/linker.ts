import { isDeepStrictEqual } from 'node:util';
import { pacer } from '../../common/async.js';
import { compareText } from '../../common/collections.js';
import type { LinkedIndex } from '../index/code-index.js';
import type { Wiring } from '../parse/entries/wiring.js';
import { type EntryPoint, type FileLinks, Links } from './links.js';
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
  private readonly wirings = new Map<string, Wiring>();
  private readonly changed = new Set<string>();
  private links: Links;
  private read = { paths: new Set<string>(), names: new Set<string>() };

  constructor(private readonly index: LinkedIndex) {
    this.links = new Links(new Targets(index));
  }

  get all(): readonly EntryPoint[] {
    return this.links.entries;
  }

  routesFor(method: string | undefined, address: string): EntryPoint[] {
    return this.links.routes.match(method, address);
  }

  /** For each file that is about to be put or removed. A new file may be one that a string names. */
  setFile(path: string, wiring: Wiring | undefined): void {
    if (this.wirings.delete(path) || !this.index.file(path)) this.read.paths.add(path);
    if (wiring) this.wirings.set(path, wiring);
    this.changed.add(path);
  }

  noteBound(path: string): void {
    this.changed.add(path);
  }

  async link(): Promise<void> {
    const { index, changed } = this;
    const isIdle = this.wirings.size === 0 && this.links.entries.length === 0;
    if (isIdle || ![...changed].some((path) => this.dependsOn(path))) {
      if (isIdle) this.read.paths.clear();
      return changed.clear();
    }
    const pace = pacer();
    const targets = new Targets(index);
    const [before, links] = [this.links.byFile, new Links(targets)];
    for (const _ of links.link(new Map([...this.wirings].sort(([a], [b]) => compareText(a, b))))) await pace();
    for (const path of new Set([...before.keys(), ...links.byFile.keys()])) {
      const [old, current] = [before.get(path) ?? NO_LINKS, links.byFile.get(path) ?? NO_LINKS];
      if (changed.has(path) || !isDeepStrictEqual(old, current)) this.apply(path, current);
      await pace();
    }
    this.links = links;
    this.read = { paths: targets.pathsRead, names: targets.namesRead };
    changed.clear();
  }

  private dependsOn(path: string): boolean {
    const file = this.index.file(path);
    if (!file || this.wirings.has(path) || this.read.paths.has(path)) return true;
    return (
      this.read.names.size > 0 && this.index.outline(file).some(({ name }) => this.read.names.has(name.toLowerCase()))
    );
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
