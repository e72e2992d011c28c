export interface Rejection {
  line: number;
  reason: string;
}

export interface Row {
  /** Where the row starts in its file. */
  line: number;
  value: unknown;
}

/** What a reader finds, in the order of the file. */
export type Entry = Row | Rejection | { note: string };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
