import type { Log } from '../../common/log.js';
import type { Database, Sql } from '../../store/engine/database.js';
import type { Store } from '../../store/engine/store.js';
import type { Notify } from './copies/scrub.js';
import type { Change } from './format.js';

/** What a transaction has applied to the database. */
export interface Applied<Result> {
  changes: Change[];
  result: Result;
  /** Whether what it erases or replaces must leave every file of the home. `finishErasing` then sees to that. */
  forgets?: boolean;
}

/** Applies one write's changes under the revision that it is given. */
export type Apply<Result> = (tx: Sql, revision: number) => Promise<Applied<Result>>;

export interface DurabilityOptions {
  store: Store;
  journalPath: string;
  log: Log;
  notify: Notify;
}

/** How writes to an open database are made to last: by a journal, or by the commit alone. Calls must not overlap. */
export interface Durability {
  readonly db: Database;
  readonly owner: string;
  /** Absent when another daemon may have written, so that only the database can say. */
  readonly knownRevision: number | undefined;
  /** The journal's stamp, if it was opened with a database that was sealed with that. */
  readonly resumedAt?: string;
  /** Has the database sealed when it closes, if it agrees with a journal, and returns that journal's stamp. */
  seal?(): string | undefined;
  /** Whether it must be opened again before the next write. */
  readonly isStale: boolean;
  /** Whether it has grown enough for `tidy` to be worth its time. */
  readonly isBloated: boolean;
  commit<Result>(apply: Apply<Result>): Promise<Result>;
  /** Takes what was erased out of every file of the home. */
  finishErasing(): Promise<void>;
  /** Notes that memories are about to be replaced whose old values must leave the disk, even after a kill. */
  requestRewrite(): Promise<void>;
  /** Writes the memories' files anew, if that was requested. Unlike an erasure, it leaves the home's other copies. */
  finishRewrite(): Promise<void>;
  /** Does whatever was left undone or has become due. It logs a failure and never rejects. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}
