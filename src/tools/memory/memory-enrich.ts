import * as z from 'zod';
import { renderWhole } from '../../drilldown/memory/view-text.js';
import { type Enriched, enrichMemory } from '../../memory/write/enrich.js';
import { memoryDrilldownId } from '../../model/ids.js';
import { defineTool } from '../framework/tool.js';
import { memoryId, oneMemory } from './memory-arguments.js';

const input = z
  .object({
    memoryId,
    enrichTags: z.boolean().default(true).describe('Add tags'),
    enrichStructure: z.boolean().default(true).describe('Reword it for clarity'),
    addContext: z.boolean().default(false).describe('Add a sentence or two of background'),
  })
  .refine(
    ({ enrichTags, enrichStructure, addContext }) => enrichTags || enrichStructure || addContext,
    'Leave at least one of enrichTags, enrichStructure and addContext on',
  );

export const memoryEnrich = defineTool({
  ...oneMemory,
  name: 'memory_enrich',
  subcogName: 'subcog_enrich',
  description: "Have the LLM improve a memory's wording and tags. The old text stays in its history.",
  toolsets: ['subcog'],
  effect: 'writes',
  input,
  async run({ memoryId, ...request }, call): Promise<Enriched> {
    return enrichMemory(await call.services.memories.open(call), memoryId, request);
  },
  render(memory, { budget }): string {
    const heading = memory.changed.length > 0 ? `Changed its ${memory.changed.join(' and ')}:` : 'Nothing was changed:';
    const shown = { ...memory, drilldownID: memoryDrilldownId(memory.id) };
    return renderWhole(shown, memory.content, 0, budget, (block) => `${heading}\n${block}`);
  },
});
