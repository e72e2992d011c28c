export const MAX_FILE_BYTES = 1_048_576;
/** A file too large to index is still searched for mentions, up to this size. */
export const MAX_SCANNED_BYTES: number = 32 * MAX_FILE_BYTES;
export const MAX_FILES = 200_000;
export const MAX_FOLDER_DEPTH = 64;
export const MAX_PATH_BYTES = 1024;
/** Begins the stored remark of a file whose parse timed out or crashed. */
export const UNPARSED_REMARK = 'It is indexed as plain text, because parsing failed';
/** A file that takes longer than this to parse is indexed as plain text. */
export const PARSE_TIMEOUT_MS = 10_000;
/** Past this many chunks, a project's least used files are left to keywords. */
export const VECTOR_BUDGET = 100_000;
