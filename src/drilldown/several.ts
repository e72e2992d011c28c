// For a call that opens several things at once.
import { bareReference, parseCodeId, parseCommitId, parseMemoryId } from '../model/ids.js';
import { type Budget, cutToFit, remaining } from './budget.js';

/** Not a comma in `path:12,19`, nor one between brackets, as in a signature. */
const SEPARATOR = /\n|,(?!\d+(?:[,\s:]|$))(?![^()<>[\]]*(?:[)\]]|(?<! )>))/;

const isId = (text: string): boolean =>
  [parseCodeId, parseMemoryId, parseCommitId].some((parse) => parse(bareReference(text)));

/** The references in a list. A line that was copied from a reply, with its ID at the end, is one. */
export function referencesIn(text: string): string[] {
  // Python's frames have commas of their own.
  if (/^File "[^"]+", line \d+(?:, in \S+)?$/.test(text)) return [text];
  const words = text.split(/[\s,]+/).filter(Boolean);
  const parts = words.every(isId) ? words : text.split(SEPARATOR).flatMap((part) => part.trim() || []);
  const isCopied = isId(text) && parts.filter(isId).length === 1 && parts.at(-1)?.includes(' ');
  return isCopied || parts.length < 2 ? [text] : [...new Set(parts)];
}

/** Each part gets an equal share of the room, and what the short ones leave goes to the long ones. */
export function renderInShares(parts: readonly ((budget: Budget) => string)[], budget: Budget): string {
  const bySize = parts
    .map((render, position) => ({ render, position, size: render(budget).length }))
    .sort((a, b) => a.size - b.size);
  const texts: string[] = [];
  let left = budget;
  for (const [done, { render, position }] of bySize.entries()) {
    const waiting = parts.length - done;
    const share = { bytes: Math.floor(left.bytes / waiting) - 2, lines: Math.floor(left.lines / waiting) - 1 };
    texts[position] = cutToFit(render(share), share);
    left = remaining(left, `${texts[position]}\n`);
  }
  return texts.join('\n\n');
}
