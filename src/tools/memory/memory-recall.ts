import * as z from 'zod';
import { clip, counted } from '../../common/text.js';
import { renderMemoryList } from '../../drilldown/memory/memory-text.js';
import { SEARCH_MODES } from '../../memory/search/hybrid.js';
import { pageOfResults, type ResultPage } from '../../memory/search/pages.js';
import { memoryDrilldownId } from '../../model/ids.js';
import type { ListedMemory } from '../../model/memory-labels.js';
import { searchArguments } from '../framework/search-arguments.js';
import { defineTool } from '../framework/tool.js';
import { filter, label, namespace } from './memory-arguments.js';

const MEDIUM_LENGTH = 200;
const UNLINKED_NOTE =
  '"entity" finds only the memories that were linked to it, which memory_entities does with extract, memoryId and store. To search their text, pass the name as "query".';

export interface RecallResult extends Omit<ResultPage, 'results'> {
  results: ListedMemory[];
  root: string;
}

const input = z.object({
  query: searchArguments.query.optional().describe('What to look for; "a OR b" works. Leave out to list, newest first'),
  filter: filter.optional(),
  namespace: namespace.optional(),
  mode: z.enum(SEARCH_MODES).default('hybrid').describe('Match by meaning (vector), by words (text) or both'),
  detail: z
    .enum(['light', 'medium', 'everything'])
    .default('medium')
    .describe('No text, its first 200 characters, or all of it'),
  limit: z.int().min(1).max(1000).optional().describe('Default 10, or 50 when listing'),
  offset: z.int().min(0).default(0),
  entity: label.optional().describe('Only memories linked to this entity, under any of its names'),
  userId: label.optional().describe('Only memories tagged user:<this>'),
  agentId: label.optional().describe('Only memories tagged agent:<this>'),
});

export const memoryRecall = defineTool({
  name: 'memory_recall',
  subcogName: 'subcog_recall',
  aliases: ['subcog_list', 'memory_list'],
  description: 'List or search memories with a filter, a page at a time. For a plain question, use find_memory.',
  toolsets: ['core', 'subcog'],
  effect: 'reads',
  input,
  example: { query: 'database', filter: 'ns:decisions since:30d', limit: 10 },
  hints: { tags: 'Use "filter", as in "tag:a,b".' },
  numericText: ['userId', 'agentId'],
  async run(args, call): Promise<RecallResult> {
    if (args.query && args.mode !== 'text') call.services.memories.expectSearch();
    const context = await call.services.memories.open(call);
    const { results, ...rest } = await pageOfResults(context, args);
    if (args.entity !== undefined && rest.total === 0) rest.notes.push(UNLINKED_NOTE);
    const shown = results.map((memory) => {
      const content = { light: undefined, medium: clip(memory.content, MEDIUM_LENGTH), everything: memory.content }[
        args.detail
      ];
      const truncated = (content !== undefined && content !== memory.content) || undefined;
      return { ...memory, content, truncated, drilldownID: memoryDrilldownId(memory.id) };
    });
    return { results: shown, ...rest, root: context.workspace.root };
  },
  render({ results, total, root }, { args: { offset }, budget, audience }): string {
    const all = counted(total, 'memory', 'memories');
    if (results.length === 0)
      return total > 0 ? `Offset ${offset} is past the last of ${all}.` : `No memory matches in ${root}.`;
    const end = offset + results.length;
    const layout = {
      heading: `${results.length < total ? `${offset + 1}-${end} of ` : ''}${all} in ${root}`,
      footer: end < total ? `Next page: ${audience === 'agent' ? 'offset' : '--offset'} ${end}.` : undefined,
      more: (shown: number) => `Get them with offset ${offset + shown}.`,
      audience,
    };
    return renderMemoryList(results, layout, budget);
  },
});
