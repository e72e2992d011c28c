// csv-parse cannot go on after a quote that is never closed: the rows below would be lost, or merged into one.

export const DELIMITERS = [',', ';', '\t', '|'];
const CELL_ENDS = new Map(DELIMITERS.map((delimiter) => [delimiter, new RegExp(`[${delimiter}\\r\\n]`)]));

export interface Cells {
  /** Absent when the record opens a quote that nothing closes. `end` is then the end of its first line. */
  cells?: string[];
  end: number;
}

/** Splits the record at the start of `text`. Undefined when more text is needed. */
export function splitRecord(text: string, delimiter: string, atEnd: boolean): Cells | undefined {
  const cells: string[] = [];
  const endsCell = (position: number): boolean =>
    position >= text.length || text[position] === delimiter || text[position] === '\n' || text[position] === '\r';
  const pastSpaces = (position: number): number => {
    while (text[position] === ' ') position++;
    return position;
  };

  for (let start = 0; ; ) {
    let end = start;
    let cell: string | undefined;
    const quote = pastSpaces(start);
    if (text[quote] === '"') {
      const close = closingQuote(text, quote);
      if (close < 0 && !atEnd) return undefined;
      const inside = text.slice(quote + 1, close < 0 ? undefined : close);
      if (close >= 0 && endsCell(pastSpaces(close + 1))) {
        cell = inside.replaceAll('""', '"');
        end = pastSpaces(close + 1);
      } else if (close < 0 || /[\r\n]/.test(inside)) {
        return { end: quote + 1 + (/^[^\r\n]*/.exec(inside)?.[0].length ?? 0) };
      }
      // Otherwise the quotes are part of the text, as in: "Fast" means 20 ms
    }
    if (!endsCell(end)) {
      const length = text.slice(end).search(CELL_ENDS.get(delimiter) ?? /[\r\n]/);
      end = length < 0 ? text.length : end + length;
    }
    if (end + 1 >= text.length && !atEnd) return undefined;
    cells.push(cell ?? text.slice(start, end).trim());
    if (text[end] !== delimiter) return { cells, end: end + (text.startsWith('\r\n', end) ? 2 : 1) };
    start = end + 1;
  }
}

function closingQuote(text: string, open: number): number {
  let quote = text.indexOf('"', open + 1);
  while (quote >= 0 && text[quote + 1] === '"') quote = text.indexOf('"', quote + 2);
  return quote;
}
