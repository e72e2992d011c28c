import { pacer } from '../common/async.js';
import type { FileRole } from '../model/file-roles.js';
import type { StoredFile } from '../store/code/code-files.js';
import type { IndexedFile } from './index/code-index.js';
import { HeapIndex } from './index/heap-index.js';
import { UNPARSED_REMARK } from './index/limits.js';
import { Linker } from './link/linker.js';
import { Binder, isConfigFile } from './resolve/binder.js';
import type { BoundFile } from './resolve/bound-file.js';

/** A project's index in memory. Parsed and stored files enter by the same door, so a restart changes nothing. */
export class LiveIndex {
  readonly index = new HeapIndex();
  /** The files whose parse failed. Their definitions are unknown, not absent. */
  readonly unparsed: Set<string> = new Set();
  readonly linker: Linker = new Linker(this.index);
  private readonly binder: Binder;
  /** For each file that has references, what its last binding relied on. Undefined until it has been bound. */
  private readonly reads = new Map<string, Int32Array | undefined>();
  private readonly changedKeys = new Set<number>();

  constructor(rootName: string) {
    this.binder = new Binder(rootName);
  }

  put(stored: StoredFile): IndexedFile {
    const { config, definitions: definitionsJson, chunks, surface, role, ...facts } = stored;
    const { path } = facts;
    const definitions = JSON.parse(definitionsJson);
    const { wiring, ...symbols } = JSON.parse(surface ?? '{}');
    this.linker.setFile(path, wiring);
    const file = this.index.put({ ...facts, role: role as FileRole }, definitions, JSON.parse(chunks));
    if (file.remark?.includes(UNPARSED_REMARK)) this.unparsed.add(path);
    else this.unparsed.delete(path);
    if (surface === null) this.unlink(path);
    else {
      this.note(this.binder.setFile(path, { definitions, surface: symbols }));
      this.reads.set(path, undefined);
    }
    if (isConfigFile(path)) this.note(this.binder.setConfig(path, config === null ? undefined : JSON.parse(config)));
    return file;
  }

  remove(path: string): void {
    this.linker.setFile(path, undefined);
    this.index.remove(path);
    this.unparsed.delete(path);
    this.unlink(path);
    if (isConfigFile(path)) this.note(this.binder.setConfig(path, undefined));
  }

  async bind(path: string, uses: string, pace: () => Promise<void> | undefined): Promise<BoundFile> {
    const steps = this.binder.bindInSteps(path, JSON.parse(uses));
    let step = steps.next();
    for (; !step.done; step = steps.next()) await pace();
    this.setBound(path, step.value);
    return step.value;
  }

  setBound(path: string, { edges, unresolved, reads }: BoundFile): void {
    const file = this.index.file(path);
    if (!file) return;
    this.index.edges.put(file, edges, unresolved);
    this.linker.noteBound(path);
    this.reads.set(path, Int32Array.from(reads));
  }

  /** After loading, the stored edges already account for every file. */
  forgetChanges(): void {
    this.changedKeys.clear();
  }

  /** The files that are new or changed, or whose edges relied on something that has changed, since the last call. */
  async takeFilesToBind(): Promise<string[]> {
    const pace = pacer();
    const { changedKeys } = this;
    const paths: string[] = [];
    for (const [path, reads] of this.reads) {
      if (!reads || (changedKeys.size > 0 && reads.some((key) => changedKeys.has(key)))) paths.push(path);
      await pace();
    }
    changedKeys.clear();
    return paths;
  }

  private unlink(path: string): void {
    if (!this.reads.delete(path)) return;
    this.index.edges.remove(path);
    this.note(this.binder.removeFile(path));
  }

  private note(keys: readonly number[]): void {
    for (const key of keys) this.changedKeys.add(key);
  }
}
