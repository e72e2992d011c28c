import type { CodeIndex, DefinitionId, IndexedFile, Place } from '../../indexer/index/code-index.js';
import type { Definition } from '../../model/code.js';
import type { FileRole } from '../../model/file-roles.js';
import type { Centrality } from './centrality.js';
import { isCallable, isTestCode, isType } from './places.js';

const KIND_WEIGHT: Partial<Record<Definition['kind'], number>> = {
  constructor: 0.4,
  entry: 0.5,
  type: 0.6,
  enum: 0.6,
  variable: 0.4,
  constant: 0.3,
};
/** Everything of one tier comes before anything of the next. */
const TIER: Record<FileRole, number> = { source: 0, example: 1, test: 2, generated: 3, prose: 4, data: 4 };
const HELPER_PATH = /(?:^|[/_.-])(?:utils?|helpers?|compat|constants?|scripts?|build)(?:[/_.-]|$)/i;
/** Each further definition of a file counts for less, so that one file does not fill the map. */
const CROWDING = 0.07;
/** The uses in more files than this are estimated, not counted. */
const MANY_USERS = 50;
const USES_PER_FILE = 3;
/** A map of more definitions is drawn from its most central files alone. */
const MAX_WEIGHED = 60_000;

export interface Weighed extends Place {
  weight: number;
  tier: number;
}

function isPrivate({ file, definition: { name, signature } }: Place): boolean {
  if (file.language === 'go') return /^[a-z_]/.test(name);
  return /^[_#]/.test(name) || /^private\b/.test(signature);
}

function usesElsewhere(index: CodeIndex, place: Place): number {
  const users = index.edges.countFilesUsing(place);
  if (users > MANY_USERS) return users * USES_PER_FILE;
  return index.edges
    .to(place)
    .filter(({ confidence, from }) => confidence !== 'guess' && from.file.id !== place.file.id).length;
}

export function worthWeighing(centrality: Centrality, files: readonly IndexedFile[]): Set<IndexedFile> {
  const rankOf = ({ id }: IndexedFile): number => centrality.files.get(id) ?? 0;
  const chosen = new Set<IndexedFile>();
  let definitions = 0;
  for (const file of files.toSorted((a, b) => TIER[a.role] - TIER[b.role] || rankOf(b) - rankOf(a))) {
    if (definitions > MAX_WEIGHED) break;
    definitions += file.definitionCount;
    chosen.add(file);
  }
  return chosen;
}

/**
 * What a newcomer should see of a file, best first. Being used a lot is not enough, or a map would be all errors and
 * one-line helpers: a definition also counts for its size, and for how much of the project it puts to work.
 */
export function weighFile(index: CodeIndex, centrality: Centrality, file: IndexedFile): Weighed[] {
  const definitions = index.outline(file);
  const used = definitions.map((definition) => centrality.definitions.get(file.id)?.get(definition.key) ?? 0);
  const types = new Map<string, number>();
  definitions.forEach((definition, at) => {
    if (isType({ file, definition })) types.set(definition.qualifiedName, at);
  });
  definitions.forEach(({ qualifiedName, name }, at) => {
    const owner = types.get(qualifiedName.slice(0, -name.length - 1));
    if (owner !== undefined) used[owner] = (used[owner] as number) + (used[at] as number) / 2;
  });
  const reach = new Map<DefinitionId, Set<string>>();
  for (const { kind, from, toPath, toKey, confidence } of index.edges.fromFile(file.path)) {
    if (kind !== 'call' || confidence === 'guess') continue;
    reach.set(from.definition.id, (reach.get(from.definition.id) ?? new Set()).add(toPath + toKey));
  }

  const fileRank = centrality.files.get(file.id) ?? 0;
  const weighed: Weighed[] = [];
  const isLocal: boolean[] = [];
  const names = new Set<string>();
  definitions.forEach((definition, at) => {
    const place = { file, definition };
    const { kind, parent, startLine, endLine, doc } = definition;
    const container = definitions[parent];
    isLocal[at] = container !== undefined && (isLocal[parent] === true || isCallable({ file, definition: container }));
    if (kind === 'module' || isLocal[at]) return;
    const size = Math.log2(5 + Math.min(endLine - startLine, 300));
    const work = 1 + Math.log2(1 + (reach.get(definition.id)?.size ?? 0)) / 2;
    const standing = (KIND_WEIGHT[kind] ?? 1) * (isPrivate(place) ? 0.35 : 1) * (1 + Math.min(doc.length, 600) / 1000);
    const popularity = 1 + Math.log2(1 + usesElsewhere(index, place)) / 4;
    const central = Math.sqrt((used[at] as number) + fileRank / 200) * fileRank ** 0.15;
    const weight = central * popularity * size * work * standing;
    const tier = isTestCode(place) ? TIER.test : TIER[file.role];
    weighed.push({ ...place, weight: HELPER_PATH.test(file.path) ? weight * 0.6 : weight, tier });
  });
  // One overload stands for the others.
  return weighed
    .sort((a, b) => a.tier - b.tier || b.weight - a.weight)
    .filter(({ definition: { qualifiedName } }) => !names.has(qualifiedName) && names.add(qualifiedName))
    .map((each, at) => ({ ...each, weight: each.weight / (1 + CROWDING * at) }));
}
