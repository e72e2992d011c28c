import { counted } from '../../common/text.js';
import type { Database } from '../../store/database.js';
import { type LedgerState, setLedger } from '../../store/ledger-table.js';
import { applyChanges, dumpChanges } from './collections.js';
import type { Change, Entry } from './format.js';
import type { Journal } from './journal.js';

const CHANGES_PER_TRANSACTION = 1000;

export interface Recovery {
  revision: number;
  /** What the user should know. */
  note?: string;
}

/** Makes the embedded database and the journal agree. Whichever has something that the other lacks supplies it. */
export async function recover(db: Database, journal: Journal, state: LedgerState): Promise<Recovery> {
  // A journal from another home shares no numbers with this database.
  const isForeign = journal.id !== undefined && journal.id !== state.journalId;
  const applied = isForeign ? 0 : state.revision;
  const lacksEntries = state.revision > 0 && (isForeign || journal.id === undefined || journal.lastNumber < applied);
  // Left as it was until the journal has been completed, so that a kill in between leads here again.
  const journalId = lacksEntries ? state.journalId : (journal.id ?? null);
  if (journal.lastNumber > applied) await replay(db, journal, applied, journalId);
  let revision = Math.max(state.revision, journal.lastNumber);

  let note: string | undefined;
  const { damagedLines, path } = journal;
  if (damagedLines.length > 0) {
    const copy = await journal.keepCopy();
    const outcome =
      applied >= journal.lastNumber && applied > 0
        ? 'It was written anew from the database.'
        : 'The rest was loaded, but what was written there may be missing.';
    note = `The memory journal had ${counted(damagedLines.length, 'damaged line')}, from line ${damagedLines[0]}. ${outcome} The damaged file is kept as ${copy}.`;
  } else if (lacksEntries) {
    note = `The memory journal ${path} was missing or lacked some writes. It was written anew from the database.`;
  }

  async function* everything(): AsyncGenerator<Entry> {
    for await (const changes of dumpChanges(db)) yield { number: ++revision, changes };
  }
  if (note || journal.id === undefined) await journal.rewrite(everything());
  if (revision !== state.revision || journal.id !== state.journalId) await setLedger(db, revision, journal.id ?? null);
  return { revision, note };
}

/** Applies the entries after `applied`. */
export async function replay(db: Database, journal: Journal, applied: number, journalId: string | null): Promise<void> {
  let pending: Change[] = [];
  let last = applied;
  const flush = async (): Promise<void> => {
    await db.transaction(async (tx) => {
      await applyChanges(tx, pending, last);
      await setLedger(tx, last, journalId);
    });
    pending = [];
  };
  for await (const entry of journal.entries()) {
    if (entry.number <= applied) continue;
    const changes = entry.changes();
    const erases = changes.some(({ value }) => value === undefined);
    if (pending.length > 0 && (erases || pending.length >= CHANGES_PER_TRANSACTION)) await flush();
    pending = pending.concat(changes);
    last = entry.number;
  }
  await flush();
}
