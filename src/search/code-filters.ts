import { posix } from 'node:path';
import picomatch from 'picomatch';
import { FoveaError } from '../common/errors.js';
import type { IndexedFile } from './code-index.js';

export interface CodeFilters {
  language?: string;
  filePattern?: string;
  definitionTypes?: readonly string[];
}

const LANGUAGE_ALIASES = new Map(
  Object.entries({
    ts: 'typescript',
    js: 'javascript',
    py: 'python',
    golang: 'go',
    rs: 'rust',
    rb: 'ruby',
    kt: 'kotlin',
    md: 'markdown',
    yml: 'yaml',
    'c++': 'cpp',
    'c#': 'csharp',
    cs: 'csharp',
    c_sharp: 'csharp',
    sh: 'bash',
    shell: 'bash',
    ex: 'elixir',
  }),
);

/** Each wildcard multiplies the ways a path can be matched, so a glob with many could stall the daemon. */
const MAX_WILDCARDS_IN_A_NAME = 4;
const MAX_WILDCARDS = 10;

export function isOfLanguage(file: IndexedFile, language: string): boolean {
  const wanted = language.toLowerCase().replace(/^\./, '');
  return file.language === (LANGUAGE_ALIASES.get(wanted) ?? wanted) || file.path.toLowerCase().endsWith(`.${wanted}`);
}

/** A pattern matches at any depth unless it starts with `/` or `./`, and a folder stands for everything in it. */
export function pathMatcher(pattern: string): (path: string) => boolean {
  const wildcards = (text: string): number => text.match(/\*+/g)?.length ?? 0;
  if (
    wildcards(pattern) > MAX_WILDCARDS ||
    pattern.split(/[/,]/).some((name) => wildcards(name) > MAX_WILDCARDS_IN_A_NAME)
  ) {
    throw new FoveaError('invalid_argument', '"filePattern" has too many wildcards. Write it like "src/**/*.ts".');
  }
  if (pattern.startsWith('!')) {
    const matches = pathMatcher(pattern.replace(/^!+/, '') || '**');
    return (path) => !matches(path);
  }
  const isAnchored = /^\.?\//.test(pattern);
  const bare = posix.normalize(pattern).replace(/^\.?\/|\/$/g, '');
  if (bare === '' || bare === '.') return () => true;
  // Brackets and parentheses are common in the names of route files, so the pattern is also tried as plain text.
  const forms = [bare, bare.replace(/[[\]()]/g, '\\$&')].map((glob) => (isAnchored ? glob : `**/${glob}`));
  return picomatch(
    forms.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, noextglob: true },
  );
}
