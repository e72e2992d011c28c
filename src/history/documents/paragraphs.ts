export interface Paragraph {
  startLine: number;
  endLine: number;
  text: string;
}

/** Short paragraphs and list items are joined up to this length, so that a passage can be read alone. */
const TARGET_LENGTH = 500;
const MAX_LENGTH = 2000;
const HEADING = /^ {0,3}#{1,6}\s|^([=~^-])\1{2,}\s*$/;
const ITEM = /^\s*(?:[-*+]|\d+\.)\s|^\|/;

/** Cuts some lines of a document at blank lines and list items, leaving headings out. */
export function paragraphsOf(lines: readonly string[], range: Omit<Paragraph, 'text'>): Paragraph[] {
  const blocks: Paragraph[] = [];
  for (let line = range.startLine; line <= range.endLine; line++) {
    const text = lines[line - 1] ?? '';
    if (!text.trim() || HEADING.test(text)) continue;
    const last = blocks.at(-1);
    if (last?.endLine === line - 1 && !ITEM.test(text)) extend(last, text, line);
    else blocks.push({ startLine: line, endLine: line, text });
  }
  const paragraphs: Paragraph[] = [];
  for (const block of blocks) {
    const last = paragraphs.at(-1);
    if (last && last.text.length + block.text.length <= TARGET_LENGTH) extend(last, block.text, block.endLine);
    else paragraphs.push(block);
  }
  return paragraphs.map((each) => ({ ...each, text: each.text.slice(0, MAX_LENGTH).toWellFormed() }));
}

function extend(paragraph: Paragraph, text: string, endLine: number): void {
  paragraph.text += `\n${text}`;
  paragraph.endLine = endLine;
}
