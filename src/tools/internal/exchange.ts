// What `fovea import` and `fovea export` ask of the daemon. Files are parsed and written by the command's own process.

import * as z from 'zod';
import type { MemoryDraft } from '../../memory/core/draft.js';
import { withAliases } from '../../memory/knowledge/memory-links.js';
import { presentAll, scanMemories } from '../../memory/search/listing.js';
import { type BulkOutcome, BulkRun, BulkWriter } from '../../memory/write/bulk.js';
import { DOMAINS, type Memory, STATUSES } from '../../model/memory.js';
import { countFitting, PAGE_SIZE } from '../../store/memory/memory-table.js';
import { defineTool } from '../framework/tool.js';

const PAGE_BYTES = 1_000_000;
/** An import that has sent nothing for this long is over. */
const RUN_IDLE_MS = 600_000;

const runs = new Map<string, { run: BulkRun; timer: NodeJS.Timeout }>();

function runNamed(name: string): BulkRun {
  const entry = runs.get(name) ?? {
    run: new BulkRun(),
    timer: setTimeout(() => runs.delete(name), RUN_IDLE_MS).unref(),
  };
  runs.set(name, entry);
  entry.timer.refresh();
  return entry.run;
}

const internal = { toolsets: 'internal', render: (result: object): string => JSON.stringify(result) } as const;

export const importBatch = defineTool({
  ...internal,
  name: 'import_batch',
  description: 'Store one batch of checked rows. The batches of one file share a `run`.',
  effect: 'writes',
  input: z.object({
    run: z.string(),
    rows: z.array(z.looseObject({ content: z.string() })),
    skipDuplicates: z.boolean(),
    dryRun: z.boolean(),
  }),
  example: { run: 'a', rows: [{ content: 'Deploys go out on Tuesdays' }], skipDuplicates: true, dryRun: false },
  async run({ run, rows, ...options }, call): Promise<{ outcomes: BulkOutcome[]; notes: string[] }> {
    const context = await call.services.memories.open(call);
    const drafts = rows as MemoryDraft[];
    const outcomes = await new BulkWriter(context, options, runNamed(run)).write(drafts);
    const isHomeless = !context.workspace.repository && drafts.some(({ domain = 'project' }) => domain === 'project');
    return {
      outcomes,
      notes: isHomeless ? [`${call.root} is not a project, so the memories go to the user domain.`] : [],
    };
  },
});

export const exportIds = defineTool({
  ...internal,
  name: 'export_ids',
  description: 'The ids of the memories to export, oldest first.',
  effect: 'reads',
  input: z.object({ filter: z.string().optional(), domain: z.enum(DOMAINS).optional(), limit: z.number().optional() }),
  example: { filter: 'ns:decisions' },
  async run({ limit, ...selection }, call): Promise<{ ids: string[] }> {
    const context = await call.services.memories.open(call);
    const statuses = STATUSES.filter((status) => status !== 'deleted');
    return { ids: scanMemories(context, await withAliases(context, { ...selection, statuses }), limit).ids };
  },
});

export const exportPage = defineTool({
  ...internal,
  name: 'export_page',
  description: 'The first `taken` of these memories, whole: as many as make a modest reply.',
  effect: 'reads',
  input: z.object({ ids: z.array(z.string()) }),
  example: { ids: ['0123456789ab'] },
  async run({ ids }, call): Promise<{ memories: Memory[]; taken: number }> {
    const context = await call.services.memories.open(call);
    const taken = await countFitting(context.db, ids.slice(0, PAGE_SIZE), PAGE_BYTES);
    return {
      memories: await presentAll(
        context,
        ids.slice(0, taken).map((id) => ({ id })),
        true,
      ),
      taken,
    };
  },
});
