import type { CodeIndex, Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import type { Sources, Waiting } from '../../indexer/reading.js';
import { isField } from '../../model/code.js';
import { callees, callers, impact, implementations, importers, imports, references } from '../graph/directions.js';
import { fieldsOf } from '../graph/fields.js';
import { isCallable, isFile, isTestCode, moduleOf, withContents } from '../graph/places.js';
import { findRoute } from '../graph/route.js';
import { type Follow, type Walk, walk } from '../graph/walk.js';
import { soughtFor } from '../mentions/sought.js';
import { changesSince, isFormer } from './changes.js';
import { danglingUses } from './dangling.js';
import { dispatchersOf, unboundCallsFrom, unboundCallsTo } from './doubts.js';
import { Presenter } from './presenter.js';
import { emptyTrace, type Trace, type TraceDirection, type TraceRequest } from './result.js';

/** A trace, and the definitions that it is about. */
export interface Traced {
  trace: Trace;
  subjects: Place[];
}

type Spreading = Exclude<TraceDirection, 'path'>;

const FOLLOW: Record<Spreading, (index: CodeIndex, starts: readonly Place[]) => Follow> = {
  callers,
  callees,
  references,
  impact,
  importers,
  imports,
  implementations,
};

/** A file stands for all that is in it. So does a type, except where it has edges of its own to show. */
function startsFor(index: CodeIndex, place: Place, direction: Spreading): Place[] {
  if (direction === 'importers' || direction === 'imports') return [place];
  const isWhole = direction === 'impact' || direction === 'callees' || isFile(place);
  if (!isWhole) return [place];
  const contents = withContents(index, place);
  return direction === 'impact' || direction === 'references' ? [...contents, ...fieldsOf(index, contents)] : contents;
}

/** Leaves out what the parts of one thing do to each other. */
function outward(follow: Follow, parts: readonly Place[]): Follow {
  const inside = new Set(parts.map(({ definition }) => definition.id));
  return (near, visit) =>
    follow(near, (edge, far, onward) => {
      if (!inside.has(far.definition.id)) visit(edge, far, onward);
    });
}

function goesDeeper({ frontier }: Walk, follow: Follow, request: TraceRequest): boolean {
  return frontier.some((place) => walk([place], follow, { ...request, depth: 1 }).total > 0);
}

export async function traceFrom(
  project: Project,
  sources: Sources,
  given: Place,
  request: TraceRequest,
  { signal }: Waiting,
): Promise<Traced> {
  const { root, index } = project;
  const { includeTests, depth } = request;
  // Nothing calls a field, so whoever asks for its callers wants its uses.
  const isAboutField = request.direction === 'callers' && isField(given.definition);
  const direction = isAboutField ? 'references' : (request.direction as Spreading);
  const isAboutFiles = direction === 'importers' || direction === 'imports';
  const place = isAboutFiles ? moduleOf(index, given.file) : given;
  const starts = startsFor(index, place, direction);
  const plain = FOLLOW[direction](index, starts);
  const isOutward = starts.length > 1 && !isCallable(place) && direction !== 'implementations';
  const follow = isOutward ? outward(plain, starts) : plain;
  const found = walk(starts, follow, request);

  const show = new Presenter(project, sources, request);
  const isAboutUses = direction === 'callers' || direction === 'references';
  const unbound = isAboutUses || direction === 'impact' ? unboundCallsTo(index, starts, includeTests) : [];
  const page = show.page(found, isAboutUses && depth === 1);
  const trace: Trace = {
    ...emptyTrace(root, direction),
    target: show.ref(place),
    ...page,
    ...show.unresolved(direction === 'callees' ? unboundCallsFrom(index, starts) : unbound),
    goesDeeper: goesDeeper(found, follow, request),
    ...(direction !== 'callees' && direction !== 'imports' && show.tests(found, starts)),
  };
  if (direction === 'callers' && !isFile(place))
    trace.otherUses = walk(starts, references(index), { ...request, depth: 1 })
      .levels.flat()
      .filter(({ edge }) => edge.kind === 'reference').length;
  if (isAboutUses || direction === 'implementations')
    trace.overrides = dispatchersOf(index, place, includeTests).map((base) => ({
      ...show.ref(base),
      calls: base.calls,
    }));
  const sought = (direction === 'callees' ? [place] : starts).flatMap((start) => soughtFor(index, start, place));
  const mentions = await show.mentions(sought, unbound, signal);
  return { trace: { ...trace, ...mentions, notes: [...page.notes, ...mentions.notes] }, subjects: [place] };
}

export async function tracePath(
  project: Project,
  sources: Sources,
  from: Place,
  to: Place,
  request: TraceRequest,
  { signal }: Waiting,
): Promise<Traced> {
  const { root, index } = project;
  const { offset, limit, includeTests } = request;
  const goals = isCallable(to) ? [to] : withContents(index, to);
  const { steps, search } = findRoute(index, withContents(index, from), goals, request);
  const show = new Presenter(project, sources, request);
  const unbound = steps.length === 0 ? unboundCallsTo(index, goals, includeTests) : [];
  const sought = goals.flatMap((goal) => soughtFor(index, goal, to));
  const trace: Trace = {
    ...emptyTrace(root, 'path'),
    target: show.ref(from),
    to: show.ref(to),
    ...show.edges(steps.slice(offset, offset + limit), steps.length, true),
    ...(steps.length === 0 && {
      hidden: search.hidden,
      goesDeeper: search.frontier.length > 0,
    }),
    ...show.unresolved(unbound),
    ...(await show.mentions(sought, unbound, signal)),
  };
  return { trace, subjects: [from, to] };
}

export async function traceChanges(
  project: Project,
  sources: Sources,
  since: string,
  request: TraceRequest,
  waiting: Waiting,
): Promise<Traced> {
  const { root, index } = project;
  const { includeTests } = request;
  const { changes: all, notes } = await changesSince(project, sources, since, waiting);
  const changes = all.filter((change) => !isTestCode(change)).concat(includeTests ? all.filter(isTestCode) : []);
  const present = changes.filter(({ change }) => change !== 'deleted');
  const deleted = changes.filter(({ change }) => change === 'deleted');
  const dangling = await danglingUses(project, sources, deleted);
  const followPresent = impact(index, present);
  const follow: Follow = (near, visit) => {
    if (!isFormer(near)) return followPresent(near, visit);
    for (const edge of dangling.get(near.definition.id) ?? [])
      visit(edge, edge.from, isFile(edge.from) && edge.kind !== 'call' ? 'stop' : 'deeper');
  };
  const found = walk(changes, follow, request);

  // A constructor is called by its class's name, and its class counts as changed once it is gone.
  const hasOwnCalls = (place: Place): boolean => !isFormer(place) || place.definition.kind !== 'constructor';
  const show = new Presenter(project, sources, request);
  const page = show.page(found, false);
  const unbound = unboundCallsTo(index, changes.filter(hasOwnCalls), includeTests);
  const sought = changes.filter(({ isLocal }) => !isLocal).flatMap((change) => soughtFor(index, change));
  const mentions = await show.mentions(sought, [...unbound, ...[...dangling.values()].flat()], waiting.signal);
  const trace: Trace = {
    ...emptyTrace(root, 'impact'),
    changed: changes.slice(0, show.listed).map((place) => ({ ...show.ref(place), change: place.change })),
    changedCount: changes.length,
    ...page,
    goesDeeper: goesDeeper(found, follow, request),
    ...show.unresolved(unbound),
    ...mentions,
    ...show.tests(found, present, present.filter(isTestCode)),
    notes: [...notes, ...page.notes, ...mentions.notes],
  };
  return { trace, subjects: changes };
}
