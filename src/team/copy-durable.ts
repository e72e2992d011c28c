import { createHash } from 'node:crypto';
import { FoveaError } from '../common/errors.js';
import type { RepositoryRecord } from '../common/memory.js';
import { applyChanges, dumpChanges, erase } from '../memory/journal/collections.js';
import type { Change } from '../memory/journal/format.js';
import type { Tally } from '../store/copy-rows.js';
import type { Database } from '../store/database.js';
import { nextRevision, RECEIPTS } from '../store/ledger-table.js';
import { ERASED_MEMORIES, MEMORIES } from '../store/memory-table.js';
import { REPOSITORIES } from '../store/repository-table.js';

interface Held {
  digest: string;
  updatedAt: number;
  /** Kept only for a repository, which is merged. */
  repository?: RepositoryRecord;
}

export interface DurableCopy {
  /** By collection. */
  tallies: Record<string, Tally>;
  /** Records that were changed or erased on the server since, and were left so. */
  newerOnServer: number;
}

const keyOf = (change: Pick<Change, 'in' | 'id'>): string => `${change.in} ${change.id}`;

function heldOf({ in: collection, value }: Change): Held {
  const sorted = (_key: string, part: unknown): unknown =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return {
    digest: createHash('sha256').update(JSON.stringify(value, sorted)).digest('base64'),
    updatedAt: (value as { updatedAt?: number }).updatedAt ?? 0,
    repository: collection === REPOSITORIES.name ? (value as RepositoryRecord) : undefined,
  };
}

async function inventoryOf(db: Database): Promise<Map<string, Held>> {
  const inventory = new Map<string, Held>();
  for await (const changes of dumpChanges(db))
    for (const change of changes) inventory.set(keyOf(change), heldOf(change));
  return inventory;
}

/** Another machine of the same person may know the repository by other folders and remotes. */
function merged(local: RepositoryRecord, remote: RepositoryRecord): RepositoryRecord {
  const isNew = ({ place }: { place: string }): boolean => !remote.checkouts.some((known) => known.place === place);
  const remotes = [...new Set([...remote.remotes, ...local.remotes])];
  return { ...remote, remotes, checkouts: [...remote.checkouts, ...local.checkouts.filter(isNew)] };
}

/**
 * Copies everything that is journaled, then reads the server again to check it. Of two versions of a record the later
 * wins, and a memory that was erased on either side stays erased.
 */
export async function copyDurable(
  source: Database,
  target: Database,
  onPage: (name: string, done: number) => void,
): Promise<DurableCopy> {
  const before = await inventoryOf(target);
  const result: DurableCopy = { tallies: {}, newerOnServer: 0 };
  const written = new Map<string, Held>();
  const isErased = ({ in: collection, id, parent }: Change): boolean => {
    const memoryId = collection === MEMORIES.name ? id : (parent ?? '');
    return (
      before.has(keyOf({ in: ERASED_MEMORIES.name, id: memoryId })) &&
      !before.has(keyOf({ in: MEMORIES.name, id: memoryId }))
    );
  };
  const local = new Set<string>();

  for await (const page of dumpChanges(source)) {
    const name = (page[0] as Change).in;
    if (name === RECEIPTS.name) continue;
    const changes: Change[] = [];
    for (const change of page) {
      const there = before.get(keyOf(change));
      if (name === MEMORIES.name) local.add(change.id);
      if (there?.repository) change.value = merged(change.value as RepositoryRecord, there.repository);
      const here = heldOf(change);
      if (here.digest === there?.digest) continue;
      if (isErased(change) || (there && there.updatedAt > here.updatedAt)) result.newerOnServer++;
      else {
        written.set(keyOf(change), here);
        changes.push(name === ERASED_MEMORIES.name && !local.has(change.id) ? erase(MEMORIES, change.id) : change);
      }
    }
    if (changes.length > 0) await target.transaction(async (tx) => applyChanges(tx, changes, await nextRevision(tx)));
    const { total = 0, copied = 0 } = result.tallies[name] ?? {};
    result.tallies[name] = { total: total + page.length, copied: copied + changes.length };
    onPage(name, total + page.length);
  }

  const after = written.size > 0 ? await inventoryOf(target) : before;
  for (const [key, { digest, updatedAt }] of written) {
    const stored = after.get(key);
    if (stored && (stored.digest === digest || stored.updatedAt > updatedAt)) continue;
    throw new FoveaError('storage', `The copy does not match the original (${key}). Run it again.`);
  }
  return result;
}
