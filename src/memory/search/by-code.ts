import { isFile } from '../../code/graph/places.js';
import { isFileRef } from '../../code/lookup/refs.js';
import { withDeadline } from '../../common/async.js';
import { messageOf } from '../../common/errors.js';
import { clip, oneLine } from '../../common/text.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { Focus } from '../../model/anchor.js';
import type { LineRange, Ref } from '../../model/code.js';
import { memoryDrilldownId } from '../../model/ids.js';
import type { MemoryLink } from '../../model/memory.js';
import { IMPORTANCES, type MemoryFacts } from '../../model/memory.js';
import { singlesOut } from '../anchors/focus.js';
import type { FreshnessReport } from '../anchors/freshness.js';
import type { Caller, CodeAccess, MemoryLookup, MemoryReader } from '../core/roles.js';

const DEADLINE_MS = 3000;
/** The code was read a moment ago, so there is little left to wait for. */
const PATIENCE_MS = 1000;
const PREVIEW_LENGTH = 200;
/** In a class of up to this many lines, what is said of the whole bears on each member. */
const SMALL_CLASS = 100;
/** How far an anchor is from the spot that was asked about. A memory at a smaller distance is listed first. */
const DISTANCE = { same: 0, member: 1, container: 2, fileBelow: 2, enclosingFile: 3, folderAbove: 3 };

/** A definition, or with only a path, all that is in a file or folder. */
export type CodeSpot = Ref | { path: string };

export interface LinkRequest {
  root: string;
  spots: readonly CodeSpot[];
  /** For each spot. */
  limit: number;
  /** Whether a definition also gets the memories about what holds it: its class and its file. Default true. */
  inherits?: boolean;
}

export interface AnchoredMemories {
  readonly isKnownEmpty: boolean;
  hasAnchored(): Promise<boolean>;
  open(caller: Caller, options: { patienceMs: number }): Promise<MemoryReader & CodeAccess>;
}

/** The memories about each spot, the closest first. If memories cannot be read, there are none, and a note says why. */
export async function memoriesAbout(
  memories: AnchoredMemories,
  caller: Caller,
  request: LinkRequest,
): Promise<{ links: MemoryLink[][]; notes: string[] }> {
  const none = request.spots.map((): MemoryLink[] => []);
  if (request.spots.length === 0 || memories.isKnownEmpty) return { links: none, notes: [] };
  try {
    return await withDeadline('Reading them', DEADLINE_MS, caller.signal, async (signal) => {
      if (!(await memories.hasAnchored())) return { links: none, notes: [] };
      const context = await memories.open({ ...caller, root: request.root, signal }, { patienceMs: PATIENCE_MS });
      const chosen = request.spots.map((spot) => anchoredAt(context, spot, request.inherits).slice(0, request.limit));
      const records = await context.read([...new Set(chosen.flat())]);
      const texts = new Map(records.map(({ id, content }) => [id, content.slice(0, PREVIEW_LENGTH * 4)]));
      const linkTo = ({ id, occurredAt }: MemoryFacts): MemoryLink => ({
        id,
        drilldownID: memoryDrilldownId(id),
        preview: clip(oneLine(texts.get(id) ?? ''), PREVIEW_LENGTH),
        date: new Date(occurredAt).toISOString(),
        freshness: context.freshness.get(id),
      });
      return {
        links: chosen.map((each) => each.filter(({ id }) => texts.has(id)).map(linkTo)),
        notes: context.code.notes,
      };
    });
  } catch (error) {
    caller.signal.throwIfAborted();
    return { links: none, notes: [`The memories about this code are left out: ${messageOf(error)}`] };
  }
}

/** The active memories anchored at a spot: its own, then its members', then those of what holds it. */
export function anchoredAt(context: MemoryLookup & CodeAccess, spot: CodeSpot, inherits = true): MemoryFacts[] {
  const near = anchorsInFile(context.code, spot).filter(({ distance }) => inherits || distance <= DISTANCE.member);
  const inFolders = 'kind' in spot ? [] : anchorsAroundFolder(context.code, spot.path);
  return nearestFirst(context, near.concat(inFolders));
}

