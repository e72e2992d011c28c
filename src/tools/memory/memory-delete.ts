import * as z from 'zod';
import { counted, someOf } from '../../common/text.js';
import { memoryLine } from '../../drilldown/memory/memory-text.js';
import { deleteMemory } from '../../memory/write/delete.js';
import { alsoErasedNotes } from '../../memory/write/derived.js';
import { type ErasurePreview, previewErasure } from '../../memory/write/erasure-preview.js';
import { defineTool } from '../framework/tool.js';
import { memoryId, oneMemory, version } from './memory-arguments.js';

interface Deletion {
  id: string;
  deleted: boolean;
  hard: boolean;
  alsoErased?: string[];
  /** For a dry run of an erasure. */
  wouldErase?: ErasurePreview;
  notes?: string[];
}

const MAX_ENTITIES_NAMED = 20;

export const memoryDelete = defineTool({
  ...oneMemory,
  name: 'memory_delete',
  subcogName: 'subcog_delete',
  description: 'Delete a memory that is wrong or no longer true. It is only hidden, unless hard is set.',
  toolsets: ['core', 'subcog'],
  effect: 'destroys',
  input: z.object({
    memoryId,
    hard: z.boolean().default(false).describe('Erase its text and history for good, and what was written from it'),
    dryRun: z.boolean().default(false).describe('Only name all that would go'),
    version,
  }),
  async run({ memoryId, hard, dryRun, version }, call): Promise<Deletion> {
    const context = await call.services.memories.open(call);
    if (dryRun) {
      const record = await context.require(memoryId);
      return {
        id: record.id,
        deleted: false,
        hard,
        wouldErase: hard ? await previewErasure(context, record) : undefined,
      };
    }
    const { id, alsoErased } = await deleteMemory(context, memoryId, hard, version);
    return {
      id,
      deleted: true,
      hard,
      ...(alsoErased.length > 0 && { alsoErased, notes: alsoErasedNotes(alsoErased) }),
    };
  },
  render({ id, hard, deleted, wouldErase }, { audience }): string {
    if (wouldErase) return previewText(id, wouldErase);
    if (!deleted) return `Nothing was changed. This would hide ${id}, which can be undone.`;
    const command = `fovea call memory_restore '{"memoryId": "${id}"}'`;
    // The default toolset does not list memory_restore.
    const restore = audience === 'agent' ? `memory_restore, or in a terminal: ${command}` : command;
    return hard ? `Erased ${id}, with its history.` : `Deleted ${id}. To undo it: ${restore}`;
  },
});

function previewText(id: string, { memories, entities, relationships }: ErasurePreview): string {
  const others = [
    ...memories.map((memory) => memoryLine(memory, 200)),
    ...(entities.length > 0 ? [`Entities: ${someOf(entities, MAX_ENTITIES_NAMED)}`] : []),
    ...(relationships > 0 ? [counted(relationships, 'relationship')] : []),
  ];
  const rest = others.length > 0 ? ', and what comes from it:' : ', and nothing else.';
  return [`Nothing was changed. This would erase ${id} with its history${rest}`, ...others].join('\n');
}
