import { FoveaError } from '../../common/errors.js';
import { wildcardMatcher } from '../../common/glob.js';
import { nameKey } from '../../model/knowledge.js';
import {
  type Domain,
  type Importance,
  type MemoryFacts,
  type MemoryStatus,
  type MemoryType,
  type Namespace,
  type Role,
  statusAt,
} from '../../model/memory.js';
import { requireTime } from '../../model/times.js';
import { type Filter, parseFilter } from './filter-syntax.js';
import { LABEL, type LabelGroups } from './label-index.js';
import type { Accept } from './memory-index.js';
import type { MemoryLookup } from './roles.js';
import type { Visibility } from './visibility.js';

/** The ways in which a call can narrow the memories that it sees. All of them must hold. */
export interface MemoryCriteria {
  filter?: string;
  /** What to take when the filter names no status. Default: the active ones. */
  statuses?: readonly MemoryStatus[];
  namespace?: Namespace;
  domain?: Domain;
  memoryTypes?: readonly MemoryType[];
  importance?: readonly Importance[];
  /** Any of. */
  tags?: readonly string[];
  role?: Role;
  entity?: string;
  /** The other names of the entities asked for, in lower case. `withAliases` looks them up. */
  aliases?: ReadonlyMap<string, readonly string[]>;
  /** Any further condition. */
  only?: Accept;
  userId?: string;
  agentId?: string;
  dateRange?: { start?: string; end?: string };
}

/** Accepts the memories that a call sees and that meet the criteria. */
export function memoryFilter(context: MemoryLookup, criteria: MemoryCriteria = {}): Accept {
  const filter = parseFilter(criteria.filter ?? '', context.now);
  narrow(filter, criteria);
  const statuses = filter.statuses.length > 0 ? filter.statuses : (criteria.statuses ?? ['active']);
  const checks: Accept[] = [
    (facts) => statuses.includes(statusAt(facts, context.now)),
    ...fieldChecks(context, filter, criteria),
    ...otherChecks(filter, criteria),
  ];
  const { projects } = filter;
  // Naming a project reaches it from anywhere.
  const isInReach: Accept = (facts) =>
    projects.length > 0 ? context.mayKnow(facts) && isInProjects(context, facts, projects) : context.sees(facts);
  const accept: Accept = (facts) => isInReach(facts) && checks.every((check) => check(facts));
  const isPlain = checks.length === 1 && projects.length === 0 && !context.workspace.served;
  return Object.assign(accept, {
    labels: requiredLabels(context, filter, criteria),
    verdicts: isPlain ? [] : undefined,
  });
}

/** The times that the criteria allow. Undefined if they also ask for something that only memories have. */
export function timesAskedFor(criteria: MemoryCriteria, now: number): { start: number; end: number } | undefined {
  const filter = parseFilter(criteria.filter ?? '', now);
  narrow(filter, criteria);
  const { since, until, ...others } = filter;
  const asked = [...Object.values(others), criteria.memoryTypes, criteria.importance, criteria.role];
  return asked.some((values) => values?.length) ? undefined : { start: since, end: until + 1 };
}

/** Each asks a field for one of some values. */
function fieldChecks(context: MemoryLookup, filter: Filter, criteria: MemoryCriteria): Accept[] {
  const checks: Accept[] = [];
  const oneOf = <Value>(wanted: Value | readonly Value[] | undefined, read: (facts: MemoryFacts) => unknown): void => {
    const options: unknown[] = [wanted ?? []].flat();
    if (options.length > 0) checks.push((facts) => options.includes(read(facts)));
  };
  for (const wanted of [filter.namespaces, criteria.namespace]) oneOf(wanted, ({ namespace }) => namespace);
  for (const wanted of [filter.domains, criteria.domain]) oneOf(wanted, ({ domain }) => domain);
  for (const wanted of [filter.types, criteria.memoryTypes]) oneOf(wanted, ({ memoryType }) => memoryType);
  for (const wanted of [filter.importances, criteria.importance]) oneOf(wanted, ({ importance }) => importance);
  oneOf(criteria.role, ({ role }) => role);
  oneOf(filter.freshnesses, ({ id }) => context.freshness.get(id));
  oneOf(filter.branches, ({ branch }) => branch);
  oneOf(filter.sessions, ({ sessionId }) => sessionId);
  return checks;
}

