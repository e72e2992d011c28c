import * as z from 'zod';
import { clip, counted } from '../../common/text.js';
import { memoryLine } from '../../drilldown/memory/memory-text.js';
import { memoryFilter } from '../../memory/core/criteria.js';
import { parseFilter } from '../../memory/core/filter-syntax.js';
import { newest } from '../../memory/core/memory-index.js';
import { withAliases } from '../../memory/knowledge/memory-links.js';
import { presentAll } from '../../memory/search/listing.js';
import { deleteMemories } from '../../memory/write/delete.js';
import { alsoErasedNotes } from '../../memory/write/derived.js';
import { type Memory, STATUSES } from '../../model/memory.js';
import { defineTool } from '../framework/tool.js';
import { filter, label } from './memory-arguments.js';

const SAMPLE = { count: 10, length: 200 };

export interface DeleteAllResult {
  count: number;
  sample: Memory[];
  dryRun: boolean;
  hard: boolean;
  notes: string[];
}

export const memoryDeleteAll = defineTool({
  name: 'memory_delete_all',
  subcogName: 'subcog_delete_all',
  description: 'Delete every memory that matches a filter. It only counts them unless dryRun is false.',
  toolsets: ['subcog'],
  effect: 'destroys',
  input: z.object({
    filter: filter.trim().min(1),
    dryRun: z.boolean().default(true),
    hard: z.boolean().default(false).describe('Erase them for good, hidden ones that match included'),
    userId: label.optional().describe('Only memories tagged user:<this>'),
  }),
  example: { filter: 'tag:scratch until:30d', dryRun: false },
  numericText: ['userId'],
  async run({ filter, dryRun, hard, userId }, call): Promise<DeleteAllResult> {
    const context = await call.services.memories.open(call);
    // Erasing a topic must not leave its superseded and deleted memories behind.
    const statuses = hard ? STATUSES : (['active', 'pending'] as const);
    const matching = context.index.filter(
      memoryFilter(context, await withAliases(context, { filter, userId, statuses })),
    );
    const own = matching.filter(({ teammate }) => teammate === undefined);
    const spared = counted(matching.length - own.length, 'memory of a teammate', 'memories of teammates');
    const notes = own.length < matching.length ? [`Left alone: ${spared}. memory_delete hides one.`] : [];
    const { repository } = context.workspace;
    const isNamed = parseFilter(filter, context.now).projects.length > 0;
    const common = repository && !isNamed ? context.repositories.heldInCommon(repository) : [];
    const matches = own.filter(({ domain, scope }) => domain !== 'project' || !common.includes(scope));
    if (matches.length < own.length) {
      notes.push(
        `Left alone: ${counted(own.length - matches.length, 'memory', 'memories')} from before a change of remote, which another project has too. To delete those in both, add "project:${common.join(' project:')}" to the filter.`,
      );
    }
    const shown = await presentAll(context, newest(matches, SAMPLE.count));
    const sample = shown.map((memory) => ({ ...memory, content: clip(memory.content, SAMPLE.length) }));
    if (!dryRun) notes.push(...alsoErasedNotes((await deleteMemories(context, matches, hard)).alsoErased));
    return { count: matches.length, sample, dryRun, hard, notes };
  },
  render({ count, sample, dryRun, hard, notes }): string {
    if (count === 0) return notes.length > 0 ? 'Nothing to delete.' : 'No memory matches that filter.';
    const memories = counted(count, 'memory', 'memories');
    const heading = dryRun
      ? `This would ${hard ? 'erase' : 'delete'} ${memories}. Nothing was changed: call again with dryRun false.`
      : `${hard ? 'Erased' : 'Deleted'} ${memories}.`;
    const rest = count > sample.length ? [`… and ${count - sample.length} more.`] : [];
    return [heading, ...sample.map((memory) => memoryLine(memory, SAMPLE.length)), ...rest].join('\n');
  },
});
