import { compareText } from '../common/collections.js';
import type { Place } from '../search/code-index.js';
import type { CodeGraph } from './code-graph.js';

const TYPE_KINDS = new Set(['class', 'interface', 'type', 'enum']);
const CALLABLE_KINDS = new Set(['function', 'method', 'constructor']);
const RUST_TEST_MODULE = /(?:^|\.)tests?(?:\.|$)/;

export const isFile = ({ definition }: Place): boolean => definition.parent < 0;
export const isType = ({ definition }: Place): boolean => TYPE_KINDS.has(definition.kind);
export const isCallable = ({ definition }: Place): boolean => CALLABLE_KINDS.has(definition.kind);

/** Rust keeps its unit tests in a module of the file that they test. */
export function isTestCode({ file, definition }: Place): boolean {
  if (file.role === 'test') return true;
  return file.language === 'rust' && definition.parent >= 0 && RUST_TEST_MODULE.test(definition.qualifiedName);
}

/** A total order, so that replies do not depend on the order in which files were indexed. */
export function comparePlaces(a: Place, b: Place): number {
  if (a.definition === b.definition) return 0;
  if (a.file.path !== b.file.path) return compareText(a.file.path, b.file.path);
  return a.definition.startLine - b.definition.startLine || compareText(a.definition.key, b.definition.key);
}

export function membersOf({ file, definition }: Place): Place[] {
  const position = file.definitions.indexOf(definition);
  return file.definitions.filter(({ parent }) => parent === position).map((member) => ({ file, definition: member }));
}

/** A definition and all that belongs to it. That includes methods declared apart from their type, as in Go and Rust. */
export function withContents(graph: CodeGraph, place: Place): Place[] {
  const { file, definition } = place;
  const inside = new Set([file.definitions.indexOf(definition)]);
  const places = [place];
  file.definitions.forEach((each, position) => {
    if (!inside.has(each.parent)) return;
    inside.add(position);
    places.push({ file, definition: each });
  });
  if (!isType(place)) return places;

  const prefix = `${definition.qualifiedName}.`;
  const users = graph.edgesTo(place).map(({ from }) => from.file);
  for (const holder of new Set([file, ...users])) {
    if (holder !== file && holder.definitions.some((each) => each.qualifiedName === definition.qualifiedName)) continue;
    holder.definitions.forEach((each, position) => {
      if (each.qualifiedName.startsWith(prefix) && !(holder === file && inside.has(position)))
        places.push({ file: holder, definition: each });
    });
  }
  return places;
}
