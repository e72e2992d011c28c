import { createHash } from 'node:crypto';
import { oneLine } from '../../common/text.js';
import { STOP_WORDS, type Token, wordsOf } from '../../retrieval/tokens.js';

/** Part of every vector's key. Raise it when the same digest would be embedded differently. */
const DIGEST_VERSION = 1;
export const DIGEST_MAX_TOKENS = 96;
const MAX_WORDS = 80;
const MAX_DOC_CHARACTERS = 200;

/** Words of syntax, which say nothing of what a definition does. */
const SYNTAX_WORDS =
  `abstract async await bool boolean break case catch char class const continue def defp default elif else end enum err
  export extends false fi final finally float fn fun func function impl implements import instanceof int interface let
  local mut new nil none not null override package param private protected pub public readonly return returns self static
  str string struct super switch throws true try typeof uint undefined usize val var void while`.split(/\s+/);
const SILENT_WORDS = new Set([...STOP_WORDS, ...SYNTAX_WORDS]);

/** A word is all digits or has none. */
const isNumber = (word: string): boolean => word.charCodeAt(0) <= 57;

/**
 * What is embedded in place of source: the name, the start of the doc comment, then each distinct word of the body.
 * It is several times shorter than the source, so as many times faster to embed, and it ranks better.
 */
export function codeDigest(title: string, doc: string, body: readonly Token[]): string {
  const summary = oneLine(doc.slice(0, MAX_DOC_CHARACTERS * 2)).slice(0, MAX_DOC_CHARACTERS);
  const titleWords = wordsOf(title);
  const seen = new Set([...titleWords, ...wordsOf(summary)]);
  const rest: string[] = [];
  for (const { words } of new Set(body)) {
    if (seen.size >= MAX_WORDS) break;
    for (const word of words) {
      if (word.length < 2 || seen.size >= MAX_WORDS || seen.has(word) || SILENT_WORDS.has(word) || isNumber(word))
        continue;
      seen.add(word);
      rest.push(word);
    }
  }
  return [titleWords.join(' '), summary, rest.join(' ')].filter(Boolean).join('. ');
}

/** Prose is what the model was trained on, so it goes in as written. */
export function proseDigest(title: string, body: string): string {
  const text = oneLine(body.slice(0, 2000).replace(/\]\([^)\s]*\)|[#*`|>[\]=]|-{2,}/g, ' '));
  return `${title}. ${text.slice(0, 450)}`;
}

export function vectorKey(digest: string): string {
  return createHash('sha256').update(`${DIGEST_VERSION} ${digest}`).digest('base64url').slice(0, 16);
}
