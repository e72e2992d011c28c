import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { copyFile, type FileHandle, open, rm, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import { FoveaError, messageOf } from '../../common/errors.js';
import { replaceFile } from '../../common/replace-file.js';
import {
  type Change,
  decodeEntry,
  type EntryLine,
  encodeEntry,
  encodeHeader,
  isErasure,
  type JournalEntry,
  linesOf,
} from './format.js';
import { emptyScan, type Scan, scanJournal } from './scan.js';

const MIN_BYTES_TO_COMPACT = 4e6;
const WRITE_BYTES = 1e6;
const LINE_BREAK = Buffer.from('\n');

type Entries = AsyncIterable<JournalEntry | EntryLine> | Iterable<JournalEntry>;

/** An append-only file of checksummed entries. Calls must not overlap. */
export class Journal {
  /** Absent when the file is missing or its header is damaged. It must then be rewritten before any append. */
  id: string | undefined;
  private compactedBytes: number;
  private handle: FileHandle | undefined;

  private constructor(
    readonly path: string,
    /** Of the file as this last left it. */
    public stamp: string,
    private scan: Scan,
  ) {
    this.id = scan.header?.id;
    this.compactedBytes = scan.header?.compactedBytes ?? 0;
  }

  /** Checks every line. A last one that was cut short was never acknowledged, and is dropped. */
  static async open(path: string): Promise<Journal> {
    await rm(stagingPathOf(path), { force: true });
    return new Journal(path, stampOf(path), existsSync(path) ? await scanJournal(path) : emptyScan());
  }

  get lastNumber(): number {
    return this.scan.lastNumber;
  }

  /** What was wrong with the file when it was opened. */
  get faults(): Pick<Scan, 'damagedLines' | 'gapBefore' | 'isTorn'> {
    return this.scan;
  }

  /** The changes of the writes whose erased text is still in the file, and so may be elsewhere too. */
  get erasing(): readonly Change[] {
    return this.scan.erasing;
  }

  get awaitsErasure(): boolean {
    return this.erasing.length > 0;
  }

  /** Whether something else has written, replaced or removed the file. It must then be opened again. */
  get wasReplaced(): boolean {
    return stampOf(this.path) !== this.stamp;
  }

  get isBloated(): boolean {
    return this.scan.size > Math.max(MIN_BYTES_TO_COMPACT, this.compactedBytes * 2);
  }

  /** After a failed attempt, waits for the file to double again. */
  postponeCompaction(): void {
    this.compactedBytes = this.scan.size;
  }

  /** The intact entries, in order. Damage that opening did not find is an error, so that no rewrite drops it unseen. */
  async *entries(): AsyncGenerator<EntryLine> {
    if (this.scan.size === 0) return;
    const knownDamage = new Set(this.scan.damagedLines);
    let lineNumber = 0;
    for await (const { line } of linesOf(this.path, this.scan.size)) {
      const entry = decodeEntry(line);
      lineNumber++;
      if (entry?.isSeal || line.length === 0) continue;
      if (entry) yield entry;
      else if (lineNumber > 1 && !knownDamage.has(lineNumber)) throw new Error(`line ${lineNumber} is damaged`);
    }
  }

  /** Resolves once the entry is on disk. After a failure the file is as it was. With `forgets`, the values that it replaces count as erased. */
  async append(entry: JournalEntry, forgets = false): Promise<void> {
    const erases = forgets || entry.changes.some(isErasure);
    const line = Buffer.concat([
      ...(this.scan.isUnterminated ? [LINE_BREAK] : []),
      encodeEntry(entry, erases ? 'e' : 'w'),
    ]);
    try {
      if (!this.handle) {
        this.handle = await open(this.path, 'a');
        // By its path, since Windows cannot cut a file through a handle that only appends.
        await truncate(this.path, this.scan.size);
      }
      await this.handle.appendFile(line);
      await this.handle.datasync();
    } catch (error) {
      // Should this fail too, the next append opens the file anew and cuts it then.
      await truncate(this.path, this.scan.size).catch(() => undefined);
      await this.close().catch(() => undefined);
      throw new FoveaError(
        'storage',
        `Nothing was saved, because ${this.path} cannot be written (${messageOf(error)}). If the disk is full, free some space and try again.`,
        { cause: error },
      );
    } finally {
      this.stamp = stampOf(this.path);
    }
    this.scan.size += line.length;
    this.scan.lastNumber = entry.number;
    this.scan.isUnterminated = false;
    if (erases) for (const change of entry.changes) this.scan.erasing.push(change);
  }

  /** Replaces the whole file in one step. An entry that is given as its line is copied as it is. */
  async rewrite(entries: Entries): Promise<void> {
    const id = this.id ?? randomBytes(8).toString('hex');
    const write = async (draft: string): Promise<{ size: number; lastNumber: number }> => {
      const written = await writeJournal(draft, id, entries);
      await this.close();
      return written;
    };
    const written = await replaceFile(this.path, write, stagingPathOf(this.path));
    this.id = id;
    this.scan = { ...emptyScan(), ...written };
    this.compactedBytes = written.size;
    this.stamp = stampOf(this.path);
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
}

const stagingPathOf = (path: string): string => `${path}.new`;

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '';
}

async function writeJournal(path: string, id: string, entries: Entries): Promise<{ size: number; lastNumber: number }> {
  const file = await open(path, 'w', 0o600);
  try {
    let pending = [encodeHeader(id, 0)];
    let [pendingBytes, lastNumber] = [0, 0];
    for await (const entry of entries) {
      for (const bytes of 'line' in entry ? [entry.line, LINE_BREAK] : [encodeEntry(entry, 'w')]) {
        pending.push(bytes);
        pendingBytes += bytes.length;
      }
      lastNumber = entry.number;
      if (pendingBytes < WRITE_BYTES) continue;
      await file.writeFile(Buffer.concat(pending));
      [pending, pendingBytes] = [[], 0];
    }
    if (lastNumber > 0) pending.push(encodeEntry({ number: lastNumber, changes: [] }, 's'));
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
