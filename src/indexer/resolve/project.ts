import { changedNames } from './digests.js';
import { entryKey } from './keys.js';
import { append, type SourceFile } from './source-file.js';

function difference(all: Set<number>, except: Set<number>): number[] {
  return [...all].filter((key) => !except.has(key));
}

const NO_KEYS = new Set<number>();

/** The surfaces and configuration of all files. Each change returns the keys whose answers it may have changed. */
export class Project {
  readonly files = new Map<string, SourceFile>();
  /** For each module rule, what it took from each configuration file. */
  private readonly configs = new Map<string, Map<string, unknown>>();
  private readonly registers = new Map<number, string[]>();
  private readonly unsorted = new Set<number>();
  private readonly vouchers = new Map<number, number>();

  constructor(readonly rootName: string) {}

  /** Adds, replaces or, given no file, removes the file at a path. */
  put(path: string, file: SourceFile | undefined): number[] {
    const old = this.files.get(path);
    if (file) this.files.set(path, file);
    else this.files.delete(path);
    const before = old?.registrations() ?? NO_KEYS;
    const after = file?.registrations() ?? NO_KEYS;
    const changed = [
      ...this.register(path, before, after),
      ...this.vouch(old?.facts() ?? NO_KEYS, file?.facts() ?? NO_KEYS),
    ];
    const isSameUnit = old && file && old.grammar === file.grammar && old.surface.package === file.surface.package;
    if (isSameUnit && old.surface.conditional === file.surface.conditional)
      return [...changed, ...changedNames(old, file)];
    // Whoever has seen a file came to it by its path or through one of its lists.
    return old || file ? [...new Set([...changed, ...before, entryKey('path', '', path)])] : [];
  }

  /** In the order of their paths, so that no answer depends on the order in which files were added. */
  registered(key: number): string[] {
    const paths = this.registers.get(key) ?? [];
    return this.unsorted.delete(key) ? paths.sort() : paths;
  }

  holds(fact: number): boolean {
    return this.vouchers.has(fact);
  }

  configsOf(rule: string): Map<string, unknown> {
    return this.configs.get(rule) ?? new Map();
  }

  putConfig(rule: string, path: string, config: unknown): number[] {
    const configs = new Map(this.configsOf(rule));
    if (JSON.stringify(configs.get(path)) === JSON.stringify(config)) return [];
    if (config === undefined) configs.delete(path);
    else configs.set(path, config);
    this.configs.set(rule, new Map([...configs].sort(([a], [b]) => (a < b ? -1 : 1))));
    return [entryKey('config', '', rule)];
  }

  private register(path: string, before: Set<number>, after: Set<number>): number[] {
    const left = difference(before, after);
    const joined = difference(after, before);
    for (const key of left) {
      const others = this.registers.get(key)?.filter((other) => other !== path) ?? [];
      if (others.length > 0) this.registers.set(key, others);
      else this.registers.delete(key);
    }
    for (const key of joined) {
      if ((this.registers.get(key)?.at(-1) ?? '') > path) this.unsorted.add(key);
      append(this.registers, key, path);
    }
    return [...left, ...joined];
  }

  private vouch(before: Set<number>, after: Set<number>): number[] {
    const count = (key: number, change: number): boolean => {
      const vouchers = (this.vouchers.get(key) ?? 0) + change;
      if (vouchers > 0) this.vouchers.set(key, vouchers);
      else this.vouchers.delete(key);
      return vouchers === (change > 0 ? 1 : 0);
    };
    return [
      ...difference(before, after).filter((key) => count(key, -1)),
      ...difference(after, before).filter((key) => count(key, 1)),
    ];
  }
}
