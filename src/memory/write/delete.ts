import { batches } from '../../common/collections.js';
import { FoveaError } from '../../common/errors.js';
import { type Memory, type MemoryRecord, statusAt } from '../../model/memory.js';
import type { Sql } from '../../store/engine/database.js';
import { MEMORIES, PAGE_SIZE, readMemories } from '../../store/memory/memory-table.js';
import { revision } from '../core/history.js';
import type { MemoryWriter } from '../core/roles.js';
import { erase } from '../journal/collections.js';
import { erasureOfKnowledge } from '../journal/consequences.js';
import type { Plan } from '../journal/ledger.js';
import { derivedFrom, outdateSummaries } from './derived.js';
import { checkMemorySeen } from './seen-version.js';

/** Its result is the ids of the summaries and extracted facts that are erased too, since they may repeat the words. */
export async function deletion(
  context: MemoryWriter,
  tx: Sql,
  records: readonly MemoryRecord[],
  hard: boolean,
): Promise<Plan<string[]>> {
  if (!hard) {
    const hiding = records.flatMap((record) =>
      revision(context, record, { status: 'deleted', deletedFrom: record.status }, 'deleted'),
    );
    return { changes: [...hiding, ...(await outdateSummaries(context, tx, records))], result: [] };
  }
  const foreign = records.find(({ teammate }) => teammate !== undefined);
  if (foreign) {
    throw new FoveaError(
      'refused',
      `Only ${foreign.teammate} can erase ${foreign.id}. Delete it without "hard" to hide it.`,
    );
  }
  const ids = records.map(({ id }) => id);
  const derived = (await derivedFrom(context, tx, ids)).flatMap(({ id, teammate }) => (teammate ? [] : id));
  const all = [...ids, ...derived];
  return {
    changes: [...all.map((id) => erase(MEMORIES, id)), ...(await erasureOfKnowledge(tx, all))],
    result: derived,
    forgets: true,
  };
}

/** Hides a memory, or with `hard` erases its text, history and vectors from every file of the home. */
export async function deleteMemory(
  context: MemoryWriter,
  reference: string,
  hard: boolean,
  version?: string,
): Promise<{ id: string; alsoErased: string[] }> {
  const alsoErased = await context.write(async (tx) => {
    const record = await context.require(reference, tx);
    checkMemorySeen(record, version);
    return deletion(context, tx, [record], hard);
  });
  if (hard) await context.finishErasing();
  return { id: context.idIn(reference), alsoErased };
}

/** Deletes many, a batch at a time. Deleting twice changes nothing, so a retry needs no receipts. */
export async function deleteMemories(
  context: MemoryWriter,
  targets: readonly { id: string }[],
  hard: boolean,
): Promise<{ alsoErased: string[] }> {
  const ids = targets.map(({ id }) => id);
  const derived = new Set<string>();
  try {
    for (const batch of batches(ids, PAGE_SIZE)) {
      context.caller.signal.throwIfAborted();
      const plan = async (tx: Sql): Promise<Plan<string[]>> =>
        deletion(context, tx, await readMemories(tx, batch), hard);
      for (const id of await context.writeIdempotent(plan)) derived.add(id);
    }
  } finally {
    if (hard) await context.finishErasing();
  }
  for (const id of ids) derived.delete(id);
  return { alsoErased: [...derived] };
}

/** Undoes a soft delete. It also brings back a memory that was superseded, archived or has expired. */
export async function restoreMemory(context: MemoryWriter, reference: string): Promise<Memory & { notes: string[] }> {
  const wasHidden = await context.write(async (tx) => {
    const record = await context.require(reference, tx);
    const isDeleted = record.status === 'deleted';
    const status = isDeleted ? (record.deletedFrom ?? 'active') : record.status === 'pending' ? 'pending' : 'active';
    const patch: Partial<MemoryRecord> = { status, deletedFrom: undefined };
    if (status === 'active') patch.supersededBy = undefined;
    if (statusAt({ ...record, status }, context.now) !== status) patch.expiresAt = undefined;
    const changes = revision(context, record, patch, 'restored');
    return { changes, result: changes.length > 0 };
  });
  const notes = wasHidden ? [] : ['It was not deleted, so nothing changed.'];
  return { ...context.present(await context.require(reference)), notes };
}
