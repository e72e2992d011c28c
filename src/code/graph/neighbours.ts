import { compareText, pushTo } from '../../common/collections.js';
import type {
  CodeIndex,
  DefinitionId,
  Edge,
  IndexedDefinition,
  IndexedFile,
  Place,
} from '../../indexer/index/code-index.js';
import { isInheritance, overriddenBy, usesOf } from './directions.js';
import { inSourceOrder, isSamePlace, isTestCode } from './places.js';

/** Another definition, and the edges that join it to the one asked about. */
export interface Neighbour extends Place {
  edges: Edge[];
}

const isTrusted = ({ confidence }: Edge): boolean => confidence !== 'guess';
const isTrustedCall = (edge: Edge): boolean => edge.kind === 'call' && isTrusted(edge);
const isTest = (place: Place): number => Number(isTestCode(place));

function grouped(edges: readonly Edge[], endOf: (edge: Edge) => Place | undefined): Neighbour[] {
  const byDefinition = new Map<DefinitionId, [Place, Edge][]>();
  for (const edge of edges) {
    const end = endOf(edge);
    if (end) pushTo(byDefinition, end.definition.id, [end, edge]);
  }
  return [...byDefinition.values()].map((pairs) => {
    const { file, definition } = (pairs[0] as [Place, Edge])[0];
    return { file, definition, edges: pairs.map(([, edge]) => edge) };
  });
}

/** Most are only counted, so a definition is read when it is first looked at. */
class Source implements Neighbour {
  readonly file: IndexedFile;

  constructor(readonly edges: [Edge, ...Edge[]]) {
    this.file = edges[0].from.file;
  }

  get definition(): IndexedDefinition {
    return this.edges[0].from.definition;
  }
}

function sourcesOf(edges: readonly Edge[]): Neighbour[] {
  const byDefinition = new Map<DefinitionId, Edge[]>();
  for (const edge of edges) pushTo(byDefinition, edge.fromId, edge);
  const sources = [...byDefinition.values()].map((own) => new Source(own.sort(inSourceOrder) as Source['edges']));
  return sources.sort((a, b) => isTest(a) - isTest(b) || inSourceOrder(a.edges[0], b.edges[0]));
}

/** Who calls a definition, tests last. */
export function callersOf(index: CodeIndex, place: Place): Neighbour[] {
  return sourcesOf(usesOf(index, place).filter(isTrustedCall));
}

/** Who calls a method that this one implements or overrides, and so may arrive here. */
export function indirectCallersOf(index: CodeIndex, place: Place): Neighbour[] {
  const calls = overriddenBy(index, place).flatMap((base) => index.edges.to(base).filter(isTrustedCall));
  // Its own call is nearly always to `super`.
  return sourcesOf(calls.filter(({ from }) => !isSamePlace(from, place)));
}

/** Who uses a definition as a type or a value. */
export function usersOf(index: CodeIndex, place: Place): Neighbour[] {
  return sourcesOf(usesOf(index, place).filter((edge) => isTrusted(edge) && edge.kind === 'reference'));
}

/** A type's direct subtypes, or the methods that implement or override a method. */
export function implementersOf(index: CodeIndex, place: Place): Neighbour[] {
  return sourcesOf(index.edges.to(place).filter((edge) => isTrusted(edge) && isInheritance(edge)));
}

/** What a type or a method directly extends or implements. */
export function supersOf(index: CodeIndex, place: Place): Neighbour[] {
  const edges = index.edges.from(place).filter((edge) => isTrusted(edge) && isInheritance(edge));
  return grouped(edges, (edge) => index.edges.targetOf(edge));
}

/** What a definition calls, in the order of the calls. */
export function calleesOf(index: CodeIndex, place: Place): Neighbour[] {
  return grouped(index.edges.from(place).filter(isTrustedCall).sort(inSourceOrder), (edge) =>
    index.edges.targetOf(edge),
  );
}

/** The paths of the files that import this one, tests last. */
export function importersOf(index: CodeIndex, path: string): string[] {
  const files = new Map(
    index.edges
      .importsOfFile(path)
      .filter(isTrusted)
      .map(({ from }) => [from.file.path, from.file]),
  );
  const ordered = [...files.values()].sort(
    (a, b) => Number(a.role === 'test') - Number(b.role === 'test') || compareText(a.path, b.path),
  );
  return ordered.map((file) => file.path).filter((importer) => importer !== path);
}

export function importsOf(index: CodeIndex, path: string): string[] {
  const imports = index.edges
    .fromFile(path)
    .filter((edge) => edge.kind === 'import' && isTrusted(edge) && edge.toPath !== path);
  return [...new Set(imports.map(({ toPath }) => toPath))];
}
