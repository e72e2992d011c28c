import { stemmer } from 'stemmer';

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

const cache = new Map<string, Token>();

function analyse(raw: string): Token {
  if (STARTS_CJK.test(raw)) {
    const characters = [...raw];
    const pairs = characters.slice(1).map((character, i) => characters[i] + character);
    return { words: [raw], terms: [...characters, ...pairs] };
  }
  if (raw.length > MAX_TOKEN_LENGTH) return { words: [], terms: [] };
  const plain = NON_ASCII.test(raw) ? raw.normalize('NFKD').replace(/[\u0300-\u036f]/g, '') : raw;
  const words = (plain.match(WORD) ?? []).map((word) => word.toLowerCase());
  const terms = words.map((word) => stemmer(word));
  if (words.length > 1) terms.push(stemmer(words.join('')));
  return { words, terms };
}

/** The identifiers and words of a text, as written. */
export function rawTokens(text: string): string[] {
  return (NON_ASCII.test(text) ? text.normalize('NFC').match(TOKEN) : text.match(ASCII_TOKEN)) ?? [];
}

export function tokenOf(raw: string): Token {
  let token = cache.get(raw);
  if (!token) {
    // A match is a slice that keeps its whole file alive; the cache holds a copy instead.
    const copy = Buffer.from(raw).toString();
    if (cache.size >= MAX_CACHED_TOKENS) cache.clear();
    token = analyse(copy);
    cache.set(copy, token);
  }
  return token;
}

/** For after a long job, whose rare words would otherwise stay in memory. */
export function forgetTokens(): void {
  cache.clear();
}

export function tokensOf(text: string): Token[] {
  return rawTokens(text).map(tokenOf);
}

/** Written as loops because `flatMap` is several times slower, and every indexed word passes through here. */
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
export function packTerms(terms: Iterable<string>): string {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const packed: string[] = [];
  counts.forEach((count, term) => {
    packed.push(count === 1 ? term : `${term}:${count}`);
  });
  return packed.join(' ');
}
