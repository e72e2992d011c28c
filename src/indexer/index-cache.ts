// A project's index as two files beside the store, from which it opens at once. They are only ever a cache.
import { createHash } from 'node:crypto';
import { constants, renameSync, rmSync, statSync } from 'node:fs';
import { copyFile, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { runPaced } from '../common/async.js';
import { openSnapshot, writeSnapshot } from '../common/snapshot.js';
import { readRelease } from '../protocol/messages.js';
import type { DamagedCache } from './index/damaged-cache.js';
import { RecordFile } from './index/record-file.js';
import { LiveIndex } from './live-index.js';

/** File ids are never reused. Once there are this many more than files, the index is loaded afresh. */
const MAX_UNUSED_IDS = 100_000;

export interface CacheOwner {
  homeDir: string;
  homeId: string;
  embedder: { modelId: string };
}

export interface Snapshot {
  /** Of the stored index that it equals. */
  revision: string;
  format: string;
  rootName: string;
  state: LiveIndex['state'];
  /** The list of files can be used before the tables are read. False if they are damaged. */
  filled: Promise<boolean>;
}

const shortHash = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);

/** The tables follow the code's classes and hold one model's vectors, so each build and model has a folder of its own. */
function folderOf({ homeDir, embedder }: CacheOwner): string {
  return join(homeDir, 'index-cache', shortHash(readRelease(), embedder.modelId, process.versions.v8));
}

function pathsOf(owner: CacheOwner, root: string): { tables: string; records: string; draft: string } {
  const stem = join(folderOf(owner), shortHash(owner.homeId, root));
  return { tables: `${stem}.tables`, records: `${stem}.records`, draft: `${stem}.draft` };
}

export function deleteCache(owner: CacheOwner, root: string): void {
  for (const path of Object.values(pathsOf(owner, root))) removeIfPossible(path);
}

/** Deletes what other builds have left, which may have masked less. */
export async function deleteOtherCaches(owner: CacheOwner): Promise<void> {
  const own = folderOf(owner);
  for (const name of await readdir(dirname(own)).catch(() => []))
    if (name !== basename(own)) await rm(join(dirname(own), name), { recursive: true, force: true });
}

/** The tables are deleted before the index first changes, so those that exist always fit the records beside them. */
export class IndexCache {
  readonly live: LiveIndex;
  isRestored = false;
  /** When a save gives up. */
  deadline = Infinity;
  private readonly paths: ReturnType<typeof pathsOf>;
  private hasTables = true;
  private saved = { touches: 0, vectorsPending: 0 };

  constructor(
    private readonly root: string,
    private readonly owner: CacheOwner,
    onDamage: (error: DamagedCache) => void,
  ) {
    this.paths = pathsOf(owner, root);
    const records = new RecordFile(this.paths.records, (error) => {
      this.dropTables();
      onDamage(error);
    });
    this.live = new LiveIndex(basename(root), records, () => this.dropTables());
  }

  /** Whether saving would spare the next start any work. */
  isBehind(withVectors: boolean): boolean {
    const { touches, index } = this.live;
    return (
      !this.hasTables ||
      touches !== this.saved.touches ||
      (withVectors && index.vectorsPending !== this.saved.vectorsPending)
    );
  }

  async read(format: string, tables = this.paths.tables): Promise<Snapshot | undefined> {
    const opened = await openSnapshot(tables).catch(() => undefined);
    const snapshot = opened && { ...(opened.tree as Snapshot), filled: opened.filled };
    if (snapshot?.format !== format) return undefined;
    const { entries, tracked } = snapshot.state.index;
    return entries.length - tracked.size < MAX_UNUSED_IDS ? snapshot : undefined;
  }

  /** Copies the records of another project, and returns the snapshot that goes with them. */
  async borrow(root: string, format: string): Promise<Snapshot | undefined> {
    const { tables, records } = pathsOf(this.owner, root);
    const identity = (): string => {
      const { ino, mtimeMs } = statSync(tables);
      return `${ino} ${mtimeMs}`;
    };
    try {
      const before = identity();
      const copied = copyFile(records, this.paths.records, constants.COPYFILE_FICLONE);
      const [snapshot] = await Promise.all([this.read(format, tables), copied]);
      if (snapshot && (await snapshot.filled) && identity() === before) return snapshot;
    } catch {
      // It has none, or has just changed.
    }
    this.discard();
    return undefined;
  }

  /** Fills the empty index. False if the records are gone. */
  restore({ state, rootName }: Snapshot, withVectors: boolean): boolean {
    const { live } = this;
    if (!live.records.reopen(state.records.size)) return false;
    if (!withVectors) Reflect.deleteProperty(state.index.chunks, 'shortlist');
    live.restore(state);
    this.isRestored = true;
    if (rootName !== basename(this.root)) live.bindings.noteRenamedRoot();
    this.saved.vectorsPending = live.index.vectorsPending;
    return true;
  }

  /** For an index that is still empty. */
  discard(): void {
    deleteCache(this.owner, this.root);
    this.hasTables = false;
  }

  /** The index must be bound and stored as `revision`. Gives up if it changes meanwhile. */
  async save(revision: string, format: string): Promise<void> {
    const { live, paths } = this;
    const { index, changes } = live;
    const isWanted = (): boolean => live.changes === changes && performance.now() < this.deadline;
    try {
      if (!(await live.records.flush())) return;
      // The file must hold no word of what was removed.
      for (const table of [index, index.edges]) if (!(await runPaced(table.compact(), isWanted))) return;
      const { state } = live;
      // Vectors go on arriving.
      const chunks = { ...state.index.chunks, shortlist: structuredClone(state.index.chunks.shortlist) };
      const saved = { touches: live.touches, vectorsPending: index.vectorsPending };
      const tree = { ...state, index: { ...state.index, chunks } };
      const snapshot = { revision, format, rootName: basename(this.root), state: tree };
      if (!(await writeSnapshot(paths.draft, snapshot, isWanted))) return;
      renameSync(paths.draft, paths.tables);
      [this.hasTables, this.saved] = [true, saved];
    } finally {
      removeIfPossible(paths.draft);
    }
  }

  close(): void {
    this.live.records.close();
  }

  private dropTables(): void {
    if (this.hasTables) for (const path of [this.paths.tables, this.paths.draft]) removeIfPossible(path);
    this.hasTables = false;
  }
}

/** What is left does no harm, since its revision and checksums will not fit. */
function removeIfPossible(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // The folder cannot be written.
  }
}
