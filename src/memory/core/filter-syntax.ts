import { FoveaError } from '../../common/errors.js';
import { clip, closestTo } from '../../common/text.js';
import {
  DOMAINS,
  type Domain,
  FRESHNESSES,
  type Freshness,
  IMPORTANCES,
  type Importance,
  MEMORY_TYPES,
  type MemoryStatus,
  type MemoryType,
  NAMESPACES,
  type Namespace,
  STATUSES,
} from '../../model/memory.js';
import { parseDuration, parseTime } from '../../model/times.js';

/** Every key must hold. An empty list asks for nothing; any other asks for one of its values. */
export interface Filter {
  namespaces: Namespace[];
  statuses: MemoryStatus[];
  domains: Domain[];
  types: MemoryType[];
  importances: Importance[];
  freshnesses: Freshness[];
  /** A tag from each group, in lower case. */
  tagGroups: string[][];
  excludedTags: string[];
  /** An entity from each group, in lower case. */
  entityGroups: string[][];
  /** Globs. */
  sources: string[];
  projects: string[];
  branches: string[];
  paths: string[];
  sessions: string[];
  since: number;
  /** Included. */
  until: number;
}

export const MAX_FILTER_LENGTH = 4000;
const MAX_GLOB_LENGTH = 300;
const ALIASES: Record<string, string> = { namespace: 'ns', tags: 'tag', '-tags': '-tag', src: 'source' };
/** A value's next piece: quoted text, a comma, or bare text. An apostrophe inside bare text is just text. */
const PIECE = /"((?:[^"\\]|\\.)*)"|'([^']*)'|(,)|([^\s,"'][^\s,"]*)/sy;

function fail(problem: string): never {
  throw new FoveaError('invalid_argument', `"filter": ${problem} A correct filter: ns:decisions tag:billing since:2w`);
}

function optionsIn<Option extends string>(key: string, values: string[], options: readonly Option[]): Option[] {
  return values.map(
    (value) =>
      options.find((option) => option === value.toLowerCase().replace('_', '-')) ??
      fail(`${key} must be one of ${options.join(', ')}, not "${clip(value, 60)}".`),
  );
}

function timeIn(key: string, values: string[], now: number): number {
  const text = values.join(',');
  const ago = parseDuration(text, 'd');
  const time = ago === undefined ? parseTime(text, key === 'until' ? 'end' : 'start') : now - ago;
  return time ?? fail(`${key} must be like 12h, 7d, 2w, a number of days or 2025-03-04, not "${clip(text, 60)}".`);
}

function checkedGlob(glob: string): string {
  if (glob.length > MAX_GLOB_LENGTH) fail(`a source pattern may have at most ${MAX_GLOB_LENGTH} characters.`);
  // A source may be a Windows path, so a backslash alone proves nothing.
  if (/^\^|^\.\*[^/]|\\[wds][*+][)\\$]|\\[wds]\+|[*+)]\\\.\w|\(\.[*+]\)|[*+]\)[*+]/.test(glob))
    fail(`source is a glob, such as api/*.ts, and "${clip(glob, 60)}" is a regular expression.`);
  return glob;
}

const lower = (values: string[]): string[] => values.map((value) => value.toLowerCase());
/** Subcog calls a deleted memory tombstoned. */
const ourStatus = (status: string): string => status.replace(/^tombstoned$/i, 'deleted');

