import { pullFrom, pushTo } from '../../common/collections.js';
import { type Definition, isField } from '../../model/code.js';
import { KeywordIndex } from '../../retrieval/keyword-index.js';
import { Shortlist } from '../../retrieval/shortlist.js';
import { packTerms, termsOf } from '../../retrieval/tokens.js';
import type {
  Chunk,
  ChunkId,
  CodeIndex,
  FileId,
  IndexCounts,
  IndexedDefinition,
  IndexedFile,
  Place,
} from './code-index.js';
import { EdgeTable } from './edge-table.js';

/** A searchable piece of a definition, as stored. The three fields are bags of terms. */
export interface ChunkRecord {
  definition: number;
  startLine: number;
  endLine: number;
  body: string;
  name: string;
  /** The signature and the start of the doc comment. */
  head: string;
  /** Absent for a chunk that is found by keyword alone. */
  vectorKey?: string;
}

/** A file with what tells the indexer whether to read it again. */
export interface TrackedFile extends IndexedFile {
  stamp: string;
  format: string;
}

export type FileFacts = Omit<TrackedFile, 'id' | 'chunkCount' | 'termCount'>;

interface FileContents {
  file: TrackedFile;
  outline: readonly IndexedDefinition[];
  fields: readonly Place[];
  chunks: readonly Chunk[];
}

/** The index as objects on the heap: a cache of what the store holds. Only the indexer knows this class. */
export class HeapIndex implements CodeIndex {
  readonly postings = {
    body: new KeywordIndex(),
    names: new KeywordIndex(),
    heads: new KeywordIndex(),
    paths: new KeywordIndex(),
  };
  readonly edges: EdgeTable = new EdgeTable(this);
  readonly counts: IndexCounts = { files: 0, skipped: 0, definitions: 0, embeddable: 0 };
  private readonly shortlist = new Shortlist();
  private readonly filesByPath = new Map<string, TrackedFile>();
  private readonly contentsByFile: (FileContents | undefined)[] = [];
  private readonly chunksById: (Chunk | undefined)[] = [];
  private readonly fileIdsByChunk: FileId[] = [];
  private readonly firstChunksByName = new Map<string, Chunk[]>();
  private readonly fieldsByName = new Map<string, Place[]>();
  private nextDefinitionId = 0;

  get tracked(): ReadonlyMap<string, TrackedFile> {
    return this.filesByPath;
  }

  get fileIdLimit(): number {
    return this.contentsByFile.length;
  }

  get vectorsPending(): number {
    return this.counts.embeddable - this.shortlist.size;
  }

  files(): IndexedFile[] {
    return [...this.filesByPath.values()];
  }

  file(path: string): TrackedFile | undefined {
    return this.filesByPath.get(path);
  }

  fileById(id: FileId): IndexedFile | undefined {
    return this.contentsByFile[id]?.file;
  }

  outline({ id }: IndexedFile): readonly IndexedDefinition[] {
    return this.contentsByFile[id]?.outline ?? [];
  }

  named(name: string): readonly Chunk[] {
    return this.firstChunksByName.get(name.toLowerCase()) ?? [];
  }

  definitionNames(): string[] {
    return Array.from(this.firstChunksByName.values(), ([first]) => (first as Chunk).definition.name);
  }

  fields({ id }: IndexedFile): readonly IndexedDefinition[] {
    return this.contentsByFile[id]?.fields.map(({ definition }) => definition) ?? [];
  }

  fieldsNamed(name: string): readonly Place[] {
    return this.fieldsByName.get(name.toLowerCase()) ?? [];
  }

  chunk(id: ChunkId): Chunk | undefined {
    return this.chunksById[id];
  }

  chunksOf({ id }: IndexedFile): readonly Chunk[] {
    return this.contentsByFile[id]?.chunks ?? [];
  }

  fileIdOf(id: ChunkId): FileId {
    return this.fileIdsByChunk[id] as FileId;
  }

  hasVector(id: ChunkId): boolean {
    return this.shortlist.has(id);
  }

