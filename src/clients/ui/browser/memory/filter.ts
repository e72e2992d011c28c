// What is typed into the memories' filter: terms, a time in plain words, and words to search for.
import { oneLine } from '../../../../common/text.js';
import { isFilterKey } from '../../../../memory/core/filter-syntax.js';
import { findTimePhrase, type Period } from '../../../../memory/search/period.js';
import { parseDuration, parseTime } from '../../../../model/times.js';

/** Such as `tag:a,b` or `source:"my file"`, also while its value or its closing quote is still to be typed. */
const TERM = /(?<!\S)(-?[a-z]+):((?:"(?:[^"\\]|\\.)*"?|[^\s"])*)/gi;

export interface TypedFilter {
  query?: string;
  terms: string[];
  period?: Period;
}

export function filterTerm(key: string, value: string): string {
  return `${key}:${/^[\w.-]+$/.test(value) ? value : JSON.stringify(value)}`;
}

const since = ({ start }: Period): string => `since:${new Date(start).toISOString()}`;
const until = ({ end }: Period): string => `until:${new Date(end - 1).toISOString()}`;

function termOf(key: string, value: string, now: number): string {
  const isInWords = /^(?:since|until)$/.test(key) && (parseDuration(value, 'd') ?? parseTime(value)) === undefined;
  const period = isInWords && findTimePhrase(value.replaceAll('"', ''), now);
  if (period) return key === 'since' ? since(period) : until(period);
  const isUnclosed = value.replace(/\\./g, '').split('"').length % 2 === 0;
  return `${key}:${value}${isUnclosed ? '"' : ''}`;
}

export function readFilter(text: string, now: number): TypedFilter {
  const terms: string[] = [];
  const words = text.replace(TERM, (written, key: string, typed: string) => {
    // As in `localhost:8080` and `path::join`.
    if (!isFilterKey(key) || /^(?::|\/\/)/.test(typed)) return written;
    const value = typed.replace(/,$|^"$/, '');
    if (value) terms.push(termOf(key.toLowerCase(), value, now));
    return '';
  });
  const period = findTimePhrase(words, now);
  // One that runs up to now stays open, so that what is saved later shows too.
  if (period) terms.push(since(period), ...(period.end > now ? [] : [until(period)]));
  return { query: (period?.topic ?? oneLine(words)) || undefined, terms, period };
}
