import { describeRef, idSuffix, isFileRef } from '../../code/lookup/refs.js';
import type { Trace, TraceDirection, TraceRequest } from '../../code/trace/result.js';
import { counted } from '../../common/text.js';
import { type Budget, fits, largestFitting, remaining } from '../budget.js';
import { mentionLines, mentionTotal, worthShowing } from './mention-text.js';
import { memoryLine } from './search-text.js';
import { chainOf, nameOf, treeOf } from './trace-tree.js';

export interface TraceView extends TraceRequest {
  since?: string;
  budget: Budget;
  audience: 'agent' | 'person';
}

/** What stands beside the edges gets at most this share of a reply. */
const CONTEXT_SHARE = 0.4;
const MAX_LISTED = 15;
/** Of the tests that only may reach the code, this many are shown even below a full list of those that do. */
const MIN_POSSIBLE = 3;
/** A limit that lengthens the lists beside the edges too. */
const LONG_LIMIT = 200;

const WORDS: Record<TraceDirection, { title: string; unit: string; none: string }> = {
  callers: { title: 'Callers of', unit: 'call', none: 'no known callers' },
  callees: { title: 'Callees of', unit: 'call', none: 'nothing known in this project' },
  references: { title: 'References to', unit: 'use', none: 'no known uses' },
  impact: { title: 'Impact of', unit: 'edge', none: 'nothing known depends on it' },
  path: { title: 'Path from', unit: 'step', none: 'none found' },
  importers: { title: 'Importers of', unit: 'import', none: 'no known importers' },
  imports: { title: 'Imports of', unit: 'import', none: 'no files of this project' },
  implementations: { title: 'Implementations of', unit: 'implementation', none: 'none known' },
};

const ABOUT_USES: TraceDirection[] = ['callers', 'references', 'impact', 'importers'];

export function renderTrace(trace: Trace, view: TraceView): string {
  const { budget, offset, audience } = view;
  const { edges, total, direction, target } = trace;
  const share = { bytes: budget.bytes * CONTEXT_SHARE, lines: budget.lines * CONTEXT_SHARE };
  // Later pages are only more edges.
  const around = (listed: number): string[][] =>
    offset > 0 ? [[], []] : [changeLines(trace, listed), contextLines(trace, view, listed)];
  const most = audience === 'agent' && view.limit <= 50 ? MAX_LISTED : view.limit;
  const [before = [], after = []] = around(
    largestFitting(1, most, share, (listed) => around(listed).flat().join('\n')),
  );

  const page = (count: number, withText: boolean): string => {
    const shown = edges.slice(0, count);
    const lines = direction === 'path' ? chainOf(shown, withText) : treeOf(shown, { direction, target, withText });
    const left = total - offset - shown.length;
    if (left > 0)
      lines.push(`… ${left.toLocaleString('en-US')} more: ${again(view, 'offset', offset + shown.length)}.`);
    else if (shown.length === 0 && total > 0) lines.push(`There is nothing at offset ${offset}.`);
    return [titleOf(trace, view), ...before, ...lines].join('\n');
  };
  const room = remaining(budget, after.join('\n'));
  const whole = page(edges.length, true);
  const bare = (count: number): string => page(count, false);
  return [fits(whole, room) ? whole : bare(largestFitting(1, edges.length, room, bare)), ...after].join('\n');
}

/** How to repeat the call with one argument changed. */
function again({ audience }: TraceView, name: string, value: string | number): string {
  if (audience === 'agent') return `trace_code again with ${name} ${JSON.stringify(value)}`;
  return `add --${name.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)} ${value}`;
}

/** What a trace says when it has no edges. That nothing uses the code is said only if nothing suggests otherwise. */
function nothingFound(trace: Trace, { includeTests }: TraceView): string {
  const { direction, partial, changedCount, mentionCount, mentionsCut, unresolvedCount, otherUses, hidden } = trace;
  const { unit, none } = WORDS[direction];
  if (partial) return 'not known yet, since the index is incomplete';
  if (changedCount === 0) return 'no code has changed';
  if (!ABOUT_USES.includes(direction)) return none;
  if (trace.target?.kind === 'entry')
    return `no ${unit} in this project, but it is an entry point, so it is run from outside`;
  const leads = mentionCount + unresolvedCount + otherUses + hidden.weaker + trace.overrides.length;
  if (leads > 0 || mentionsCut) return `no ${unit} is bound to it, but it may still be in use`;
  return includeTests ? none : `${none} outside tests`;
}

function titleOf(trace: Trace, view: TraceView): string {
  const { root, direction, target, to, total } = trace;
  const { since, depth } = view;
  const { title, unit } = WORDS[direction];
  const changes = since === 'HEAD' ? 'uncommitted changes' : `the changes since ${since}`;
  const subject = `${target ? describeRef(target) : changes}${to ? ` to ${describeRef(to)}` : ''}`;
  const reach = depth > 1 && (direction === 'path' ? total === 0 : total > 0) ? ` within depth ${depth}` : '';
  const found = total > 0 ? counted(total, unit) : nothingFound(trace, view);
  return `${title} ${subject} in ${root}: ${found}${reach}.`;
}

function listOf(title: string, lines: readonly string[], total: number, listed: number): string[] {
  const shown = lines.slice(0, listed).map((line) => `  ${line}`);
  const rest = total > shown.length ? [`  … and ${(total - shown.length).toLocaleString('en-US')} more`] : [];
  return total > 0 ? [title, ...shown, ...rest] : [];
}

