import { isDeepStrictEqual } from 'node:util';
import { batches } from '../../common/collections.js';
import { counted } from '../../common/text.js';
import type { Database } from '../../store/engine/database.js';
import { finishPurges, requestPurge } from '../../store/engine/purge.js';
import { tablesOf } from '../../store/memory/durable-tables.js';
import { type LedgerState, setLedger } from '../../store/memory/ledger-table.js';
import { deleteOrphanEvents } from '../../store/memory/memory-event-table.js';
import { PAGE_SIZE } from '../../store/memory/memory-table.js';
import { REPOSITORIES } from '../../store/memory/repository-table.js';
import { putTombstones, readTombstones } from '../../store/memory/tombstone-table.js';
import { agree } from './check.js';
import { applyChanges, COLLECTION_NAMES, dumpChanges } from './collections.js';
import { withConsequences } from './consequences.js';
import { type Notify, scrubCopies } from './copies/scrub.js';
import { type Change, isErasure, type JournalEntry } from './format.js';
import type { Journal } from './journal.js';
import { type Merge, merge } from './merge.js';
import { State } from './state.js';

const CHANGES_PER_TRANSACTION = 1000;

/**
 * Makes the embedded database and the journal agree. Whichever has something that the other lacks supplies it.
 * `compared` is what is compared while the journal is whole. Returns the revision.
 */
export async function recover(
  db: Database,
  journal: Journal,
  state: LedgerState,
  notify: Notify,
  compared: 'none' | 'versions' | 'records',
): Promise<number> {
  // A journal from another home shares no numbers with this database.
  const applied = journal.id === state.journalId ? state.revision : 0;
  const isShort = journal.lastNumber < applied || (journal.id === undefined && state.revision > 0);
  const { damagedLines, gapBefore, isTorn } = journal.faults;
  const isWhole = damagedLines.length === 0 && gapBefore === undefined && !isShort;
  // A kill does not take the database with it, so then the file was cut some other way.
  const cut = isTorn && applied === 0 && journal.lastNumber > 0;
  const cutNote = cut
    ? `The memory journal ${journal.path} ended in the middle of a line. ${MAY_BE_MISSING}`
    : undefined;

  if (isWhole && (compared === 'none' || (compared === 'versions' && (await agree(db, journal, applied))))) {
    if (journal.id === undefined) await journal.rewrite([]);
    if (journal.lastNumber !== state.revision || journal.id !== state.journalId) await replay(db, journal, applied);
    if (cutNote) notify(cutNote);
    return journal.lastNumber;
  }

  let revision = Math.max(state.revision, journal.lastNumber) + 1;
  const { merged, erased } = await mergeIntoStore(db, journal, revision, notify);
  const note = (await noteOn(journal, merged, applied, isShort)) ?? cutNote;
  // The damaged file has just been copied, with whatever is being erased.
  if (damagedLines.length > 0) await scrubErased(journal, erased, notify);
  async function* everything(): AsyncGenerator<JournalEntry> {
    // First, since a record may have been written again after its erasure.
    for (const changes of batches(await readTombstones(db), PAGE_SIZE)) yield { number: ++revision, changes };
    for await (const changes of dumpChanges(db)) yield { number: ++revision, changes };
    yield { number: ++revision, changes: [] };
  }
  await journal.rewrite(everything());
  await setLedger(db, revision, journal.id ?? null);
  if (note) notify(note);
  return revision;
}

/** Gives the database whatever it lacks of the journal, and purges it of whatever either side erased. */
async function mergeIntoStore(
  db: Database,
  journal: Journal,
  revision: number,
  notify: Notify,
): Promise<{ merged: Merge; erased: Change[] }> {
  // A table that lost pages is still in its indexes, where new rows would pass for the lost ones.
  await requestPurge(db, tablesOf(COLLECTION_NAMES));
  await finishPurges(db);
  const repositories: unknown[] = [];
  const inJournal = await State.ofJournal(journal, Infinity, ({ in: name, value }) => {
    if (name === REPOSITORIES.name) repositories.push(value);
    return value;
  });
  const isOutdated = (held: unknown): boolean => repositories.some((version) => isDeepStrictEqual(version, held));
  const merged = await merge(await State.ofStore(db), inJournal, isOutdated);
  const erases = merged.erased.length > 0 || journal.awaitsErasure;
  const erased = await db.transaction(async (tx) => {
    await applyChanges(tx, merged.puts, revision);
    const erasures = await withConsequences(tx, merged.erased);
    await scrubErased(journal, erasures, notify);
    await applyChanges(tx, erasures, revision);
    await putTombstones(tx, [...inJournal.tombstones.values()]);
    await deleteOrphanEvents(tx);
    if (erases) await requestPurge(tx, tablesOf(COLLECTION_NAMES));
    // Until the journal has been written anew it counts as another home's, so that a kill leads here again.
    await setLedger(tx, revision, null);
    return erasures;
  });
  await finishPurges(db);
  return { merged, erased };
}

async function scrubErased(journal: Journal, erasures: readonly Change[], notify: Notify): Promise<void> {
  const all = [...erasures, ...journal.erasing];
  if (all.length > 0) await scrubCopies(journal.path, all, notify);
}

const MAY_BE_MISSING = 'The rest was loaded, but what was written there may be missing.';
const REWRITTEN = 'It was written anew from the database.';

async function noteOn(journal: Journal, merged: Merge, applied: number, isShort: boolean): Promise<string | undefined> {
  const { path } = journal;
  const { damagedLines, gapBefore } = journal.faults;
  const { fromStore, fromJournal } = merged;
  const outcome = applied > 0 && applied >= journal.lastNumber && fromJournal.length === 0 ? REWRITTEN : MAY_BE_MISSING;
  if (damagedLines.length > 0) {
    const copy = await journal.keepCopy();
    return `The memory journal had ${counted(damagedLines.length, 'damaged line')}, from line ${damagedLines[0]}. ${outcome} The damaged file is kept as ${copy}.`;
  }
  if (gapBefore !== undefined)
    return `The memory journal ${path} lacked a line or more before line ${gapBefore}. ${outcome}`;
  if (fromStore > 0 && fromJournal.length > 0) {
    return `The memory journal ${path} and the database each had writes that the other lacked. They were merged: ${counted(fromJournal.length, 'record')} from the journal and ${fromStore} from the database.`;
  }
  if (fromStore > 0 || isShort) return `The memory journal ${path} was missing or lacked some writes. ${REWRITTEN}`;
  const lost = fromJournal.filter((number) => number <= applied).length;
  return lost > 0 ? `The database had lost ${counted(lost, 'record')}, which the memory journal restored.` : undefined;
}

/** Applies the entries after `applied`. */
async function replay(db: Database, journal: Journal, applied: number): Promise<void> {
  let pending: Change[] = [];
  let last = applied;
  const flush = async (): Promise<void> => {
    await db.transaction(async (tx) => {
      await applyChanges(tx, pending, last);
      await setLedger(tx, last, journal.id ?? null);
    });
    pending = [];
  };
  for await (const entry of journal.entries()) {
    if (entry.number <= applied) continue;
    const changes = entry.changes();
    const erases = changes.some(isErasure);
    if (pending.length > 0 && (erases || pending.length >= CHANGES_PER_TRANSACTION)) await flush();
    pending = pending.concat(changes);
    last = entry.number;
  }
  await flush();
}
