import { compareText, pushTo } from '../common/collections.js';
import type { Place } from '../search/code-index.js';
import { type CodeGraph, type Edge, inSourceOrder } from './code-graph.js';
import { isInheritance, overriddenBy, usesOf } from './directions.js';
import { isTestCode } from './places.js';

/** Another definition, and the edges that join it to the one asked about. */
export interface Neighbour extends Place {
  edges: Edge[];
}

const isTrusted = ({ confidence }: Edge): boolean => confidence !== 'guess';
const isTrustedCall = (edge: Edge): boolean => edge.kind === 'call' && isTrusted(edge);
const isTest = (place: Place): number => Number(isTestCode(place));

function grouped(edges: readonly Edge[], endOf: (edge: Edge) => Place | undefined): Neighbour[] {
  const byDefinition = new Map<Place['definition'], [Place, Edge][]>();
  for (const edge of edges) {
    const end = endOf(edge);
    if (end) pushTo(byDefinition, end.definition, [end, edge]);
  }
  return [...byDefinition.values()].map((pairs) => {
    const { file, definition } = (pairs[0] as [Place, Edge])[0];
    return { file, definition, edges: pairs.map(([, edge]) => edge) };
  });
}

function sourcesOf(edges: readonly Edge[]): Neighbour[] {
  const sources = grouped(edges.toSorted(inSourceOrder), ({ from }) => from);
  return sources.sort((a, b) => isTest(a) - isTest(b));
}

/** Who calls a definition, tests last. */
export function callersOf(graph: CodeGraph, place: Place): Neighbour[] {
  return sourcesOf(usesOf(graph, place).filter(isTrustedCall));
}

/** Who calls a method that this one implements or overrides, and so may arrive here. */
export function indirectCallersOf(graph: CodeGraph, place: Place): Neighbour[] {
  const calls = overriddenBy(graph, place).flatMap((base) => graph.edgesTo(base).filter(isTrustedCall));
  // Its own call is nearly always to `super`.
  return sourcesOf(calls.filter(({ from }) => from.definition !== place.definition));
}

/** Who uses a definition as a type or a value. */
export function usersOf(graph: CodeGraph, place: Place): Neighbour[] {
  return sourcesOf(graph.edgesTo(place).filter((edge) => isTrusted(edge) && edge.kind === 'reference'));
}

/** A type's direct subtypes, or the methods that implement or override a method. */
export function implementersOf(graph: CodeGraph, place: Place): Neighbour[] {
  return sourcesOf(graph.edgesTo(place).filter((edge) => isTrusted(edge) && isInheritance(edge)));
}

/** What a type or a method directly extends or implements. */
export function supersOf(graph: CodeGraph, place: Place): Neighbour[] {
  const edges = graph.edgesFrom(place).filter((edge) => isTrusted(edge) && isInheritance(edge));
  return grouped(edges, (edge) => graph.targetOf(edge));
}

/** What a definition calls, in the order of the calls. */
export function calleesOf(graph: CodeGraph, place: Place): Neighbour[] {
  return grouped(graph.edgesFrom(place).filter(isTrustedCall).sort(inSourceOrder), (edge) => graph.targetOf(edge));
}

/** The paths of the files that import this one, tests last. */
export function importersOf(graph: CodeGraph, path: string): string[] {
  const files = new Set(
    graph
      .importsOfFile(path)
      .filter(isTrusted)
      .map(({ from }) => from.file),
  );
  const ordered = [...files].sort(
    (a, b) => Number(a.role === 'test') - Number(b.role === 'test') || compareText(a.path, b.path),
  );
  return ordered.map((file) => file.path).filter((importer) => importer !== path);
}

export function importsOf(graph: CodeGraph, path: string): string[] {
  const imports = graph
    .edgesFromFile(path)
    .filter((edge) => edge.kind === 'import' && isTrusted(edge) && edge.toPath !== path);
  return [...new Set(imports.map(({ toPath }) => toPath))];
}
