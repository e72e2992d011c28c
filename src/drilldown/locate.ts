import { isAbsolute, posix, relative, sep } from 'node:path';
import { compareText } from '../common/collections.js';
import { overloadKey, plainKey } from '../common/definition-keys.js';
import { FoveaError } from '../common/errors.js';
import { clip, closestTo } from '../common/text.js';
import type { Project } from '../indexer/project.js';
import { isBehind } from '../indexer/reading.js';
import { whyNotIndexed } from '../indexer/why.js';
import { placesNamed } from '../search/code-evidence.js';
import type { IndexedFile, Place } from '../search/code-index.js';
import { symbolParts } from '../search/code-query.js';
import { lineOwners } from '../search/line-owners.js';
import { type CodeIdParts, codeId, namePart, parseCodeId, pathPart } from './ids.js';
import { describeRef, moduleOf, refOf } from './refs.js';

const MAX_SUGGESTIONS = 6;

/** One place if the text is clear, several if it is ambiguous, or a folder. Lines are set when they were given. */
export type Located = { places: Place[]; line?: number; endLine?: number } | { folder: string };

/** Finds what a drilldownID, path, `path:line`, `path:name` or symbol name points at. Throws, with suggestions, if nothing. */
export function locate(project: Project, text: string): Located {
  const idParts = parseCodeId(text);
  if (idParts) return { places: placesWithId(project, text, idParts) };

  const [, pathText = text, line, endLine, name] =
    /^(.+?)(?:(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?|::?([^/\\]+))$/.exec(text) ?? [];
  const exact = filesAt(project, text);
  if (exact.length > 0) return { places: exact.map(moduleOf) };
  const files = filesAt(project, pathText);
  if (files.length > 0 && line) {
    const places = files.map((file) => placeAtLine(file, Number(line)));
    return { places, line: Number(line), endLine: endLine ? Number(endLine) : undefined };
  }

  const named = placesCalled(project, files.length > 0 && name ? name : text);
  const places = files.length > 0 ? named.filter(({ file }) => files.includes(file)) : named;
  if (places.length > 0) return { places };
  const folder = normalised(project, text);
  const isFolder = folder === '' || [...project.index.files.keys()].some((path) => path.startsWith(`${folder}/`));
  if (isFolder) return { folder };
  throw notFound(project, text, line ? pathText : (name ?? text));
}

export function normalised({ root }: Project, text: string): string {
  const path = posix.normalize((isAbsolute(text) ? relative(root, text) || '.' : text).split(sep).join('/'));
  if (path === '..' || path.startsWith('../') || isAbsolute(path)) {
    throw new FoveaError('refused', `${clip(text, 200)} is outside ${root}. For another project, pass projectPath.`);
  }
  return path === '.' || path === './' ? '' : path.replace(/\/$/, '');
}

/** The file with this path or, failing that, those whose paths end with it. */
function filesAt(project: Project, text: string): IndexedFile[] {
  const path = normalised(project, text);
  const file = project.index.files.get(path);
  if (file) return file.skipReason ? [] : [file];
  if (!/[./]/.test(path)) return [];
  return [...project.index.files.values()].filter((each) => !each.skipReason && each.path.endsWith(`/${path}`));
}

function placeAtLine(file: IndexedFile, line: number): Place {
  const definition = line > 0 ? file.definitions[lineOwners(file.definitions)[line] ?? -1] : undefined;
  if (definition) return { file, definition };
  throw new FoveaError(
    'not_found',
    `${file.path} has ${file.definitions[0]?.endLine} lines, so there is no line ${line}.`,
  );
}

/** The closest fits only: the right letter case beats another, and a full qualified name beats a member of that name. */
function placesCalled({ index }: Project, text: string): Place[] {
  const parts = symbolParts(text) ?? [text.split(' > ').at(-1) as string];
  let places: Place[] = placesNamed(index, parts);
  const narrowTo = (keep: (place: Place) => boolean): void => {
    if (places.some(keep)) places = places.filter(keep);
  };
  narrowTo(({ definition }) => definition.name === parts.at(-1) || definition.name === text);
  narrowTo(({ definition }) => definition.kind !== 'section');
  // A class and its constructors share a name in many languages.
  narrowTo(({ definition }) => definition.kind !== 'constructor' || parts.at(-1) === parts.at(-2));
  if (parts.length > 1 || text.includes(' > ')) {
    narrowTo(
      ({ definition }) =>
        definition.qualifiedName === text || `.${definition.qualifiedName}`.endsWith(`.${parts.join('.')}`),
    );
  }
  const isTest = ({ file }: Place): number => Number(file.role === 'test');
  return places.sort(
    (a, b) =>
      isTest(a) - isTest(b) || compareText(a.file.path, b.file.path) || a.definition.startLine - b.definition.startLine,
  );
}

const pathParts = new WeakMap<IndexedFile, string>();

function filesWithPathPart({ index }: Project, part: string): IndexedFile[] {
  return [...index.files.values()].filter((file) => {
    if (!pathParts.has(file)) pathParts.set(file, pathPart(file.path));
    return pathParts.get(file) === part;
  });
}

function placesWithId(project: Project, id: string, parts: CodeIdParts): Place[] {
  const { root } = project;
  const inFile = filesWithPathPart(project, parts.path).flatMap((file) =>
    file.definitions.map((definition) => ({ file, definition })),
  );
  const namesakes = inFile.filter(({ definition }) => namePart(definition.name) === parts.name);
  const withKey = (keyOf: (definition: Place['definition']) => string): Place[] =>
    namesakes.filter(
      ({ file, definition }) => codeId(root, file.path, { name: definition.name, key: keyOf(definition) }) === id,
    );
  // An ID from before the definition gained or lost its overloads still counts.
  for (const keyOf of [({ key }: Place['definition']): string => key, overloadKey, plainKey]) {
    const places = withKey(keyOf);
    if (places.length > 0) return places;
  }
  // Two letters of a hash single out a moved definition only among a few thousand, so these are only suggestions.
  const moved = [...project.index.definitionNames()].slice(0, 20_000).filter((name) => namePart(name) === parts.name);
  const elsewhere = moved.length <= 2 ? moved.flatMap((name) => project.index.named(name)) : [];
  const nearby = new Map([...namesakes, ...elsewhere, ...inFile].map((place) => [place.definition, place]));
  throw missing(project, `${id} no longer exists: its code was renamed, moved or deleted.`, 'Perhaps', [
    ...nearby.values(),
  ]);
}

function notFound(project: Project, text: string, wanted: string): FoveaError {
  const { index } = project;
  const reason = whyNotIndexed(project, normalised(project, wanted));
  if (reason) return new FoveaError('not_found', `${clip(wanted, 200)} is not indexed: ${reason}.`);
  const name = symbolParts(wanted)?.at(-1) ?? wanted;
  const definitions = closestTo(name, index.definitionNames()).flatMap((each) => index.named(each).slice(0, 3));
  const files = [...index.files.values()].filter(({ skipReason }) => !skipReason);
  const names = /[./]/.test(wanted)
    ? closestTo(
        posix.basename(wanted),
        files.map(({ path }) => posix.basename(path)),
      )
    : [];
  const modules = names.flatMap((each) => files.filter(({ path }) => posix.basename(path) === each).map(moduleOf));
  const error = missing(project, `"${clip(text, 200)}" was not found in ${project.root}.`, 'Did you mean', [
    ...modules,
    ...definitions,
  ]);
  if (/^[\w$]{2,80}$/.test(name) && !wanted.includes('/'))
    error.message += `\nFields, locals and names from libraries are not definitions here. A search for "${name}", with the quotes, finds each mention.`;
  return error;
}

function missing(project: Project, problem: string, lead: string, suggestions: readonly Place[]): FoveaError {
  const listed = suggestions.slice(0, MAX_SUGGESTIONS).map((place) => `\n  ${describeRef(refOf(project.root, place))}`);
  const behind = isBehind(project) ? ' The project is still being indexed, so it may yet appear.' : '';
  const advice = listed.length > 0 ? `${lead}:${listed.join('')}` : 'Search for it with find_code_pointers.';
  return new FoveaError('not_found', `${problem}${behind} ${advice}`);
}
