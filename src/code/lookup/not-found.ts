// What to say, and what to suggest, when a reference leads nowhere.

import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { FoveaError } from '../../common/errors.js';
import { clip, closestTo } from '../../common/text.js';
import type { CodeIndex, Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { faultNotes, isBehind } from '../../indexer/reading.js';
import { unsearchedNotes } from '../../indexer/unsearched.js';
import { whyNotIndexed } from '../../indexer/why.js';
import { highest } from '../../retrieval/best.js';
import { termsOf } from '../../retrieval/tokens.js';
import { fieldsOf } from '../graph/fields.js';
import { distinctPlaces, moduleOf } from '../graph/places.js';
import { partsOfName } from './names.js';
import { filesOfModule, normalised, readableFiles } from './paths.js';
import { describeRef, refOf } from './refs.js';

const MAX_SUGGESTIONS = 6;
const MAX_NAMES_COMPARED = 400_000;
const NAMES_BY_WORDS = 300;
const MAX_NAMESAKES = 3;

/** A miss on what could be an identifier, which the project's text may still hold. */
export class UnknownName extends FoveaError {
  constructor(
    readonly symbol: string,
    message: string,
  ) {
    super('not_found', message);
  }
}

/** All names, or in a project with too many to go through, those that share the most words with this one. */
function namesLike(index: CodeIndex, name: string): string[] {
  if (index.counts.definitions <= MAX_NAMES_COMPARED) return index.definitionNames();
  const { docs, strength } = index.postings.names.match([...new Set(termsOf(name))], { k1: 0.6, b: 0.75 });
  const best = highest(docs, NAMES_BY_WORDS, (id) => strength[id] ?? 0);
  return best.flatMap((id) => index.chunk(id)?.definition.name ?? []);
}

/** `wanted` is the part of `text` that was not found. */
export function notFound(project: Project, text: string, wanted: string): FoveaError {
  const { root, index } = project;
  const reason = whyNotIndexed(project, normalised(project, wanted));
  if (reason) return new FoveaError('not_found', `${clip(wanted, 200)} is not indexed: ${reason}.`);
  const files = readableFiles(project);
  const extension = posix.extname(wanted);
  const isPath = wanted.includes('/') || (extension !== '' && files.some(({ path }) => path.endsWith(extension)));
  const name = partsOfName(wanted)?.at(-1) ?? wanted;
  // Of many namesakes, those in the class or file that was named, or nearly named, come first.
  const remoteness = ({ file, definition: { qualifiedName } }: Place): number =>
    Math.min(distance(wanted, qualifiedName), text.includes(posix.basename(file.path)) ? 0 : Infinity);
  const definitions = closestTo(name, namesLike(index, name)).flatMap((each) =>
    index
      .named(each)
      .toSorted((a, b) => remoteness(a) - remoteness(b))
      .slice(0, MAX_NAMESAKES),
  );
  // A field is suggested only where its type was named.
  const siblings = fieldsOf(index, index.named(partsOfName(wanted)?.at(-2) ?? ''));
  const fieldNames = closestTo(
    name,
    siblings.map(({ definition }) => definition.name),
  );
  const fields = siblings.filter(({ definition }) => fieldNames.includes(definition.name));
  const basenames = files.map(({ path }) => posix.basename(path));
  const near = isPath ? closestTo(posix.basename(wanted), basenames) : [];
  const modules = [
    ...filesOfModule(project, wanted).slice(0, MAX_NAMESAKES),
    ...near.flatMap((each) => files.filter((_, at) => basenames[at] === each)),
  ].map((file) => moduleOf(index, file));
  const problem = `"${clip(text, 200)}" was not found in ${root}.`;
  const error = missing(project, problem, 'Did you mean', [...distinctPlaces(modules), ...fields, ...definitions]);
  const message = [error.message, ...unsearchedNotes(project)].join('\n');
  const isName = /^[\p{L}\p{N}_$-]{2,80}[?!]?$/u.test(name) && !isPath;
  return isName ? new UnknownName(name, message) : new FoveaError('not_found', message);
}

export function missing(project: Project, problem: string, lead: string, suggestions: readonly Place[]): FoveaError {
  const listed = suggestions.slice(0, MAX_SUGGESTIONS).map((place) => `\n  ${describeRef(refOf(project.root, place))}`);
  const behind = isBehind(project) ? ' The project is still being indexed, so it may yet appear.' : '';
  const faults = faultNotes(project).map((note) => ` ${note}`);
  const advice = listed.length > 0 ? `${lead}:${listed.join('')}` : 'Search for it with find_code_pointers.';
  return new FoveaError('not_found', `${problem}${behind}${faults.join('')} ${advice}`);
}
