import { dirname } from 'node:path';
import pLimit from 'p-limit';
import { FoveaError, messageOf } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import type { Database, Sql } from '../../store/engine/database.js';
import type { Store } from '../../store/engine/store.js';
import { findReceipt, RECEIPTS, readRevision } from '../../store/memory/ledger-table.js';
import { applyChanges, put } from './collections.js';
import { CommitDurability } from './commit-durability.js';
import type { Applied, Apply, Durability } from './durability.js';
import { type Change, isErasure } from './format.js';
import { JournalDurability } from './journal-durability.js';

const RECEIPT_MS = 3_600_000;

/** Its result is kept for retries of the call, so it holds ids and counts, never a memory's text. */
export interface Plan<Result> extends Applied<Result> {
  /** Writes what can be rebuilt, such as vectors, in the same transaction but not to the journal. */
  alongside?(tx: Sql): Promise<void>;
}

type Planner<Result> = (tx: Sql) => Promise<Plan<Result>>;
type CommitListener = (changes: readonly Change[]) => void;

/** The one way to write what cannot be rebuilt: in order, durably, and once however often a call is retried. */
export class Ledger {
  /** What the user should know, such as that the journal was damaged. */
  readonly notes: string[] = [];
  private readonly listeners: CommitListener[] = [];
  private readonly inTurn = pLimit(1);
  private opening: Promise<Durability> | undefined;
  private isClosed = false;

  constructor(
    private readonly store: Store,
    private readonly journalPath: string,
    private readonly log: Log,
  ) {}

  /** Tells `listener` of each write while it can still fail, so that copies of what it changes can be dropped first. */
  beforeCommit(listener: CommitListener): void {
    this.listeners.push(listener);
  }

  /** The database, once it holds everything that the journal does. */
  async database(): Promise<Database> {
    return (await this.open()).db;
  }

  /** The Postgres role that owns what is written. */
  async owner(): Promise<string> {
    return (await this.open()).owner;
  }

  /** Grows with every write by any daemon of this owner. */
  async revision(): Promise<number> {
    const { db, knownRevision } = await this.open();
    return knownRevision ?? readRevision(db);
  }

  /** The same, if nothing can be written without this ledger's knowing. */
  async knownRevision(): Promise<number | undefined> {
    return (await this.open()).knownRevision;
  }

  /**
   * Runs `plan` while no other write can, and commits its changes. It must read through `tx` alone. A `key` that was
   * used before gets that write's result again. On a server a failed write is tried again, so a plan without a key
   * must change nothing the second time.
   */
  write<Result>(key: string | undefined, plan: Planner<Result>): Promise<Result> {
    const attempt = (): Promise<Result> => this.writing((durability) => this.commit(durability, key, plan));
    return this.store.backend.retrying(attempt, () => !this.isClosed);
  }

  /** Resolves once the writes that were begun before this call have ended. */
  settled(): Promise<void> {
    return this.inTurn(async () => undefined);
  }

  /** Resolves once nothing that was erased is left in the home. */
  finishErasing(): Promise<void> {
    return this.writing((durability) =>
      durability.finishErasing().catch((error) => {
        throw new FoveaError(
          'storage',
          `It is deleted, but its text may still be in ${dirname(this.journalPath)} (${messageOf(error)}). Fovea tries again at its next start.`,
        );
      }),
    );
  }

  /** Call it before replacing memories whose old values must leave the disk, and `finishRewrite` afterwards. */
  requestRewrite(): Promise<void> {
    return this.writing((durability) => durability.requestRewrite());
  }

  finishRewrite(): Promise<void> {
    return this.writing((durability) => durability.finishRewrite());
  }

  /** Compares every record with the journal's, which finds what the check at a start cannot. */
  repair(): Promise<void> {
    return this.inTurn(async () => {
      await this.forgetOpened();
      await this.open(true);
    });
  }

  /** The journal's stamp, if nothing has changed since a clean stop that left it so. */
  async resumedAt(): Promise<string | undefined> {
    return (await this.open()).resumedAt;
  }

  /** With `sealAt`, the store is sealed if that is its revision, and the journal's stamp is returned. */
  close(sealAt?: number): Promise<string | undefined> {
    this.isClosed = true;
    return this.inTurn(async () => {
      const durability = await this.opening?.catch(() => undefined);
      const stamp = sealAt !== undefined && durability?.knownRevision === sealAt ? durability.seal?.() : undefined;
      await this.forgetOpened();
      return stamp;
    });
  }

  private async commit<Result>(
    durability: Durability,
    key: string | undefined,
    plan: Planner<Result>,
  ): Promise<Result> {
    try {
      const result = await durability.commit(this.applying(key, plan));
      if (durability.isBloated) void this.inTurn(() => this.tidy(durability));
      return result;
    } catch (error) {
      // At once, so that reads too see an entry that only the journal got.
      if (durability.isStale) await this.forgetOpened();
      throw error;
    }
  }

  private applying<Result>(key: string | undefined, plan: Planner<Result>): Apply<Result> {
    return async (tx, revision) => {
      const receipt = key === undefined ? undefined : await findReceipt(tx, key);
      if (receipt) return { changes: [], result: receipt.result as Result };
      const { changes, result, forgets, alongside } = await plan(tx);
      if (changes.length === 0) return { changes, result };
      const now = Date.now();
      for (const erasure of changes.filter(isErasure)) erasure.erasedAt = now;
      if (key !== undefined) changes.push(put(RECEIPTS, { key, result, expiresAt: now + RECEIPT_MS }));
      for (const listener of this.listeners) listener(changes);
      await applyChanges(tx, changes, revision);
      await alongside?.(tx);
      return { changes, result, forgets };
    };
  }

  /** Runs `work` while nothing else writes. */
  private writing<T>(work: (durability: Durability) => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      if ((await this.open()).isStale) await this.forgetOpened();
      return work(await this.open());
    });
  }

  private open(isThorough = false): Promise<Durability> {
    if (this.isClosed) return Promise.reject(new FoveaError('unavailable', 'The daemon is shutting down.'));
    this.opening ??= this.openDurability(isThorough).catch((error) => {
      this.opening = undefined;
      throw error;
    });
    return this.opening;
  }

  private async openDurability(isThorough: boolean): Promise<Durability> {
    const { store, journalPath, log } = this;
    const notify = (note: string): void => {
      this.notes.push(note);
      log.error(note);
    };
    const options = { store, journalPath, log, notify };
    const durability = store.backend.needsJournal
      ? await JournalDurability.open(options, isThorough)
      : await CommitDurability.open(options, (former) => new Ledger(former, journalPath, log));
    await this.tidy(durability);
    return durability;
  }

  private async tidy(durability: Durability): Promise<void> {
    if (!this.isClosed) await durability.tidy();
  }

  private async forgetOpened(): Promise<void> {
    await (await this.opening?.catch(() => undefined))?.close();
    this.opening = undefined;
  }
}
