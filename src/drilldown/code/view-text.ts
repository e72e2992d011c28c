import { posix } from 'node:path';
import { describeRef, idSuffix, isFileRef, locationOf } from '../../code/lookup/refs.js';
import { clip, counted, oneLine, someOf } from '../../common/text.js';
import type { Ref } from '../../model/code.js';
import type { Background } from '../../model/history.js';
import { staleAdvice } from '../anchor-text.js';
import { type Budget, fits, largestFitting, remaining } from '../budget.js';
import { backgroundLines } from '../history-text.js';
import { numbered } from '../source-text.js';
import { mentionLines, worthShowing } from './mention-text.js';
import { memoryLine } from './search-text.js';
import type { CodeView, RelatedRef } from './view.js';

const MAX_LISTED = 20;
const MAX_MENTIONS = 5;
/** Long source leaves this share of a reply to the callers and memories. */
const CONTEXT_SHARE = 0.35;
/** A line of more bytes than this would not fit in a reply. A character takes up to three. */
const MAX_LINE_BYTES = 6000;

export interface CodeRenderOptions {
  offset: number;
  budget: Budget;
  audience: 'agent' | 'person';
}

export function renderCodeView(view: CodeView & Background, { offset, budget, audience }: CodeRenderOptions): string {
  const lines = view.content === '' ? [] : view.content.split('\n').map((line) => fitted(line, budget));
  const head = [titleOf(view), offset === 0 && view.doc && clip(oneLine(view.doc), 600)].filter(Boolean).join('\n');
  const page = (count: number): string => {
    const shown = lines.slice(0, count);
    const body = view.contentStartLine === undefined ? shown.join('\n') : numbered(shown, view.contentStartLine);
    const next =
      audience === 'agent' ? `drill_down again with offset ${offset + count}` : `add --offset ${offset + count}`;
    const more = count < lines.length && `… ${counted(lines.length - count, 'more line')}: ${next}.`;
    return [head, body || (offset > 0 && `There is nothing at offset ${offset}.`), more].filter(Boolean).join('\n');
  };
  // Later pages are only more of the same content.
  if (offset > 0) return page(largestFitting(1, lines.length, budget, page));

  const whole = page(lines.length);
  const context = (listed: number): string =>
    contextOf(view, listed, lines.length > 0 && !fits(whole, budget), audience);
  const share = { bytes: budget.bytes * CONTEXT_SHARE, lines: budget.lines * CONTEXT_SHARE };
  const spare = remaining(budget, `${whole}\n`);
  const room = { bytes: Math.max(share.bytes, spare.bytes), lines: Math.max(share.lines, spare.lines) };
  const tail = context(largestFitting(1, MAX_LISTED, room, context));
  const source = page(largestFitting(1, lines.length, remaining(budget, tail && `${tail}\n`), page));
  return tail ? `${source}\n\n${tail}` : source;
}

function fitted(line: string, budget: Budget): string {
  if (budget.bytes === Infinity || Buffer.byteLength(line) <= MAX_LINE_BYTES) return line;
  const head = clip(line, MAX_LINE_BYTES / 3);
  return `${head} [${counted(line.length - head.length + 1, 'more character')}: read this line in the file]`;
}

function titleOf({ target, root, zoomLevel }: CodeView): string {
  if (zoomLevel === 'wide') return `Outline of ${target.path} in ${root}`;
  if (zoomLevel !== 'ultra-wide') return `${describeRef(target)} in ${root}`;
  return `Folder ${target.drilldownID?.endsWith('/') ? target.path : posix.dirname(target.path)}/ in ${root}`;
}

function contextOf(
  view: CodeView & Background,
  listed: number,
  isPaged: boolean,
  audience: CodeRenderOptions['audience'],
): string {
  const {
    target,
    callers,
    callerCount,
    indirectCallers,
    indirectCallerCount,
    callees,
    unresolved,
    memories,
    zoomLevel,
  } = view;
  if (zoomLevel === 'macro') return '';
  const related = (relation: RelatedRef['relation']): RelatedRef[] =>
    view.related.filter((ref) => ref.relation === relation);
  const section = (title: string, refs: readonly RelatedRef[], total = refs.length, rest = ''): string | false => {
    const lines = refs.slice(0, listed).map((ref) => `  ${neighbourLine(ref)}`);
    if (total > lines.length) lines.push(`  … and ${total - lines.length} more${rest}`);
    return total > 0 && [`${title} (${total}):`, ...lines].join('\n');
  };
  const paths = (title: string, refs: readonly Ref[]): string | false =>
    refs.length > 0 &&
    `${title}: ${someOf(
      refs.map((ref) => ref.path + idSuffix(ref)),
      listed,
    )}`;
  const isCallable =
    zoomLevel !== 'wide' && zoomLevel !== 'ultra-wide' && /function|method|constructor/.test(target.kind);
  const inTrace = (direction: string): string =>
    `: ${audience === 'agent' ? `trace_code with direction "${direction}"` : `"fovea trace -d ${direction}"`} lists them all`;
  const inOutline = `: ${audience === 'agent' ? 'zoomLevel "wide"' : '--zoom-level wide'} lists them all`;
  const isMethod = target.kind === 'method';
  const sites = unresolved.map(({ path, line }) => `${path}:${line}`);
  const mayBeInUse = view.mentionCount + view.userCount + sites.length + related('base').length > 0 || view.mentionsCut;
  return [
    memories.slice(0, listed).map(memoryLine).join('\n'),
    audience === 'agent' && staleAdvice(memories.slice(0, listed)),
    section('Called by', callers, callerCount, inTrace('callers')),
    section('May be called, through what it implements, by', indirectCallers, indirectCallerCount, inTrace('impact')),
    isCallable &&
      callerCount + indirectCallerCount === 0 &&
      (mayBeInUse ? 'No call is bound to it, but it may still be in use.' : 'No known callers.'),
    sites.length > 0 &&
      `Calls of this name that could not be bound, and may be to it: ${someOf(sites, Math.min(listed, 5))}`,
    mentionLines(
      'Mentions of it that have no edge',
      view,
      worthShowing(view, Math.min(listed, MAX_MENTIONS), callerCount > 0),
    ).join('\n'),
    section('Used by', related('user'), view.userCount, inTrace('references')),
    section('Calls', callees, undefined, inTrace('callees')),
    section(isMethod ? 'Implements' : 'Inherits from', related('base')),
    section(isMethod ? 'Implemented by' : 'Subtypes', related('implementer'), undefined, inTrace('implementations')),
    isPaged && section('Members', related('member'), undefined, inOutline),
    related('container').map((ref) => `Part of ${describeRef(ref)}`)[0],
    paths('Imports', related('import')),
    paths('Imported by', related('importer')),
    ...backgroundLines(view, listed),
  ]
    .filter(Boolean)
    .join('\n');
}

function neighbourLine(ref: RelatedRef): string {
  const where = ref.line ? `${ref.path}:${ref.line}` : locationOf(ref);
  const detail = ref.callSite ?? ref.signature;
  const name = isFileRef(ref) ? '' : `${ref.qualifiedName} `;
  return `${name}${where}${idSuffix(ref)}${ref.confidence === 'likely' ? ' (likely)' : ''}${detail ? `\n    ${detail}` : ''}`;
}
