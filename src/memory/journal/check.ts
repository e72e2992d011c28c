import type { Database } from '../../store/engine/database.js';
import { readVersions, versionOfValue } from '../../store/memory/durable-tables.js';
import { RECEIPTS } from '../../store/memory/ledger-table.js';
import { readTombstones } from '../../store/memory/tombstone-table.js';
import { COLLECTION_NAMES } from './collections.js';
import { type Change, keyOf } from './format.js';
import type { Journal } from './journal.js';
import { State } from './state.js';

/** Whether the database holds exactly the records, in the versions, that the entries up to `applied` leave. */
export async function agree(db: Database, journal: Journal, applied: number): Promise<boolean> {
  const now = Date.now();
  const keep = ({ in: name, value, expiresAt = Infinity }: Change): string | undefined =>
    expiresAt > now ? versionOfValue(name, value) : undefined;
  // The database works in a thread of its own meanwhile.
  const [expected, tombstones, tables] = await Promise.all([
    State.ofJournal(journal, applied, keep),
    readTombstones(db),
    readVersions(db, COLLECTION_NAMES),
  ]);
  if (tombstones.length !== expected.tombstones.size) return false;
  if (tombstones.some((one) => expected.tombstones.get(keyOf(one))?.erasedAt !== one.erasedAt)) return false;
  return COLLECTION_NAMES.every((name, position) => {
    const rows = new Set(tables[position]);
    for (const [id, { value }] of expected.in(name))
      if (value !== undefined && !rows.delete(`${id}\t${value}`)) return false;
    // Each side drops expired receipts in its own time.
    return rows.size === 0 || name === RECEIPTS.name;
  });
}