/** The active memories about some lines of a file: those of the code there, then those of all the file and its folders. */
export function anchoredOnLines(
  context: MemoryLookup & CodeAccess,
  path: string,
  spans: readonly LineRange[],
): MemoryFacts[] {
  const { byPath, worktree } = context.code;
  const isTouched = ({ startLine, endLine }: LineRange): boolean =>
    spans.some((span) => span.startLine <= endLine && span.endLine >= startLine);
  const near = (byPath.get(path) ?? []).flatMap(({ id, place, focus }): NearAnchor[] => {
    if (!place || (!isFile(place) && !isTouched(place.definition))) return [];
    if (!isFile(place) && !focus) return [{ id, distance: DISTANCE.same }];
    const outline = worktree?.project.index.outline(place.file) ?? [];
    const singled = outline.filter(({ qualifiedName }) => focus?.within.includes(qualifiedName));
    if (singled.some(isTouched)) return [{ id, distance: DISTANCE.same }];
    if (singled.length > 0 && !focus?.isRule && !focus?.isOfEach) return [];
    return [{ id, distance: isFile(place) ? DISTANCE.enclosingFile : DISTANCE.container }];
  });
  return nearestFirst(context, near.concat(anchorsAroundFolder(context.code, path)));
}

function nearestFirst(context: MemoryLookup, anchors: readonly NearAnchor[]): MemoryFacts[] {
  const distances = new Map<string, number>();
  for (const { id, distance } of anchors) {
    distances.set(id, Math.min(distance, distances.get(id) ?? Infinity));
  }
  const isDoubtful = ({ id }: MemoryFacts): number => Number(context.freshness.get(id) !== 'fresh');
  return [...distances.keys()]
    .flatMap((id) => context.index.get(id) ?? [])
    .filter((facts) => context.sees(facts) && context.isActive(facts))
    .sort(
      (a, b) =>
        (distances.get(a.id) ?? 0) - (distances.get(b.id) ?? 0) ||
        isDoubtful(a) - isDoubtful(b) ||
        IMPORTANCES.indexOf(a.importance) - IMPORTANCES.indexOf(b.importance) ||
        b.occurredAt - a.occurredAt,
    );
}

interface NearAnchor {
  /** Its memory's. */
  id: string;
  distance: number;
}

function anchorsInFile({ byPath }: FreshnessReport, spot: CodeSpot): NearAnchor[] {
  const ref = 'kind' in spot && !isFileRef(spot) ? spot : undefined;
  return (byPath.get(spot.path) ?? []).flatMap(({ id, place, focus }) => {
    const distance = place && distanceTo(place, ref);
    if (!place || distance === undefined) return [];
    return ref && distance > DISTANCE.member && !bearsOn(ref, place, focus) ? [] : { id, distance };
  });
}

/** Whether a memory about what holds a definition has to do with that definition. */
function bearsOn({ qualifiedName }: Ref, holder: Place, focus: Focus | undefined): boolean {
  if (focus?.isOfEach) return true;
  if (focus?.within.length) return singlesOut(focus, qualifiedName);
  return !isFile(holder) && holder.definition.endLine - holder.definition.startLine < SMALL_CLASS;
}

/** From a definition, or without one from the file, to anchored code in that file. Undefined if neither holds the other. */
function distanceTo(place: Place, from: Ref | undefined): number | undefined {
  if (!from) return isFile(place) ? DISTANCE.same : DISTANCE.member;
  const { startLine, endLine, qualifiedName } = place.definition;
  if (qualifiedName === from.qualifiedName && startLine === from.startLine) return DISTANCE.same;
  if (isFile(place)) return DISTANCE.enclosingFile;
  if (startLine === from.startLine && endLine === from.endLine) return undefined;
  if (startLine >= from.startLine && endLine <= from.endLine) return DISTANCE.member;
  return startLine <= from.startLine && endLine >= from.endLine ? DISTANCE.container : undefined;
}

function anchorsAroundFolder({ byPath }: FreshnessReport, folderPath: string): NearAnchor[] {
  const folder = folderPath === '.' || folderPath === '' ? '' : `${folderPath}/`;
  return [...byPath].flatMap(([path, anchored]) => {
    const at = (distance: number): NearAnchor[] => anchored.map(({ id }) => ({ id, distance }));
    if (path === folder) return at(DISTANCE.same);
    if (path.endsWith('/') && folder.startsWith(path)) return at(DISTANCE.folderAbove);
    return path.startsWith(folder) ? at(DISTANCE.fileBelow) : [];
  });
}
