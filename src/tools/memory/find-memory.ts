import * as z from 'zod';
import { pacer } from '../../common/async.js';
import { counted } from '../../common/text.js';
import { galleryHitOf, hitOf, type MemoryHit, overviewOf } from '../../drilldown/memory/hits.js';
import { renderMemoryList } from '../../drilldown/memory/memory-text.js';
import { GALLERY_TIME_SCALE, type Gallery, galleryFor } from '../../drilldown/written-gallery.js';
import { topHits } from '../../memory/search/top-hits.js';
import { isAskedFor, ORIGINS, originOf } from '../../model/history.js';
import { MEMORY_TYPES, type MemoryFacts, ROLES } from '../../model/memory.js';
import { lensFor } from '../../model/zoom.js';
import { searchArguments } from '../framework/search-arguments.js';
import { defineTool } from '../framework/tool.js';
import { historyHits } from './find-history.js';
import { filter, importance, tags } from './memory-arguments.js';
import { merged } from './merge-hits.js';

export interface FindMemoryResult {
  results: MemoryHit[];
  mode: 'hybrid' | 'keyword';
  partial: boolean;
  root: string;
  overview?: string;
  gallerySource?: Gallery['gallerySource'];
  notes: string[];
}

const input = z.object({
  ...searchArguments,
  query: searchArguments.query.describe(
    'A question or topic. It may name a time: "yesterday", "last week", "in March"',
  ),
  origins: z.array(z.enum(ORIGINS)).optional().describe('Default: all'),
  memoryTypes: z.array(z.enum(MEMORY_TYPES)).optional(),
  tags: tags.optional().describe('Any of these'),
  importance: z.array(importance).optional(),
  dateRange: z
    .strictObject({ start: z.string().optional(), end: z.string().optional() })
    .optional()
    .describe('Only memories between these ISO dates, both included'),
  role: z.enum(ROLES).optional().describe('Only what this side said'),
  filter: filter.optional(),
  recencyBoost: z.boolean().default(true).describe('Rank the last hour and day a little higher'),
  summarize: z.boolean().default(true).describe('False gives whole texts'),
  maxContentLength: z.int().min(1).optional().describe('Characters of each text. Default 500'),
});

export const findMemory = defineTool({
  name: 'find_memory',
  description:
    'Search saved decisions, conventions, fixes, past conversations, commits and design documents by meaning. Use it before building, debugging or redesigning something.',
  toolsets: ['core'],
  effect: 'reads',
  input,
  example: { query: 'why did we choose Postgres', limit: 5 },
  hints: { namespace: 'Use "filter", as in "ns:decisions".' },
  async run(args, call): Promise<FindMemoryResult> {
    const embeddingTimeoutMs = call.settings.embeddingTimeoutMs * (args.galleryMode ? GALLERY_TIME_SCALE : 1);
    const settings = { ...call.settings, embeddingTimeoutMs };
    call.services.memories.expectSearch();
    const context = await call.services.memories.open({ ...call, settings }, args);
    const lens = lensFor(args);
    const only = args.origins && ((facts: MemoryFacts): boolean => isAskedFor(originOf(facts), args.origins));
    const [{ found, topic, ...stored }, history] = await Promise.all([
      topHits(context, { ...args, only }, lens),
      historyHits({ ...call, settings }, context, args, lens),
    ]);
    const pace = pacer();
    const hits: MemoryHit[] = [];
    for (const one of found) {
      hits.push(hitOf(one, { ...args, topic, level: lens.level }));
      await pace();
    }
    const result = { ...merged({ ...stored, results: hits }, history, lens.limit), root: context.workspace.root };
    const { results, notes } = result;
    if (!args.galleryMode) return result;
    const derived = {
      query: args.query,
      hits: results.map((hit) => galleryHitOf(hit, found.find(({ memory }) => memory.id === hit.id)?.memory.content)),
      overview: overviewOf(results),
    };
    const { analyses, ...gallery } = await galleryFor(call, derived, embeddingTimeoutMs);
    for (const [position, hit] of results.entries()) hit.analysis = analyses[position];
    return { ...result, ...gallery, notes: [...notes, ...gallery.notes] };
  },
  render({ results, root, overview }, { args, budget, audience }): string {
    const where = args.allProjects ? 'all projects' : root;
    if (results.length === 0) return `No memory matches in ${where}.`;
    const layout = {
      heading: `${counted(results.length, 'memory', 'memories')} in ${where}`,
      footer: overview && `Overview: ${overview}`,
      brief: args.zoomLevel === 'ultra-wide' && !args.explain && !args.galleryMode,
      showProject: args.allProjects,
      more: () => 'Narrow the search, or page through it with memory_recall.',
      audience,
    };
    return renderMemoryList(results, layout, budget);
  },
});
