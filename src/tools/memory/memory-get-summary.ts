import * as z from 'zod';
import { counted } from '../../common/text.js';
import { remaining } from '../../drilldown/budget.js';
import { renderMemoryList } from '../../drilldown/memory/memory-text.js';
import { renderWhole } from '../../drilldown/memory/view-text.js';
import { type SummaryView, summaryWithSources } from '../../memory/consolidation/read.js';
import { memoryDrilldownId } from '../../model/ids.js';
import { defineTool } from '../framework/tool.js';
import { memoryId, oneMemory } from './memory-arguments.js';

export const memoryGetSummary = defineTool({
  ...oneMemory,
  name: 'memory_get_summary',
  subcogName: 'subcog_get_summary',
  description: 'A summary with the memories that it was written from. Takes its id, or that of one of its sources.',
  toolsets: ['subcog'],
  effect: 'reads',
  input: z.object({ memoryId }),
  async run({ memoryId }, call): Promise<SummaryView> {
    return summaryWithSources(await call.services.memories.open(call), memoryId);
  },
  render({ summary, sources }, { budget, audience }): string {
    const [shown = summary, ...listed] = [summary, ...sources].map((memory) => ({
      ...memory,
      drilldownID: memoryDrilldownId(memory.id),
    }));
    const text = renderWhole(shown, summary.content, 0, { bytes: budget.bytes / 2, lines: budget.lines / 2 });
    const layout = {
      heading: `${counted(sources.length, 'source')}:`,
      more: () => 'The JSON reply has them all.',
      audience,
    };
    return `${text}\n${renderMemoryList(listed, layout, remaining(budget, `${text}\n`))}`;
  },
});
