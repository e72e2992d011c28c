import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { FoveaError } from '../common/errors.js';
import { isTooBroad } from '../common/roots.js';
import { type ProjectRow, ProjectRows } from '../store/code/projects.js';
import { codeVectorsOn } from '../store/code/team-code-vectors.js';
import { MAX_FILES } from './index/limits.js';
import { deleteCache, deleteOtherCaches } from './index-cache.js';
import { Project } from './project.js';
import { ParserPool } from './read/pool.js';
import type { IndexerServices } from './services.js';

const UNLOAD_AFTER_MS = 30 * 60_000;
const REST_AFTER_MS = 45_000;
const SWEEP_MS = 15_000;
/** A new worktree waits this long for the one whose index it will take over to finish an update. */
const DONOR_PATIENCE_MS = 2000;
/** A failed project answers from memory for this long before it is opened again. */
const REOPEN_AFTER_MS = 3000;
/** Unused vectors are looked for after this many files have changed. */
const CHURN_BEFORE_RECLAIM = 200;
const SPARE_VECTORS = 2000;

export type ProjectsOptions = Omit<IndexerServices, 'pool' | 'claims' | 'onChurn' | 'maxFiles'> & { maxFiles?: number };

/** The open projects of a daemon, and the upkeep of those that are stored. */
export class Projects {
  private readonly services: IndexerServices;
  private readonly opened = new Map<string, Project>();
  /** By root, until its last write to the store is over. */
  private readonly leaving = new Map<string, Promise<unknown>>();
  private readonly sweeper = setInterval(() => this.unloadIdle(UNLOAD_AFTER_MS), SWEEP_MS).unref();
  private churn = 0;

  constructor(options: ProjectsOptions) {
    const onChurn = (files: number): void => this.noteChurn(files);
    const saveCacheOf = (root: string): Promise<void> => this.saveCacheOf(root);
    this.services = {
      maxFiles: MAX_FILES,
      ...options,
      pool: new ParserPool(),
      claims: new Map(),
      onChurn,
      saveCacheOf,
    };
    deleteOtherCaches(options).catch((error) => options.log.error('Cannot delete old index caches', error));
  }

  /** The project at a real, absolute folder. Indexing starts in the background. */
  open(root: string, reopenAfterMs = REOPEN_AFTER_MS): Project {
    if (isTooBroad(root)) {
      throw new FoveaError(
        'refused',
        `${root} is too broad to index. Run Fovea inside a project, or name one with --root or projectPath.`,
      );
    }
    let project = this.opened.get(root);
    if (project?.failure && performance.now() - project.failure.at >= reopenAfterMs) {
      void this.unload(root);
      project = undefined;
    }
    project ??= new Project(root, this.services, this.leaving.get(root));
    project.lastUsedAt = Date.now();
    this.opened.set(root, project);
    return project;
  }

  /** The roots of all projects, open or stored, that can be searched. */
  async roots(): Promise<string[]> {
    const stored = await (await this.rows()).roots();
    const working = [...this.opened.values()].filter(({ failure }) => !failure).map(({ root }) => root);
    return [...new Set([...working, ...stored])].filter((root) => existsSync(root));
  }

  async list(): Promise<(ProjectRow & { exists: boolean; loaded: boolean })[]> {
    const rows = await (await this.rows()).list();
    return rows.map((row) => {
      const project = this.opened.get(row.root);
      // The stored time is that of the last load.
      const lastUsedAt = project ? new Date(project.lastUsedAt) : row.lastUsedAt;
      return { ...row, lastUsedAt, exists: existsSync(row.root), loaded: project !== undefined };
    });
  }

  /** Deletes the code indexes of the given roots and every unused code vector, and returns how many of those. */
  async prune(roots: readonly string[]): Promise<number> {
    const rows = await this.rows();
    for (const root of roots) {
      await this.unload(root, () => {
        deleteCache(this.services, root);
        return rows.remove(root);
      });
    }
    const vectors = await this.deleteUnusedVectors(0);
    const db = await this.services.store.open();
    await db.backend.shrinkCodeTables(db);
    return vectors;
  }

  unloadIdle(idleMs: number): void {
    for (const [root, project] of this.opened) {
      const isEmbedding = project.vectors.pending > 0 && this.services.embedder.status().state === 'working';
      const isIdle = Date.now() - project.lastUsedAt >= idleMs && !project.isBusy && !isEmbedding;
      if (isIdle || !existsSync(root)) void this.unload(root);
      else if (Date.now() - project.lastActiveAt >= REST_AFTER_MS) void project.rest();
    }
  }

  releaseParsers(): Promise<void> {
    return this.services.pool.release();
  }

  async close(): Promise<void> {
    clearInterval(this.sweeper);
    for (const root of this.opened.keys()) void this.unload(root);
    await Promise.all(this.leaving.values());
    await this.services.pool.close();
  }

  /** A project that is opened again meanwhile waits for this, `afterwards` included, before it reads the store. */
  private async unload(root: string, afterwards?: () => Promise<void>): Promise<void> {
    const done = Promise.all([this.leaving.get(root), this.opened.get(root)?.close()]).then(afterwards);
    const over = Promise.allSettled([done]);
    this.opened.delete(root);
    this.leaving.set(root, over);
    await over;
    if (this.leaving.get(root) === over) this.leaving.delete(root);
    await done;
  }

  private async saveCacheOf(root: string): Promise<void> {
    await this.deleteCachesOfGoneFolders(root);
    const project = this.opened.get(root);
    if (project?.isBusy) await Promise.race([project.settled(), sleep(DONOR_PATIENCE_MS, undefined, { ref: false })]);
    await (project?.saveCache() ?? this.leaving.get(root));
  }

  /** Worktrees come and go all day, so each new one clears away the caches of those that are gone. */
  private async deleteCachesOfGoneFolders(except: string): Promise<void> {
    for (const { root } of await (await this.rows()).list())
      if (root !== except && !existsSync(root)) void this.unload(root, async () => deleteCache(this.services, root));
  }

  private async rows(): Promise<ProjectRows> {
    return new ProjectRows(await this.services.store.open(), this.services.homeId);
  }

  private noteChurn(files: number): void {
    this.churn += files;
    if (this.churn < CHURN_BEFORE_RECLAIM) return;
    this.churn = 0;
    this.deleteUnusedVectors(SPARE_VECTORS).catch((error) => this.services.log.error('Cannot reclaim vectors', error));
  }

  private async deleteUnusedVectors(spare: number): Promise<number> {
    const { store, embedder, homeId } = this.services;
    const vectors = await codeVectorsOn(await store.open(), embedder.modelId);
    return vectors.deleteUnused(homeId, spare);
  }
}
