// How a hook shows a memory.

import { messageOf } from '../common/errors.js';
import { clip, oneLine } from '../common/text.js';
import type { TableReader } from '../memory/core/roles.js';
import { TextLibrary } from '../memory/prompts/library.js';
import { type ListedMemory, labelsOf } from '../model/memory-labels.js';
import type { Entry, Recalled } from '../protocol/hooks/messages.js';
import { TEMPLATES } from '../store/knowledge/saved-text-table.js';

export const LENGTHS = { memory: 400, path: 100 };

export function shortened(text: string | undefined, length: number): string {
  return clip(oneLine((text ?? '').slice(0, length * 4)), length);
}

export function entryOf(memory: ListedMemory): Entry {
  const { id, content, anchors, freshness, domain } = memory;
  const anchor = anchors.find((each) => each.freshness === freshness) ?? anchors[0];
  const labels = [
    labelsOf({ ...memory, status: 'active' }, { brief: true }),
    memory.status === 'pending' && 'said by the user, unconfirmed',
    anchor && !freshness && domain === 'project' && 'not checked against the code',
    anchor && `about ${clip([anchor.path, anchor.name].filter(Boolean).join(':'), LENGTHS.path)}`,
  ];
  return { id, labels: labels.filter(Boolean).join(' · '), text: shortened(content, LENGTHS.memory) };
}

/** Memories for a hook to show, with the template that was chosen for them. A wrong name only costs the layout. */
export async function withTemplate(
  context: TableReader,
  memories: ListedMemory[],
  name: string | undefined,
): Promise<Recalled> {
  if (name === undefined || memories.length === 0) return { entries: memories.map(entryOf) };
  const entries = memories.map((memory) => ({
    ...entryOf(memory),
    namespace: memory.namespace,
    tags: memory.tags,
    score: memory.score,
  }));
  try {
    const { content, outputFormat, variables } = await new TextLibrary(context, TEMPLATES).require({ name });
    return { entries, template: { content, outputFormat, variables } };
  } catch (error) {
    return { entries, notes: [messageOf(error)] };
  }
}
