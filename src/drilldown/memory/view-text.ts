import { clip, oneLine } from '../../common/text.js';
import type { HistoryEvent } from '../../memory/core/history.js';
import { nameKey, namesOf } from '../../model/knowledge.js';
import { type ListedMemory, labelsOf } from '../../model/memory-labels.js';
import { localTime } from '../../model/times.js';
import { anchoredCodeLines, anchorLines, freshnessAdvice } from '../anchor-text.js';
import { type Budget, fits, largestFitting } from '../budget.js';
import { entityLine, relationshipLine } from './knowledge-text.js';
import { indented, memoryLine } from './memory-text.js';
import type { MemoryView, MemoryViewRequest, Relation } from './view.js';

const MAX_EVENTS = 10;
const MAX_ENTITY_LINES = 20;
const CODE_LINES = { most: 200, share: 0.7 };
const PREVIEW = { least: 60, most: 500 };

export function eventLine({ at, action, actor, author, changes }: HistoryEvent, length: number): string {
  const shown = (value: unknown): string => clip(JSON.stringify(value), length);
  const details = Object.entries(changes).map(([field, { from, to }]) => `${field} ${shown(from)} → ${shown(to)}`);
  return `${localTime(at)} ${action} by ${oneLine(author ? `${author} (${actor})` : actor)}${details.length > 0 ? `: ${details.join('; ')}` : ''}`;
}

export function versionLine(version: string): string {
  return `To change or confirm only what you see here, pass version "${version}".`;
}

/** A memory's heading and as much of its text as fits. `frame` puts them among the rest of the reply. */
export function renderWhole(
  memory: ListedMemory,
  content: string,
  offset: number,
  budget: Budget,
  frame: (block: string) => string = (block) => block,
): string {
  const heading = `${memory.drilldownID ?? memory.id} ${labelsOf(memory)}`;
  return paged(content, offset, budget, (text) => frame(`${heading}\n${indented(text)}`));
}

/** As much of a text as fits. `goesOn` names the call that gives the rest. */
export function paged(
  content: string,
  offset: number,
  budget: Budget,
  frame: (text: string) => string,
  goesOn = 'drill_down',
): string {
  if (content.length <= budget.bytes && fits(frame(content), budget)) return frame(content);
  const upTo = (length: number): string => {
    const text = content.slice(0, length).replace(/[\ud800-\udbff]$/, '');
    const left = content.length - text.length;
    return `${frame(text)}\n… ${left} more characters: ${goesOn} with offset ${offset + text.length} goes on.`;
  };
  return upTo(largestFitting(2, Math.min(content.length - 1, budget.bytes), budget, upTo));
}

/** Those that the graph has get a line each. Others are only names on the memory. */
function entityLines({ target, entities, relationships }: MemoryView, length: number): string[] {
  const known = new Set(entities.flatMap(namesOf).map(nameKey));
  const bare = target.entities.filter((name) => !known.has(nameKey(name)));
  if (entities.length + bare.length === 0) return [];
  const lines = [...entities.map(entityLine), ...relationships.map(relationshipLine)];
  return [
    `Entities: ${clip(oneLine(bare.join(', ')), length)}`.trimEnd(),
    ...lines.slice(0, MAX_ENTITY_LINES).map((line) => `  ${clip(line, length)}`),
    ...(lines.length > MAX_ENTITY_LINES ? [`  … and ${lines.length - MAX_ENTITY_LINES} more: see memory_graph.`] : []),
  ];
}

export function renderMemoryView(
  view: MemoryView,
  { level, offset = 0 }: Omit<MemoryViewRequest, 'reference'>,
  budget: Budget,
): string {
  const { target, content, related, history = [], nextOffset } = view;
  if (level === 'macro') return paged(content, offset, budget, (text) => text);
  const code = view.anchoredCode?.length ? view.anchoredCode : undefined;
  const codeText = (lines: number): string => anchoredCodeLines(code ?? [], lines).join('\n');
  const codeRoom = { bytes: budget.bytes * CODE_LINES.share, lines: budget.lines * CODE_LINES.share };
  const anchors = code
    ? [codeText(largestFitting(0, CODE_LINES.most, codeRoom, codeText))]
    : anchorLines(target.anchors);
  const framed = (length: number, block: string): string => {
    const section = (title: string, ...relations: Relation[]): string[] => {
      const lines = related
        .filter(({ relation }) => relations.includes(relation))
        .map((memory) => memoryLine(memory, length));
      return lines.length > 0 ? [`${title}:`, ...lines] : [];
    };
    const isWide = level === 'wide' || level === 'ultra-wide';
    const events = history.slice(0, MAX_EVENTS).map((event) => eventLine(event, Math.min(length, 200)));
    return [
      ...section('Before it', 'before'),
      ...(related.some(({ relation }) => relation === 'before') ? ['This one:'] : []),
      block,
      ...(offset === 0 ? [...anchors, freshnessAdvice(target.freshness, level === 'close')] : []),
      !isWide && offset === 0 && versionLine(target.version),
      ...entityLines(view, length),
      target.reasoning && `Kept because: ${clip(oneLine(target.reasoning), length)}`,
      ...section('After it', 'after'),
      ...section('Replaced by', 'replaced by'),
      ...section('Replaces', 'replaces'),
      ...section('Written from', 'source'),
      ...section('Summaries', 'summary'),
      ...section('On the same topic', 'similar'),
      ...(events.length > 0 ? ['History:', ...events] : []),
      history.length > MAX_EVENTS && `${history.length - MAX_EVENTS} earlier changes: see memory_history.`,
      isWide && related.length === 0 && `There is no other memory ${level === 'wide' ? 'around it' : 'on its topic'}.`,
      nextOffset !== null && `More: offset ${nextOffset}.`,
    ]
      .filter(Boolean)
      .join('\n');
  };
  const whole = `${target.drilldownID} ${labelsOf(target)}\n${indented(content.slice(0, budget.bytes))}`;
  const length = largestFitting(PREVIEW.least, PREVIEW.most, budget, (preview) => framed(preview, whole));
  return renderWhole(target, content, offset, budget, (block) => framed(length, block));
}
