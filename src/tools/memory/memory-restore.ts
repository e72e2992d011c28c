import * as z from 'zod';
import { memoryLine } from '../../drilldown/memory/memory-text.js';
import { restoreMemory } from '../../memory/write/delete.js';
import type { Memory } from '../../model/memory.js';
import { defineTool } from '../framework/tool.js';
import { memoryId, oneMemory } from './memory-arguments.js';

export const memoryRestore = defineTool({
  ...oneMemory,
  name: 'memory_restore',
  subcogName: 'subcog_restore',
  description: 'Bring back a memory that was deleted (but not erased), was superseded or has expired.',
  toolsets: ['subcog'],
  effect: 'writes',
  input: z.object({ memoryId }),
  async run({ memoryId }, call): Promise<Memory> {
    return restoreMemory(await call.services.memories.open(call), memoryId);
  },
  render: (memory): string => `Restored ${memoryLine(memory, 300)}`,
});
