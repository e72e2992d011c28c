import { userInfo } from 'node:os';
import { Duplex } from 'node:stream';
import type { Worker } from 'node:worker_threads';
import pg from 'pg';
import type { Backend } from './backend.js';
import { Database } from './database.js';
import { EmbeddedThread } from './embedded-thread.js';
import { SOLE_WORKER } from './embedding-jobs.js';
import { shrinkCodeTables } from './upkeep.js';

let localUser: string | undefined;

export const EMBEDDED: Backend = {
  kind: 'embedded',
  isRemote: false,
  isShared: false,
  needsJournal: true,
  minMemoriesForHnsw: Infinity,
  retrying: (write) => write(),
  jobQueue: () => SOLE_WORKER,
  authorOf: () => (localUser ??= localUserName()),
  shrinkCodeTables,
};

/** AuthenticationOk and ReadyForQuery: PGlite's one session is always signed in. */
const STARTUP_REPLY = Buffer.from('R\0\0\0\x08\0\0\0\0Z\0\0\0\x05I', 'latin1');
const TERMINATE = 'X'.charCodeAt(0);

/** Stands in for the socket of a `pg` client, carrying its bytes to the PGlite thread and back. */
class WorkerSocket extends Duplex {
  private started = false;
  private worker: Worker | undefined;

  constructor(private readonly start: () => Promise<Worker>) {
    super({ allowHalfOpen: false });
  }

  connect(): void {
    this.start().then(
      (worker) => this.attach(worker),
      (error) => this.destroy(error),
    );
  }

  private attach(worker: Worker): void {
    // A thread that has ended has no id, and would never answer.
    if (worker.threadId < 0 || this.destroyed) return void this.destroy();
    const receive = (bytes: Uint8Array): boolean => this.push(bytes);
    const hangUp = (): this => this.destroy();
    this.worker = worker.on('message', receive).on('exit', hangUp);
    this.once('close', () => worker.off('message', receive).off('exit', hangUp));
    this.emit('connect');
  }

  setNoDelay(): void {}

  ref(): void {}

  unref(): void {}

  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
    if (!this.started) this.push(STARTUP_REPLY);
    else if (bytes[0] === TERMINATE) this.push(null);
    // A small buffer is a slice of Node's shared pool, which must not be given away.
    else this.worker?.postMessage(bytes, bytes.length > Buffer.poolSize ? [bytes.buffer] : []);
    this.started = true;
    done();
  }
}

export interface EmbeddedEvents {
  /** The thread died. Nothing more will be answered. */
  onCrash(error: unknown): void;
  onDamage(error: unknown): void;
}

/** Opens or creates the embedded database. The caller holds the home's lock, since PGlite takes none. */
export async function openEmbedded(folder: string, { onCrash, onDamage }: EmbeddedEvents): Promise<Database> {
  const thread = new EmbeddedThread(folder, onCrash);
  await thread.start();
  const restart = (): Promise<Worker> => {
    const starting = thread.start();
    starting.catch(onCrash);
    return starting;
  };
  const stream = (): Duplex => new WorkerSocket(restart);
  const pool = new pg.Pool({ stream, max: 1, idleTimeoutMillis: 0, user: 'postgres', ssl: false });
  const release = async (): Promise<void> => {
    if (!thread.isStarted) return;
    // Holding the only connection shows that nothing else is using the thread.
    const client = await pool.connect();
    const stopped = thread.stop();
    client.release(true);
    await stopped;
  };
  return new Database(pool, { backend: EMBEDDED, folder, release, afterClose: () => thread.stop(), onDamage });
}

function localUserName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in the password file.
    return undefined;
  }
}
