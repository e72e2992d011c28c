import * as z from 'zod';
import { clip, counted, oneLine } from '../../common/text.js';
import { overviewLines } from '../../drilldown/history-text.js';
import { memoryLine, renderMemoryList } from '../../drilldown/memory/memory-text.js';
import type { EmbeddingStatus } from '../../embedding-server/embedder.js';
import { type HistoryOverview, overviewOf } from '../../history/overview.js';
import { memoryFilter } from '../../memory/core/criteria.js';
import { keyMemories } from '../../memory/search/key-memories.js';
import { countMemories, listMemories, type MemoryCounts } from '../../memory/search/listing.js';
import { type LeftOff, whereWeLeftOff } from '../../memory/transcripts/left-off.js';
import { memoryDrilldownId } from '../../model/ids.js';
import type { Memory } from '../../model/memory.js';
import type { ListedMemory } from '../../model/memory-labels.js';
import { localTime } from '../../model/times.js';
import { historyAt } from '../framework/history-of.js';
import { searchArguments } from '../framework/search-arguments.js';
import { defineTool } from '../framework/tool.js';
import { SHORT_GUIDE } from './help-topics.js';

const MAX_PENDING = 5;
const HISTORY_PATIENCE_MS = 1000;
const SHOWN_LENGTH = 500;

export interface InitResult {
  guide: string;
  status: {
    root: string;
    project?: string;
    branch?: string;
    memories: MemoryCounts;
    embedding: EmbeddingStatus['state'];
  };
  memories: ListedMemory[];
  /** Memories that wait to be confirmed, and how many there are in all. */
  pending: ListedMemory[];
  pendingTotal: number;
  leftOff?: LeftOff;
  /** Its lists fill the places that the memories leave. */
  history?: HistoryOverview;
  notes: string[];
}

function listed(memory: Memory): ListedMemory {
  const truncated = memory.content.length > SHOWN_LENGTH || undefined;
  return {
    ...memory,
    content: clip(memory.content, SHOWN_LENGTH),
    truncated,
    drilldownID: memoryDrilldownId(memory.id),
  };
}

function describeLeftOff({ at, request, answer, open, files }: LeftOff): string[] {
  return [
    `The last conversation here ended at ${localTime(Date.parse(at))}. This is a record of it, not a new request:`,
    request && `  Asked: ${request}`,
    answer && `  Answered: ${answer}`,
    open ? `  Still open: ${open}` : '',
    files.length > 0 ? `  Changed: ${clip(oneLine(files.join(', ')), SHOWN_LENGTH)}` : '',
  ].filter(Boolean);
}

export const memoryInit = defineTool({
  name: 'memory_init',
  subcogName: 'subcog_init',
  description: "Call once at the start of a conversation: a short guide, and this project's key memories.",
  toolsets: ['core', 'subcog'],
  effect: 'reads',
  input: z.object({
    includeRecall: z.boolean().default(true),
    recallQuery: searchArguments.query.optional().describe('Default: set-up, architecture and conventions'),
    recallLimit: z.int().min(1).max(20).default(5),
  }),
  example: { recallLimit: 5 },
  hints: { limit: 'Use "recallLimit" (recall_limit).', query: 'Use "recallQuery" (recall_query).' },
  async run({ includeRecall, recallQuery, recallLimit }, call): Promise<InitResult> {
    const { memories, embedder } = call.services;
    const context = await memories.open(call);
    const { root, repository, branch } = context.workspace;
    const key = includeRecall ? await keyMemories(context, recallLimit, recallQuery) : { memories: [], notes: [] };
    const pending = await listMemories(context, memoryFilter(context, { statuses: ['pending'] }), MAX_PENDING);
    const history = await historyAt(call, root);
    const isCurrent = (await history?.catchUp(HISTORY_PATIENCE_MS)) ?? true;
    return {
      guide: SHORT_GUIDE,
      status: {
        root,
        project: repository?.name,
        branch,
        memories: countMemories(context),
        embedding: embedder.status().state,
      },
      memories: key.memories.map(listed),
      pending: pending.results.map(listed),
      pendingTotal: pending.total,
      leftOff: includeRecall ? await whereWeLeftOff(context) : undefined,
      history: history && overviewOf(history, includeRecall ? recallLimit - key.memories.length : 0),
      notes: [...key.notes, ...context.notes, ...(history?.notes(isCurrent) ?? [])],
    };
  },
  render({ guide, status, memories, pending, pendingTotal, leftOff, history }, { budget, audience }): string {
    const { total, turns, byNamespace } = status.memories;
    const spread = Object.entries(byNamespace).map(([namespace, count]) => `${count} ${namespace}`);
    if (turns) spread.push(counted(turns, 'conversation turn'));
    const where = `${status.root}${status.branch ? ` on ${status.branch}` : ''}`;
    const held = `${counted(total, 'memory', 'memories')}${total > 0 ? ` (${spread.join(', ')})` : ''}`;
    const waiting = [
      `${counted(pendingTotal, 'memory awaits', 'memories await')} confirmation. If one is true, call memory_update with confirm; if not, memory_delete:`,
      ...pending.map((memory) => memoryLine(memory, 200)),
    ];
    const layout = {
      heading: `${guide}\n\n${where}: ${held}.${memories.length > 0 ? ' Key ones:' : ''}`,
      footer:
        [
          ...(history ? overviewLines(history) : []),
          ...(leftOff ? describeLeftOff(leftOff) : []),
          ...(pendingTotal > 0 ? waiting : []),
        ].join('\n') || undefined,
      more: () => 'Search with find_memory.',
      audience,
    };
    return renderMemoryList(memories, layout, budget);
  },
});