  nearest(vector: Float32Array, count: number, accept: (id: ChunkId) => boolean): ChunkId[] {
    return this.shortlist.nearest(vector, count, accept);
  }

  qualify(path: string, position: number, qualifiedName: string): void {
    const file = this.file(path);
    const definition = file && this.outline(file)[position];
    if (definition) definition.qualifiedName = qualifiedName;
  }

  setVector(id: ChunkId, signs: Uint8Array): void {
    if (this.chunk(id)) this.shortlist.set(id, signs);
  }

  /** Adds or replaces a file, and takes over `definitions`. Chunks whose digest has not changed keep their vectors. */
  put(facts: FileFacts, definitions: Definition[], records: readonly ChunkRecord[]): IndexedFile {
    const previous = this.file(facts.path);
    const previousChunks = previous ? this.chunksOf(previous) : [];
    const keptSigns = new Map(previousChunks.map(({ id, vectorKey }) => [vectorKey, this.shortlist.get(id)]));
    this.remove(facts.path);

    const file: TrackedFile = { ...facts, id: this.fileIdLimit, chunkCount: records.length, termCount: 0 };
    const all = definitions.map((each, position) => Object.assign(each, { id: this.nextDefinitionId++, position }));
    const outline = all.filter((definition) => !isField(definition));
    const fields = all.slice(outline.length).map((definition) => ({ file, definition }));
    for (const field of fields) pushTo(this.fieldsByName, field.definition.name.toLowerCase(), field);
    const chunks = records.map((record, at) => {
      const chunk = this.addChunk(file, outline[record.definition] as IndexedDefinition, record);
      const opensDefinition = record.definition > 0 && records[at - 1]?.definition !== record.definition;
      if (opensDefinition) pushTo(this.firstChunksByName, chunk.definition.name.toLowerCase(), chunk);
      const signs = keptSigns.get(chunk.vectorKey);
      if (signs) this.shortlist.set(chunk.id, signs);
      return chunk;
    });
    this.contentsByFile.push({ file, outline, fields, chunks });
    this.filesByPath.set(file.path, file);
    if (!file.skipReason) this.postings.paths.add(file.id, packTerms(termsOf(file.path.replace(/\.[^./]+$/, ''))));
    this.tally(file, 1);
    return file;
  }

  remove(path: string): void {
    const file = this.file(path);
    if (!file) return;
    const { body, names, heads, paths } = this.postings;
    this.tally(file, -1);
    for (const chunk of this.chunksOf(file)) {
      this.chunksById[chunk.id] = undefined;
      for (const field of [body, names, heads]) field.remove(chunk.id);
      this.shortlist.delete(chunk.id);
      pullFrom(this.firstChunksByName, chunk.definition.name.toLowerCase(), chunk);
    }
    for (const field of this.contentsByFile[file.id]?.fields ?? [])
      pullFrom(this.fieldsByName, field.definition.name.toLowerCase(), field);
    paths.remove(file.id);
    this.filesByPath.delete(path);
    this.contentsByFile[file.id] = undefined;
  }

  private addChunk(file: TrackedFile, definition: IndexedDefinition, record: ChunkRecord): Chunk {
    const { body, names, heads } = this.postings;
    const { startLine, endLine, vectorKey } = record;
    const chunk = { id: this.chunksById.length, file, definition, startLine, endLine, vectorKey };
    this.chunksById.push(chunk);
    this.fileIdsByChunk.push(file.id);
    body.add(chunk.id, record.body);
    names.add(chunk.id, record.name);
    heads.add(chunk.id, record.head);
    file.termCount += body.lengthOf(chunk.id);
    return chunk;
  }

  private tally(file: IndexedFile, sign: 1 | -1): void {
    this.counts[file.skipReason ? 'skipped' : 'files'] += sign;
    this.counts.definitions += sign * Math.max(0, this.outline(file).length - 1);
    this.counts.embeddable += sign * this.chunksOf(file).filter(({ vectorKey }) => vectorKey).length;
  }
}
