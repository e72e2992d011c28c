// A search's filters as they are given: several values in one, absolute paths, and advice when nothing can pass.

import { isAbsolute } from 'node:path';
import { looksLikeRegex } from '../../common/glob.js';
import { clip } from '../../common/text.js';
import type { Chunk } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { withinRoot } from '../lookup/paths.js';
import { type CodeFilters, isOfLanguage, pathMatcher } from './file-filters.js';

/** Splits at commas, but not at those of `{a,b}`. */
function listIn(text = ''): string[] {
  return (text.match(/(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^,])+/g) ?? []).flatMap((item) => item.trim() || []);
}

/** A path must match one of the plain patterns, if there are any, and none of those with a `!`. */
function matcherOf(root: string, filePattern?: string): (path: string) => boolean {
  const fromRoot = (pattern: string): string => {
    const inside = isAbsolute(pattern) ? withinRoot(root, pattern) : undefined;
    return inside === undefined ? pattern : `./${inside}`;
  };
  const patterns = listIn(filePattern);
  const matchers = (isExcluded: boolean): ((path: string) => boolean)[] =>
    patterns
      .filter((pattern) => pattern.startsWith('!') === isExcluded)
      .map((pattern) => pathMatcher(fromRoot(pattern.replace(/^!+/, '')) || '**'));
  const [wanted, excluded] = [matchers(false), matchers(true)];
  return (path) =>
    path === filePattern ||
    ((wanted.length === 0 || wanted.some((matches) => matches(path))) && !excluded.some((matches) => matches(path)));
}

/** Whether a chunk passes every filter. Each file is judged once. */
export function filterOf(
  root: string,
  { language, filePattern, definitionTypes }: CodeFilters,
): (chunk: Chunk) => boolean {
  const kinds = new Set(definitionTypes);
  const isOfKind = (chunk: Chunk): boolean => kinds.size === 0 || kinds.has(chunk.definition.kind);
  if (!language && !filePattern) return isOfKind;
  const languages = listIn(language);
  const matchesPath = matcherOf(root, filePattern);
  const verdicts = new Map<string, boolean>();
  return (chunk) => {
    const { file } = chunk;
    if (!verdicts.has(file.path)) {
      const isOfAny = languages.length === 0 || languages.some((each) => isOfLanguage(file, each));
      verdicts.set(file.path, isOfAny && matchesPath(file.path));
    }
    return verdicts.get(file.path) === true && isOfKind(chunk);
  };
}

/** Said even when there are hits: a regular expression may match a few files by chance, or exclude none. */
export function regexNotes({ filePattern }: CodeFilters): string[] {
  const isRegex = listIn(filePattern).some((pattern) => looksLikeRegex(pattern.replace(/^!+/, '')));
  return isRegex ? ['"filePattern" is read as a glob, not as a regular expression: * is any text in a name.'] : [];
}

/** Tells a filter that can match nothing from a query that matched nothing. */
export function filterNotes(root: string, projects: readonly Project[], filters: CodeFilters): string[] {
  const { language, filePattern = '' } = filters;
  if (!language && !filePattern && !filters.definitionTypes?.length) return [];
  const files = projects.flatMap(({ index }) => index.files().filter(({ chunkCount }) => chunkCount > 0));
  const passesAny = (some: CodeFilters): boolean => {
    const accept = filterOf(root, some);
    return projects.some(({ index }) => index.files().some((file) => index.someChunk(file, accept)));
  };
  // Fields have no chunks to try the filter on.
  const definitionTypes = filters.definitionTypes?.includes('field') ? undefined : filters.definitionTypes;
  if (files.length === 0 || passesAny({ ...filters, definitionTypes })) return [];
  if (!passesAny({ language })) {
    const present = [...new Set(files.map((file) => file.language))].sort();
    return [`No indexed file is in "${language}". The languages here are: ${present.join(', ')}.`];
  }
  if (passesAny({ filePattern })) return ['No indexed code passes the filters together, whatever the query.'];
  const loose = `*${filePattern}*`;
  const advice =
    /^[\w.-]+$/.test(filePattern) && passesAny({ filePattern: loose })
      ? `Try "${loose}".`
      : 'It is a glob, such as "src/**/*.{ts,tsx}".';
  return [`No indexed file matches filePattern "${clip(filePattern, 100)}". ${advice}`];
}
