// What to look for when asked who mentions a definition, and which files can hold it.

import { posix } from 'node:path';
import type { CodeIndex, FileId, Place } from '../../indexer/index/code-index.js';
import { tokensOf, wordsOf } from '../../retrieval/tokens.js';
import { containerOf, isFile } from '../graph/places.js';

export interface Sought {
  /** The name that edges to it have. */
  name: string;
  /** Each text that counts as naming it. */
  spellings: string[];
  /** Absent for a name that nothing defines. */
  place?: Place;
  /** What it may be written after: its type, file or package. */
  qualifiers: string[];
  /** Mentions in these lines of its own file are its own. */
  own?: Place;
  /** It is only a part of what was asked about, so only its likely uses count. */
  isPart?: boolean;
}

/** What other files call a file by. */
export function stemOf(path: string): string {
  const { dir, name } = posix.parse(path);
  return dir && /^(?:index|__init__|mod|lib)$/.test(name) ? posix.basename(dir) : name;
}

/** What a file's definitions are written after elsewhere: its own name, or its package's. */
export function qualifiersOf(path: string): string[] {
  return [stemOf(path), posix.basename(posix.dirname(path))].filter((name) => name !== '.');
}

/** Templates write `UserCard` as `<user-card>`, `getTotal` as `order.total`, and a Ruby setter without its sign. */
function spellingsOf(name: string): string[] {
  const tag = /^(?:[A-Z][a-z\d]+){2,}$/.test(name) ? [`<${wordsOf(name).join('-')}`] : [];
  const [, initial, rest] = /^(?:get|is)([A-Z])(\w+)$/.exec(name) ?? [];
  return [name.replace(/(?<=\w)=$/, ''), ...tag, ...(initial ? [`.${initial.toLowerCase()}${rest}`] : [])];
}

export function soughtName(name: string): Sought {
  return { name, spellings: spellingsOf(name), qualifiers: [] };
}

/** Nothing for what cannot be named from outside: a local, an operator, a heading or a test's title. */
export function soughtFor(index: CodeIndex, given: Place, whole: Place = given): Sought[] {
  // A deleted definition has no outline to find its container in.
  const outer = (place: Place): Place | undefined => (place.definition.id < 0 ? undefined : containerOf(index, place));
  const isPart = given.definition.id !== whole.definition.id;
  const isConstructor = given.definition.kind === 'constructor';
  const place = isConstructor ? outer(given) : given;
  if (!place || (isPart && (isConstructor || /function|method/.test(outer(place)?.definition.kind ?? '')))) return [];
  const { file, definition } = place;
  const name = isFile(place) ? stemOf(file.path) : definition.name;
  if (definition.kind === 'section' || !/\p{L}/u.test(name) || (!isFile(place) && /\s/.test(name))) return [];
  const qualifiers = isFile(place)
    ? [posix.basename(posix.dirname(file.path))]
    : [
        ...definition.qualifiedName.split('.').slice(-2, -1),
        ...(definition.kind === 'method' || definition.kind === 'field' ? [] : qualifiersOf(file.path)),
      ];
  const own = place.definition.id < 0 ? undefined : isPart ? whole : place;
  return [{ ...soughtName(name), place, qualifiers, own, isPart }];
}

/** The indexed files that may hold a text, by the postings. */
export function filesMentioning(index: CodeIndex, text: string): Set<FileId> {
  // An identifier's last term stands for all its words, so it is the rarest.
  const holders = tokensOf(text)
    .flatMap(({ terms }) => terms.slice(-1))
    .map((term) => {
      const ids = new Set<FileId>();
      index.postings.body.forEachHolder(term, (chunk) => ids.add(index.fileIdOf(chunk)));
      return ids;
    });
  const [rarest, ...rest] = holders.sort((a, b) => a.size - b.size);
  const all = rarest ? [...rarest] : index.files().map(({ id }) => id);
  return new Set(all.filter((id) => rest.every((ids) => ids.has(id))));
}
