export const REDACTED = '[REDACTED]';

export interface Span {
  start: number;
  end: number;
}

/** Like `matchAll`, which copies its pattern on every call: most of the cost for a text as short as a tag. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** `$VAR`, `${VAR}`, `$(command)`, `{{ value }}`, `#{value}`, `%VAR%`, `%s`, `<your key>` and `[REDACTED]`. */
const REFERENCE =
  /^\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d)(?![\w$!@#%^&*])|[$#]\{|\$\(|\{\{|\\\(|^\{[\w.]*\}|^%(?:\w+%|\(\w+\)s|[sdvq](?!\w))|^<|^\[.*\]$|\[REDACTED/;
const MASK = /^[\s*x•.…_#?-]*$|\*{3}|x{5}|\.{3}|…/i;
const STAND_IN =
  /^(?:your|my|some|the|an?|new|old|test|fake|dummy|sample|example)?[-_ ]?(?:(?:api|access|auth|db|client|secret)[-_ ]?)?(?:pass(?:word|wd|phrase)?|pwd?|token|key|value)$|^(?:client|app|api|jwt)[-_]?secret$|^(?:your|insert|enter|replace)[-_ ]|[-_ ]here$|^(?:change[-_]?(?:me|it)|placeholder|redacted|example|todo|tbd|n\/a|null|nil|none|undefined|true|false)$/i;

/** Whether a value only shows where a secret would go. */
export function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || MASK.test(value) || STAND_IN.test(value);
}

/** Whether a value reads as generated: it keeps switching between digits, capitals and small letters. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false;
  const sample = value.slice(0, 200);
  const pieces = sample.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const numbers = pieces.filter((piece) => /^\d/.test(piece)).length;
  const meanLength = pieces.join('').length / pieces.length;
  return pieces.length >= 4 && (meanLength < 2.8 || (numbers >= 3 && meanLength < 5));
}
