import { compareText } from '../../common/collections.js';
import type { CodeIndex, IndexedDefinition, IndexedFile, Place, UseSite } from '../../indexer/index/code-index.js';
import { allGrammars } from '../../indexer/parse/languages.js';

const TYPE_KINDS = new Set(['class', 'interface', 'type', 'enum']);
const CALLABLE_KINDS = new Set(['function', 'method', 'constructor']);
const RUST_TEST_MODULE = /(?:^|\.)tests?(?:\.|$)/;

export const isFile = ({ definition }: Place): boolean => definition.parent < 0;
export const isType = ({ definition }: Place): boolean => TYPE_KINDS.has(definition.kind);
export const isCallable = ({ definition }: Place): boolean => CALLABLE_KINDS.has(definition.kind);

export const isSamePlace = (a: Place, b: Place): boolean => a.definition.id === b.definition.id;

let families: Map<string, string> | undefined;

/** Code can call only code of its own family of languages. */
export function familyOf({ language }: IndexedFile): string {
  families ??= new Map(allGrammars().map((grammar) => [grammar.language, grammar.family]));
  return families.get(language) ?? language;
}

/** Rust keeps its unit tests in a module of the file that they test. */
export function isTestCode(place: Place): boolean {
  const { file } = place;
  if (file.role === 'test') return true;
  return (
    file.language === 'rust' && place.definition.parent >= 0 && RUST_TEST_MODULE.test(place.definition.qualifiedName)
  );
}

/** Code that runs in production, as opposed to tests, documents and data. */
export function isProgram(place: Place): boolean {
  return place.file.role !== 'prose' && place.file.role !== 'data' && !isTestCode(place);
}

/** A total order, so that replies do not depend on the order in which files were indexed. */
export function comparePlaces(a: Place, b: Place): number {
  if (isSamePlace(a, b)) return 0;
  if (a.file.path !== b.file.path) return compareText(a.file.path, b.file.path);
  return a.definition.startLine - b.definition.startLine || compareText(a.definition.key, b.definition.key);
}

export function inSourceOrder(a: UseSite, b: UseSite): number {
  return compareText(a.from.file.path, b.from.file.path) || a.line - b.line;
}

/** Each place once, in the order in which they first occur. */
export function distinctPlaces<Each extends Place>(places: readonly Each[]): Each[] {
  return [...new Map(places.map((place) => [place.definition.id, place])).values()];
}

export function placesIn(index: CodeIndex, file: IndexedFile): Place[] {
  return index.outline(file).map((definition) => ({ file, definition }));
}

/** The place that stands for a whole file. The file must be readable and current. */
export function moduleOf(index: CodeIndex, file: IndexedFile): Place {
  return { file, definition: index.outline(file)[0] as IndexedDefinition };
}

export function containerOf(index: CodeIndex, { file, definition }: Place): Place | undefined {
  const container = index.outline(file)[definition.parent];
  return container && { file, definition: container };
}

export function membersOf(index: CodeIndex, { file, definition }: Place): Place[] {
  const members = index.outline(file).filter(({ parent }) => parent === definition.position);
  return members.map((member) => ({ file, definition: member }));
}

/** A definition and all that belongs to it. That includes methods declared apart from their type, as in Go and Rust. */
export function withContents(index: CodeIndex, place: Place): Place[] {
  const { file, definition } = place;
  const inside = new Set([definition.position]);
  const places = [place];
  for (const each of index.outline(file)) {
    if (!inside.has(each.parent)) continue;
    inside.add(each.position);
    places.push({ file, definition: each });
  }
  return isType(place) ? distinctPlaces([...places, ...membersByName(index, place)]) : places;
}

/** What is named as a member of a type: in its own file, or in one that uses it and has no such type of its own. */
function membersByName(index: CodeIndex, type: Place): Place[] {
  const { qualifiedName } = type.definition;
  const files = [type.file, ...index.edges.to(type).map(({ from }) => from.file)];
  return [...new Map(files.map((file) => [file.id, file])).values()].flatMap((file) => {
    const places = placesIn(index, file);
    const hasNamesake =
      file.id !== type.file.id && places.some((each) => each.definition.qualifiedName === qualifiedName);
    return hasNamesake ? [] : places.filter((each) => each.definition.qualifiedName.startsWith(`${qualifiedName}.`));
  });
}
