// What the indexer hands to the index.
import type { IndexedFile } from './code-index.js';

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

export type FileFacts = Omit<TrackedFile, 'id' | 'definitionCount' | 'chunkCount' | 'embeddableCount' | 'termCount'>;
