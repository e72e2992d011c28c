// What a hook and the daemon say to each other.

/** A memory, ready to be shown. */
export interface Entry {
  id: string;
  /** Its namespace, its date and any doubt about it. */
  labels: string;
  text: string;
}

export interface LastConversation {
  sessionId: string;
  /** In local time. */
  at: string;
  request?: string;
  answer?: string;
  files: string[];
}

export interface Recalled {
  /** Best first. */
  entries: Entry[];
  leftOff?: LastConversation;
  /** How many memories await confirmation. */
  pending?: number;
}

export type Question =
  | { ask: 'briefing' }
  | { ask: 'prompt'; prompt: string }
  | { ask: 'files'; paths: string[] }
  | { ask: 'delivery'; waits: boolean };
