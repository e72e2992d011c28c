import type { Steps } from '../../common/steps.js';
import { KeywordIndex } from '../../retrieval/keyword-index.js';
import { Shortlist } from '../../retrieval/shortlist.js';
import { withRoom } from '../../retrieval/string-table.js';
import type { Chunk, ChunkId, FileId } from './code-index.js';
import { Extents } from './extents.js';
import { type FileEntry, type Outlines, UnreadPlace } from './outlines.js';
import type { ChunkRecord } from './records.js';

/** The columns of a chunk's row. */
const [POSITION, START_LINE, END_LINE, IS_EMBEDDABLE, WIDTH] = [0, 1, 2, 3, 4];
/** A search holds ids while it waits for vectors, so those of a removed file are not given out again for this long. */
const RETIRED_MS = 10_000;

/** All that is looked up by chunk id. Ids are reused, so that nothing grows with the number of edits. */
export class ChunkTable {
  readonly body = new KeywordIndex();
  readonly names = new KeywordIndex();
  readonly heads = new KeywordIndex();
  shortlist = new Shortlist();
  private readonly ids = new Extents();
  private fileIds = new Int32Array(0);
  private rows = new Int32Array(0);
  private retired: { first: ChunkId; count: number; at: number }[] = [];

  /** Returns the first id. */
  add(fileId: FileId, records: readonly ChunkRecord[]): ChunkId {
    const first = this.ids.take(records.length);
    this.fileIds = withRoom(this.fileIds, this.ids.end);
    this.rows = withRoom(this.rows, this.ids.end * WIDTH);
    records.forEach(({ definition, startLine, endLine, vectorKey, body, name, head }, at) => {
      const id = first + at;
      this.fileIds[id] = fileId + 1;
      this.rows.set([definition, startLine, endLine, vectorKey ? 1 : 0], id * WIDTH);
      this.body.add(id, body);
      this.names.add(id, name);
      this.heads.add(id, head);
    });
    return first;
  }

  remove(entry: FileEntry): void {
    for (const id of idsIn(entry)) {
      this.fileIds[id] = 0;
      for (const field of [this.body, this.names, this.heads]) field.remove(id);
      this.shortlist.delete(id);
    }
    this.retired.push({ first: entry.firstChunk, count: entry.file.chunkCount, at: Date.now() });
  }

  fileIdOf(id: ChunkId): FileId {
    return (this.fileIds[id] ?? 0) - 1;
  }

  isEmbeddable(id: ChunkId): boolean {
    return this.rows[id * WIDTH + IS_EMBEDDABLE] === 1;
  }

  chunk(id: ChunkId, entry: FileEntry, outlines: Outlines): Chunk {
    const position = this.rows[id * WIDTH + POSITION] as number;
    const startLine = this.rows[id * WIDTH + START_LINE] as number;
    const endLine = this.rows[id * WIDTH + END_LINE] as number;
    const definition = outlines.atHand(entry, position);
    if (!definition) return new UnreadChunk(outlines, entry, position, id, startLine, endLine);
    const vectorKey = outlines.vectorKeyOf(entry, position, id - entry.firstChunk);
    return { id, file: entry.file, definition, startLine, endLine, vectorKey };
  }

  /** Whoever keeps chunk ids must drop the removed ones at the same time. */
  *compact(): Steps {
    for (const field of [this.body, this.names, this.heads]) yield* field.compact();
    const due = Date.now() - RETIRED_MS;
    for (const { first, count, at } of this.retired) if (at <= due) this.ids.giveBack(first, count);
    this.retired = this.retired.filter(({ at }) => at > due);
    this.fileIds = this.fileIds.subarray(0, this.ids.end);
    this.rows = this.rows.subarray(0, this.ids.end * WIDTH);
  }
}

export function idsIn({ firstChunk, file }: FileEntry): ChunkId[] {
  const ids: ChunkId[] = [];
  for (let at = 0; at < file.chunkCount; at++) ids.push(firstChunk + at);
  return ids;
}

class UnreadChunk extends UnreadPlace implements Chunk {
  static readonly #VECTOR_KEY: PropertyDescriptor = {
    enumerable: true,
    get(this: UnreadChunk): string | undefined {
      return UnreadPlace.vectorKeyOf(this, this.#at);
    },
  };
  declare readonly vectorKey: string | undefined;
  readonly #at: number;

  constructor(
    outlines: Outlines,
    entry: FileEntry,
    position: number,
    readonly id: ChunkId,
    readonly startLine: number,
    readonly endLine: number,
  ) {
    super(outlines, entry, position);
    this.#at = id - entry.firstChunk;
    Object.defineProperty(this, 'vectorKey', UnreadChunk.#VECTOR_KEY);
  }
}
