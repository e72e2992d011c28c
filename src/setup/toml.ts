// Edits TOML a statement at a time, so that comments and the rest of the file keep their bytes.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { FoveaError } from '../common/errors.js';

type TomlPath = readonly string[];

interface Statement {
  /** With its line end. */
  text: string;
  kind: 'header' | 'pair' | 'comment' | 'blank';
  /** A header's table, or a pair's table and then its key. */
  path: TomlPath;
}

function parsed(text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The parser's message goes on to quote the line, which may hold a password.
    const cause = (error as Error).message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '');
    throw new FoveaError('refused', `line ${error instanceof TomlError ? error.line : 1} is not valid TOML (${cause})`);
  }
}

const KEY = /^\s*\[*((?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'=\]])+)/;

function keysOf(statement: string): string[] {
  const keys: string[] = [];
  let table: unknown = parse(`${statement.match(KEY)?.[1]} = 0`);
  while (typeof table === 'object') {
    const [key, inner] = Object.entries(table as object)[0] as [string, unknown];
    keys.push(key);
    table = inner;
  }
  return keys;
}

function isWhole(text: string): boolean {
  try {
    return Boolean(parsed(text));
  } catch {
    return false;
  }
}

/** A string or list may span lines that look like anything, so a statement ends where it first parses. */
function statementsOf(text: string): Statement[] {
  parsed(text);
  const statements: Statement[] = [];
  let [pending, table]: [string, TomlPath] = ['', []];
  for (const line of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    pending += line;
    if (!isWhole(pending)) continue;
    const start = pending.trimStart().charAt(0);
    if (start === '[') table = keysOf(pending);
    if (start === '[') statements.push({ text: pending, kind: 'header', path: table });
    else if (start === '' || start === '#')
      statements.push({ text: pending, kind: start ? 'comment' : 'blank', path: [] });
    else statements.push({ text: pending, kind: 'pair', path: [...table, ...keysOf(pending)] });
    pending = '';
  }
  return statements;
}

const isUnder = (path: TomlPath, prefix: TomlPath): boolean => prefix.every((key, at) => path[at] === key);
const isSame = (a: TomlPath, b: TomlPath): boolean => a.length === b.length && isUnder(a, b);

export function readToml(text: string, path: TomlPath): unknown {
  return path.reduce<unknown>((table, key) => (table as Record<string, unknown> | undefined)?.[key], parsed(text));
}

/** Runs an edit on whole lines, and leaves the file ending as it did. */
function editLines(text: string, edit: (statements: Statement[], lineEnd: string) => string[]): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const isUnended = /[^\n]$/.test(text);
  const result = edit(statementsOf(isUnended ? text + lineEnd : text), lineEnd).join('');
  return isUnended ? result.replace(/\r?\n$/, '') : result;
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return stringify({ key: value }).trim().slice('key = '.length);
  const pairs = Object.entries(value).map(
    ([key, inner]) => `${/^[\w-]+$/.test(key) ? key : inline(key)} = ${inline(inner)}`,
  );
  return `{ ${pairs.join(', ')} }`;
}

/** The comment that ends each line of a statement, if any. A "#" starts one if the statement means the same without it. */
function commentsIn(statement: string): string[] {
  const lines = statement.trimEnd().split(/\r?\n/);
  return lines.map((line, at) => {
    const start = [...line.matchAll(/\s*#/g)].find(({ index }) => {
      const cut = lines.with(at, line.slice(0, index)).join('\n');
      return isWhole(cut) && isDeepStrictEqual(parsed(cut), parsed(statement));
    });
    return start ? line.slice(start.index) : '';
  });
}

/** A pair on one line. Of the comments of the one that it replaces, the last stays behind it and the others go above. */
function pairOf(key: string, value: unknown, lineEnd: string, replaced = ''): string {
  const comments = commentsIn(replaced);
  const pair = `${key} = ${inline(value)}${comments.pop()}`;
  const indent = replaced.match(/^[ \t]*/)?.[0];
  return [...comments.filter(Boolean), pair].map((line) => indent + line.trimStart() + lineEnd).join('');
}

/** Sets one key of a table whose names need no quotes. A new table goes at the end. */
export function setToml(text: string, table: TomlPath, key: string, value: unknown): string {
  const path = [...table, key];
  if (JSON.stringify(readToml(text, path)) === JSON.stringify(value)) return text;
  const result = editLines(text, (statements, lineEnd) => {
    const lines = statements.map((statement) => statement.text);
    const existing = statements.findIndex((statement) => statement.kind === 'pair' && isSame(statement.path, path));
    const pair = pairOf(key, value, lineEnd, lines[existing]);
    if (existing >= 0) return lines.with(existing, pair);
    const header = statements.findIndex((statement) => statement.kind === 'header' && isSame(statement.path, table));
    if (header < 0 && table.length > 0) return [...lines, text && lineEnd, `[${table.join('.')}]${lineEnd}`, pair];
    const next = statements.findIndex((statement, at) => at > header && statement.kind === 'header');
    const last = statements.slice(0, next < 0 ? undefined : next).findLastIndex(({ path }) => path.length > 0);
    return lines.toSpliced(last < 0 && next < 0 ? lines.length : last + 1, 0, pair);
  });
  if (isWhole(result)) return result;
  throw new FoveaError('refused', `"${path.join('.')}" cannot be set, since part of it is not a table of its own`);
}

/** Removes a table with its subtables, and the blank line before each. Comments stay. */
export function removeToml(text: string, table: TomlPath): string {
  const result = editLines(text, (statements) =>
    statements
      .filter(({ kind, path }, at) => {
        const next = statements[at + 1];
        return !isUnder(kind === 'blank' && next?.kind === 'header' ? next.path : path, table);
      })
      .map((statement) => statement.text),
  );
  if (readToml(result, table) === undefined) return result;
  throw new FoveaError('refused', `"${table.join('.')}" cannot be removed, since it is not a table of its own`);
}
