import type { BoundFile } from '../../../src/indexer/resolve/binder.js';
import { Binder, isConfigFile } from '../../../src/indexer/resolve/binder.js';
import { type Parsed, parse } from './project.js';

type Graph = Record<string, Omit<BoundFile, 'reads'>>;

function graphOf(bound: Iterable<[string, BoundFile]>): Graph {
  return Object.fromEntries([...bound].map(([path, { edges, unresolved }]) => [path, { edges, unresolved }]));
}

/** Keeps a graph up to date the way an indexer does, by the keys that the binder returns. */
export class LiveProject {
  readonly texts = new Map<string, string>();
  private readonly binder = new Binder();
  private readonly files = new Map<string, Parsed>();
  private readonly bound = new Map<string, BoundFile>();

  /** Writes or removes a file, and returns the paths that were bound again. */
  async write(path: string, text: string | undefined): Promise<string[]> {
    if (text === undefined) this.texts.delete(path);
    else this.texts.set(path, text);
    const file = text === undefined ? undefined : await parse(path, text);
    const keys = new Set(file ? this.binder.setFile(path, file) : this.binder.removeFile(path));
    if (isConfigFile(path)) for (const key of this.binder.setConfig(path, text)) keys.add(key);
    this.bound.delete(path);
    if (file) this.files.set(path, file);
    else this.files.delete(path);
    const stale = [...this.files].filter(
      ([other]) => this.bound.get(other)?.reads.some((key) => keys.has(key)) ?? true,
    );
    for (const [other, { uses }] of stale) this.bound.set(other, this.binder.bind(other, uses));
    return stale.map(([other]) => other);
  }

  graph(): Graph {
    return graphOf(this.bound);
  }

  /** The graph of a new binder that is given the same files in the order of their paths. */
  freshGraph(): Graph {
    const binder = new Binder();
    for (const path of [...this.texts.keys()].sort()) {
      const file = this.files.get(path);
      if (file) binder.setFile(path, file);
      if (isConfigFile(path)) binder.setConfig(path, this.texts.get(path));
    }
    return graphOf([...this.files].map(([path, { uses }]) => [path, binder.bind(path, uses)]));
  }
}
