import { FoveaError } from '../../common/errors.js';
import { DAY_MS } from '../../common/time.js';
import { parseMemoryId } from '../../model/ids.js';
import type { Domain, MemoryRecord, ScopeRef } from '../../model/memory.js';
import { checkedAnchors } from '../anchors/versions.js';
import { newId } from './ids.js';
import { inferNamespace } from './namespaces.js';
import type { Sanitizer } from './sanitizer.js';
import type { Visibility } from './visibility.js';

const WORKING_TTL_MS = 7 * DAY_MS;
/** The years 0 to 9999, which is what an ISO time can say. */
const TIME_RANGE = [-62_167_219_200_000, 253_402_300_799_999] as const;

/** A memory to be stored. Times are in milliseconds. Whatever is left out gets its default. */
export interface MemoryDraft extends Partial<Omit<MemoryRecord, 'scope' | 'deletedFrom' | 'teammate'>> {
  content: string;
  /** Counted from `createdAt`, in place of `expiresAt`. 0 means never. */
  ttlMs?: number;
}

export function scopeFor({ workspace, scopes }: Visibility, wanted: Domain = 'project'): ScopeRef {
  if (wanted === 'org') {
    if (scopes.org) return { domain: 'org', scope: scopes.org };
    throw new FoveaError('invalid_argument', 'The domain "org" needs an organisation. Set FOVEA_ORG to its name.');
  }
  const { repository, served } = workspace;
  if (wanted === 'project' && repository) return { domain: wanted, scope: repository.id };
  if (!served || served.userDomain) return { domain: 'user', scope: '' };
  throw new FoveaError(
    'refused',
    'The domain "user" is not served here. Leave "domain" out, or start the server with --allow-user-domain.',
  );
}

function checkedTime(time: number, field: string): number {
  if (time >= TIME_RANGE[0] && time <= TIME_RANGE[1]) return Math.round(time);
  throw new FoveaError('invalid_argument', `"${field}" is not a time between the years 0 and 9999.`);
}

/** The one way from outside text to a record. */
export function recordFrom(context: Visibility, draft: MemoryDraft, sanitizer: Sanitizer): MemoryRecord {
  const content = sanitizer.content(draft.content);
  const memoryType = draft.memoryType ?? 'semantic';
  const createdAt = checkedTime(draft.createdAt ?? context.now, 'createdAt');
  const ttlMs = draft.ttlMs ?? (memoryType === 'working' ? WORKING_TTL_MS : 0);
  const expiresAt = draft.expiresAt ?? (ttlMs > 0 ? createdAt + ttlMs : undefined);
  return {
    id: draft.id ?? newId(),
    content,
    namespace: draft.namespace ?? inferNamespace(content),
    ...scopeFor(context, draft.domain),
    memoryType,
    importance: draft.importance ?? 'medium',
    tags: sanitizer.labels(draft.tags, 'tags'),
    source: sanitizer.label(draft.source, 'source'),
    author: sanitizer.label(draft.author, 'author'),
    role: draft.role,
    speaker: sanitizer.label(draft.speaker, 'speaker'),
    status: draft.status ?? 'active',
    createdAt,
    updatedAt: checkedTime(draft.updatedAt ?? createdAt, 'updatedAt'),
    occurredAt: checkedTime(draft.occurredAt ?? createdAt, 'occurredAt'),
    expiresAt: expiresAt === undefined ? undefined : checkedTime(expiresAt, 'expiresAt'),
    project: sanitizer.label(draft.project, 'project'),
    branch: sanitizer.label(draft.branch, 'branch'),
    path: sanitizer.label(draft.path, 'path'),
    sessionId: sanitizer.label(draft.sessionId, 'sessionId'),
    messageId: sanitizer.label(draft.messageId, 'messageId'),
    order: draft.order,
    kind: draft.kind,
    confidence: draft.confidence,
    entities: sanitizer.labels(draft.entities, 'entities'),
    context: sanitizer.labels(draft.context, 'context'),
    reasoning: draft.reasoning?.trim() ? sanitizer.content(draft.reasoning, 'reasoning') : undefined,
    anchors: checkedAnchors(draft.anchors),
    supersededBy: sanitizer.label(draft.supersededBy, 'supersededBy'),
    sourceIds: draft.sourceIds?.length ? draft.sourceIds.flatMap((id) => parseMemoryId(id) ?? []) : undefined,
    groupId: parseMemoryId(draft.groupId ?? ''),
  };
}
