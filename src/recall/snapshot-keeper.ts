import { existsSync } from 'node:fs';
import { parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { TableReader } from '../memory/core/roles.js';
import type { Change } from '../memory/journal/format.js';
import { isTurn, type MemoryRecord, type RepositoryRecord, statusAt } from '../model/memory.js';
import { snapshotNameAt } from '../protocol/hooks/snapshot.js';
import type { CallSettings } from '../settings/settings.js';
import { MEMORIES } from '../store/memory/memory-table.js';
import { REPOSITORIES } from '../store/memory/repository-table.js';
import { BACKGROUND_ACTOR, type Background } from './background.js';
import { briefing } from './briefing.js';
import type { Snapshots } from './snapshots.js';
import { isUnconfirmedRule } from './unconfirmed.js';

/** A burst of writes, such as an import, is followed at this pace. */
const DELAY_MS = 2000;
const PATIENCE_MS = 1000;
/** Snapshots that are not taken by then merely lack the latest memories. */
const CLOSING_MS = 3000;
/** Only the user's and the organisation's memories are seen from here. */
const OUTSIDE_PROJECTS = parse(process.cwd()).root;

interface Visit {
  scopes: readonly string[];
  settings: CallSettings;
}

/**
 * Keeps the snapshots true. A memory leaves them before a change to it is committed, so that no crash can leave it
 * showing. They are filled again a little later.
 */
export class SnapshotKeeper {
  private readonly inTurn = pLimit(1);
  /** The folders whose memories this daemon has opened. */
  private readonly visits = new Map<string, Visit>();
  private readonly due = new Set<string>();
  private latestSettings: CallSettings | undefined;
  /** What has changed since the snapshot that is being taken was begun. */
  private outdated: Set<string> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isClosing = false;

  constructor(
    private readonly background: Background,
    private readonly snapshots: Snapshots,
  ) {
    background.memories.onOpen((context) => this.noteVisit(context));
    background.memories.ledger.beforeCommit((changes) => this.noteChanges(changes));
  }

  /** Drops what was changed behind this home's back: by another daemon on a server, or by restoring a backup. */
  async verify(): Promise<void> {
    const { memories } = this.background;
    if (this.snapshots.shownIds().length === 0) return;
    // A snapshot that is saved meanwhile is no newer than the cache.
    await memories.sync();
    const now = Date.now();
    const roots = this.snapshots.retractChanged((id) => {
      const facts = memories.cache.index.get(id);
      return facts && (statusAt(facts, now) === 'active' || isUnconfirmedRule(facts, now))
        ? facts.updatedAt
        : undefined;
    });
    if (roots.length > 0) this.schedule(roots);
  }

  /** Has a project's snapshot taken soon, and the shared one too. */
  renew(root: string): void {
    this.schedule([root, OUTSIDE_PROJECTS]);
  }

  async close(): Promise<void> {
    this.isClosing = true;
    await Promise.race([this.flush(), sleep(CLOSING_MS, undefined, { ref: false })]);
  }

  private noteVisit({ workspace: { root, repository }, caller }: TableReader): void {
    if (caller.actor === BACKGROUND_ACTOR && this.visits.has(root)) return;
    if (repository) this.visits.set(root, { scopes: repository.ids, settings: caller.settings });
    if (caller.actor !== BACKGROUND_ACTOR) this.latestSettings = caller.settings;
  }

  private noteChanges(changes: readonly Change[]): void {
    const { changed, scopes } = this.affectedBy(changes);
    if (changed.size === 0) return;
    for (const id of changed) this.outdated?.add(id);
    const roots = this.snapshots.retract(changed);
    for (const [root, visit] of this.visits) if (visit.scopes.some((scope) => scopes.has(scope))) roots.push(root);
    if (scopes.has(undefined)) roots.push(OUTSIDE_PROJECTS);
    this.schedule(roots);
  }

  /** The ids of the memories and conversations that change, and their projects' scopes: undefined for any other. */
  private affectedBy(changes: readonly Change[]): { changed: Set<string>; scopes: Set<string | undefined> } {
    const { index } = this.background.memories.cache;
    const changed = new Set<string>();
    const scopes = new Set<string | undefined>();
    for (const { id, value } of changes.filter((change) => change.in === MEMORIES.name)) {
      const before = index.get(id);
      const facts = (value as MemoryRecord | undefined) ?? before;
      changed.add(id);
      if (before && isTurn(before)) changed.add(before.sessionId as string);
      if (facts) scopes.add(facts.domain === 'project' ? facts.scope : undefined);
    }
    const mayBeLost = changes.some((change) => this.partsProjects(change)) ? this.snapshots.shownIds() : [];
    for (const id of mayBeLost) if (index.get(id)?.domain !== 'user') changed.add(id);
    return { changed, scopes };
  }

  /** After a split or a change of remote, a checkout may see fewer memories though none of them has changed. */
  private partsProjects(change: Change): boolean {
    if (change.in !== REPOSITORIES.name) return false;
    const before = this.background.memories.repositories.records.find(({ id }) => id === change.id);
    const { leftAt, apart } = change.value as RepositoryRecord;
    return before !== undefined && (leftAt !== before.leftAt || apart?.length !== before.apart?.length);
  }

  private schedule(roots: readonly string[]): void {
    for (const root of roots) this.due.add(root);
    if (!this.isClosing) this.timer ??= setTimeout(() => this.flush(), DELAY_MS).unref();
  }

  private flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inTurn(async () => {
      if (this.due.size > 0)
        await this.verify().catch((error) => this.background.log.error('Cannot check the snapshots', error));
      for (const root of [...this.due]) {
        this.due.delete(root);
        await this.take(root).catch((error) => this.background.log.error(`Cannot take a snapshot of ${root}`, error));
      }
    });
  }

  private async take(root: string): Promise<void> {
    if (!existsSync(root)) return;
    const { memories } = this.background;
    this.outdated = new Set();
    try {
      // A write that was announced before this point must be in what is read next.
      await memories.ledger.settled();
      const caller = this.background.callerAt(root, this.visits.get(root)?.settings ?? this.latestSettings);
      const context = await memories.open(caller, { patienceMs: PATIENCE_MS });
      const read = await briefing(context, !this.isClosing);
      this.snapshots.save(snapshotNameAt(root), context, read, this.outdated);
    } finally {
      this.outdated = undefined;
    }
  }
}
