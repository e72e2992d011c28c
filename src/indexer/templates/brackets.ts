import { breaksIn } from './translation.js';

const STRING = /"(?:[^"\\\n]|\\.){0,2000}"|(?<!\w)'(?:[^'\\\n]|\\.){0,2000}'|`(?:[^`\\]|\\[\s\S]){0,20000}`/;
const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)|(?<![:\\])\/\/.*/;
const TOKEN = new RegExp(`${STRING.source}|${COMMENT.source}|[()[\\]{}]`, 'g');
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** The offset of the bracket that closes the one at an offset, in a language of C's family; -1 if none does. */
export function closingOf(text: string, offset: number): number {
  const opener = text[offset] ?? '';
  let depth = 0;
  TOKEN.lastIndex = offset;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    if (token[0] === opener) depth++;
    else if (token[0] === CLOSERS[opener] && --depth === 0) return token.index;
  }
  return -1;
}

/**
 * Code that can stand between other code without harming it: its comments are gone, and if its brackets do not match,
 * so is the rest.
 */
export function contained(code: string): string {
  const expected: string[] = [];
  let isBroken = false;
  const kept = code.replace(TOKEN, (token) => {
    if (token.length > 1) return token.startsWith('/') ? breaksIn(token) : token;
    if (CLOSERS[token]) expected.push(CLOSERS[token]);
    else isBroken ||= expected.pop() !== token;
    return token;
  });
  return isBroken || expected.length > 0 ? '' : kept;
}

/** The code with spaces in place of what its strings hold, so that a search finds only code. */
export function withoutStrings(code: string): string {
  return code.replace(new RegExp(STRING, 'g'), (text) => text.replace(/(?!^)[^\n](?!$)/g, ' '));
}
