import * as z from 'zod';
import { anchorLines } from '../../drilldown/anchor-text.js';
import { renderWhole, versionLine } from '../../drilldown/memory/view-text.js';
import { versionOf } from '../../memory/write/seen-version.js';
import { memoryDrilldownId } from '../../model/ids.js';
import type { Memory } from '../../model/memory.js';
import { defineTool } from '../framework/tool.js';
import { memoryId, oneMemory } from './memory-arguments.js';

export const memoryGet = defineTool({
  ...oneMemory,
  name: 'memory_get',
  subcogName: 'subcog_get',
  description: 'One whole memory, whatever its project or status.',
  toolsets: ['subcog'],
  effect: 'reads',
  input: z.object({ memoryId }),
  async run({ memoryId }, call): Promise<Memory & { drilldownID: string; version: string; notes?: string[] }> {
    const context = await call.services.memories.open(call);
    const record = await context.require(memoryId);
    const memory = { ...context.present(record), version: await versionOf(context, record) };
    const { notes } = context.code;
    return { ...memory, drilldownID: memoryDrilldownId(memory.id), ...(notes.length > 0 && { notes }) };
  },
  render: (memory, { budget }): string =>
    renderWhole(memory, memory.content, 0, budget, (block) =>
      [block, ...anchorLines(memory.anchors), versionLine(memory.version)].join('\n'),
    ),
});
