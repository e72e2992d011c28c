export type ErrorCode =
  | 'invalid_argument'
  | 'not_found'
  | 'refused'
  | 'too_large'
  | 'conflict'
  | 'settings_mismatch'
  | 'timeout'
  | 'unavailable'
  | 'cancelled'
  | 'storage'
  | 'internal';

/** A failure whose message is written for the caller: it names the cause and, where there is one, the fix. */
export class FoveaError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'FoveaError';
  }
}

export function messageOf(error: unknown): string {
  // A refused connection to a name with several addresses has an empty message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or Postgres error, such as `ENOENT` or `53100`. */
export function systemCodeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

const TRANSIENT_CODES = new Set([
  'timeout',
  'unavailable',
  'ECONNRESET',
  'ECONNREFUSED',
  'EPIPE',
  'ETIMEDOUT',
  'EBUSY',
]);

/** Whether trying again could help. Bad input never qualifies. */
export function isTransient(error: unknown): boolean {
  return TRANSIENT_CODES.has(systemCodeOf(error) ?? '');
}