const KEYS = new Map<string, (filter: Filter, values: string[], now: number) => unknown>([
  ['ns', (filter, values) => filter.namespaces.push(...optionsIn('ns', values, NAMESPACES))],
  ['tag', (filter, values) => filter.tagGroups.push(lower(values))],
  ['-tag', (filter, values) => filter.excludedTags.push(...lower(values))],
  [
    'since',
    (filter, values, now) => Object.assign(filter, { since: Math.max(filter.since, timeIn('since', values, now)) }),
  ],
  [
    'until',
    (filter, values, now) => Object.assign(filter, { until: Math.min(filter.until, timeIn('until', values, now)) }),
  ],
  ['source', (filter, values) => filter.sources.push(...values.map(checkedGlob))],
  ['status', (filter, values) => filter.statuses.push(...optionsIn('status', values.map(ourStatus), STATUSES))],
  ['domain', (filter, values) => filter.domains.push(...optionsIn('domain', values, DOMAINS))],
  ['type', (filter, values) => filter.types.push(...optionsIn('type', values, MEMORY_TYPES))],
  ['importance', (filter, values) => filter.importances.push(...optionsIn('importance', values, IMPORTANCES))],
  ['freshness', (filter, values) => filter.freshnesses.push(...optionsIn('freshness', values, FRESHNESSES))],
  ['project', (filter, values) => filter.projects.push(values.join(','))],
  ['branch', (filter, values) => filter.branches.push(values.join(','))],
  ['path', (filter, values) => filter.paths.push(values.join(','))],
  ['session', (filter, values) => filter.sessions.push(values.join(','))],
  ['entity', (filter, values) => filter.entityGroups.push(lower(values))],
]);

/** Whether a filter's term can begin with this word and a colon. */
export function isFilterKey(written: string): boolean {
  const key = written.toLowerCase();
  return KEYS.has(key) || Object.hasOwn(ALIASES, key);
}

/** Reads `ns:learnings tag:a,b -tag:draft since:2w`. Whatever it does not understand is an error. */
export function parseFilter(text: string, now: number): Filter {
  if (text.length > MAX_FILTER_LENGTH) fail(`it is too long: the limit is ${MAX_FILTER_LENGTH} characters.`);
  const filter: Filter = {
    namespaces: [],
    statuses: [],
    domains: [],
    types: [],
    importances: [],
    freshnesses: [],
    tagGroups: [],
    excludedTags: [],
    entityGroups: [],
    sources: [],
    projects: [],
    branches: [],
    paths: [],
    sessions: [],
    since: -Infinity,
    until: Infinity,
  };
  for (let rest = text.trim(); rest; ) {
    const written =
      /^([^\s:]+):/.exec(rest)?.[1] ?? fail(`"${clip(rest.split(/\s/, 1)[0] ?? '', 60)}" is not key:value.`);
    const key = written.toLowerCase();
    const apply = KEYS.get(Object.hasOwn(ALIASES, key) ? (ALIASES[key] as string) : key) ?? unknownKey(written);
    const { values, end } = valuesAt(rest, written.length + 1);
    if (values.includes('')) fail(`${written} has an empty value.`);
    apply(filter, values, now);
    rest = rest.slice(end).trimStart();
  }
  if (filter.since > filter.until)
    fail('since is later than until, so nothing can match. For the week before last: since:2w until:1w.');
  return filter;
}

function valuesAt(text: string, start: number): { values: string[]; end: number } {
  const values: string[] = [];
  let [value, end] = ['', start];
  while (end < text.length && !/\s/.test(text.charAt(end))) {
    PIECE.lastIndex = end;
    const [piece, doubleQuoted, singleQuoted, comma, bare] = PIECE.exec(text) ?? fail('a quote is never closed.');
    if (comma) values.push(value);
    value = comma ? '' : value + (doubleQuoted?.replace(/\\(["\\])/g, '$1') ?? singleQuoted ?? bare);
    end += piece.length;
  }
  return { values: [...values, value], end };
}

function unknownKey(key: string): never {
  const keys = [...KEYS.keys()];
  // The closest key would select the very memories that were to be spared.
  const negated = key.replace(/^[-!]/, '').toLowerCase();
  if (negated !== key.toLowerCase() && (KEYS.has(negated) || Object.hasOwn(ALIASES, negated))) {
    fail(`there is no key "${key}". Only tags can be excluded, with -tag. For other keys, list the values to keep.`);
  }
  const [closest] = closestTo(key, [...keys, ...Object.keys(ALIASES)]);
  return fail(
    `there is no key "${clip(key, 60)}". ${closest ? `Did you mean ${closest}? ` : ''}The keys are ${keys.join(', ')}.`,
  );
}
