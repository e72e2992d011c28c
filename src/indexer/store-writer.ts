import { setTimeout as sleep } from 'node:timers/promises';
import type { CodeFiles, FileChanges } from '../store/code/code-files.js';

/** Searches share the embedded database's one connection, so each transaction is kept short. */
const BATCH_BYTES = 400_000;
const BATCH_ROWS = 200;
/** With this much waiting for the database, the update waits too. */
const MAX_QUEUED_BYTES = 24_000_000;

/** Writing would take a core from the parsers, while binding, which follows, leaves one free. A kill loses this much. */
const HEAD_START_MS = 4000;

const noChanges = (): FileChanges => ({ written: [], copied: [], touched: [], removed: [], unbound: [], bound: [] });

/** Writes one update's changes behind it, in order, so that parsing seldom waits for the database. */
export class StoreWriter {
  /** The files that could not be copied, and are therefore not stored. */
  readonly missed = new Set<string>();
  isSpared: (path: string) => boolean = () => false;
  private batch = noChanges();
  private bytes = 0;
  private rows = 0;
  private readonly queued: Promise<void>[] = [];
  private queuedBytes = 0;
  private readonly headStart = new AbortController();
  private writing: Promise<void> = sleep(HEAD_START_MS, undefined, { signal: this.headStart.signal }).catch(
    () => undefined,
  );
  private hasWritten = false;
  private edgesCurrent = false;

  constructor(
    private readonly files: () => Promise<CodeFiles>,
    private readonly signal: AbortSignal,
  ) {}

  /** Lets the writing begin, without waiting any longer for the parsers. */
  endHeadStart(): void {
    this.headStart.abort();
  }

  add<Kind extends keyof FileChanges>(kind: Kind, change: FileChanges[Kind][number], bytes = 0): void {
    (this.batch[kind] as unknown[]).push(change);
    this.bytes += bytes;
    if (++this.rows >= BATCH_ROWS || this.bytes >= BATCH_BYTES) this.send();
  }

  /** Deletes the edges that are about to be replaced. After that, a kill costs only the files that are still unbound. */
  unbind(paths: readonly string[]): void {
    for (const path of paths) this.add('unbound', path);
    this.edgesCurrent = true;
  }

  /** Resolves once the queue is short enough to add to. */
  async room(): Promise<void> {
    while (this.queuedBytes > MAX_QUEUED_BYTES) {
      this.endHeadStart();
      await this.queued[0];
    }
  }

  /** Resolves when everything is stored. After a failure nothing more is written, and this rejects. */
  finish(): Promise<void> {
    this.endHeadStart();
    if (this.rows > 0 || this.hasWritten) this.send();
    return this.writing;
  }

  /** Resolves when nothing more is being written, without calling the update complete. */
  async abandon(): Promise<void> {
    this.endHeadStart();
    await this.writing.catch(() => undefined);
  }

  private send(): void {
    const { batch, bytes, edgesCurrent, missed, isSpared } = this;
    [this.batch, this.bytes, this.rows, this.hasWritten] = [noChanges(), 0, 0, true];
    this.queuedBytes += bytes;
    this.writing = this.writing.then(async () => {
      this.signal.throwIfAborted();
      const changes = { ...batch, bound: batch.bound.filter(({ path }) => !missed.has(path)) };
      const options = { edgesCurrent: edgesCurrent && missed.size === 0, isSpared };
      for (const path of await (await this.files()).apply(changes, options)) missed.add(path);
      this.queuedBytes -= bytes;
      void this.queued.shift();
    });
    this.queued.push(this.writing);
    this.writing.catch(() => undefined);
  }
}
