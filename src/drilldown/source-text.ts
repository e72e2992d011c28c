import { clip } from '../common/text.js';

/** Lines with their numbers, exactly as they are in the file. */
export function numbered(lines: readonly string[], firstLine: number): string {
  const width = String(firstLine + lines.length - 1).length;
  return lines.map((line, i) => `${String(firstLine + i).padStart(width)}|${line && ` ${line}`}`).join('\n');
}

/** For reading rather than copying: shared indentation is dropped and very long lines are cut. */
export function numberedCompactly(lines: readonly string[], firstLine: number, maxLength: number): string {
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return numbered(
    lines.map((line) => clip(line.slice(shared).trimEnd(), maxLength)),
    firstLine,
  );
}

/** The first few items, and a count of the rest. */
export function someOf(items: readonly string[], shown: number, total = items.length): string {
  const head = items.slice(0, shown);
  return `${head.join(', ')}${total > head.length ? ` and ${total - head.length} more` : ''}`;
}
