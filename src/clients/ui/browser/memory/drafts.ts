// Unsaved edits, by memory. They last as long as the tab, through reloads, and are always announced.
import type { Memory } from '../../../../model/memory.js';
import type { Link } from '../parts/wording.js';

export const FIELDS = ['content', 'namespace', 'importance', 'tags'] as const;
export type Field = (typeof FIELDS)[number];
export type Fields = Record<Field, string>;

export interface Draft {
  /** Only the fields that were changed here, each with the value that it had when that began. */
  edits: Partial<Record<Field, { from: string; to: string }>>;
  /** The anchors that were taken out, the names that were typed, and the definitions chosen for ambiguous ones. */
  removed: string[];
  typed: string;
  chosen: Link[];
  at?: string;
}

export const NO_DRAFT: Draft = { edits: {}, removed: [], typed: '', chosen: [] };

const keyOf = (memoryId = 'new'): string => `draft ${memoryId}`;

export function storedDraft(memoryId?: string): Draft | undefined {
  return JSON.parse(sessionStorage.getItem(keyOf(memoryId)) ?? 'null') ?? undefined;
}

export function storeDraft(memoryId: string | undefined, draft: Draft = NO_DRAFT): void {
  const { edits, removed, typed, chosen } = draft;
  if (Object.keys(edits).length + removed.length + typed.length + chosen.length === 0)
    sessionStorage.removeItem(keyOf(memoryId));
  else sessionStorage.setItem(keyOf(memoryId), JSON.stringify({ ...draft, at: new Date().toISOString() }));
}

/** An item that holds a comma stands in double quotes. */
export const textOf = (items: readonly string[] = []): string =>
  items.map((item) => (item.includes(',') ? `"${item}"` : item)).join(', ');
export const listOf = (text: string): string[] =>
  [...text.matchAll(/\s*"([^"]*,.*?)"\s*(?=,|$)|[^,]+/g)].flatMap(([item, quoted]) => (quoted ?? item).trim() || []);

export function fieldsOf(memory: Memory | undefined): Fields {
  return {
    content: memory?.content ?? '',
    namespace: memory?.namespace ?? '',
    importance: memory?.importance ?? 'medium',
    tags: textOf(memory?.tags),
  };
}

/** The fields that someone else has changed too, to something else. */
export function clashesOf({ edits }: Draft, saved: Fields): Field[] {
  return FIELDS.filter((field) => edits[field] && ![edits[field].from, edits[field].to].includes(saved[field]));
}
