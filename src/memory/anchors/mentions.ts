// Finds the code that a memory names without being told to. A wrong anchor is worse than none, so only sure ones count.

import { isAbsolute, posix, relative, sep } from 'node:path';
import { moduleOf } from '../../code/graph/places.js';
import { locate } from '../../code/lookup/locate.js';
import { fieldsNamed, placesNamed, symbolParts } from '../../code/lookup/symbols.js';
import { systemCodeOf } from '../../common/errors.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';

const MAX_SCANNED = 20_000;
const MAX_MENTIONS = 100;
const URL = /\b[a-z][\w+.-]{1,20}:\/\/\S+/gi;
const NAME_OR_PATH = /(`?)([\p{L}\p{N}_$@./#:\\-]{2,300})(\(|`)?/gu;
/** Spellings that only code has: camelCase, PascalCase with a second hump, snake_case, a member or a file name. */
const CODE_SPELLING =
  /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[\p{L}\p{N}]_|_\p{L}|\p{L}{2}\.\p{L}|[\p{L}\p{N}](?:\.|::|#)\p{L}{2}|^\.\p{L}/u;
/** Products that are spelled like code. A project that wraps one often has a class of that name. */
const PRODUCTS = new Set(
  `JavaScript TypeScript GitHub GitLab PostgreSQL MySQL SQLite MongoDB DynamoDB GraphQL OAuth OpenAI OpenAPI WebSocket
  macOS iOS gRPC PayPal YouTube LinkedIn RabbitMQ FastAPI PyPI NumPy DevOps Node.js Next.js Vue.js`.split(/\s+/),
);

/** The words of a text that are written as code: by their spelling, in backticks, or as a call. */
export function mentionsIn(text: string): string[] {
  const mentions = new Set<string>();
  for (const [, tick, written = '', after] of text.slice(0, MAX_SCANNED).replace(URL, ' ').matchAll(NAME_OR_PATH)) {
    const word = written.replace(/^[-#:@]+(?!\w+\/)|[-.:#/]+$/g, '');
    const isMarked = (tick && after === '`') || (after === '(' && word === written && !text.includes(`${word}(s)`));
    if (word && (isMarked || (CODE_SPELLING.test(word) && !PRODUCTS.has(word)))) mentions.add(word);
    if (mentions.size === MAX_MENTIONS) break;
  }
  return [...mentions];
}

/** The files and definitions in a `source`, which may list several. */
export function mentionsInSource(source: string): string[] {
  const isOnePath = /^[^,;]+\.\w+$/.test(source) && !source.includes('://');
  return [...new Set([...(isOnePath ? [source] : []), ...mentionsIn(source)])];
}

/** The one file or definition that a mention names. Overloads count as one. */
export function placesMentioned(project: Project, mention: string): Place[] {
  const [, path = mention, rest] = /^(.+?\.\w+)((?::|#).+)$/.exec(mention) ?? [];
  const file = fileMentioned(project, path);
  if (file && !rest) return [file];
  if (file) return placesWithin(project, file, `${file.file.path}${rest?.replace(/^#(?!L\d)/, ':')}`);

  const parts = symbolParts(mention.replace(/^(?:this|self)\.|^\./, '')) ?? [];
  const named = (parts.length > 0 ? placesNamed(project.index, parts) : []).filter(
    ({ definition: { name, kind } }) =>
      kind !== 'section' && (name === mention || name === parts.at(-1)) && (kind !== 'constructor' || parts.length > 1),
  );
  // A field's bare name is too often a parameter's or a column's as well.
  const fields = named.length === 0 && parts.length > 1 ? fieldsNamed(project.index, parts) : [];
  const places = [
    ...named,
    ...fields.filter(({ definition }) => `.${definition.qualifiedName}`.endsWith(`.${parts.join('.')}`)),
  ];
  // A qualifier also matches a folder or file, as `Flask` does flask/.
  const exact = places.filter(({ definition }) => parts.length > 1 && definition.qualifiedName === parts.join('.'));
  const meant = exact.length > 0 ? exact : places;
  return isOneDefinition(meant) ? meant : [];
}

export function isOneDefinition(places: readonly Place[]): boolean {
  const [first] = places;
  return places.every(
    ({ file, definition }) => file.id === first?.file.id && definition.qualifiedName === first.definition.qualifiedName,
  );
}

function fileMentioned({ root, index }: Project, written: string): Place | undefined {
  const native = isAbsolute(written) ? relative(root, written) : written;
  const path = posix.normalize(native.split(sep).join('/'));
  const exact = index.file(path);
  if (!exact && !/\.\w+$/.test(path)) return undefined;
  const [file, other] = exact ? [exact] : index.files().filter((each) => each.path.endsWith(`/${path}`));
  return file && !other && !file.skipReason ? moduleOf(index, file) : undefined;
}

/** A line or name that the file does not have still leaves the file. */
function placesWithin(project: Project, file: Place, reference: string): Place[] {
  try {
    const located = locate(project, reference);
    return 'places' in located && isOneDefinition(located.places) ? located.places : [file];
  } catch (error) {
    if (systemCodeOf(error) !== 'not_found') throw error;
    return [file];
  }
}
