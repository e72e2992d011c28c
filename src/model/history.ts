// What a repository itself says about its code: commits and documents. Both are derived, and neither is ever stored.
import { isTurn, type Role } from './memory.js';

export const ORIGINS = ['memory', 'conversation', 'commit', 'document'] as const;
export type Origin = (typeof ORIGINS)[number];

export function originOf(memory: Parameters<typeof isTurn>[0]): Origin {
  return isTurn(memory) ? 'conversation' : 'memory';
}

export function isAskedFor(origin: Origin, origins: readonly Origin[] = []): boolean {
  return origins.length === 0 || origins.includes(origin);
}

/** Whether a message gives a reason, only says what was done, or is a merge, a bump, a reformat or their like. */
export const COMMIT_KINDS = ['reasoned', 'plain', 'routine'] as const;
export type CommitKind = (typeof COMMIT_KINDS)[number];

export interface Commit {
  /** The whole hash. */
  commit: string;
  drilldownID: string;
  /** When it was written, in ISO form. */
  date: string;
  author: string;
  subject: string;
  /** The rest of the message, without its trailers. */
  body: string;
  kind: CommitKind;
  /** The ID of the commit that undid it, unless that was undone in turn. */
  revertedBy?: string;
}

/** How a list shows a commit. */
export type CommitLink = Pick<Commit, 'commit' | 'date' | 'subject' | 'drilldownID' | 'revertedBy'> & {
  /** The start of the body, if that gives a reason. */
  reason?: string;
};

/** `instructions` are the files that hosts load by themselves, and `manual` is all other prose. */
export const DOCUMENT_KINDS = ['decision', 'guide', 'instructions', 'manual'] as const;
export type DocumentKind = (typeof DOCUMENT_KINDS)[number];

/** A few lines of a document. */
export interface Passage {
  /** The code ID of its section, or of its file if that has none. */
  id: string;
  drilldownID: string;
  path: string;
  startLine: number;
  endLine: number;
  title: string;
  text: string;
  kind: DocumentKind;
  /** The date that the document states, or else that of its last commit, in ISO form. */
  date: string;
  /** Set if the decision does not hold, in the document's words: "superseded by ADR 9". */
  status?: string;
}

/** A passage of a stored conversation. */
export interface ConversationLink {
  id: string;
  drilldownID?: string;
  date: string;
  role?: Role;
  preview: string;
}

/** A passage that says why code is as it is. */
export interface Reason {
  origin: Exclude<Origin, 'memory'>;
  drilldownID?: string;
  date: string;
  /** A document's path and line. */
  source?: string;
  text: string;
  /** The first files that a commit changed, where it is shown apart from them. */
  paths?: string[];
  /** Why it may not hold. */
  outdated?: string;
}

/** All that bears on a definition or file, besides saved memories. */
export interface Background {
  history: CommitLink[];
  documents: Passage[];
  conversations: ConversationLink[];
}
