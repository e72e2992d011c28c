// What a repository itself says about its code: commits and documents. Both are derived, and neither is ever stored.

export const ORIGINS = ['memory', 'conversation', 'commit', 'document'] as const;
export type Origin = (typeof ORIGINS)[number];

/** Whether a message gives a reason, only says what was done, or is a merge, a bump, a reformat or their like. */
export type CommitKind = 'reasoned' | 'plain' | 'routine';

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
export type DocumentKind = 'decision' | 'guide' | 'instructions' | 'manual';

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
  /** The date that the document states, or else its file's, in ISO form. */
  date: string;
  /** Set if the decision does not hold, in the document's words: "superseded by ADR 9". */
  status?: string;
}

const COMMIT_ID = /^g_([0-9a-f]{12})$/;

export const commitId = (hash: string): string => `g_${hash.slice(0, 12)}`;

/** The start of the hash in a commit's ID. */
export const parseCommitId = (text: string): string | undefined => COMMIT_ID.exec(text)?.[1];
