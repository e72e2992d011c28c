import type { Checkout } from '../common/checkout.js';
import type { AnchorFacts, StoredAnchor } from './anchor.js';

export const NAMESPACES = [
  'decisions',
  'patterns',
  'learnings',
  'context',
  'tech-debt',
  'apis',
  'config',
  'security',
  'performance',
  'testing',
  'blockers',
  'progress',
] as const;
export const DOMAINS = ['project', 'user', 'org'] as const;
export const MEMORY_TYPES = ['episodic', 'semantic', 'procedural', 'working', 'consolidated'] as const;
export const IMPORTANCES = ['critical', 'high', 'medium', 'low', 'trivial'] as const;
export const STATUSES = ['active', 'pending', 'archived', 'superseded', 'deleted'] as const;
export const ROLES = ['user', 'assistant'] as const;
export const MEMORY_KINDS = ['decision', 'preference', 'correction', 'fact', 'entity', 'anti_pattern'] as const;
export const FRESHNESSES = ['fresh', 'stale', 'orphaned', 'elsewhere', 'history'] as const;

export type Namespace = (typeof NAMESPACES)[number];
export type Domain = (typeof DOMAINS)[number];
export type MemoryType = (typeof MEMORY_TYPES)[number];
export type Importance = (typeof IMPORTANCES)[number];
export type MemoryStatus = (typeof STATUSES)[number];
export type Role = (typeof ROLES)[number];
export type MemoryKind = (typeof MEMORY_KINDS)[number];
export type Freshness = (typeof FRESHNESSES)[number];

/** Where something durable belongs. */
export interface ScopeRef {
  domain: Domain;
  /** The repository's id, the organisation's name, or empty in the user domain. */
  scope: string;
}

/** What a stored memory and a shown one have in common. */
interface MemoryFields {
  id: string;
  content: string;
  namespace: Namespace;
  domain: Domain;
  memoryType: MemoryType;
  importance: Importance;
  status: MemoryStatus;
  tags: string[];
  source?: string;
  author?: string;
  /** On a server, the role that owns it, if that is not the reader's. It is never stored. */
  teammate?: string;
  /** The project's name. It is stored only when an imported row brought its own. */
  project?: string;
  branch?: string;
  path?: string;
  role?: Role;
  speaker?: string;
  sessionId?: string;
  messageId?: string;
  /** A turn's position in its session. */
  order?: number;
  kind?: MemoryKind;
  confidence?: number;
  entities: string[];
  context: string[];
  reasoning?: string;
  supersededBy?: string;
  /** The memories that it summarises or was extracted from. */
  sourceIds?: string[];
  /** Shared by the memories that consolidation found to be on one topic. */
  groupId?: string;
}

/** A memory as the journal and the store hold it. Times are in milliseconds. An optional field needs no migration. */
export interface MemoryRecord extends MemoryFields {
  /** The repository's id, the organisation's name, or empty in the user domain. */
  scope: string;
  createdAt: number;
  updatedAt: number;
  occurredAt: number;
  expiresAt?: number;
  /** The status that a restore brings back. */
  deletedFrom?: MemoryStatus;
  anchors?: StoredAnchor[];
}

/** A record without its long texts: enough to filter and rank by. */
export type MemoryFacts = Omit<MemoryRecord, 'content' | 'reasoning' | 'anchors'> & {
  anchors?: AnchorFacts[];
  /** Set on a turn that the next one is likely to answer. */
  asks?: true;
  /** Set on an anchored memory that explains a bug. */
  isBugCause?: true;
};

export interface Anchor {
  path: string;
  name?: string;
  drilldownID?: string;
  /** Absent when the worktree that asks cannot tell. */
  freshness?: Freshness;
  /** Its earlier `path:name`, if it was moved or renamed. */
  was?: string;
}

/** A memory as callers see it. */
export interface Memory extends MemoryFields {
  urn: string;
  createdAt: string;
  updatedAt: string;
  occurredAt: string;
  expiresAt?: string;
  freshness?: Freshness;
  anchors: Anchor[];
}

export interface MemoryEvent {
  id: string;
  memoryId: string;
  at: number;
  action: string;
  actor: string;
  /** On a server, the role that made the change. */
  author?: string;
  /** As on its memory. */
  teammate?: string;
  changes: Record<string, { from: unknown; to: unknown }>;
}

/** An expired memory counts as archived: out of searches, but not lost. */
export function statusAt({ status, expiresAt }: MemoryFacts, now: number): MemoryStatus {
  const hasExpired = expiresAt !== undefined && expiresAt <= now;
  return hasExpired && (status === 'active' || status === 'pending') ? 'archived' : status;
}

/** Whether it is a turn of a conversation, as opposed to something captured or extracted from one. */
export function isTurn({
  memoryType,
  sessionId,
  kind,
}: Pick<MemoryFacts, 'memoryType' | 'sessionId' | 'kind'>): boolean {
  return memoryType === 'episodic' && sessionId !== undefined && kind === undefined;
}

/** Conversations, and suggestions from them that nobody has confirmed, never reach teammates. */
export function isPrivate(facts: MemoryFacts): boolean {
  return isTurn(facts) || facts.status === 'pending' || facts.deletedFrom === 'pending';
}

/** The scope of what a checkout writes under one remote. Those of one remote, and linked ones, form a project. */
export interface RepositoryRecord {
  id: string;
  name: string;
  /** As `host/owner/repo`. Only a record that an earlier Fovea merged has several. */
  remotes: string[];
  checkouts: Checkout[];
  /** Set once it has been joined to another. Its memories keep their scope. */
  linkedTo?: string;
  /** When its checkout came to this remote. */
  since?: number;
  /** When its checkout was pointed elsewhere. Clones that come later do not see its memories. */
  leftAt?: number;
  /** The records that its checkout wrote to before, and still reads. */
  former?: string[];
  /** The ids and remotes that the user said are other projects, so that they are not suggested again. */
  apart?: string[];
}

export interface MemoryLink {
  id: string;
  drilldownID?: string;
  preview: string;
  /** When it was said or happened, in ISO form. */
  date: string;
  freshness?: Freshness;
}
