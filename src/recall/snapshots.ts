import { closeSync, existsSync, fsyncSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { worktreeAround } from '../common/roots.js';
import type { MemoryReader, TableReader } from '../memory/core/roles.js';
import { isTurn, type Memory } from '../model/memory.js';
import { hookFolder, namesIn, writeJson } from '../protocol/hooks/files.js';
import {
  hashOfFile,
  readSnapshot,
  type SavedEntry,
  SNAPSHOT_FORMAT,
  type Snapshot,
  stillTrue,
} from '../protocol/hooks/snapshot.js';
import type { Home } from '../settings/home.js';
import type { Briefing } from './briefing.js';
import { entryOf } from './entries.js';

const MAX_BRANCHES = 10;

/** The snapshot files of one home. Every change to them is synchronous, so none can overtake another. */
export class Snapshots {
  private readonly folder: string;
  private readonly byName = new Map<string, Snapshot>();

  constructor(
    home: Home,
    private readonly store: string,
  ) {
    this.folder = hookFolder(home, 'snapshots');
    for (const name of namesIn(this.folder)) {
      const snapshot = name.endsWith('.json') ? readSnapshot(home, name, store) : undefined;
      // What cannot be read here could not be erased from either.
      if (snapshot?.entries && snapshot.conversations) this.byName.set(name, snapshot);
      else rmSync(join(this.folder, name), { recursive: true, force: true });
    }
  }

  /** The ids of every memory and conversation that they show. */
  shownIds(): string[] {
    return [...this.byName.values()].flatMap(({ entries, conversations }) => [
      ...entries.map(({ id }) => id),
      ...conversations.map(({ sessionId }) => sessionId),
    ]);
  }

  /** Takes memories and conversations out, by id. Returns where the snapshots that held any were taken. */
  retract(ids: ReadonlySet<string>): string[] {
    return this.narrow((snapshot) => without(snapshot, ids));
  }

  /** The same for whatever has changed, given when each memory that is still active last did. */
  retractChanged(updatedAt: (id: string) => number | undefined): string[] {
    return this.narrow((snapshot) => stillTrue(snapshot, updatedAt));
  }

  private narrow(keep: (snapshot: Snapshot) => Snapshot): string[] {
    const roots: string[] = [];
    for (const [name, held] of this.byName) {
      const kept = keep(held);
      if (kept.entries.length + kept.conversations.length === held.entries.length + held.conversations.length) continue;
      try {
        this.write(name, kept);
      } catch {
        this.remove(name);
      }
      if (existsSync(held.root)) roots.push(held.root);
    }
    if (roots.length > 0) syncFolder(this.folder);
    return roots;
  }

  /** `outdated` holds the ids of whatever has changed since the briefing was read. */
  save(name: string, context: MemoryReader, briefing: Briefing, outdated: ReadonlySet<string>): void {
    const { root, repository, branch } = context.workspace;
    const { memories, leftOff, pending } = briefing;
    const entries = memories
      .filter(({ domain }) => (domain === 'project') === (repository !== undefined))
      .map((memory) => savedEntry(context, memory));
    const conversations = (this.byName.get(name)?.conversations ?? []).filter((held) => held.branch !== branch);
    if (leftOff && repository) {
      const turns = context.index.filter(
        (facts) => facts.sessionId === leftOff.sessionId && isTurn(facts) && context.isActive(facts),
      );
      const expiresAt = turns.reduce((first, facts) => Math.min(first, facts.expiresAt ?? first), Number.MAX_VALUE);
      conversations.unshift({ ...leftOff, branch, expiresAt, turnIds: turns.map(({ id }) => id) });
    }
    const snapshot = { format: SNAPSHOT_FORMAT, store: this.store, root, entries, pending };
    this.write(name, without({ ...snapshot, conversations: conversations.slice(0, MAX_BRANCHES) }, outdated));
  }

  private write(name: string, snapshot: Snapshot): void {
    if (snapshot.entries.length + snapshot.conversations.length === 0) this.remove(name);
    else {
      writeJson(join(this.folder, name), snapshot);
      this.byName.set(name, snapshot);
    }
  }

  private remove(name: string): void {
    rmSync(join(this.folder, name), { force: true });
    this.byName.delete(name);
  }
}

function without(snapshot: Snapshot, ids: ReadonlySet<string>): Snapshot {
  return {
    ...snapshot,
    entries: snapshot.entries.filter(({ id }) => !ids.has(id)),
    conversations: snapshot.conversations.filter(({ sessionId }) => !ids.has(sessionId)),
  };
}

function savedEntry({ workspace: { root }, caller }: TableReader, memory: Memory): SavedEntry {
  const { importance, expiresAt, domain, freshness, anchors } = memory;
  const top = worktreeAround(root) ?? root;
  const files = anchors.map(({ path }) => [join(root, path).slice(top.length + 1), hashOfFile(join(root, path))]);
  return {
    ...entryOf(memory),
    updatedAt: Date.parse(memory.updatedAt),
    isCritical: importance === 'critical' || undefined,
    expiresAt: expiresAt === undefined ? undefined : Date.parse(expiresAt),
    org: domain === 'org' ? caller.settings.org : undefined,
    files: freshness === 'fresh' ? Object.fromEntries(files) : undefined,
  };
}

/** So that a power cut cannot bring back a file that showed a deleted memory. */
function syncFolder(folder: string): void {
  try {
    const fd = openSync(folder, 'r');
    try {
      fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
  } catch {
    // Windows and some network file systems cannot sync a folder.
  }
}
