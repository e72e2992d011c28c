import * as z from 'zod';
import { filesAt, foldersAt, normalised } from '../../code/lookup/paths.js';
import { parseCodeQuery } from '../../code/search/query.js';
import { searchCode } from '../../code/search/search.js';
import { FoveaError } from '../../common/errors.js';
import { clip, closestTo, someOf } from '../../common/text.js';
import { type MapRequest, mapOf } from '../../drilldown/code/map.js';
import { BYTES_PER_TOKEN, byFile, type CodeMap, type MapFile, renderMap } from '../../drilldown/code/map-text.js';
import { renderSurvey, type Survey } from '../../drilldown/code/survey-text.js';
import { commitsLike } from '../../history/precedents.js';
import type { IndexedFile } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { catchUp, isBehind, projectNotes } from '../../indexer/reading.js';
import { parentOf } from '../../indexer/walk/ignore-files.js';
import { whyNotIndexed } from '../../indexer/why.js';
import { lensFor } from '../../model/zoom.js';
import { projectOf } from '../framework/project-of.js';
import { projectPath, searchArguments } from '../framework/search-arguments.js';
import { type Call, defineTool } from '../framework/tool.js';
import { surveyOf } from './map-views.js';

const MATCHES = 30;
/** A view needs every file bound, as a trace does. */
const PATIENCE_FOR_LINKS_MS = 15_000;

interface MapResult extends CodeMap {
  files: MapFile[];
  notes: string[];
}

export const codeMap = defineTool({
  name: 'code_map',
  description:
    'An overview of the project or a folder: its most central files and signatures, with line numbers, in a set number of tokens. Start here in unfamiliar code. With view, it lists entry points (routes, commands, events, jobs), environment variables or unused code.',
  toolsets: ['core'],
  effect: 'reads',
  input: z.object({
    path: z.string().trim().max(2000).default('').describe('Folder or file to map. Default: the whole project'),
    query: searchArguments.query.optional().describe('A task to lean the map toward'),
    view: z
      .enum(['entries', 'env', 'unused'])
      .optional()
      .describe('A list in place of the map. query filters its names'),
    maxTokens: z.int().min(50).max(100_000).default(1500),
    limit: z.int().min(1).max(10_000).default(200).describe('Most items of a view'),
    offset: z.int().min(0).default(0),
    projectPath,
  }),
  example: { path: 'src', query: 'how requests are routed' },

  async run(args, call): Promise<MapResult | Survey> {
    const project = projectOf(call, args.projectPath);
    await catchUp(project, call, args.view && PATIENCE_FOR_LINKS_MS);
    const scope = scopeAt(project, args.path || '.');
    const isInScope = ({ path }: IndexedFile): boolean => !scope || path === scope || path.startsWith(`${scope}/`);
    if (args.view) return surveyOf(project, { ...args, view: args.view, scope, isInScope }, call);
    const isMapped = (file: IndexedFile): boolean =>
      !file.skipReason && file.role !== 'prose' && file.role !== 'data' && isInScope(file);
    const { matches, notes } = args.query
      ? await search(project, args.query, isMapped, call)
      : { matches: [], notes: [] };
    const files = project.index.files().filter(isMapped);
    const map = await mapOf(project, { scope, files, matches, maxTokens: args.maxTokens });
    const allNotes = new Set([...projectNotes(project, map.definitions), ...notes]);
    return { ...map, files: byFile(map.definitions), notes: [...allNotes] };
  },

  render: (map, { args, budget, audience }) =>
    'view' in map
      ? renderSurvey(map, args.offset, budget, audience)
      : renderMap(map, { ...budget, bytes: Math.min(budget.bytes, args.maxTokens * BYTES_PER_TOKEN) }, audience),
});

async function search(
  project: Project,
  text: string,
  isMapped: (file: IndexedFile) => boolean,
  { services, settings, signal, progress }: Call,
): Promise<{ matches: MapRequest['matches']; notes: string[] }> {
  const { found, notes, partial, mode } = await searchCode({
    query: parseCodeQuery(text),
    lens: lensFor({ limit: MATCHES }),
    accept: ({ file }) => isMapped(file),
    keywordFallback: true,
    recencyBoost: false,
    includeRecent: 0,
    projects: [project],
    embedder: services.embedder,
    commitsLike: commitsLike(0),
    timeScale: 1,
    settings,
    signal,
    progress,
  });
  // The search's other notes are advice on arguments that this tool does not have.
  const shortfalls = partial || mode === 'keyword' ? notes.filter((note) => !/threshold|zoomLevel/.test(note)) : [];
  return {
    matches: found.map(({ chunk: { file, definition }, score }) => ({
      file,
      definition,
      score: Math.max(score, 0.01),
    })),
    notes: found.length > 0 ? shortfalls : [...shortfalls, 'Nothing matched the query, so this is the general map.'],
  };
}

/** The file or folder with this path, or the only one whose path ends with it. */
function scopeAt(project: Project, text: string): string {
  const scope = normalised(project, text);
  const paths = [...foldersAt(project, text), ...filesAt(project, text).map(({ path }) => path)];
  if (paths.includes(scope)) return scope;
  if (paths.length === 0 || whyNotIndexed(project, scope)) throw unknownScope(project, scope);
  if (paths.length === 1) return paths[0] as string;
  throw new FoveaError('invalid_argument', `"path": ${clip(scope, 200)} could be ${someOf(paths, 8)}. Give one.`);
}

function unknownScope(project: Project, scope: string): FoveaError {
  const reason = whyNotIndexed(project, scope);
  if (reason) return new FoveaError('not_found', `"path": ${clip(scope, 200)} is not indexed: ${reason}.`);
  const folders = new Set(project.index.files().map(({ path }) => parentOf(path)));
  const near = closestTo(scope, folders);
  const behind = isBehind(project) ? ' The project is still being indexed, so it may yet appear.' : '';
  const advice = near.length > 0 ? ` Did you mean ${near.join(', ')}?` : '';
  return new FoveaError('not_found', `"path": ${project.root} has no indexed ${clip(scope, 200)}.${behind}${advice}`);
}
