import { stemmer } from 'stemmer';
import { StringTable } from './string-table.js';

const CJK = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
/** An identifier, or a run of a script that puts no spaces between its words. */
const TOKEN = new RegExp(`[${CJK}]+|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}_])+`, 'gu');
const ASCII_TOKEN = /\w+/g;
const NON_ASCII = /[\u0080-\uffff]/;
const STARTS_CJK = new RegExp(`^[${CJK}]`, 'u');
/** The words of an identifier: `parseHTTPHeaders2` is parse, HTTP, Headers, 2, and `URLs` stays whole. */
const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
const MAX_TOKEN_LENGTH = 80;
const MAX_CACHED_TOKENS = 50_000;

export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about an and any are as at be been being but by can could did do does for from had has have he her his how i if in
  into is it its me my of on or our s she should so than that the their them then there these they this those to us was
  we were what when where which who whose why will with would you your`.split(/\s+/),
);

export interface Token {
  /** Lower-case and unstemmed. */
  words: readonly string[];
  /** What the keyword index holds: each word's stem, and the stem of all the words joined. */
  terms: readonly string[];
}

const IS_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** Tokens by the numbers of their spellings, and the stems of their words. */
const emptyCache = () => ({ spellings: new StringTable(), tokens: [] as Token[], stems: new Map<string, string>() });
let cache = emptyCache();

function stemOf(word: string): string {
  const stem = cache.stems.get(word) ?? stemmer(word);
  cache.stems.set(word, stem);
  return stem;
}

function analyse(raw: string): Token {
  if (STARTS_CJK.test(raw)) {
    const characters = [...raw];
    const pairs = characters.slice(1).map((character, i) => characters[i] + character);
    return { words: [raw], terms: [...characters, ...pairs] };
  }
  if (raw.length > MAX_TOKEN_LENGTH) return { words: [], terms: [] };
  const plain = NON_ASCII.test(raw) ? raw.normalize('NFKD').replace(/[\u0300-\u036f]/g, '') : raw;
  const words = (plain.match(WORD) ?? []).map((word) => word.toLowerCase());
  const terms = words.map(stemOf);
  if (words.length > 1) terms.push(stemmer(words.join('')));
  return { words, terms };
}

/** The identifiers and words of a text, as written. */
export function rawTokens(text: string): string[] {
  return (NON_ASCII.test(text) ? text.normalize('NFC').match(TOKEN) : text.match(ASCII_TOKEN)) ?? [];
}

function tokenIn(text: string, start: number, end: number): Token {
  if (cache.tokens.length >= MAX_CACHED_TOKENS) forgetTokens();
  const { spellings, tokens } = cache;
  const number = spellings.numberOf(text, start, end);
  // A slice would keep its whole file alive, so the table's copy is analysed.
  tokens[number] ??= analyse(spellings.textOf(number));
  return tokens[number];
}

export function tokenOf(raw: string): Token {
  return tokenIn(raw, 0, raw.length);
}

/** For after a long job, whose rare words would otherwise stay in memory. */
export function forgetTokens(): void {
  cache = emptyCache();
}

/** Every indexed word passes through here, so those of an ASCII text are looked up where they stand. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 127) return rawTokens(text).map(tokenOf);
    if (IS_WORD_CHARACTER[code] === 1) continue;
    if (at > start) tokens.push(tokenIn(text, start, at));
    start = at + 1;
  }
  if (text.length > start) tokens.push(tokenIn(text, start, text.length));
  return tokens;
}

/** Written as loops because `flatMap` is several times slower. */
export function partsOf(tokens: readonly Token[], part: keyof Token): string[] {
  const parts: string[] = [];
  for (const token of tokens) for (const each of token[part]) parts.push(each);
  return parts;
}

export function wordsOf(text: string): string[] {
  return partsOf(tokensOf(text), 'words');
}

export function termsOf(text: string): string[] {
  return partsOf(tokensOf(text), 'terms');
}

/** The distinct terms to look up. Stop words are dropped unless there is nothing else. */
export function queryTerms(query: string): string[] {
  const tokens = rawTokens(query);
  const telling = tokens.filter((raw) => !STOP_WORDS.has(raw.toLowerCase()));
  const terms = (telling.length > 0 ? telling : tokens).flatMap((raw) => {
    const { terms } = tokenOf(raw);
    // Single characters are indexed only so that a one-character query can match.
    return STARTS_CJK.test(raw) && terms.length > 1 ? terms.slice([...raw].length) : terms;
  });
  return [...new Set(terms)];
}

/** A bag of terms as one compact string: `pars config:3`. */
export function packTerms(terms: readonly string[]): string {
  const positions = new Map<string, number>();
  const packed: string[] = [];
  const counts: number[] = [];
  for (const term of terms) {
    const at = positions.get(term);
    if (at !== undefined) (counts[at] as number)++;
    else {
      positions.set(term, packed.push(term) - 1);
      counts.push(1);
    }
  }
  for (let at = 0; at < packed.length; at++) if (counts[at] !== 1) packed[at] += `:${counts[at]}`;
  return packed.join(' ');
}
