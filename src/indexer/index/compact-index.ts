import { runAtOnce, type Steps } from '../../common/steps.js';
import { type Definition, isField } from '../../model/code.js';
import { KeywordIndex } from '../../retrieval/keyword-index.js';
import { packTerms, termsOf } from '../../retrieval/tokens.js';
import { ChunkTable, idsIn } from './chunk-table.js';
import type {
  Chunk,
  ChunkId,
  CodePostings,
  FileId,
  IndexCounts,
  IndexedDefinition,
  IndexedFile,
  LinkedIndex,
  Place,
} from './code-index.js';
import { EdgeTable } from './edge-table.js';
import { NameTable } from './name-table.js';
import { type FileEntry, Outlines } from './outlines.js';
import type { RecordFile } from './record-file.js';
import type { ChunkRecord, FileFacts, TrackedFile } from './records.js';

/** Fewer removed chunks than this are not worth a pass over the tables. */
const MIN_WASTE = 5000;

/** Tables of numbers in memory, with the definitions on disk. Only the indexer knows this class. */
export class CompactIndex implements LinkedIndex {
  /** All that a snapshot saves, here and in the classes like it. It must hold data alone. */
  readonly state = {
    counts: { files: 0, skipped: 0, definitions: 0, embeddable: 0 },
    tracked: new Map<string, TrackedFile>(),
    /** By file id. */
    entries: [] as (FileEntry | undefined)[],
    chunks: new ChunkTable(),
    names: new NameTable(),
    paths: new KeywordIndex(),
    nextDefinition: 0,
    removedChunks: 0,
  };
  readonly counts: IndexCounts = this.state.counts;
  readonly postings: CodePostings;
  readonly edges: EdgeTable;
  private readonly outlines: Outlines;
  private readonly hasChunk = (id: ChunkId): boolean => this.fileIdOf(id) >= 0;

  constructor(records: RecordFile) {
    const { chunks, paths } = this.state;
    this.postings = { body: chunks.body, names: chunks.names, heads: chunks.heads, paths };
    this.outlines = new Outlines(records);
    this.edges = new EdgeTable(this.outlines, (path) => this.entryAt(path));
  }

  get tracked(): ReadonlyMap<string, TrackedFile> {
    return this.state.tracked;
  }

  get fileIdLimit(): number {
    return this.state.entries.length;
  }

  get vectorsPending(): number {
    return this.counts.embeddable - this.state.chunks.shortlist.size;
  }

  files(): IndexedFile[] {
    return [...this.state.tracked.values()];
  }

  file(path: string): TrackedFile | undefined {
    return this.state.tracked.get(path);
  }

  fileById(id: FileId): IndexedFile | undefined {
    return this.state.entries[id]?.file;
  }

  outline({ id }: IndexedFile): readonly IndexedDefinition[] {
    const entry = this.state.entries[id];
    return entry ? this.outlines.of(entry).outline : [];
  }

  named(name: string): readonly Chunk[] {
    return this.state.names.chunksNamed(name).flatMap((id) => this.chunk(id) ?? []);
  }

  definitionNames(limit = Infinity): string[] {
    return this.state.names.all(this.hasChunk, limit);
  }

  fields({ id }: Pick<IndexedFile, 'id'>): readonly IndexedDefinition[] {
    const entry = this.state.entries[id];
    return entry ? this.outlines.of(entry).all.slice(entry.outlineLength) : [];
  }

  fieldsNamed(name: string): readonly Place[] {
    const wanted = name.toLowerCase();
    return this.state.names.filesWithField(name).flatMap((id) =>
      this.fields({ id })
        .filter((definition) => definition.name.toLowerCase() === wanted)
        .map((definition) => ({ file: this.fileById(id) as IndexedFile, definition })),
    );
  }

  chunk(id: ChunkId): Chunk | undefined {
    const { chunks, entries } = this.state;
    return this.hasChunk(id) ? chunks.chunk(id, entries[chunks.fileIdOf(id)] as FileEntry, this.outlines) : undefined;
  }

  chunksOf({ id }: IndexedFile): readonly Chunk[] {
    const entry = this.state.entries[id];
    return entry ? idsIn(entry).map((each) => this.state.chunks.chunk(each, entry, this.outlines)) : [];
  }

  someChunk({ id, chunkCount }: IndexedFile, accept: (chunk: Chunk) => boolean): boolean {
    const entry = this.state.entries[id];
    for (let at = 0; entry && at < chunkCount; at++)
      if (accept(this.state.chunks.chunk(entry.firstChunk + at, entry, this.outlines))) return true;
    return false;
  }

