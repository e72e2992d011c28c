import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fullDiskError } from '../../common/disk.js';
import { FoveaError, messageOf, systemCodeOf } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import type { Backend } from './backend.js';
import type { Database } from './database.js';
import { EMBEDDED, openEmbedded } from './embedded.js';
import { migrate } from './migrate.js';
import { finishPurges } from './purge.js';
import { breakSeal, seal } from './seal.js';
import { openServer, SERVER } from './server.js';
import { keepUp, mendBlankTables } from './upkeep.js';

/** The major version inside the PGlite that this release depends on. */
export const POSTGRES_MAJOR = 19;

const UPKEEP_MS = 2000;
const SEALING_MS = 2000;

export interface StoreOptions {
  /** The embedded database's folder, used when there is no `url`. */
  folder: string;
  url?: string;
  log: Log;
  /** The embedded database cannot go on. A new process will recover it. */
  onFatal(error: unknown): void;
}

/** Opens the database on first use, and again after a failure, so that a server that comes back is noticed. */
export class Store {
  readonly backend: Backend;
  /** What the user should know, such as that a damaged database was set aside. */
  readonly notes: string[] = [];
  /** Whether there can be nothing stored yet, which is known without waiting for the database. */
  isNew: boolean;
  /** The note that the embedded database was sealed with, if it is as it was then. */
  private sealedWith: string | undefined;
  private nextSeal: string | undefined;
  private opening: Promise<Database> | undefined;
  private opened: Database | undefined;
  private closed = false;
  private hasCrashed = false;

  constructor(private readonly options: StoreOptions) {
    this.backend = options.url ? SERVER : EMBEDDED;
    this.isNew = !options.url && !existsSync(options.folder);
  }

  /** Whether it was sealed with this note, and has been opened as it was then. It answers only once. */
  wasSealedWith(note: string): boolean {
    const { sealedWith } = this;
    this.sealedWith = undefined;
    return sealedWith === note;
  }

  sealOnClose(note: string): void {
    this.nextSeal = note;
  }

  open(): Promise<Database> {
    if (this.closed) return Promise.reject(new FoveaError('unavailable', 'The daemon is shutting down.'));
    const { url } = this.options;
    this.opening ??= (url ? openServer(url) : this.openOrReplaceEmbedded()).then(
      (db) => {
        this.opened = db;
        return db;
      },
      (error) => {
        this.opening = undefined;
        throw error;
      },
    );
    return this.opening;
  }

  /** How many queries and transactions there have been, which shows whether anything has happened. */
  get statements(): number {
    return this.opened?.statements ?? 0;
  }

  /** Gives back the embedded database's memory until its next use. */
  async release(): Promise<void> {
    if (!this.closed) await this.opened?.release();
  }

  async close(): Promise<void> {
    this.closed = true;
    const db = await this.opening?.catch(() => undefined);
    await db?.close();
    if (db?.folder && this.nextSeal !== undefined && !this.hasCrashed && !existsSync(this.damageMarker))
      await seal(db.folder, this.nextSeal, performance.now() + SEALING_MS);
  }

  private get damageMarker(): string {
    return `${this.options.folder}.damaged`;
  }

  private async openOrReplaceEmbedded(): Promise<Database> {
    const { folder } = this.options;
    this.sealedWith = breakSeal(folder);
    const major = postgresMajorOf(folder);
    if (major > POSTGRES_MAJOR) {
      throw new FoveaError('refused', `${folder} was written by a newer Fovea (Postgres ${major}). Upgrade Fovea.`);
    }
    if (existsSync(this.damageMarker)) this.setAside(readFileSync(this.damageMarker, 'utf8'));
    else if (existsSync(folder) && major !== POSTGRES_MAJOR)
      this.setAside(`it is not a Postgres ${POSTGRES_MAJOR} folder`);
    const existed = existsSync(folder);
    try {
      return await this.openEmbedded();
    } catch (error) {
      if (systemCodeOf(error) === 'refused') throw error;
      const fullDisk = fullDiskError(dirname(folder));
      if (fullDisk) throw fullDisk;
      if (!existed) throw new FoveaError('storage', `Cannot create the store in ${folder}: ${messageOf(error)}`);
      this.setAside(messageOf(error));
      return this.openEmbedded();
    }
  }

  private async openEmbedded(): Promise<Database> {
    const { folder, onFatal } = this.options;
    let isOpen = false;
    const onDamage = (error: unknown): void => {
      // While opening, the failure itself leads to a replacement.
      if (!isOpen) return;
      writeFileSync(this.damageMarker, messageOf(error));
      onFatal(error);
    };
    const onCrash = (error: unknown): void => {
      this.hasCrashed = true;
      onFatal(error);
    };
    const db = await migrated(await openEmbedded(folder, { onCrash, onDamage }));
    isOpen = true;
    this.isNew = false;
    await finishPurges(db).catch((error) => this.options.log.error('Cannot purge the store of deleted rows', error));
    this.scheduleUpkeep(db);
    return db;
  }

  private scheduleUpkeep(db: Database): void {
    let statementsSeen = db.statements;
    const check = async (): Promise<void> => {
      if (this.closed) return;
      if (db.statements !== statementsSeen)
        await keepUp(db).catch((error) => this.closed || this.options.log.error('Store upkeep failed', error));
      statementsSeen = db.statements;
      timer.refresh();
    };
    const timer = setTimeout(check, UPKEEP_MS).unref();
  }

  /** The code index is rebuilt from the source and memories from the journal. The old folder is kept. */
  private setAside(reason: string): void {
    const { folder, log } = this.options;
    this.sealedWith = undefined;
    if (existsSync(folder)) {
      const aside = `${folder}.set-aside-${new Date().toISOString().replace(/[:.]/g, '-')}`;
      renameSync(folder, aside);
      const note = `The store could not be used (${reason}). It was moved to ${aside}, where it stays until you erase something that it holds, and a new one was built from the memory journal and the source.`;
      this.notes.push(note);
      log.error(note);
    }
    rmSync(this.damageMarker, { force: true });
  }
}

async function migrated(db: Database): Promise<Database> {
  try {
    await mendBlankTables(db);
    await migrate(db);
    return db;
  } catch (error) {
    await db.close();
    throw error;
  }
}

function postgresMajorOf(folder: string): number {
  const file = join(folder, 'PG_VERSION');
  return existsSync(file) ? Number.parseInt(readFileSync(file, 'utf8'), 10) : Number.NaN;
}
