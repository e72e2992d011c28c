import { pacer } from '../common/async.js';
import { CodeFiles } from '../store/code/code-files.js';
import type { CodeVectors } from '../store/code/code-vectors.js';
import type { FileVersion } from '../store/code/file-columns.js';
import { ProjectRows } from '../store/code/projects.js';
import { codeVectorsOn } from '../store/code/team-code-vectors.js';
import type { DamagedCache } from './index/damaged-cache.js';
import { IndexCache, type Snapshot } from './index-cache.js';
import type { LiveIndex } from './live-index.js';
import type { IndexerServices } from './services.js';
import type { IgnoreRules } from './walk/ignore-rules.js';

const SAMPLED_FILES = 100;
const MAX_DONORS = 3;
/** The store must still close before the daemon's exit is forced. */
const CLOSING_SAVE_MS = 4000;

export interface Stored {
  files: CodeFiles;
  vectors: CodeVectors;
  /** Without current edges, the next update binds every file. */
  edgesCurrent: boolean;
}

/** Where a project's index is kept. It fills the empty index from its cache, from the store or from a sibling's cache. */
export class Backing {
  readonly live: LiveIndex;
  private readonly cache: IndexCache;
  private registration: Promise<Stored> | undefined;
  /** The index was bound and equalled the store after this many changes. */
  private synced: { changes: number; revision: string; format: string } | undefined;
  private saving: Promise<void> = Promise.resolve();

  /** `predecessor` ends when an earlier project at this root has stopped writing. */
  constructor(
    private readonly root: string,
    private readonly services: IndexerServices,
    private readonly predecessor: Promise<unknown> | undefined,
    onDamage: (error: DamagedCache) => void,
  ) {
    this.cache = new IndexCache(root, services, onDamage);
    this.live = this.cache.live;
  }

  /** Parsing need not wait for a database that is only now being created. */
  get mayBeStored(): boolean {
    return !this.services.store.isNew || this.predecessor !== undefined;
  }

  get isFromCache(): boolean {
    return this.cache.isRestored;
  }

  stored(): Promise<Stored> {
    this.registration ??= this.register();
    return this.registration;
  }

  async readCache(format: string): Promise<Snapshot | undefined> {
    await this.predecessor;
    return this.mayBeStored ? this.cache.read(format) : undefined;
  }

  /** False unless the snapshot equals what is stored. No answer will show the `removed` files, which may be ignored now. */
  async restore(snapshot: Snapshot, removed: readonly string[]): Promise<boolean> {
    const { files, vectors } = await this.stored();
    // A power cut can cost the embedded database some rows and leave others.
    const isWhole = snapshot.revision === files.revision && snapshot.state.index.tracked.size === (await files.count());
    // Where others can withdraw vectors, the store is asked for them.
    if (!isWhole || !(await snapshot.filled) || !this.cache.restore(snapshot, !vectors.hasHelpers)) return false;
    for (const path of removed) this.live.hide(path);
    return true;
  }

  /** Returns the stored files that today's rules leave out. They are not loaded, so no early answer can show them. */
  async load(format: string, rules: IgnoreRules, signal: AbortSignal): Promise<string[]> {
    this.cache.discard();
    if (!this.mayBeStored) return [];
    const { files, edgesCurrent } = await this.stored();
    const barred: string[] = [];
    const pace = pacer();
    for await (const file of files.files()) {
      signal.throwIfAborted();
      // Git is asked only about a file that looks ignored, since it may track it.
      if (rules.reasonToIgnore(file.path, false)) {
        const steps = file.path.split('/');
        for (const depth of steps.keys()) await rules.enter(steps.slice(0, depth).join('/'));
      }
      if (rules.reasonToIgnore(file.path, false)) barred.push(file.path);
      // A file of another format is searched until it has been parsed again, but the binder could misread it.
      else await this.live.put(file.format === format ? file : { ...file, surface: null });
      await pace();
    }
    if (!edgesCurrent || barred.length > 0) return barred;
    for await (const record of files.edges()) {
      signal.throwIfAborted();
      this.live.setBound(record);
      await pace();
    }
    return barred;
  }

  /** Takes over the index of the project that has most of these files, and returns that project's id. */
  async borrow(versions: readonly FileVersion[], format: string): Promise<string | undefined> {
    const { files, vectors } = await this.stored();
    const step = Math.ceil(versions.length / SAMPLED_FILES);
    const donors = await files.donorsOf(versions.filter((_, at) => at % step === 0));
    for (const { id, root } of donors.slice(0, MAX_DONORS)) {
      await this.services.saveCacheOf?.(root);
      const snapshot = await this.cache.borrow(root, format);
      if (snapshot && this.cache.restore(snapshot, !vectors.hasHelpers)) return id;
    }
    return undefined;
  }

  /** After an update has been written, but for the `missed` files. Those will count as changed when next looked at. */
  async noteStored(format: string, missed: ReadonlySet<string>): Promise<void> {
    const { revision } = (await this.stored()).files;
    for (const path of missed) Object.assign(this.live.index.file(path) ?? {}, { format: '' });
    if (missed.size === 0) this.synced = { changes: this.live.changes, revision, format };
  }

  /** Brings the cache up to date, unless the index is ahead of the store. `forVectors` does so for new vectors alone. */
  save(forVectors: boolean): Promise<void> {
    const save = async (): Promise<void> => {
      const { cache, synced } = this;
      if (synced?.changes === this.live.changes && cache.isBehind(forVectors))
        await cache.save(synced.revision, synced.format);
    };
    this.saving = this.saving
      .then(save)
      .catch((error) => this.services.log.error('Cannot save the index cache', error));
    return this.saving;
  }

  async close(): Promise<void> {
    await this.predecessor;
    this.cache.deadline = performance.now() + CLOSING_SAVE_MS;
    await this.save(true);
    this.synced = undefined;
    this.cache.close();
  }

  private async register(): Promise<Stored> {
    const { store, homeId, embedder } = this.services;
    await this.predecessor;
    const db = await store.open();
    const { id, revision, edgesCurrent } = await new ProjectRows(db, homeId).register(this.root);
    const vectors = await codeVectorsOn(db, embedder.modelId, () => this.services.isShared?.(this.root));
    return { files: new CodeFiles(db, id, revision), vectors, edgesCurrent };
  }
}
