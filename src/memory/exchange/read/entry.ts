export interface Rejection {
  /** Within the folder that is being imported. */
  file?: string;
  line: number;
  reason: string;
}

export interface FileRow {
  /** Where the row starts in its file. */
  line: number;
  value: unknown;
}

/** What a reader finds, in the order of the file. */
export type FileEntry = FileRow | Rejection | { note: string };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Far more than a memory takes with every character escaped, and little enough to refuse at once. */
export const MAX_ROW_LENGTH = 16_000_000;

/** The last entry of a file that has a longer row. */
export function rowTooLong(line: number): Rejection {
  const cause = `This row goes on for more than ${MAX_ROW_LENGTH / 1e6} MB, and a memory holds at most 500 KB.`;
  return { line, reason: `${cause} The file was not read any further.` };
}
