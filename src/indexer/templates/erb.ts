import { type Translated, Translation } from './translation.js';

const TAG = /<%%|<%([=#-]*)([\s\S]*?)(?:-?%>|$)/g;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\[\s\S]){0,2000}"|'(?:[^'\\]|\\[\s\S]){0,2000}'|#(?!\{).*/g;

export function translateErb(text: string): Translated {
  const out = new Translation(text);
  for (const { 1: marks, 2: code, index } of text.matchAll(TAG)) {
    if (code === undefined || marks?.includes('#')) continue;
    // A comment ends with its tag, so it must not take in the next tag on its line.
    out.put(index, `${code.replace(STRING_OR_COMMENT, (token) => (token.startsWith('#') ? '' : token))};`);
  }
  return { code: out.code };
}
