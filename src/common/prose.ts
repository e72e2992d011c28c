import { oneLine } from './text.js';

const MAX_LINE_LENGTH = 5000;

/** The lines of a text that are prose: no code, quotations, tables or headings. */
function proseIn(text: string): string[] {
  let isFenced = false;
  const lines: string[] = [];
  let isOpen = false;
  for (const line of text.split(/\r?\n/)) {
    const isFence = /^\s*(?:```|~~~)/.test(line);
    if (isFence) isFenced = !isFenced;
    const isItem = /^\s*(?:[-*•+]|\d+[.)]) /.test(line);
    const isOther = /^\s*(?:[>|#$]|\/[/*]|$)/.test(line) || (!isItem && /^(?: {4}|\t)/.test(line));
    if (isFence || isFenced || isOther || line.length > MAX_LINE_LENGTH) {
      isOpen = false;
      continue;
    }
    const plain = oneLine(line.replace(/^\s*(?:[-*•+]|\d+[.)]) (?:\[.\] )?/, '').replace(/\*\*([^*]+)\*\*/g, '$1'));
    // A sentence that was wrapped goes on in lower case.
    lines.push(isOpen && !isItem && /^[a-z`(]/.test(plain) ? `${lines.pop()} ${plain}` : plain);
    isOpen = !/[.!?]$/.test(plain) && (lines.at(-1)?.length ?? 0) < MAX_LINE_LENGTH;
  }
  return lines;
}

/** The sentences of a Markdown text's prose. */
export function sentencesIn(text: string): string[] {
  return proseIn(text).flatMap((line) => line.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc|cf)\.) /));
}
