import type { Progress } from '../common/progress.js';
import type { FileRecord, FileVersion, StoredFile } from '../store/code/file-columns.js';
import type { Copy } from '../store/code/reused-records.js';
import type { Backing } from './backing.js';
import type { LiveIndex } from './live-index.js';
import type { Offer } from './read/offer.js';
import type { ParserPool } from './read/pool.js';
import type { StoreWriter } from './store-writer.js';

export interface UpdateOptions {
  root: string;
  live: LiveIndex;
  format: string;
  encoding: string;
  pool: ParserPool;
  /** How much there must be to bind for each thread that binds, if not the usual. */
  bytesPerThread?: number;
  writer: StoreWriter;
  /** Absent while there can be nothing stored. */
  backing?: Backing;
  /** Whether the index is still empty, and may take over a sibling's. */
  mayBorrow?: boolean;
  /** Parse files even if they are unchanged. */
  force: boolean;
  signal: AbortSignal;
  progress(progress: Progress): void;
}

/** Makes each change to the index, and queues the same change for the store. */
export class Intake {
  /** The files whose records were replaced. */
  readonly changed: string[] = [];
  /** How many of them had no record in the store. */
  parsed = 0;

  constructor(
    private readonly live: LiveIndex,
    private readonly writer: StoreWriter,
  ) {}

  async takeNew(record: FileRecord, offer?: Offer): Promise<void> {
    const { digests, vectorKeys: _vectorKeys, ...stored } = record;
    await this.live.put(stored, offer);
    this.changed.push(record.path);
    this.parsed++;
    this.writer.add('written', record, sizeOf(stored) + digests.length);
    await this.writer.room();
  }

  async takeStored(stored: StoredFile): Promise<void> {
    const { path, stamp, modifiedAt, contentHash, format } = stored;
    await this.live.put(stored);
    this.changed.push(path);
    this.writer.add('copied', { path, stamp, modifiedAt, contentHash, format });
  }

  /** For a file that came with another project's index. */
  keepBorrowed(version: FileVersion, donor: string): void {
    const { path } = version;
    this.live.touch(path, version);
    const digest = this.live.bindings.digestOf(path);
    const copy: Copy = digest ? { ...version, edges: { projectId: donor, digest } } : version;
    this.writer.add('copied', copy);
  }

  touch(path: string, { stamp, modifiedAt }: Pick<FileVersion, 'stamp' | 'modifiedAt'>): void {
    if (this.live.touch(path, { stamp, modifiedAt })) this.writer.add('touched', { path, stamp, modifiedAt });
  }

  async remove(path: string): Promise<void> {
    await this.live.remove(path);
    this.writer.add('removed', path);
  }
}

function sizeOf({ definitions, chunks, surface, uses }: StoredFile): number {
  return definitions.length + chunks.length + (surface?.length ?? 0) + (uses?.length ?? 0);
}
