import { diffArrays } from 'diff';

/** Lines of a file, and the number of the first. */
export interface Excerpt {
  lines: string[];
  first: number;
}

const MAX_EDITS = 2000;

const holds = (line: string, name: string): boolean =>
  line.split(/[^\p{L}\p{N}_$]+/u).includes(name.replace(/^\W+|[?!=]$/g, ''));

const nearest = (lines: number[], line: number): number | undefined =>
  lines.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0];

/** For when the earlier text is not known: the nearest line that reads `text`, or else that holds `name`. */
export function findLine({ lines, first }: Excerpt, line: number, text?: string, name?: string): number | undefined {
  const where = (test: (each: string) => unknown): number | undefined =>
    nearest(
      lines.flatMap((each, at) => (test(each) ? first + at : [])),
      line,
    );
  return where((each) => each.trim() === text) ?? where((each) => name && holds(each, name));
}

/** Where a line is after an edit. One that was rewritten or moved is known by `name`; another call of that name is not it. */
export function followLine(before: Excerpt, after: Excerpt, line: number, name?: string): number | undefined {
  const trimmed = ({ lines }: Excerpt): string[] => lines.map((text) => text.trim());
  const parts = diffArrays(trimmed(before), trimmed(after), { maxEditLength: MAX_EDITS }) ?? [];
  const text = before.lines[line - before.first]?.trim();
  const written: number[] = [];
  let [old, now, near] = [before.first, after.first, after.first];
  for (const { added, removed, value } of parts) {
    const holdsIt = !added && line >= old && line < old + value.length;
    if (holdsIt && !removed) return now + line - old;
    if (holdsIt) near = now + line - old;
    if (added)
      written.push(...value.flatMap((each, at) => (each === text || (name && holds(each, name)) ? now + at : [])));
    if (!added) old += value.length;
    if (!removed) now += value.length;
  }
  return nearest(written, near);
}