  fileIdOf(id: ChunkId): FileId {
    return this.state.chunks.fileIdOf(id);
  }

  hasVector(id: ChunkId): boolean {
    return this.state.chunks.shortlist.has(id);
  }

  /** The chunks of a file that should have a vector and have none. Nothing is read from disk to tell. */
  idsLackingVectors({ id }: IndexedFile): ChunkId[] {
    const entry = this.state.entries[id];
    return entry ? idsIn(entry).filter((each) => this.state.chunks.isEmbeddable(each) && !this.hasVector(each)) : [];
  }

  nearest(vector: Float32Array, count: number, accept: (id: ChunkId) => boolean): ChunkId[] {
    return this.state.chunks.shortlist.nearest(vector, count, accept);
  }

  qualify(path: string, position: number, qualifiedName: string): void {
    const entry = this.entryAt(path);
    if (entry) this.outlines.qualify(entry, position, qualifiedName);
  }

  setVector({ id, file }: Chunk, signs: Uint8Array): void {
    // The id may have passed to another file while the vector was being made.
    if (this.fileIdOf(id) === file.id) this.state.chunks.shortlist.set(id, signs);
  }

  /** Adds or replaces a file. `json` is `definitions` as text. Chunks whose digest has not changed keep their vectors. */
  put(
    facts: FileFacts,
    definitions: readonly Definition[],
    json: string,
    records: readonly ChunkRecord[],
  ): IndexedFile {
    const { state } = this;
    const { chunks, names } = state;
    const previous = this.file(facts.path);
    const embedded = previous ? this.chunksOf(previous).filter(({ id }) => this.hasVector(id)) : [];
    const keptSigns = new Map(embedded.map(({ id, vectorKey }) => [vectorKey, chunks.shortlist.get(id)]));
    this.remove(facts.path);

    const fields = definitions.filter(isField).map(({ name }) => name);
    const definitionCount = Math.max(0, definitions.length - fields.length - 1);
    const embeddableCount = records.filter(({ vectorKey }) => vectorKey).length;
    const file: TrackedFile = {
      ...facts,
      id: this.fileIdLimit,
      definitionCount,
      chunkCount: records.length,
      embeddableCount,
      termCount: 0,
    };
    const entry: FileEntry = {
      file,
      firstDefinition: state.nextDefinition,
      outlineLength: definitions.length - fields.length,
      firstChunk: chunks.add(file.id, records),
      pages: this.outlines.write(definitions, json, records),
    };
    state.nextDefinition += definitions.length;
    names.addFields(fields, file.id);
    records.forEach(({ definition, vectorKey }, at) => {
      const id = entry.firstChunk + at;
      const opensDefinition = definition > 0 && records[at - 1]?.definition !== definition;
      if (opensDefinition) names.addChunk((definitions[definition] as Definition).name, id);
      const signs = keptSigns.get(vectorKey);
      if (signs) chunks.shortlist.set(id, signs);
      file.termCount += chunks.body.lengthOf(id);
    });
    state.entries.push(entry);
    state.tracked.set(file.path, file);
    if (!file.skipReason) state.paths.add(file.id, packTerms(termsOf(file.path.replace(/\.[^./]+$/, ''))));
    this.tally(entry, 1);
    return file;
  }

  /** Leaves the file's edges. */
  remove(path: string): void {
    const { state } = this;
    const entry = this.entryAt(path);
    if (!entry) return;
    this.outlines.remove(entry);
    this.tally(entry, -1);
    state.chunks.remove(entry);
    state.paths.remove(entry.file.id);
    state.tracked.delete(path);
    state.entries[entry.file.id] = undefined;
    state.removedChunks += entry.file.chunkCount;
    if (state.removedChunks > Math.max(MIN_WASTE, state.chunks.body.size / 3)) runAtOnce(this.compact());
  }

  /** Drops all that is left of removed files, and gives back spare room. */
  *compact(): Steps {
    const { state } = this;
    yield* state.names.retain(this.hasChunk, (id) => state.entries[id] !== undefined);
    yield* state.chunks.compact();
    yield* state.paths.compact();
    state.removedChunks = 0;
  }

  /** Lets go of what was read from disk. */
  release(): void {
    this.outlines.release();
    this.edges.release();
  }

  private entryAt(path: string): FileEntry | undefined {
    const file = this.file(path);
    return file && this.state.entries[file.id];
  }

  private tally(entry: FileEntry, sign: 1 | -1): void {
    this.counts[entry.file.skipReason ? 'skipped' : 'files'] += sign;
    this.counts.definitions += sign * entry.file.definitionCount;
    this.counts.embeddable += sign * entry.file.embeddableCount;
  }
}
