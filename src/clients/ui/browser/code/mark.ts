import type { CodeView } from '../../../../drilldown/code/view.js';
import { route } from '../route.js';
import type { Visit } from '../visit.js';
import { type Excerpt, findLine, followLine } from './follow-line.js';

/** The lines that an address points at. `name` is what a call site calls. */
export interface Mark {
  line: number;
  endLine?: number;
  name?: string;
}

/** The text in which each visit last saw its mark. */
const seenIn = new WeakMap<Visit, Excerpt & { content: string }>();

/** Where a mark is in the code as it is now. Undefined while its line is gone. */
export function placeMark({ content, contentStartLine: first = 1 }: CodeView, mark: Mark): Mark | undefined {
  // A range is of the file, whatever its lines come to hold.
  if (mark.endLine) return mark;
  const { visit } = route.value;
  const [before, { line: last = mark.line, text } = {}] = [seenIn.get(visit), visit.marked];
  if (before?.content === content && before.first === first) return { line: last };
  const now = { content, first, lines: content.split('\n') };
  // A link that is followed for the first time is believed, since a call may go by another name.
  const line = before
    ? followLine(before, now, last, mark.name)
    : (findLine(now, last, text, mark.name) ?? (visit.marked ? undefined : last));
  // The earlier text is kept, so that the mark comes back when the edit is undone.
  if (line === undefined) return undefined;
  seenIn.set(visit, now);
  visit.marked = { line, text: now.lines[line - first]?.trim() ?? '' };
  return { line };
}
