import { compareText, pushTo } from '../../common/collections.js';
import { DAY_MS } from '../../common/time.js';
import { isTurn, type MemoryFacts, type Namespace } from '../../model/memory.js';
import { Clusterer } from '../../retrieval/clusters.js';
import { readOpenings } from '../../store/memory/memory-vector-table.js';
import { scopeFor } from '../core/draft.js';
import { subjectsOf } from '../core/paraphrase.js';
import type { MemorySearcher } from '../core/roles.js';
import type { Visibility } from '../core/visibility.js';

/** More would make a summary vague, and its prompt long. */
const MAX_GROUP_SIZE = 20;

export const DEFAULT_GROUPING = { days: 30, similarity: 0.7, minMemories: 3 };

export interface Grouping {
  namespaces?: readonly Namespace[];
  days: number;
  similarity: number;
  minMemories: number;
}

export interface Group {
  /** The id of the memory that it was gathered around. */
  id: string;
  /** Oldest first. */
  members: MemoryFacts[];
}

export interface Groups {
  /** Those of earlier runs too, if they have a recent member. */
  groups: Group[];
  considered: number;
  withoutVectors: number;
}

const oldestFirst = (a: MemoryFacts, b: MemoryFacts): number => a.occurredAt - b.occurredAt || compareText(a.id, b.id);

/** A summary would outlive a memory that expires, and a teammate could not erase it with theirs. */
export function isGroupable(context: Visibility, facts: MemoryFacts): boolean {
  const isLasting = facts.memoryType !== 'consolidated' && facts.expiresAt === undefined && !isTurn(facts);
  return isLasting && !facts.teammate && context.isActive(facts) && context.sees(facts) && staysPut(context, facts);
}

/** A summary is filed under the checkout's present remote, which must not take a memory's words to other readers. */
function staysPut(context: Visibility, facts: MemoryFacts): boolean {
  const filed = { ...facts, ...scopeFor(context, facts.domain) };
  return context.inSameScope(filed, facts) && context.reachesTeam(filed) === context.reachesTeam(facts);
}

/** Groups keep their members from run to run, so only memories that are in none are clustered. */
export async function findGroups(context: MemorySearcher, grouping: Grouping): Promise<Groups> {
  const { namespaces = [], days } = grouping;
  const isRecent = ({ occurredAt }: MemoryFacts): boolean => occurredAt >= context.now - days * DAY_MS;
  const buckets = new Map<string, MemoryFacts[]>();
  for (const facts of context.index.filter((facts) => isGroupable(context, facts)).sort(oldestFirst)) {
    if (namespaces.length > 0 && !namespaces.includes(facts.namespace)) continue;
    pushTo(buckets, `${facts.domain} ${facts.namespace} ${subjectsOf(facts)}`, facts);
  }
  const found: Groups = { groups: [], considered: 0, withoutVectors: 0 };
  for (const bucket of buckets.values()) {
    const recent = bucket.filter(isRecent);
    found.considered += recent.length;
    found.withoutVectors += recent.filter(({ id }) => context.index.unembedded.has(id)).length;
    const groups = recent.length > 0 ? await groupsIn(context, bucket, isRecent, grouping) : [];
    found.groups = found.groups.concat(groups.filter(({ members }) => members.some(isRecent)));
  }
  return found;
}

async function groupsIn(
  { db, vectorSpace, caller }: MemorySearcher,
  bucket: readonly MemoryFacts[],
  isRecent: (facts: MemoryFacts) => boolean,
  { similarity, minMemories }: Grouping,
): Promise<Group[]> {
  const byGroup = new Map<string, MemoryFacts[]>();
  for (const facts of bucket) if (facts.groupId) pushTo(byGroup, facts.groupId, facts);
  // The members of a group that has become too small are free again.
  for (const [id, members] of byGroup) if (members.length < minMemories) byGroup.delete(id);
  const groups: Group[] = [...byGroup].map(([id, members]) => ({ id, members }));
  const centreOf = ({ id, members }: Group): string =>
    (members.find((facts) => facts.id === id) ?? members[0])?.id ?? id;

  const ungrouped = bucket.filter((facts) => (facts.groupId ? !byGroup.has(facts.groupId) : isRecent(facts)));
  if (ungrouped.length === 0) return groups;
  const vectors = await readOpenings(db, vectorSpace, [...ungrouped.map(({ id }) => id), ...groups.map(centreOf)]);
  const free = ungrouped.filter(({ id }) => vectors.has(id));
  const at = (positions: number[]): MemoryFacts[] => positions.map((position) => free[position] as MemoryFacts);
  const clusterer = new Clusterer(
    free.map(({ id }) => vectors.get(id) as Float32Array),
    { similarity, minSize: minMemories, maxSize: Math.max(MAX_GROUP_SIZE, minMemories), signal: caller.signal },
  );
  for (const group of groups) {
    const centre = vectors.get(centreOf(group));
    if (centre) group.members.push(...at(await clusterer.join(centre, group.members.length)));
  }
  for (const members of (await clusterer.cluster()).map(at)) groups.push({ id: members[0]?.id ?? '', members });
  for (const { members } of groups) members.sort(oldestFirst);
  return groups;
}