function changeLines({ changed = [], changedCount = 0, total }: Trace, listed: number): string[] {
  const lines = changed.map(
    (ref) => `${ref.change} ${isFileRef(ref) ? 'top level of ' : ''}${nameOf(ref)}${idSuffix(ref)}`,
  );
  const list = listOf(`Changed (${changedCount}):`, lines, changedCount, listed);
  return changedCount > 0 && total > 0 ? [...list, 'What depends on each:'] : list;
}

function contextLines(trace: Trace, view: TraceView, listed: number): string[] {
  const { direction, unresolved, unresolvedCount, overrides, hidden, memories } = trace;
  const shownMentions = view.limit > 50 ? listed : worthShowing(trace, listed, trace.total > 0);
  const isLong =
    Math.max(unresolvedCount, trace.changedCount ?? 0, direction === 'impact' ? trace.testFiles.length : 0) > listed ||
    (listsMentions(trace) && shownMentions > 0 && trace.mentionCount > shownMentions);
  const sites = unresolved.map(({ path, line, text }) => `${path}:${line}  | ${text}`);
  const unbound =
    direction === 'callees'
      ? `It also makes calls that could not be bound (${unresolvedCount}):`
      : `Calls of the same name that could not be bound, and may be to it (${unresolvedCount}):`;
  const inherited = overrides.slice(0, listed).map((base) => {
    const calls = base.calls > 0 ? `, whose ${counted(base.calls, 'call')} may arrive here` : '';
    return `It implements ${nameOf(base)}${idSuffix(base)}${calls}.`;
  });
  if (overrides.some(({ calls }) => calls > 0) && direction !== 'implementations')
    inherited.push(`To follow those too, ${again(view, 'direction', 'impact')}.`);
  return [
    ...inherited,
    trace.otherUses > 0 &&
      `It has ${counted(trace.otherUses, 'use')} other than calls: ${again(view, 'direction', 'references')}.`,
    ...listOf(unbound, sites, unresolvedCount, listed),
    ...mentionsOf(trace, view, shownMentions),
    hidden.weaker > 0 &&
      `${counted(hidden.weaker, 'edge')} less sure than ${view.minConfidence} left out: ${again(view, 'minConfidence', 'guess')}.`,
    hidden.tests > 0 && `${counted(hidden.tests, 'edge')} in tests left out.`,
    depthLine(trace, view),
    ...memories.slice(0, listed).map(memoryLine),
    ...(direction === 'impact' ? testLines(trace, view, listed) : []),
    isLong && view.limit < LONG_LIMIT && `For longer lists, ${again(view, 'limit', LONG_LIMIT)}.`,
    ...commandLines(trace, listed),
  ].filter((line) => line !== false);
}

/** They bear on what leads to a definition, and on a search that found nothing. */
function listsMentions({ direction, total }: Trace): boolean {
  return ABOUT_USES.includes(direction) || (total === 0 && (direction === 'path' || direction === 'implementations'));
}

function mentionsOf(trace: Trace, view: TraceView, shown: number): string[] {
  const title = `Mentions of ${trace.to?.name ?? (trace.target ? 'it' : 'what changed')} that have no edge`;
  if (listsMentions(trace)) return mentionLines(title, trace, shown);
  return trace.mentionCount > 0 && !trace.to
    ? [`${title} (${mentionTotal(trace)}): ${again(view, 'direction', 'references')}.`]
    : [];
}

/** Direct callers are a whole answer. The others are not while there is more beyond. */
function depthLine({ direction, goesDeeper }: Trace, view: TraceView): string | false {
  if (!goesDeeper || !['impact', 'path', 'implementations'].includes(direction)) return false;
  return `It goes on beyond depth ${view.depth}${view.depth < 10 ? `: ${again(view, 'depth', 10)}` : ''}.`;
}

function testLines(trace: Trace, { includeTests }: TraceView, listed: number): string[] {
  const { tests, testFiles, possibleTestFiles, changedCount, mentionCount, unresolvedCount } = trace;
  if (!includeTests || changedCount === 0) return [];
  if (testFiles.length === 0)
    return [
      mentionCount + unresolvedCount > 0
        ? 'No test is bound to it, but one may reach it through the lines above.'
        : 'No test is known to reach it.',
    ];
  const reached = testFiles.slice(0, testFiles.length - possibleTestFiles.length);
  const lines = reached.slice(0, listed).map((path) => {
    const names = tests
      .filter((test) => test.path === path && !isFileRef(test))
      .map(({ qualifiedName }) => qualifiedName);
    return names.length > 0 ? `${path}: ${names.slice(0, 3).join(', ')}${names.length > 3 ? ', …' : ''}` : path;
  });
  const further = `Tests that may reach it from further off, likeliest first (${counted(possibleTestFiles.length, 'file')}):`;
  return [
    ...listOf(
      `Tests that reach it, nearest first (${counted(reached.length, 'file')}):`,
      lines,
      reached.length,
      listed,
    ),
    ...listOf(further, possibleTestFiles, possibleTestFiles.length, Math.max(MIN_POSSIBLE, listed - reached.length)),
  ];
}

function commandLines({ testCommands, testFiles }: Trace, listed: number): string[] {
  const shown = testCommands.slice(0, listed);
  const run = shown.flatMap(({ files }) => files).length;
  const title = run < testFiles.length ? `To run ${run} of them:` : `To run ${run === 1 ? 'it' : 'them'}:`;
  return run > 0 ? [title, ...shown.map(({ command }) => `  ${command}`)] : [];
}
