import { changedNames } from './changed-names.js';
import { entryKey } from './dependency-keys.js';
import type { FileSymbols } from './file-symbols.js';
import { KeyLists } from './key-lists.js';

function difference(all: Set<number>, except: Set<number>): number[] {
  return [...all].filter((key) => !except.has(key));
}

const NO_KEYS = new Set<number>();
const MAX_SORTED_LISTS = 20_000;

/** The files by path. It may read one on demand, but must give the same object for as long as a binding lasts. */
export interface SymbolFiles {
  get(path: string): FileSymbols | undefined;
  set(path: string, file: FileSymbols): unknown;
  delete(path: string): unknown;
}

/** All that the project must know of a file until a binding looks into it: the number of its lists, then its keys. */
export function packKeys(file: FileSymbols): Int32Array {
  const lists = file.listKeys();
  return Int32Array.from([lists.size, ...lists, ...file.factKeys()]);
}

/** The surfaces and configuration of all files. Each change returns the keys whose answers it may have changed. */
export class ProjectSymbols {
  /** Answers that bindings share, with the keys that each relied on. */
  readonly lasting = new Map<string, { paths: string[]; reads: number[] }>();
  private readonly tables = {
    /** For each module rule, what it took from each configuration file. */
    configs: new Map<string, Map<string, unknown>>(),
    paths: [] as string[],
    /** These two hold the numbers of paths. */
    fileLists: new KeyLists(),
    facts: new KeyLists(),
  };
  private readonly numbers = new Map<string, number>();
  private readonly sortedLists = new Map<number, string[]>();

  constructor(
    readonly rootName: string,
    readonly files: SymbolFiles = new Map(),
  ) {}

  /** Adds a file that `files` can read when it is needed. `keys` come from `packKeys`. */
  add(path: string, keys: Int32Array): void {
    const number = this.numberOf(path);
    const lastList = keys[0] as number;
    for (let at = 1; at < keys.length; at++)
      (at <= lastList ? this.tables.fileLists : this.tables.facts).add(keys[at] as number, number);
    if (this.sortedLists.size > 0) this.sortedLists.clear();
    if (this.lasting.size > 0) this.lasting.clear();
  }

  sharedTables(): object {
    const { tables } = this;
    for (const lists of [tables.fileLists, tables.facts]) lists.share();
    return tables;
  }

  /** Adds, replaces or, given no file, removes the file at a path. */
  put(path: string, file: FileSymbols | undefined): number[] {
    const changed = this.replace(path, file);
    if (changed.length > 0) this.lasting.clear();
    return changed;
  }

  private replace(path: string, file: FileSymbols | undefined): number[] {
    const old = this.files.get(path);
    if (file) this.files.set(path, file);
    else this.files.delete(path);
    const number = this.numberOf(path);
    const before = old?.listKeys() ?? NO_KEYS;
    const after = file?.listKeys() ?? NO_KEYS;
    const changed = [
      ...this.updateLists(number, before, after),
      ...this.updateFacts(number, old?.factKeys() ?? NO_KEYS, file?.factKeys() ?? NO_KEYS),
    ];
    const isSameUnit = old && file && old.grammar === file.grammar && old.surface.package === file.surface.package;
    if (isSameUnit && old.surface.conditional === file.surface.conditional)
      return [...changed, ...changedNames(old, file)];
    // Whatever depends on this file found it by its path or through one of its lists, so those keys are enough.
    return old || file ? [...new Set([...changed, ...before, entryKey('path', '', path)])] : [];
  }

  /** In the order of their paths, so that no answer depends on the order in which files were added. */
  pathsIn(key: number): string[] {
    const known = this.sortedLists.get(key);
    if (known) return known;
    const paths = this.tables.fileLists.valuesOf(key).map((number) => this.tables.paths[number] as string);
    if (this.sortedLists.size >= MAX_SORTED_LISTS) this.sortedLists.clear();
    if (paths.length > 1) this.sortedLists.set(key, paths.sort());
    return paths;
  }

  holds(fact: number): boolean {
    return this.tables.facts.has(fact);
  }

  configsOf(rule: string): Map<string, unknown> {
    return this.tables.configs.get(rule) ?? new Map();
  }

  putConfig(rule: string, path: string, config: unknown): number[] {
    const configs = new Map(this.configsOf(rule));
    if (JSON.stringify(configs.get(path)) === JSON.stringify(config)) return [];
    if (config === undefined) configs.delete(path);
    else configs.set(path, config);
    this.tables.configs.set(rule, new Map([...configs].sort(([a], [b]) => (a < b ? -1 : 1))));
    return [entryKey('config', '', rule)];
  }

  private numberOf(path: string): number {
    if (!this.numbers.has(path)) this.numbers.set(path, this.tables.paths.push(path) - 1);
    return this.numbers.get(path) as number;
  }

  private updateLists(file: number, before: Set<number>, after: Set<number>): number[] {
    const left = difference(before, after);
    const joined = difference(after, before);
    for (const key of left) this.tables.fileLists.remove(key, file);
    for (const key of joined) this.tables.fileLists.add(key, file);
    const changed = [...left, ...joined];
    for (const key of changed) this.sortedLists.delete(key);
    return changed;
  }

  private updateFacts(file: number, before: Set<number>, after: Set<number>): number[] {
    const [left, joined] = [difference(before, after), difference(after, before)];
    const begun = joined.filter((key) => !this.tables.facts.has(key));
    for (const key of left) this.tables.facts.remove(key, file);
    for (const key of joined) this.tables.facts.add(key, file);
    return [...left.filter((key) => !this.tables.facts.has(key)), ...begun];
  }
}
