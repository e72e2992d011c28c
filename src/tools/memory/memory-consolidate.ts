import * as z from 'zod';
import { clip, counted, oneLine, someOf } from '../../common/text.js';
import { fits, largestFitting } from '../../drilldown/budget.js';
import { indented } from '../../drilldown/memory/memory-text.js';
import { type ConsolidatedGroup, type Consolidation, consolidate } from '../../memory/consolidation/consolidate.js';
import { DEFAULT_GROUPING } from '../../memory/consolidation/groups.js';
import { memoryDrilldownId } from '../../model/ids.js';
import { defineTool } from '../framework/tool.js';
import { namespace } from './memory-arguments.js';

const PREVIEW_LENGTH = 200;
const IDS_SHOWN = 5;

interface ShownGroup extends ConsolidatedGroup {
  /** The start of its summary, or without one, of the memory at its centre. */
  preview: string;
}

export const memoryConsolidate = defineTool({
  name: 'memory_consolidate',
  subcogName: 'subcog_consolidate',
  description:
    'Group memories on one topic and write a summary of each group. The memories stay. Without an LLM it only links them.',
  toolsets: ['subcog'],
  effect: 'writes',
  input: z.object({
    namespaces: z.array(namespace).optional().describe('Default: all'),
    days: z.number().positive().default(DEFAULT_GROUPING.days).describe('How far back to look'),
    similarity: z
      .number()
      .min(0)
      .max(1)
      .default(DEFAULT_GROUPING.similarity)
      .describe("Least cosine to a group's centre"),
    minMemories: z.int().min(2).max(100).default(DEFAULT_GROUPING.minMemories).describe('The smallest group'),
    dryRun: z.boolean().default(false).describe('Only show the groups'),
  }),
  example: { namespaces: ['decisions'], dryRun: true },
  hints: { namespace: 'Use "namespaces".' },
  async run(args, call): Promise<Consolidation & { groups: ShownGroup[] }> {
    const context = await call.services.memories.open(call);
    const result = await consolidate(context, args, call.progress);
    const shownId = ({ id, summaryId, memoryIds }: ConsolidatedGroup): string =>
      summaryId ?? (memoryIds.includes(id) ? id : (memoryIds[0] as string));
    const records = await context.read(result.groups.map((group) => ({ id: shownId(group) })));
    const previews = new Map(records.map(({ id, content }) => [id, oneLine(clip(content, PREVIEW_LENGTH))]));
    return {
      ...result,
      groups: result.groups.map((group) => ({ ...group, preview: previews.get(shownId(group)) ?? '' })),
    };
  },
  render({ groups, considered, method, dryRun }, { args, budget }): string {
    const among = `among ${counted(considered, 'memory', 'memories')} of the last ${counted(args.days, 'day')}`;
    if (groups.length === 0) return `Nothing new to consolidate ${among}.`;
    const verbs = method === 'llm' ? ['Summarised', 'Would summarise'] : ['Linked', 'Would link'];
    const heading = `${verbs[Number(dryRun)]} ${counted(groups.length, 'group')} ${among}.`;
    const entries = (groups as ShownGroup[]).map(({ summaryId, namespace, memoryIds, preview }) => {
      const title = `${summaryId ? `${memoryDrilldownId(summaryId)} ` : ''}${namespace}, ${memoryIds.length} memories`;
      return `${title}: ${someOf(memoryIds.map(memoryDrilldownId), IDS_SHOWN)}\n${indented(preview)}`;
    });
    const page = (count: number): string => {
      const rest = count < entries.length ? [`… and ${counted(entries.length - count, 'more group')}.`] : [];
      return [heading, ...entries.slice(0, count), ...rest].join('\n');
    };
    return fits(page(entries.length), budget)
      ? page(entries.length)
      : page(largestFitting(1, entries.length, budget, page));
  },
});
