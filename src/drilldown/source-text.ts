import { clip } from '../common/text.js';

const LEAD_IN = 40;

/** Lines with their numbers, exactly as they are in the file. */
export function numbered(lines: readonly string[], firstLine: number): string {
  const width = String(firstLine + lines.length - 1).length;
  return lines.map((line, i) => `${String(firstLine + i).padStart(width)}|${line && ` ${line}`}`).join('\n');
}

/** For reading rather than copying: shared indentation is dropped and very long lines are cut around what is `sought`. */
export function numberedCompactly(
  lines: readonly string[],
  firstLine: number,
  maxLength: number,
  sought: readonly string[] = [],
): string {
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return numbered(
    lines.map((line) =>
      clipAround(line.slice(shared).trimEnd(), sought.find((text) => line.includes(text)) ?? '', maxLength),
    ),
    firstLine,
  );
}

/** A long line is shown from just before `sought`, if it would otherwise be cut off. */
export function clipAround(line: string, sought: string, maxLength: number): string {
  const at = line.indexOf(sought);
  const isFar = at > LEAD_IN && at + sought.length > maxLength - 20 && line.length > maxLength;
  return clip(isFar ? `…${line.slice(at - LEAD_IN).toWellFormed()}` : line, maxLength);
}

/** The first few items, and a count of the rest. */
export function someOf(items: readonly string[], shown: number, total = items.length): string {
  const head = items.slice(0, shown);
  return `${head.join(', ')}${total > head.length ? ` and ${total - head.length} more` : ''}`;
}
