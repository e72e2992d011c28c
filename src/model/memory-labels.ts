import { clip, oneLine } from '../common/text.js';
import type { Origin } from './history.js';
import type { Memory } from './memory.js';
import { localDate } from './times.js';

const MAX_TAGS = 6;

/** A memory in a list. Listings without detail leave the content out. */
export interface ListedMemory extends Omit<Memory, 'content' | 'urn'> {
  /** Commits and documents, which are listed among memories, have none. */
  urn?: string;
  origin?: Origin;
  /** A commit's whole hash. */
  commit?: string;
  /** Why a commit, document or turn may not hold: "reverted by …". */
  outdated?: string;
  content?: string;
  drilldownID?: string;
  score?: number;
  /** Whether `content` is only the start of the text. */
  truncated?: boolean;
  /** The part that matched, when `content` does not reach it. */
  excerpt?: string;
  fallback?: boolean;
  recent?: boolean;
  conflictsWith?: string[];
  analysis?: string;
  explain?: Record<string, number>;
}

/** What there is to say about a memory besides its text. Defaults go unsaid. */
export function labelsOf(memory: ListedMemory, { project = false, brief = false } = {}): string {
  const { namespace, occurredAt, status, domain, memoryType, importance, speaker, role, freshness, tags } = memory;
  if (memory.origin === 'commit' || memory.origin === 'document') {
    const { origin, source, author, outdated, fallback } = memory;
    return joined([origin, source ?? localDate(occurredAt), !brief && author, outdated, fallback && 'fallback']);
  }
  const labels = [
    memory.sessionId !== undefined && memoryType === 'episodic' ? (speaker ?? role ?? 'turn') : namespace,
    memoryType === 'consolidated' && 'summary',
    localDate(occurredAt),
    status !== 'active' && (memory.supersededBy ? `${status}, replaced by ${memory.supersededBy}` : status),
    memory.outdated,
    freshness !== 'fresh' && freshness,
    memory.conflictsWith && `conflicts with ${memory.conflictsWith.slice(0, 2).join(', ')}`,
    memory.fallback && 'fallback',
    memory.recent && 'recent',
    domain === 'project' ? project && memory.project : domain,
    memory.teammate && `from ${memory.teammate}`,
  ];
  if (!brief) {
    labels.push(
      importance !== 'medium' && importance,
      memory.expiresAt && `expires ${localDate(memory.expiresAt)}`,
      tags.length > 0 && `tags: ${tags.slice(0, MAX_TAGS).join(', ')}${tags.length > MAX_TAGS ? ', …' : ''}`,
      memory.source && `source: ${memory.source}`,
    );
  }
  return joined(labels);
}

function joined(labels: readonly (string | false | undefined)[]): string {
  return labels.flatMap((label) => (label ? clip(oneLine(label), 120) : [])).join(' · ');
}
