import { compareText, pushTo } from '../common/collections.js';
import type { Place } from '../search/code-index.js';
import { type CodeGraph, type Edge, inSourceOrder } from './code-graph.js';

/** Another definition, and the edges that join it to the one asked about. */
export interface Neighbour extends Place {
  edges: Edge[];
}

const isTrusted = ({ confidence }: Edge): boolean => confidence !== 'guess';
const isTrustedCall = (edge: Edge): boolean => edge.kind === 'call' && isTrusted(edge);
const isTest = ({ file }: Place): number => Number(file.role === 'test');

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

export function membersOf({ file, definition }: Place): Place[] {
  const position = file.definitions.indexOf(definition);
  return file.definitions.filter(({ parent }) => parent === position).map((member) => ({ file, definition: member }));
}

function sourcesOf(edges: readonly Edge[]): Neighbour[] {
  const sources = grouped(edges, ({ from }) => from);
  return sources.sort((a, b) => isTest(a) - isTest(b) || inSourceOrder(a.edges[0] as Edge, b.edges[0] as Edge));
}

/** Who calls a definition, tests last. A class is called through its constructors, and they through it. */
export function callersOf(graph: CodeGraph, place: Place): Neighbour[] {
  const { file, definition } = place;
  const container = file.definitions[definition.parent];
  let aliases: Place[] = [];
  if (definition.kind === 'class')
    aliases = membersOf(place).filter((member) => member.definition.kind === 'constructor');
  else if (definition.kind === 'constructor' && container?.kind === 'class')
    aliases = [{ file, definition: container }];
  return sourcesOf([place, ...aliases].flatMap((target) => graph.edgesTo(target).filter(isTrustedCall)));
}

/** Who uses a definition other than by calling it: as a type, a value or a base. */
export function usersOf(graph: CodeGraph, place: Place): Neighbour[] {
  return sourcesOf(
    graph.edgesTo(place).filter((edge) => isTrusted(edge) && edge.kind !== 'call' && edge.kind !== 'import'),
  );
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
