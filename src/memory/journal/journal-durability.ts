import type { Database } from '../../store/engine/database.js';
import { finishPurges, requestPurge } from '../../store/engine/purge.js';
import { tablesOf } from '../../store/memory/durable-tables.js';
import { nextRevision, openLedger } from '../../store/memory/ledger-table.js';
import { compact } from './compaction.js';
import { scrubCopies } from './copies/scrub.js';
import type { Apply, Durability, DurabilityOptions } from './durability.js';
import { Journal } from './journal.js';
import { recover } from './recovery.js';

/** The embedded database never syncs to disk, so a write lasts once it is in the journal. */
export class JournalDurability implements Durability {
  private constructor(
    readonly db: Database,
    readonly owner: string,
    public knownRevision: number,
    private readonly journal: Journal,
    private readonly options: DurabilityOptions,
    readonly resumedAt: string | undefined,
  ) {}

  /** Resolves once the database holds everything that the journal does. */
  static async open(options: DurabilityOptions, isThorough: boolean): Promise<Durability> {
    const [db, journal] = await Promise.all([options.store.open(), Journal.open(options.journalPath)]);
    const state = await openLedger(db);
    const { stamp } = journal;
    const isSealed = options.store.wasSealedWith(stamp) && !isThorough;
    const revision = await recover(
      db,
      journal,
      state,
      options.notify,
      isThorough ? 'records' : isSealed ? 'none' : 'versions',
    );
    const resumedAt = isSealed && journal.stamp === stamp && revision === state.revision ? stamp : undefined;
    return new JournalDurability(db, state.owner, revision, journal, options, resumedAt);
  }

  seal(): string | undefined {
    if (this.isStale || this.journal.awaitsErasure) return undefined;
    this.options.store.sealOnClose(this.journal.stamp);
    return this.journal.stamp;
  }

  /** Another journal was copied over this one, or a commit failed after its entry was written. Opening mends both. */
  get isStale(): boolean {
    return this.journal.wasReplaced || this.journal.lastNumber > this.knownRevision;
  }

  get isBloated(): boolean {
    return this.journal.isBloated;
  }

  async commit<Result>(apply: Apply<Result>): Promise<Result> {
    const number = this.knownRevision + 1;
    const { changes, result } = await this.db.transaction(async (tx) => {
      const applied = await apply(tx, number);
      if (applied.changes.length === 0) return applied;
      await nextRevision(tx);
      // Last, so that the journal never holds an entry that the database refuses.
      await this.journal.append({ number, changes: applied.changes }, applied.forgets);
      return applied;
    });
    if (changes.length > 0) this.knownRevision = number;
    return result;
  }

  async finishErasing(): Promise<void> {
    if (this.journal.awaitsErasure) await this.purgeAndCompact();
  }

  async requestRewrite(): Promise<void> {
    await this.db.query('insert into unmasked_anchors default values');
  }

  async finishRewrite(): Promise<void> {
    const { db } = this;
    if ((await db.query('select 1 from unmasked_anchors')).length === 0) return;
    await requestPurge(db, ['memories']);
    await finishPurges(db);
    await this.purgeAndCompact();
    await db.query('delete from unmasked_anchors');
  }

  async tidy(): Promise<void> {
    const { journal } = this;
    if (journal.wasReplaced || !(journal.isBloated || journal.awaitsErasure)) return;
    await this.purgeAndCompact().catch((error) => {
      journal.postponeCompaction();
      this.options.log.error('Cannot compact the memory journal', error);
    });
  }

  close(): Promise<void> {
    return this.journal.close();
  }

  /**
   * Each step can be repeated. Compacting drops the journal's note of what is left to erase, so it goes last, and the
   * next start finishes what a kill interrupts.
   */
  private async purgeAndCompact(): Promise<void> {
    const { db, journal } = this;
    if (journal.awaitsErasure) {
      await scrubCopies(journal.path, journal.erasing, this.options.notify);
      await requestPurge(db, tablesOf(journal.erasing.map((change) => change.in)));
      await finishPurges(db);
    }
    await compact(journal);
  }
}
