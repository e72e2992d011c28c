// What a hook and the daemon say to each other.
import type { LineRange } from '../../model/code.js';
import type { TemplateRecord } from '../../model/saved-text.js';

/** A memory, ready to be shown. */
export interface Entry {
  /** A memory's, without its prefix, or else a commit's or a section's ID. */
  id: string;
  /** Its namespace, its date and any doubt about it. */
  labels: string;
  text: string;
  /** These three are only for a template. */
  namespace?: string;
  tags?: string[];
  score?: number;
}

export type HookTemplate = Pick<TemplateRecord, 'content' | 'outputFormat' | 'variables'>;

export interface LastConversation {
  sessionId: string;
  /** In local time. */
  at: string;
  request?: string;
  answer?: string;
  open?: string;
  files: string[];
}

export interface Recalled {
  /** Best first. */
  entries: Entry[];
  leftOff?: LastConversation;
  /** How many memories await confirmation. */
  pending?: number;
  /** The template that was chosen, or else in `notes` why it cannot be had. */
  template?: HookTemplate;
  notes?: string[];
}

/** A file that a tool read or edited. Without `lines`, it used all of the file, or does not say. */
export interface FileUse {
  path: string;
  lines?: LineRange[];
}

export type Question =
  | { ask: 'briefing' }
  | { ask: 'prompt'; prompt: string; sessionId?: string }
  | { ask: 'files'; files: FileUse[] }
  | { ask: 'failure'; errorLines: string[]; sessionId?: string }
  | { ask: 'delivery'; waits: boolean };
