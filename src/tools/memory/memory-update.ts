import * as z from 'zod';
import { clip, oneLine } from '../../common/text.js';
import { anchorLines } from '../../drilldown/anchor-text.js';
import { type Updated, updateMemory } from '../../memory/write/edits.js';
import { labelsOf } from '../../model/memory-labels.js';
import { defineTool } from '../framework/tool.js';
import { withAutoExtraction } from './auto-extraction.js';
import { anchors, importance, memoryId, namespace, oneMemory, tags, version } from './memory-arguments.js';

const input = z
  .object({
    memoryId,
    content: z.string().min(1).optional().describe('The new text. The old one stays in its history'),
    tags: tags.optional().describe('Replaces all its tags'),
    namespace: namespace.optional(),
    importance: importance.optional(),
    anchors: anchors.optional().describe('Symbols or paths. Replaces all its anchors'),
    confirm: z
      .boolean()
      .optional()
      .describe(
        'It is true: activates a pending memory, and accepts its anchored code as it is now. With false, anchors that stay are left as they are',
      ),
    version,
  })
  .refine(
    ({ memoryId: _memoryId, version: _version, ...changes }) =>
      Object.values(changes).some((value) => value !== undefined),
    'Give something to change: content, tags, namespace, importance, anchors or confirm',
  );

export const memoryUpdate = defineTool({
  ...oneMemory,
  name: 'memory_update',
  subcogName: 'subcog_update',
  description: 'Correct or confirm a memory. When the fact itself has changed, use memory_capture with supersedes.',
  toolsets: ['core', 'subcog'],
  effect: 'writes',
  input,
  example: { ...oneMemory.example, content: 'The staging database listens on port 6543.' },
  async run({ memoryId, ...update }, call): Promise<Updated> {
    const context = await call.services.memories.open(call);
    const updated = await updateMemory(context, memoryId, update);
    const isNew = update.content !== undefined || (update.confirm && updated.entities.length === 0);
    return isNew ? withAutoExtraction(call.services.memories, context, updated, update.content !== undefined) : updated;
  },
  render: (memory): string =>
    [
      `Updated ${memory.id} ${labelsOf(memory)}: ${clip(oneLine(memory.content), 300)}`,
      ...anchorLines(memory.anchors),
    ].join('\n'),
});
