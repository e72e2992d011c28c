import { FoveaError } from '../common/errors.js';
import { clip } from '../common/text.js';
import { DAY_MS } from '../common/time.js';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };
const MAX_DURATION_MS = 1000 * 365 * DAY_MS;
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** `90s`, `12h` or `2w` in milliseconds. A bare number is in `bareUnit`. */
export function parseDuration(text: string, bareUnit: 's' | 'd'): number | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([smhdw])?$/i.exec(text.trim()) ?? [];
  const ms = Math.round(Number(amount) * (UNIT_MS[unit?.toLowerCase() ?? bareUnit] as number));
  return ms <= MAX_DURATION_MS ? ms : undefined;
}

/** An ISO date or time, local unless it names a zone. A bare date means its first or its last millisecond. */
export function parseTime(text: string, edge: 'start' | 'end' = 'start'): number | undefined {
  const [, year, month, day, clock, zone = ''] = ISO.exec(text.trim()) ?? [];
  const date = `${year}-${month}-${day}`;
  // JavaScript would read 30 February as a day in March.
  if (new Date(`${date}T00:00Z`).getUTCDate() !== Number(day)) return undefined;
  const time = Date.parse(`${date}T${clock ?? (edge === 'end' ? '23:59:59.999' : '00:00')}${zone.toUpperCase()}`);
  return Number.isNaN(time) ? undefined : time;
}

export function requireTime(text: string, argument: string, edge: 'start' | 'end' = 'start'): number {
  const time = parseTime(text, edge);
  if (time !== undefined) return time;
  throw new FoveaError(
    'invalid_argument',
    `"${argument}" must be a date such as "2025-03-04" or "2025-03-04T15:30:00Z", not "${clip(text, 60)}".`,
  );
}

/** In milliseconds; 0 means never. */
export function requireTtl(text: string): number {
  const ms = parseDuration(text, 's');
  if (ms !== undefined) return ms;
  throw new FoveaError(
    'invalid_argument',
    `"ttl" must be like "30s", "60m", "24h" or "7d", a number of seconds, or 0 for never, not "${clip(text, 60)}".`,
  );
}

/** `2025-03-04 15:30`, in local time. */
export function localTime(time: number | string): string {
  const date = new Date(time);
  return new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function localDate(time: number | string): string {
  return localTime(time).slice(0, 10);
}
