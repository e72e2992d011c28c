// How likely a mention is to be a real use. The points only set the order, and which mentions a short reply shows.

import { posix } from 'node:path';
import type { CodeIndex, IndexedFile } from '../../indexer/index/code-index.js';
import { allGrammars } from '../../indexer/parse/languages.js';
import { wordsOf } from '../../retrieval/tokens.js';
import { familyOf, isFile } from '../graph/places.js';
import type { Sought } from './sought.js';

/** From this many points on, a mention counts as a likely use. */
export const LIKELY = 2;

/** With more, a name is a convention, as `toString` is. */
const MAX_NAMESAKES = 5;

/** Text that is run or rendered, although its extension is that of prose. */
const LIVE_TEXT = /\.mdx$|(?:^|\/)(?:CMakeLists\.txt$|_?(?:templates?|layouts|includes|views)\/)/;

export function isDocumentation({ role, path, language }: IndexedFile): boolean {
  return (role === 'prose' || language === 'markdown' || language === 'rst') && !LIVE_TEXT.test(path);
}

let parsedLanguages: Set<string> | undefined;

/** Whether the graph is blind to the file or, as with a template, may miss much of it. */
export function isUnparsed({ language }: IndexedFile): boolean {
  parsedLanguages ??= new Set(allGrammars().flatMap((grammar) => (grammar.template ? [] : grammar.language)));
  return !parsedLanguages.has(language);
}

/** A name of several words, or one that only this definition has, is seldom met by chance. */
export function pointsForName(index: CodeIndex, { name, place }: Sought): number {
  const fields = place?.definition.kind === 'field' ? index.fieldsNamed(name) : [];
  const namesakes = [...index.named(name), ...fields].filter(
    ({ definition }) => definition.qualifiedName !== place?.definition.qualifiedName,
  );
  const isTelling = wordsOf(name).length > 1 && namesakes.length <= MAX_NAMESAKES;
  return (isTelling ? 2 : 0) + Number(namesakes.length === 0);
}

/** Known before the file is read, so it also decides which files are read first. */
export function pointsForFile(index: CodeIndex, file: IndexedFile, { place }: Sought): number {
  if (isDocumentation(file)) return -3;
  const aside = { test: -0.5, example: -0.25, generated: -2 }[file.role as string] ?? 0;
  // A file that is too large to index is most often generated.
  if (file.skipReason) return file.skipReason === 'minified' ? -1 : 0;
  if (isUnparsed(file)) return aside + 2;
  if (!place) return aside;
  if (familyOf(file) !== familyOf(place.file)) return aside - 1;
  const home = place.file.path;
  const isRelated =
    posix.dirname(file.path) === posix.dirname(home) ||
    index.edges.fromFile(file.path).some(({ toPath }) => toPath === home);
  return aside + Number(isRelated);
}

/** `before` and `after` are the text on either side of the name. Undefined if that rules it out. */
export function pointsForShape({ name, place, qualifiers }: Sought, before: string, after: string): number | undefined {
  const qualifier = /([\w$]*)[)\]"']?(?:\.|::?|->|[#@/\\])$/.exec(before)?.[1];
  const isQualified = qualifiers.some((each) => each.toLowerCase() === qualifier?.toLowerCase());
  const isQuoted = /["'`][\w./:#@\\-]*$/.test(before) && /^["'`]/.test(after);
  if (place && isFile(place)) {
    if (after.startsWith(posix.extname(place.file.path) || '\n')) return isQualified ? 4 : 2;
    // A file is often named after an everyday word.
    if (!isQualified && !isQuoted && !before.endsWith('<') && wordsOf(name).length < 2) return undefined;
    return isQualified ? 2 : before.endsWith('<') ? 1 : -1;
  }
  if (isQualified) return 3;
  if (/\w-$/.test(before) || /^-\w/.test(after) || before.endsWith('/')) return -3;
  if (isQuoted || /(?:^|[\s([,]):$/.test(before)) return 1;
  const isInSentence = /\p{L} \p{L}+ $/u.test(before) && /^(?: \p{L}+ \p{L}|[.,]? ?["'<]|\.? *$)/u.test(after);
  const isInMessage = before.split('"').length % 2 === 0 && (/\p{L} $/u.test(before) || /^ \p{L}/u.test(after));
  if (isInSentence || isInMessage) return -2;
  const hasReceiver = /(?:\.|->|::)$/.test(before);
  const isField = place?.definition.kind === 'field';
  // A parameter, local or key of the same name. A key may well set a field.
  if (!hasReceiver && /^\??\s*(?::(?!:)|=(?![=>]))/.test(after)) return isField ? -1 : -2;
  const isCall = /^\s*(?:<[^()]*>)?\(/.test(after);
  if (isField) return hasReceiver || name.startsWith('@') ? Number(!isCall) : -2;
  const isMember = place?.definition.kind === 'method';
  if (!place || hasReceiver === isMember) return Number(isCall);
  return hasReceiver || !isCall ? -1 : 0;
}
