import type { Definition } from '../common/code.js';
import { pullFrom, pushTo } from '../common/collections.js';
import type { FileRole } from './file-roles.js';
import { KeywordIndex } from './keyword-index.js';
import { Shortlist } from './shortlist.js';
import { packTerms, termsOf } from './tokens.js';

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

export interface FileFacts {
  path: string;
  language: string;
  role: FileRole;
  stamp: string;
  modifiedAt: number;
  contentHash: string;
  format: string;
  skipReason: string | null;
  remark: string | null;
  /** Empty for a skipped file. Otherwise the first is the file's own module. */
  definitions: readonly Definition[];
}

export interface IndexedFile extends FileFacts {
  id: number;
  chunks: Chunk[];
  /** Terms in all its chunks. */
  length: number;
}

/** A definition and the file that holds it. */
export interface Place {
  file: IndexedFile;
  definition: Definition;
}

export interface Chunk extends Place {
  id: number;
  startLine: number;
  endLine: number;
  vectorKey: string | undefined;
}

/** One project's definitions, keyword postings and vector shortlist: a cache of what the store holds. */
export class CodeIndex {
  readonly body = new KeywordIndex();
  readonly names = new KeywordIndex();
  readonly heads = new KeywordIndex();
  /** By file id. */
  readonly paths = new KeywordIndex();
  readonly shortlist = new Shortlist();
  readonly counts = { files: 0, skipped: 0, definitions: 0, embeddable: 0 };
  private readonly filesByPath = new Map<string, IndexedFile>();
  private readonly filesById: (IndexedFile | undefined)[] = [];
  private readonly chunksById: (Chunk | undefined)[] = [];
  private readonly fileIdsByChunk: number[] = [];
  /** Each definition's first chunk. */
  private readonly placesByName = new Map<string, Chunk[]>();

  /** Skipped files included. */
  get files(): ReadonlyMap<string, IndexedFile> {
    return this.filesByPath;
  }

  /** Above every file id. */
  get fileIdLimit(): number {
    return this.filesById.length;
  }

  get vectorsPending(): number {
    return this.counts.embeddable - this.shortlist.size;
  }

  chunk(id: number): Chunk | undefined {
    return this.chunksById[id];
  }

  /** As `chunk(id).file.id`, without touching either object: scoring asks this of every posting. */
  fileIdOf(chunkId: number): number {
    return this.fileIdsByChunk[chunkId] as number;
  }

  fileById(id: number): IndexedFile | undefined {
    return this.filesById[id];
  }

  /** The definitions with this name, in any letter case. */
  named(name: string): readonly Chunk[] {
    return this.placesByName.get(name.toLowerCase()) ?? [];
  }

  *definitionNames(): Generator<string> {
    for (const [place] of this.placesByName.values()) if (place) yield place.definition.name;
  }

  /** Adds or replaces a file. Chunks whose digest has not changed keep their vectors. */
  put(facts: FileFacts, records: readonly ChunkRecord[]): IndexedFile {
    const previous = this.filesByPath.get(facts.path)?.chunks ?? [];
    const keptSigns = new Map(previous.map(({ id, vectorKey }) => [vectorKey, this.shortlist.get(id)]));
    this.remove(facts.path);
    const file: IndexedFile = { ...facts, id: this.filesById.length, chunks: [], length: 0 };
    this.filesById.push(file);
    this.filesByPath.set(file.path, file);
    if (!file.skipReason) this.paths.add(file.id, packTerms(termsOf(file.path.replace(/\.[^./]+$/, ''))));
    for (const { definition: position, startLine, endLine, vectorKey, body, name, head } of records) {
      const definition = file.definitions[position] as Definition;
      const chunk = { id: this.chunksById.length, file, definition, startLine, endLine, vectorKey };
      if (position > 0 && file.chunks.at(-1)?.definition !== definition) {
        pushTo(this.placesByName, definition.name.toLowerCase(), chunk);
      }
      this.chunksById.push(chunk);
      this.fileIdsByChunk.push(file.id);
      file.chunks.push(chunk);
      this.body.add(chunk.id, body);
      this.names.add(chunk.id, name);
      this.heads.add(chunk.id, head);
      file.length += this.body.lengthOf(chunk.id);
      const signs = keptSigns.get(vectorKey);
      if (signs) this.shortlist.set(chunk.id, signs);
    }
    this.tally(file, 1);
    return file;
  }

  remove(path: string): void {
    const file = this.filesByPath.get(path);
    if (!file) return;
    this.filesByPath.delete(path);
    this.filesById[file.id] = undefined;
    this.paths.remove(file.id);
    for (const chunk of file.chunks) {
      this.chunksById[chunk.id] = undefined;
      for (const field of [this.body, this.names, this.heads]) field.remove(chunk.id);
      this.shortlist.delete(chunk.id);
      pullFrom(this.placesByName, chunk.definition.name.toLowerCase(), chunk);
    }
    this.tally(file, -1);
  }

  private tally(file: IndexedFile, sign: 1 | -1): void {
    this.counts[file.skipReason ? 'skipped' : 'files'] += sign;
    this.counts.definitions += sign * Math.max(0, file.definitions.length - 1);
    this.counts.embeddable += sign * file.chunks.filter(({ vectorKey }) => vectorKey).length;
  }
}
