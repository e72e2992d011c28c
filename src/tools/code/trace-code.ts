import * as z from 'zod';
import { isTestCode } from '../../code/graph/places.js';
import { locate } from '../../code/lookup/locate.js';
import { refOf } from '../../code/lookup/refs.js';
import { DIRECTIONS, emptyTrace, type Trace, type TraceDirection, type TraceRequest } from '../../code/trace/result.js';
import { type Traced, traceChanges, traceFrom, tracePath } from '../../code/trace/trace.js';
import { FoveaError, systemCodeOf } from '../../common/errors.js';
import { candidatesOf, renderCandidates } from '../../drilldown/code/candidates.js';
import { withMentions } from '../../drilldown/code/mention-text.js';
import { renderTrace } from '../../drilldown/code/trace-text.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { catchUp, isBehind, projectNotes, type Sources, withCurrentSources } from '../../indexer/reading.js';
import { unsearchedNotes } from '../../indexer/unsearched.js';
import { memoriesAbout } from '../../memory/search/by-code.js';
import { CONFIDENCES } from '../../model/code.js';
import { bareReference } from '../../model/ids.js';
import { projectsHolding } from '../framework/project-of.js';
import { projectPath } from '../framework/search-arguments.js';
import { type Call, defineTool } from '../framework/tool.js';

/** Calls are bound only once every file is parsed, so an early answer is an empty one. */
const GRAPH_PATIENCE_MS = 15_000;
const MAX_MEMORIES = 10;
/** How many changed definitions are looked up in the memories. */
const MAX_SUBJECTS = 200;

const reference = z.string().trim().overwrite(bareReference).min(1).max(2000).optional();

const fields = z.object({
  symbol: reference.describe('A name, Class.method, path:line, path or drilldownID'),
  direction: z
    .enum(DIRECTIONS)
    .optional()
    .describe('Default callers. references: every use. impact: all that a change could affect, with its tests'),
  to: reference.describe('For path: where it should lead'),
  depth: z.int().min(1).max(10).optional().describe('Default 1; 5 for impact and path'),
  minConfidence: z.enum(CONFIDENCES).default('likely').describe('guess adds edges matched by name alone'),
  includeTests: z.boolean().default(true),
  since: z
    .string()
    .trim()
    .min(1)
    .max(300)
    .optional()
    .describe('For impact, instead of symbol: a git ref. HEAD means uncommitted changes'),
  limit: z.int().min(1).max(10_000).default(50).describe('Most edges to return'),
  offset: z.int().min(0).default(0),
  projectPath,
});
type Args = z.output<typeof fields>;

function directionOf({ direction, since, to }: Args): TraceDirection {
  return direction ?? (since ? 'impact' : to ? 'path' : 'callers');
}

function requestOf(args: Args): TraceRequest {
  const direction = directionOf(args);
  return { ...args, direction, depth: args.depth ?? (direction === 'impact' || direction === 'path' ? 5 : 1) };
}

function conflictIn(args: Args): string | undefined {
  const { symbol, since, to } = args;
  const direction = directionOf(args);
  if (since && symbol) return 'Give "symbol" or "since", not both';
  if (since && direction !== 'impact') return '"since" goes only with direction "impact"';
  if (!since && !symbol) return '"symbol" is required, or "since" for the impact of changes';
  if (to && direction !== 'path') return '"to" goes only with direction "path"';
  return !to && direction === 'path' ? '"to" is required for direction "path"' : undefined;
}

export const traceCode = defineTool({
  name: 'trace_code',
  description:
    'Who calls this, and what would a change break? Follows calls resolved by scope, import and type, which grep cannot. Also callees, references, implementations, imports, a call path between two symbols, and with since "HEAD" the impact of uncommitted changes and the tests to run.',
  toolsets: ['core'],
  effect: 'reads',
  input: fields.superRefine((args, context) => {
    const conflict = conflictIn(args);
    if (conflict) context.addIssue(conflict);
  }),
  example: { symbol: 'Ledger.append', direction: 'callers' },
  hints: Object.fromEntries(
    ['drilldownID', 'id', 'name', 'path', 'from', 'query', 'target'].map((wrong) => [wrong, 'Pass it as "symbol".']),
  ),
  numericText: ['since'],

  async run(args, call): Promise<Trace> {
    let firstFailure: unknown;
    for (const project of await projectsHolding(call, args.symbol ?? '', args.projectPath)) {
      try {
        await catchUp(project, call, GRAPH_PATIENCE_MS);
        const { trace, subjects } = await withCurrentSources(project, call, (sources) =>
          traceIn(project, sources, args, call),
        );
        const partial = isBehind(project);
        const spots = subjects.slice(0, MAX_SUBJECTS).map((place) => refOf(project.root, place));
        const request = { root: project.root, spots, limit: MAX_MEMORIES };
        const { links, notes } = await memoriesAbout(call.services.memories, call, request);
        const memories = [...new Map(links.flat().map((link) => [link.id, link])).values()].slice(0, MAX_MEMORIES);
        const shown = [...spots, ...trace.edges.flatMap(({ from, to }) => [from, to])];
        const unsearched = trace.total === 0 && !trace.ambiguous ? unsearchedNotes(project) : [];
        return {
          ...trace,
          partial,
          memories,
          notes: [...projectNotes(project, shown), ...trace.notes, ...unsearched, ...notes],
        };
      } catch (error) {
        if (systemCodeOf(error) !== 'not_found') throw error;
        firstFailure ??= await withMentions(project, error, call);
      }
    }
    throw firstFailure;
  },

  render(trace, { args, budget, audience }) {
    if (trace.ambiguous) return renderCandidates(args[trace.ambiguous] ?? '', trace, args.offset, budget);
    return renderTrace(trace, { ...requestOf(args), since: args.since, budget, audience });
  },
});

function traceIn(project: Project, sources: Sources, args: Args, call: Call): Promise<Traced> | Traced {
  const request = requestOf(args);
  if (args.since) return traceChanges(project, sources, args.since, request, call);
  const ends: Place[] = [];
  for (const argument of ['symbol', 'to'] as const) {
    const text = args[argument];
    if (text === undefined) continue;
    const places = placesMeant(project, text, request);
    if (places.length > 1) {
      const choice = candidatesOf(project.root, places, args.offset);
      return {
        trace: { ...emptyTrace(project.root, request.direction), ...choice, ambiguous: argument },
        subjects: [],
      };
    }
    ends.push(...places);
  }
  for (const { file } of ends) sources.requireLines(file);
  const [from, to] = ends as [Place, Place?];
  return to ? tracePath(project, sources, from, to, request, call) : traceFrom(project, sources, from, request, call);
}

function placesMeant(project: Project, text: string, { includeTests }: TraceRequest): Place[] {
  const located = locate(project, text);
  if ('folder' in located) {
    throw new FoveaError(
      'invalid_argument',
      `${text} is a folder. Trace a file or a symbol in it: code_map lists them.`,
    );
  }
  const wanted = located.places.filter((place) => includeTests || !isTestCode(place));
  return wanted.length > 0 ? wanted : located.places;
}
