import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { FoveaError } from '../../common/errors.js';
import type { CodeIndex, IndexedFile, Place } from '../../indexer/index/code-index.js';
import { lineOwners } from '../../indexer/index/line-owners.js';
import type { Project } from '../../indexer/project.js';
import { overloadKey, plainKey } from '../../model/definition-keys.js';
import { type CodeIdParts, codeId, namePart, parseCodeId, pathPart, pathsSeenWith } from '../../model/ids.js';
import { fieldsOf } from '../graph/fields.js';
import { distinctPlaces, moduleOf, placesIn } from '../graph/places.js';
import { componentsCalled } from './components.js';
import { entriesCalled } from './entries.js';
import { frameIn } from './frames.js';
import { isLibraryPath, PathEndings } from './installed.js';
import { placesCalled } from './names.js';
import { missing, notFound } from './not-found.js';
import { filesAt, filesOfModule, foldersAt, normalised, withinRoot } from './paths.js';

/** `:12`, `:12-30`, `#L12-L30`, a compiler's `:12:5`, or a trace's `:12,19`. */
const WITH_LINE = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+|(?:,\d+)+)?:?$/;
const WITH_NAME = /^(.+?)(?:::?|#)([^/\\]+)$/;
/** Hashing more names than this for a suggestion would hold up other calls. */
const MAX_NAMES_HASHED = 50_000;

/**
 * One place if the text is clear, several if it is ambiguous, or a folder. Lines are set when they were given, and
 * `isCopy` when the path was that of another copy of the code.
 */
export type Located = { places: Place[]; line?: number; endLine?: number; isCopy?: true } | { folder: string };

/** Finds what a drilldownID, path, `path:line`, `path:name` or symbol name points at. Throws, with suggestions, if nothing. */
export function locate(project: Project, text: string): Located {
  // A route's own name may be only a part of its path, and so that of many routes.
  const routes = isAddress(text) ? entriesCalled(project, text) : [];
  if (routes.length > 0) return { places: routes };
  return locateCopy(project, text) ?? locateHere(project, text);
}

/** `GET /orders`, or `/orders/42` where that is no file's path. */
function isAddress(text: string): boolean {
  return /^[A-Z]+ \//.test(text) || (/^\/[^.\s]*$/.test(text) && !existsSync(text));
}

/** A line of a stack trace, or a path into an installed copy or another machine's checkout. */
function locateCopy({ root, index }: Project, text: string): Located | undefined {
  const frame = frameIn(text) ?? { path: text.replaceAll('\\', '/') };
  const isForeign = /^(?:[A-Za-z]:)?\//.test(frame.path) && withinRoot(root, frame.path) === undefined;
  const isInstalled = isLibraryPath(frame.path) && !index.file(withinRoot(root, resolve(root, frame.path)) ?? '');
  // A file that is there belongs to another project, which can be opened for itself.
  const isCopy = isInstalled || (isForeign && !existsSync(frame.path));
  if (!isCopy && !frame.name) return undefined;
  if (isForeign && !isCopy) return undefined;
  const place = new PathEndings(index, root).placeOf(frame);
  return place && { places: [place], line: frame.name ? undefined : frame.line, isCopy: isCopy || undefined };
}

function locateHere(project: Project, text: string): Located {
  const { index } = project;
  const whole = (file: IndexedFile): Place => moduleOf(index, file);
  const idParts = parseCodeId(text);
  if (idParts) return { places: placesWithId(project, text, idParts) };
  const exact = filesAt(project, text);
  if (exact.length > 0) return { places: exact.map(whole) };

  const [, linePath, line, endLine] = WITH_LINE.exec(text) ?? [];
  // Replies write a name before each place.
  for (const path of linePath ? [linePath, linePath.slice(linePath.lastIndexOf(' ') + 1)] : []) {
    const files = filesAt(project, path);
    if (files.length > 0)
      return {
        places: placesAtLine(index, files, Number(line)),
        line: Number(line),
        endLine: Number(endLine) || undefined,
      };
  }

  const [, namePath, name] = WITH_NAME.exec(text) ?? [];
  const files = namePath ? filesAt(project, namePath) : [];
  const places =
    name && files.length > 0
      ? placesCalled(project, name, ({ file }) => files.some(({ id }) => id === file.id))
      : placesCalled(project, text, () => true);
  if (places.length > 0) return { places };
  const entries = entriesCalled(project, text);
  if (entries.length > 0) return { places: entries };
  const components = componentsCalled(index, text);
  if (components.length > 0) return { places: components.map(whole) };

  // A bare word may be a function that is gone, so the file or deeper folder that has its name is only suggested.
  const isBare = !/[./:]/.test(text);
  const [folder, other] = foldersAt(project, text);
  if (folder === normalised(project, text)) return { folder };
  const modules = isBare ? [] : filesOfModule(project, text);
  if (folder !== undefined && other === undefined && !isBare && (modules.length === 0 || text.endsWith('/')))
    return { folder };
  if (modules.length > 0) return { places: modules.map(whole) };
  const isFileMissing = namePath !== undefined && files.length === 0 && /\/|\.\w+$/.test(namePath);
  throw notFound(project, text, linePath ?? (isFileMissing ? namePath : (name ?? text)));
}

/** Of several files with one name, those that are too short cannot be meant. */
function placesAtLine(index: CodeIndex, files: readonly IndexedFile[], line: number): Place[] {
  const places = files.flatMap((file) => {
    const outline = index.outline(file);
    const definition = line > 0 ? outline[lineOwners(outline)[line] ?? -1] : undefined;
    return definition ? [{ file, definition }] : [];
  });
  if (places.length > 0) return places;
  const { file, definition } = moduleOf(index, files[0] as IndexedFile);
  throw new FoveaError('not_found', `${file.path} has ${definition.endLine} lines, so there is no line ${line}.`);
}

function placesWithId(project: Project, id: string, parts: CodeIdParts): Place[] {
  const { root, index } = project;
  const inFile = index
    .files()
    .filter(({ path }) => pathPart(path) === parts.path)
    .flatMap((file) => placesIn(index, file));
  const namesakes = [...inFile, ...fieldsOf(index, inFile)].filter(
    ({ definition }) => namePart(definition.name) === parts.name,
  );
  // An ID from before the definition gained or lost its overloads still counts.
  for (const keyOf of [({ key }: Place['definition']): string => key, overloadKey, plainKey]) {
    const places = namesakes.filter(
      ({ file, definition }) => codeId(root, file.path, { name: definition.name, key: keyOf(definition) }) === id,
    );
    if (places.length > 0) return places;
  }

  const names = index.definitionNames(MAX_NAMES_HASHED).filter((name) => namePart(name) === parts.name);
  const elsewhere = names.flatMap((name) => index.named(name));
  const formerPaths = pathsSeenWith(parts.path);
  const moved = elsewhere.filter(({ definition }) => formerPaths.some((path) => codeId(root, path, definition) === id));
  // Without the former path, two letters of a hash single out a name only among a few thousand.
  const guesses = moved.length > 0 ? moved : [...namesakes, ...(names.length <= 2 ? elsewhere : []), ...inFile];
  const problem = `${id} no longer exists: its code was renamed, moved or deleted.`;
  throw missing(project, problem, 'Perhaps', distinctPlaces(guesses));
}
