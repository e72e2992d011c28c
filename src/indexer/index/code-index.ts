// The one way to read a project's index. Whatever it returns is a plain value that may be made anew for each call, so
// compare by `id`, never by identity. Ids stand for one version of a file: once that is replaced, they find nothing.
import type { Access, Confidence, Definition, EdgeKind, FileEdge } from '../../model/code.js';
import type { FileRole } from '../../model/file-roles.js';
import type { KeywordIndex } from '../../retrieval/keyword-index.js';

export type FileId = number;
export type DefinitionId = number;
export type ChunkId = number;

export interface IndexedFile {
  id: FileId;
  path: string;
  language: string;
  role: FileRole;
  modifiedAt: number;
  contentHash: string;
  skipReason: string | null;
  remark: string | null;
  /** Without its own module, and without fields. */
  definitionCount: number;
  chunkCount: number;
  /** Of those, how many should have a vector. */
  embeddableCount: number;
  /** In all its chunks. */
  termCount: number;
}

export interface IndexedDefinition extends Definition {
  id: DefinitionId;
  /** In its file's outline, whose count the file's fields continue. */
  position: number;
}

/** A definition and the file that holds it. */
export interface Place {
  file: IndexedFile;
  definition: IndexedDefinition;
}

/** A searchable piece of a definition. */
export interface Chunk extends Place {
  id: ChunkId;
  startLine: number;
  endLine: number;
  /** Absent for a chunk that is found by keyword alone. */
  vectorKey: string | undefined;
}

/** Where a name is used. */
export interface UseSite {
  from: Place;
  line: number;
  name: string;
}

export interface Edge extends UseSite {
  /** As `from.definition.id`, but without reading the definition. */
  fromId: DefinitionId;
  kind: EdgeKind;
  toPath: string;
  toKey: string;
  confidence: Confidence;
  /** Only on a reference to something that holds a value. */
  access?: Access;
}

export interface IndexCounts {
  files: number;
  skipped: number;
  /** Without fields. */
  definitions: number;
  /** The chunks that should have a vector. */
  embeddable: number;
}

/** An inverted index of one field. */
export type FieldPostings = Pick<
  KeywordIndex,
  'size' | 'averageLength' | 'has' | 'weightOf' | 'match' | 'forEachHolder'
>;

export interface CodePostings {
  /** These three are by chunk id. `heads` holds signatures and the starts of doc comments. */
  body: FieldPostings;
  names: FieldPostings;
  heads: FieldPostings;
  /** By file id. */
  paths: FieldPostings;
}

/** A file's edges stay as they are until it has been bound again. */
export interface CodeEdges {
  readonly size: number;
  /** Differs after every change, so that what is derived from the edges can be kept until then. */
  readonly revision: number;
  /** In no particular order. */
  to(place: Place): readonly Edge[];
  countTo(place: Place): number;
  /** How many files those edges come from. It is known at once. */
  countFilesUsing(place: Place): number;
  from(place: Place): readonly Edge[];
  /** In source order. */
  fromFile(path: string): readonly Edge[];
  importsOfFile(path: string): readonly Edge[];
  /** Undefined only for the moment between a target's removal and the rebinding of its users. */
  targetOf(edge: Edge): Place | undefined;
  /** How many of a file's definitions are used, from anywhere. Fields do not count. */
  usedDefinitions(path: string): number;
  /** The calls that are neither bound nor known to leave the project. */
  unresolvedInFile(path: string): readonly UseSite[];
  unresolvedCalls(names: ReadonlySet<string>): UseSite[];
}

export interface CodeIndex {
  readonly counts: Readonly<IndexCounts>;
  readonly postings: CodePostings;
  readonly edges: CodeEdges;

  /** Skipped files included. */
  files(): IndexedFile[];
  file(path: string): IndexedFile | undefined;
  fileById(id: FileId): IndexedFile | undefined;
  /** Above every file id. */
  readonly fileIdLimit: number;

  /** A file's definitions, containers before their members. The first is its own module. Empty for a skipped file. */
  outline(file: IndexedFile): readonly IndexedDefinition[];
  /** The first chunk of each definition with this name, in any letter case. */
  named(name: string): readonly Chunk[];
  definitionNames(limit?: number): string[];
  /** Fields are kept apart: they are in no outline, have no chunk, and no edge leaves them. In source order. */
  fields(file: IndexedFile): readonly IndexedDefinition[];
  /** In any letter case. */
  fieldsNamed(name: string): readonly Place[];

  chunk(id: ChunkId): Chunk | undefined;
  chunksOf(file: IndexedFile): readonly Chunk[];
  /** As `chunksOf(file).some(accept)`, without making those after the first that passes. */
  someChunk(file: IndexedFile, accept: (chunk: Chunk) => boolean): boolean;
  /** As `chunk(id).file.id`, but cheap enough to ask of every posting. */
  fileIdOf(id: ChunkId): FileId;

  readonly vectorsPending: number;
  hasVector(id: ChunkId): boolean;
  /** The accepted chunks that are likely to be nearest, best first. */
  nearest(vector: Float32Array, count: number, accept: (id: ChunkId) => boolean): ChunkId[];
}

/** What the linker of entry points adds to an index. None of it is stored, since it follows from what is. */
export interface LinkedIndex extends CodeIndex {
  /** Holds until the file is put again. */
  qualify(path: string, position: number, qualifiedName: string): void;
  readonly edges: CodeEdges & {
    /** Replaces the edges that were added to those of a file's binding. Binding it again drops them. */
    setLinks(file: IndexedFile, links: readonly FileEdge[]): void;
    /** As `fromFile`, without the links. */
    boundInFile(path: string): readonly Edge[];
  };
}