function otherChecks(filter: Filter, { aliases, only }: MemoryCriteria): Accept[] {
  const { paths, since, until, tagGroups, excludedTags, entityGroups, sources } = filter;
  const checks: Accept[] = [];
  if (paths.length > 0) checks.push((facts) => pathsOf(facts).some((path) => paths.includes(path)));
  if (since > -Infinity || until < Infinity)
    checks.push(({ occurredAt }) => occurredAt >= since && occurredAt <= until);
  for (const group of tagGroups) checks.push(({ tags }) => hasAny(tags, group));
  for (const group of entityGroups) {
    const names = [...group, ...group.flatMap((name) => aliases?.get(nameKey(name)) ?? [])];
    checks.push(({ entities }) => hasAny(entities, names));
  }
  if (only) checks.push(only);
  if (excludedTags.length > 0) checks.push(({ tags }) => !hasAny(tags, excludedTags));
  if (sources.length > 0) {
    const matchers = sources.map(wildcardMatcher);
    checks.push(({ source }) => source !== undefined && matchers.some((matches) => matches(source)));
  }
  return checks;
}

function requiredLabels({ scopes, workspace }: Visibility, filter: Filter, { namespace }: MemoryCriteria): LabelGroups {
  const isEverywhere = filter.projects.length > 0 || workspace.allProjects;
  return [
    ...filter.tagGroups.map((group) => group.map(LABEL.tag)),
    filter.namespaces.map(LABEL.namespace),
    namespace ? [LABEL.namespace(namespace)] : [],
    isEverywhere ? [] : ['', scopes.org ?? '', ...scopes.projects].map(LABEL.scope),
  ].filter((group) => group.length > 0);
}

function narrow(filter: Filter, { tags = [], entity, userId, agentId, dateRange = {} }: MemoryCriteria): void {
  const lower = (text: string): string => text.trim().toLowerCase();
  if (tags.length > 0) filter.tagGroups.push(tags.map(lower));
  if (userId !== undefined) filter.tagGroups.push([lower(`user:${userId}`)]);
  if (agentId !== undefined) filter.tagGroups.push([lower(`agent:${agentId}`)]);
  if (entity !== undefined) filter.entityGroups.push([entity, ...entity.split(',')].map(lower));
  const start = dateRange.start === undefined ? -Infinity : requireTime(dateRange.start, 'dateRange.start');
  const end = dateRange.end === undefined ? Infinity : requireTime(dateRange.end, 'dateRange.end', 'end');
  if (start > end) {
    const example = '{"start": "2025-03-01", "end": "2025-03-31"}';
    throw new FoveaError('invalid_argument', `"dateRange" ends before it starts. A correct one: ${example}`);
  }
  filter.since = Math.max(filter.since, start);
  filter.until = Math.min(filter.until, end);
}

/** Only imports set `path`. A capture names its file as its source, or is anchored to it. */
function pathsOf({ path, source, anchors = [] }: MemoryFacts): string[] {
  const anchored = anchors.flatMap(({ versions }) => versions.map((version) => version.path));
  return [path ?? [], source?.replace(/:\d+(?:[-:]\d+)?$/, '') ?? [], anchored].flat();
}

function hasAny(values: readonly string[], wanted: readonly string[]): boolean {
  return values.some((value) => wanted.includes(value.toLowerCase()));
}

function isInProjects(context: Visibility, facts: MemoryFacts, projects: readonly string[]): boolean {
  const repository = context.repositoryOf(facts);
  return projects.some(
    (name) =>
      name === facts.project ||
      name === repository?.name ||
      repository?.ids.includes(name) ||
      repository?.remotes.includes(name),
  );
}
