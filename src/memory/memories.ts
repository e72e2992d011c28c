import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Activity } from '../common/activity.js';
import { abortable } from '../common/async.js';
import type { Log } from '../common/log.js';
import { isTooBroad, realFolder } from '../common/roots.js';
import type { Embedder } from '../embedding-server/embedder.js';
import type { Projects } from '../indexer/projects.js';
import type { Store } from '../store/engine/store.js';
import { Anchors } from './anchors/anchors.js';
import { maskStoredAnchors } from './anchors/mask-stored.js';
import { MemoryContext } from './context.js';
import { MemoryCache } from './core/cache.js';
import { spaceOf } from './core/embed.js';
import type { Caller } from './core/roles.js';
import { ServedScope } from './core/served-scope.js';
import { MemoryVectors } from './core/vectors.js';
import { Ledger } from './journal/ledger.js';
import { Repositories } from './repository/repositories.js';
import { Sharing } from './repository/sharing.js';
import { RecentCaptures } from './write/recent-captures.js';

export const JOURNAL_FILE = 'memories.journal';
const CACHE_FILE = 'memories.cache';

export interface MemoriesOptions {
  /** Where the journal is kept. */
  homeDir: string;
  store: Store;
  embedder: Embedder;
  projects: Projects;
  activity: Activity;
  log: Log;
  /** FOVEA_SHARED_PROJECTS. */
  sharedProjects?: string;
}

export interface OpenOptions {
  projectPath?: string;
  allProjects?: boolean;
  /** How long to wait for the code index, if there are anchors to check. */
  patienceMs?: number;
}

type OpenListener = (context: MemoryContext) => void;

/** The daemon's memories. Whatever reads or writes them starts with `open`. */
export class Memories {
  readonly ledger: Ledger;
  readonly repositories: Repositories;
  readonly cache: MemoryCache;
  readonly vectors: MemoryVectors;
  readonly embedder: Embedder;
  readonly recentCaptures = new RecentCaptures();
  readonly anchors: Anchors;
  readonly log: Log;
  readonly activity: Activity;
  /** Background extractions take turns, so that a burst of captures does not flood the LLM. */
  readonly extractInTurn = pLimit(1);
  /** A new home has no memories, so code tools need not wait for its database to be created. */
  isKnownEmpty: boolean;
  private readonly openListeners: OpenListener[] = [];
  private masking: Promise<void> | undefined;

  constructor({ homeDir, store, embedder, projects, activity, log, sharedProjects }: MemoriesOptions) {
    this.embedder = embedder;
    this.log = log;
    this.activity = activity;
    this.ledger = new Ledger(store, join(homeDir, JOURNAL_FILE), log);
    this.repositories = new Repositories(this.ledger, new Sharing(sharedProjects, log));
    this.cache = new MemoryCache(this.ledger, spaceOf(embedder), join(homeDir, CACHE_FILE));
    this.anchors = new Anchors(projects, this.cache, this.repositories);
    this.isKnownEmpty = store.backend.needsJournal && !existsSync(join(homeDir, JOURNAL_FILE));
    this.vectors = new MemoryVectors({
      ledger: this.ledger,
      cache: this.cache,
      embedder,
      activity,
      log,
      isShared: (facts) => this.repositories.reachesTeam(facts),
    });
  }

  /** Replays the journal, loads the cache and resumes embedding, all in the background. */
  start(): void {
    // Listing the repositories puts a changed FOVEA_SHARED_PROJECTS into effect.
    Promise.all([this.sync(), this.repositories.list()])
      .then(() => {
        this.masking = maskStoredAnchors(this.ledger, [...this.cache.anchored.keys()]);
        return this.masking;
      })
      .catch((error) => this.log.error('Cannot load the memories', error));
  }

  /** The memories as one call sees them, with every acknowledged write in place. */
  async open(
    caller: Caller,
    { projectPath, allProjects = false, patienceMs }: OpenOptions = {},
  ): Promise<MemoryContext> {
    const root = projectPath === undefined ? caller.root : realFolder(projectPath, caller.root, 'projectPath');
    const locate = isTooBroad(root) ? this.repositories.list().then(() => undefined) : this.repositories.identify(root);
    const [place, db, owner] = await abortable(
      Promise.all([locate, this.ledger.database(), this.ledger.owner(), this.sync()]),
      caller.signal,
    );
    const author = db.backend.authorOf(owner);
    const served = caller.served && (await ServedScope.of(caller.served, this.repositories));
    const context = new MemoryContext(this, db, caller, { root, allProjects, author, served, ...place });
    for (const listener of this.openListeners) listener(context);
    await context.checkAnchors(patienceMs);
    return context;
  }

  /** Lets the model load while a large store does. */
  expectSearch(): void {
    if (this.cache.wasSaved && this.cache.edition === 0) this.embedder.warmUp();
  }

  /** Tells `listener` of every call that opens the memories. */
  onOpen(listener: OpenListener): void {
    this.openListeners.push(listener);
  }

  async hasAnchored(): Promise<boolean> {
    await this.sync();
    return this.cache.anchored.size > 0;
  }

  async hasConversations(): Promise<boolean> {
    await this.sync();
    return this.cache.index.sessionCount > 0;
  }

  /** Brings the cache up to date, and starts on any vectors that are missing. */
  async sync(): Promise<void> {
    await this.cache.sync();
    this.isKnownEmpty = false;
    this.vectors.fill();
  }

  /** Reads every memory into the cache again while it goes on serving, with `force` from the journal onwards. */
  async reindex(force: boolean): Promise<void> {
    if (force) await this.ledger.repair();
    await this.cache.reload();
    this.vectors.fill();
  }

  async close(): Promise<void> {
    await this.masking?.catch(() => undefined);
    await this.vectors.close();
    await this.cache.close();
  }
}
