import * as z from 'zod';
import { filterNotes, filterOf, regexNotes } from '../../code/search/filters.js';
import { type CodeHit, dropIds, hitOf, tracebacksOf } from '../../code/search/hits.js';
import { parseCodeQuery } from '../../code/search/query.js';
import { searchCode } from '../../code/search/search.js';
import { isTooBroad } from '../../common/roots.js';
import { galleryOf } from '../../drilldown/code/gallery.js';
import { renderHits } from '../../drilldown/code/search-text.js';
import { GALLERY_TIME_SCALE, type Gallery, galleryFor } from '../../drilldown/written-gallery.js';
import { commitsLike } from '../../history/precedents.js';
import type { Project } from '../../indexer/project.js';
import { unsearchedNotes } from '../../indexer/unsearched.js';
import { memoriesAbout } from '../../memory/search/by-code.js';
import { DEFINITION_KINDS, type Ref } from '../../model/code.js';
import type { Reason } from '../../model/history.js';
import { lensFor, type ZoomLevel } from '../../model/zoom.js';
import { rootOf } from '../framework/project-of.js';
import { searchArguments } from '../framework/search-arguments.js';
import { type Call, defineTool } from '../framework/tool.js';
import { addReasons } from './code-history.js';

const MAX_REPORT_LENGTH = 100_000;
/** Enough to take in a few new commits. A history that is still being read only improves the order. */
const HISTORY_PATIENCE_MS = 300;

const input = z.object({
  ...searchArguments,
  query: z
    .string()
    .trim()
    .min(1)
    .max(MAX_REPORT_LENGTH)
    .describe(
      'What the code does, a symbol name, "exact text" in double quotes, or a whole pasted issue, stack trace or log (up to 100,000 characters)',
    ),
  language: z.string().trim().min(1).max(40).optional().describe('A language name or extension, such as python or ts'),
  filePattern: z
    .string()
    .trim()
    .min(1)
    .max(300)
    .optional()
    .describe('Glob, such as routes/*.ts; matches at any depth. Several: a,b. Exclude: !test'),
  definitionTypes: z.array(z.enum(DEFINITION_KINDS)).optional().describe('Only these kinds of definition'),
  zoom: z
    .number()
    .min(0)
    .max(100)
    .optional()
    .describe('Source shown for each hit: 0 signature, 50 (default) matching lines, 100 all'),
  includeTracebacks: z.boolean().default(true).describe('Show callers and importers'),
  includeMemoryLinks: z.boolean().default(true).describe('Show memories and reasons with each hit'),
  recencyBoost: z.boolean().default(false).describe('Favour recently changed files'),
});

interface CodeSearchResult {
  root: string;
  results: CodeHit[];
  tests: Ref[];
  /** What bears on the query, and belongs to no one hit. */
  reasons: Reason[];
  mode: 'hybrid' | 'keyword';
  partial: boolean;
  overview?: string;
  gallerySource?: Gallery['gallerySource'];
  notes: string[];
}

const MEMORIES_PER_HIT = 3;
const ZOOM_OF_LEVEL: Record<ZoomLevel, number> = { 'ultra-wide': 0, wide: 0, normal: 50, close: 85, macro: 100 };

/** The first hits are usually the ones that get read, so they get the most lines. */
const matchingLinesAt = (position: number): number => (position < 3 ? 8 : 3);

export const findCodePointers = defineTool({
  name: 'find_code_pointers',
  description:
    'Search the code by meaning, or paste a bug report or trace. Use it instead of grep when you do not know the exact name or file. Each hit has its location, matching lines, callers and related memories, and an ID for drill_down.',
  toolsets: ['core'],
  effect: 'reads',
  input,
  example: { query: 'where are failed requests retried', limit: 5 },

  async run(args, call): Promise<CodeSearchResult> {
    const { signal, settings, progress, services } = call;
    const root = rootOf(call, args.projectPath);
    const accept = filterOf(root, args);
    const query = parseCodeQuery(args.query);
    const lens = lensFor(args);
    const projects = await projectsToSearch(call, root, args.allProjects);
    const timeScale = args.galleryMode ? GALLERY_TIME_SCALE : 1;
    const deadline = performance.now() + settings.codeSearchTimeoutMs * timeScale;
    const { embedder } = services;
    const { found, ...outcome } = await searchCode({
      ...args,
      query,
      lens,
      accept,
      projects,
      embedder,
      commitsLike: commitsLike(HISTORY_PATIENCE_MS),
      settings,
      timeScale,
      signal,
      progress,
    });
    outcome.notes.push(...regexNotes(args));
    if (found.length === 0) outcome.notes.push(...filterNotes(root, projects, args));
    if (!args.allProjects && found.every(({ isFallback }) => isFallback))
      outcome.notes.push(...projects.flatMap(unsearchedNotes));

    const zoom = args.zoom ?? ZOOM_OF_LEVEL[lens.level];
    const results: CodeHit[] = found.map((hit, position) => ({
      ...hitOf(hit, { zoom, matchingLines: matchingLinesAt(position), literals: query.literals }),
      ...(args.includeTracebacks && tracebacksOf(hit)),
      explain: args.explain ? rounded(hit.terms()) : undefined,
    }));
    const derived = args.galleryMode ? { query: args.query, ...galleryOf(found, query) } : undefined;
    if (args.includeMemoryLinks) outcome.notes.push(...(await linkMemories(call, results)));
    const reasons = args.includeMemoryLinks
      ? await addReasons(
          call,
          { project: projects.find((each) => each.root === root), text: args.query, found },
          results,
        )
      : [];
    if (!args.cameraRollMode) {
      results.forEach(dropIds);
      for (const shown of [...outcome.tests, ...reasons]) shown.drilldownID = undefined;
    }
    if (!derived) return { root, results, reasons, ...outcome };
    const { analyses, notes, ...gallery } = await galleryFor(call, derived, deadline - performance.now());
    for (const [position, hit] of results.entries()) hit.analysis = analyses[position];
    return { root, results, reasons, ...outcome, ...gallery, notes: [...outcome.notes, ...notes] };
  },

  render(result, { args, budget, audience }) {
    const byZoom = args.zoom === undefined ? undefined : args.zoom === 0 ? 'wide' : 'normal';
    const { literals } = parseCodeQuery(args.query);
    return renderHits({ ...result, level: byZoom ?? lensFor(args).level, literals, budget, audience });
  },
});

/** Fills in each hit's memories, and returns any notes. */
async function linkMemories(call: Call, hits: readonly CodeHit[]): Promise<string[]> {
  const notes = new Set<string>();
  for (const root of new Set(hits.map(({ project }) => project))) {
    const spots = hits.filter(({ project }) => project === root);
    const about = await memoriesAbout(call.services.memories, call, { root, spots, limit: MEMORIES_PER_HIT });
    for (const [position, hit] of spots.entries()) hit.memories = about.links[position] ?? [];
    for (const note of about.notes) notes.add(note);
  }
  return [...notes];
}

async function projectsToSearch({ services }: Call, root: string, allProjects: boolean): Promise<Project[]> {
  const others = allProjects ? await services.projects.roots() : [];
  const roots = new Set(isTooBroad(root) && allProjects ? others : [root, ...others]);
  return [...roots].map((each) => services.projects.open(each));
}

function rounded(terms: Record<string, number>): Record<string, number> {
  const entries = Object.entries(terms).map(([name, value]): [string, number] => [name, Math.round(value * 100) / 100]);
  return Object.fromEntries(entries.filter(([, value]) => value !== 0).sort((a, b) => b[1] - a[1]));
}
