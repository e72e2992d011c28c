/** A file's record. The lists are JSON text, which passes between threads cheaply. */
export interface StoredFile {
  path: string;
  stamp: string;
  modifiedAt: number;
  contentHash: string;
  /** Which parser and chunker made it. */
  format: string;
  language: string;
  role: string;
  skipReason: string | null;
  remark: string | null;
  /** The text of a file that steers module look-up, such as tsconfig.json. */
  config: string | null;
  definitions: string;
  chunks: string;
  surface: string | null;
  uses: string | null;
}

/** All that is stored of a file. The rest is read back only to embed it. */
export interface FileRecord extends StoredFile {
  digests: string;
  vectorKeys: string[];
}

/** What tells one version of a file from another, and when it was seen. */
export type FileVersion = Pick<StoredFile, 'path' | 'stamp' | 'modifiedAt' | 'contentHash' | 'format'>;

/** The columns that depend only on a file's path, content and format. */
export const CONTENT_COLUMNS = {
  content_hash: 'contentHash',
  format: 'format',
  language: 'language',
  role: 'role',
  skip_reason: 'skipReason',
  remark: 'remark',
  config: 'config',
  definitions: 'definitions',
  chunks: 'chunks',
  surface: 'surface',
  uses: 'uses',
  digests: 'digests',
  vector_keys: 'vectorKeys',
} as const satisfies Record<string, keyof FileRecord>;

export const CONTENT: string = Object.keys(CONTENT_COLUMNS).join(', ');

/** Selects a `StoredFile` but for its path and times. */
export const STORED_CONTENT = `content_hash as "contentHash", format, language, role, skip_reason as "skipReason",
  remark, config::text, definitions::text, chunks::text, surface::text, uses::text`;
