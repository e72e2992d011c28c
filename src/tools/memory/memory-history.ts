import * as z from 'zod';
import { counted } from '../../common/text.js';
import { largestFitting } from '../../drilldown/budget.js';
import { eventLine } from '../../drilldown/memory/view-text.js';
import { type HistoryEvent, historyOf } from '../../memory/core/history.js';
import { defineTool } from '../framework/tool.js';
import { memoryId, oneMemory } from './memory-arguments.js';

const VALUE_LENGTH = { least: 40, most: 2000 };

export const memoryHistory = defineTool({
  ...oneMemory,
  name: 'memory_history',
  subcogName: 'subcog_history',
  description: 'Every change to a memory, newest first: when, by whom, and from what to what.',
  toolsets: ['subcog'],
  effect: 'reads',
  input: z.object({ memoryId, limit: z.int().min(1).max(1000).default(20) }),
  async run({ memoryId, limit }, call): Promise<{ id: string; events: HistoryEvent[]; total: number }> {
    const context = await call.services.memories.open(call);
    const { id } = await context.require(memoryId);
    const events = await historyOf(context, id);
    return { id, events: events.slice(0, limit), total: events.length };
  },
  render({ id, events, total }, { budget }): string {
    const page = (count: number, length: number): string =>
      [
        `${counted(total, 'change')} to ${id}, newest first`,
        ...events.slice(0, count).map((event) => eventLine(event, length)),
        ...(count < total
          ? [`${total - count} earlier ones are left out. A higher limit, as JSON, gives them all.`]
          : []),
      ].join('\n');
    const count = largestFitting(1, events.length, budget, (amount) => page(amount, VALUE_LENGTH.least));
    return page(
      count,
      largestFitting(VALUE_LENGTH.least, VALUE_LENGTH.most, budget, (length) => page(count, length)),
    );
  },
});
