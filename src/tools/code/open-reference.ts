import { isCallable, isFile, membersOf } from '../../code/graph/places.js';
import { type Located, locate } from '../../code/lookup/locate.js';
import { abortable } from '../../common/async.js';
import { FoveaError, systemCodeOf } from '../../common/errors.js';
import { candidatesOf } from '../../drilldown/code/candidates.js';
import { withMentions } from '../../drilldown/code/mention-text.js';
import { fileView, folderView } from '../../drilldown/code/outline-views.js';
import { type CodeView, definitionView, emptyView } from '../../drilldown/code/view.js';
import { type CommitView, viewCommit } from '../../drilldown/history/view.js';
import { type MemoryView, viewMemory } from '../../drilldown/memory/view.js';
import { historyOf } from '../../history/history.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { catchUp, projectNotes, type Sources, withCurrentSources } from '../../indexer/reading.js';
import { parentOf } from '../../indexer/walk/ignore-files.js';
import { type CodeSpot, memoriesAbout } from '../../memory/search/by-code.js';
import type { Candidates, Ref } from '../../model/code.js';
import type { Background } from '../../model/history.js';
import { bareReference, parseCommitId, parseMemoryId } from '../../model/ids.js';
import { isEntityId } from '../../model/knowledge.js';
import type { ZoomLevel } from '../../model/zoom.js';
import { projectOf, projectsHolding } from '../framework/project-of.js';
import type { Call } from '../framework/tool.js';
import { backgroundOf } from './code-history.js';

/** The reply to an ambiguous name. */
interface Choice extends Omit<CodeView, 'target' | 'candidates'>, Candidates {
  target: null;
}

export type Opened = ((CodeView | Choice) & Background) | MemoryView | CommitView;

export interface OpenRequest {
  drilldownID: string;
  zoomLevel: ZoomLevel;
  offset: number;
  projectPath?: string;
}

interface ViewRequest {
  zoomLevel: ZoomLevel;
  offset: number;
  isPaged: boolean;
  signal: AbortSignal;
}

const COPY_NOTE = "That path is of another copy. This is the project's own file, whose line numbers may differ.";
const MAX_MEMORIES = 20;
/** A line in top-level code, or too far down for the first page of text, is shown from a little above it. */
const LINES_ABOVE = 10;
const FIRST_PAGE_LINES = 100;

/** The view of one ID, name, path, memory or commit. */
export async function openReference(args: OpenRequest, call: Call): Promise<Opened> {
  const { drilldownID, zoomLevel, offset } = args;
  const reference = bareReference(drilldownID);
  if (isEntityId(reference)) {
    throw new FoveaError(
      'invalid_argument',
      `That is an entity. Open it with memory_entities {"action":"get","entityId":"${reference}"}.`,
    );
  }
  if (parseMemoryId(reference)) {
    return viewMemory(await call.services.memories.open(call, args), { reference, level: zoomLevel, offset });
  }
  const hash = parseCommitId(reference);
  if (hash) return openCommit(call, hash, args);
  let firstFailure: unknown;
  for (const project of await projectsHolding(call, reference, args.projectPath)) {
    try {
      await catchUp(project, call);
      const view = await withCurrentSources(project, call, (sources) =>
        viewCode(project, sources, reference, {
          zoomLevel,
          offset,
          isPaged: call.format === 'text',
          signal: call.signal,
        }),
      );
      const request = { root: project.root, spots: spotsOf(view), limit: MAX_MEMORIES };
      const [{ links, notes }, background] = await Promise.all([
        memoriesAbout(call.services.memories, call, request),
        backgroundOf(call, project, placeOf(project, view)),
      ]);
      return {
        ...view,
        ...background,
        memories: links.flat(),
        notes: [
          ...projectNotes(project, view.target ? [view.target] : []),
          ...view.notes,
          ...notes,
          ...background.notes,
        ],
      };
    } catch (error) {
      if (systemCodeOf(error) !== 'not_found') throw error;
      firstFailure ??= await withMentions(project, error, call);
    }
  }
  throw firstFailure;
}

async function openCommit(call: Call, hash: string, { projectPath, zoomLevel }: OpenRequest): Promise<CommitView> {
  const history = historyOf(projectOf(call, projectPath));
  await abortable(history.catchUp(), call.signal);
  return viewCommit(history, hash, zoomLevel);
}

/** The definition or file that a view is about, unless it shows a folder or bare source. */
function placeOf({ index }: Project, { target, zoomLevel }: CodeView | Choice): Place | undefined {
  const file = target && zoomLevel !== 'macro' && zoomLevel !== 'ultra-wide' ? index.file(target.path) : undefined;
  if (!file || !target) return undefined;
  const isTarget = ({ definition }: Place): boolean =>
    zoomLevel === 'wide' ||
    (definition.qualifiedName === target.qualifiedName && definition.startLine === target.startLine);
  return [...index.outline(file), ...index.fields(file)].map((definition) => ({ file, definition })).find(isTarget);
}

/** What a view's memories are about: the folder, file or definition that it shows. */
function spotsOf({ target, zoomLevel }: CodeView | Choice): CodeSpot[] {
  if (!target || zoomLevel === 'macro') return [];
  if (zoomLevel === 'wide' || target.drilldownID?.endsWith('/')) return [{ path: target.path }];
  return [zoomLevel === 'ultra-wide' ? { path: parentOf(target.path) } : target];
}

async function viewCode(
  project: Project,
  sources: Sources,
  reference: string,
  request: ViewRequest,
): Promise<CodeView | Choice> {
  const located = locate(project, reference);
  const view = await viewLocated(project, sources, located, request);
  if ('isCopy' in located && located.isCopy) view.notes.push(COPY_NOTE);
  return view;
}

function viewLocated(
  project: Project,
  sources: Sources,
  located: Located,
  { zoomLevel, offset, isPaged, signal }: ViewRequest,
): CodeView | Choice | Promise<CodeView> {
  const { root } = project;
  if ('folder' in located) return folderView(project, located.folder, undefined, offset);
  const [place, ...others] = located.places;
  if (!place || others.length > 0) {
    const choice = candidatesOf(root, located.places, offset);
    return { ...emptyView(root, zoomLevel, choice.candidates[0] as Ref), target: null, ...choice };
  }
  // Even an outline has line numbers, so the file is checked at every level.
  sources.requireLines(place.file);
  if (zoomLevel === 'ultra-wide') return folderView(project, parentOf(place.file.path), place, offset);
  if (zoomLevel === 'wide') return fileView(project, place, offset);
  const { line, endLine } = located;
  const { startLine } = place.definition;
  // A range within one function opens the function. In a class or a file, that would bury the lines asked for.
  const isContainer = isFile(place) || (!isCallable(place) && membersOf(project.index, place).length > 0);
  if (
    line &&
    endLine &&
    endLine >= line &&
    (endLine > place.definition.endLine || isContainer || zoomLevel === 'macro')
  )
    return definitionView(project, sources, place, zoomLevel, line - startLine + offset, signal, endLine);
  const isOutOfSight = line && (isFile(place) || (isPaged && line - startLine > FIRST_PAGE_LINES));
  const skipped = isOutOfSight && zoomLevel !== 'macro' ? Math.max(0, line - startLine - LINES_ABOVE) : 0;
  return definitionView(project, sources, place, zoomLevel, skipped + offset, signal);
}
