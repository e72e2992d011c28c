import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, type FileHandle, open, rename, rm, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import { FoveaError, messageOf } from '../../common/errors.js';
import {
  decodeEntry,
  decodeHeader,
  type Entry,
  type EntryLine,
  encodeEntry,
  encodeHeader,
  JOURNAL_VERSION,
  linesOf,
} from './format.js';

const MIN_BYTES_TO_COMPACT = 4e6;
const WRITE_BYTES = 1e6;
const LINE_BREAK = Buffer.from('\n');

/** An append-only file of checksummed entries. Calls must not overlap. */
export class Journal {
  /** Absent when the file is missing or its header is damaged. It must then be rewritten before any append. */
  id: string | undefined;
  lastNumber = 0;
  /** The numbers of the lines that failed their checksum when it was opened. */
  damagedLines: number[] = [];
  /** Whether text that was erased is still in the file. */
  awaitsErasure = false;
  private handle: FileHandle | undefined;
  /** Where the last whole line ends. */
  private size = 0;
  private compactedBytes = 0;

  private constructor(readonly path: string) {}

  /** Checks every line. A last one that was cut short was never acknowledged, and is dropped. */
  static async open(path: string): Promise<Journal> {
    const journal = new Journal(path);
    await rm(journal.stagingPath, { force: true });
    if (existsSync(path)) await journal.scan();
    return journal;
  }

  get isBloated(): boolean {
    return this.size > Math.max(MIN_BYTES_TO_COMPACT, this.compactedBytes * 2);
  }

  /** After a failed attempt, waits for the file to double again. */
  postponeCompaction(): void {
    this.compactedBytes = this.size;
  }

  /** The intact entries, in order. Damage that opening did not find is an error, so that no rewrite drops it unseen. */
  async *entries(): AsyncGenerator<EntryLine> {
    if (this.size === 0) return;
    const knownDamage = new Set(this.damagedLines);
    let lineNumber = 0;
    for await (const line of linesOf(this.path)) {
      const entry = decodeEntry(line);
      lineNumber++;
      if (entry) yield entry;
      else if (lineNumber > 1 && !knownDamage.has(lineNumber)) throw new Error(`line ${lineNumber} is damaged`);
    }
  }

  /** Resolves once the entry is on disk. After a failure the file is as it was. */
  async append(entry: Entry): Promise<void> {
    const erases = entry.changes.some(({ value }) => value === undefined);
    const line = encodeEntry(entry, erases);
    try {
      if (!this.handle) {
        this.handle = await open(this.path, 'a');
        // By its path, since Windows cannot cut a file through a handle that only appends.
        await truncate(this.path, this.size);
      }
      await this.handle.appendFile(line);
      await this.handle.datasync();
    } catch (error) {
      // Should this fail too, the next append opens the file anew and cuts it then.
      await truncate(this.path, this.size).catch(() => undefined);
      await this.close().catch(() => undefined);
      throw new FoveaError(
        'storage',
        `Nothing was saved, because ${this.path} cannot be written (${messageOf(error)}). If the disk is full, free some space and try again.`,
        { cause: error },
      );
    }
    this.size += line.length;
    this.lastNumber = entry.number;
    this.awaitsErasure ||= erases;
  }

  /** Replaces the whole file in one step. An entry that is given as its line is copied as it is. */
  async rewrite(entries: AsyncIterable<Entry | EntryLine>): Promise<void> {
    const id = this.id ?? randomBytes(8).toString('hex');
    let written: { size: number; lastNumber: number };
    try {
      written = await writeJournal(this.stagingPath, id, entries);
      await this.close();
      await rename(this.stagingPath, this.path);
    } catch (error) {
      await rm(this.stagingPath, { force: true });
      throw error;
    }
    this.id = id;
    this.lastNumber = written.lastNumber;
    this.size = this.compactedBytes = written.size;
    this.damagedLines = [];
    this.awaitsErasure = false;
    await syncFolder(dirname(this.path));
  }

  /** Keeps the file as it is now under another name, which is returned. */
  async keepCopy(): Promise<string> {
    const copy = `${this.path}.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`;
    await copyFile(this.path, copy);
    return copy;
  }

  async close(): Promise<void> {
    const { handle } = this;
    this.handle = undefined;
    await handle?.close();
  }

  private get stagingPath(): string {
    return `${this.path}.new`;
  }

  private async scan(): Promise<void> {
    let lineNumber = 0;
    for await (const line of linesOf(this.path)) {
      this.size += line.length + 1;
      const header = ++lineNumber === 1 ? decodeHeader(line) : undefined;
      if (header && header.version > JOURNAL_VERSION) {
        throw new FoveaError('refused', `${this.path} was written by a newer Fovea. Upgrade Fovea.`);
      }
      const entry = decodeEntry(line);
      if (header) [this.id, this.compactedBytes] = [header.id, header.compactedBytes];
      else if (!entry) this.damagedLines.push(lineNumber);
      this.lastNumber = Math.max(this.lastNumber, entry?.number ?? 0);
      this.awaitsErasure ||= entry?.awaitsErasure ?? false;
    }
  }
}

async function writeJournal(
  path: string,
  id: string,
  entries: AsyncIterable<Entry | EntryLine>,
): Promise<{ size: number; lastNumber: number }> {
  const file = await open(path, 'w', 0o600);
  try {
    let pending = [encodeHeader(id, 0)];
    let [pendingBytes, lastNumber] = [0, 0];
    for await (const entry of entries) {
      for (const bytes of 'line' in entry ? [entry.line, LINE_BREAK] : [encodeEntry(entry, false)]) {
        pending.push(bytes);
        pendingBytes += bytes.length;
      }
      lastNumber = entry.number;
      if (pendingBytes < WRITE_BYTES) continue;
      await file.writeFile(Buffer.concat(pending));
      [pending, pendingBytes] = [[], 0];
    }
    await file.writeFile(Buffer.concat(pending));
    const { size } = await file.stat();
    const header = encodeHeader(id, size);
    await file.write(header, 0, header.length, 0);
    await file.sync();
    return { size, lastNumber };
  } finally {
    await file.close();
  }
}

/** Makes a rename durable. Windows cannot open a folder. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}
