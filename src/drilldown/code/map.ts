import { centralityOf } from '../../code/graph/centrality.js';
import { type Weighed, weighFile, worthWeighing } from '../../code/graph/importance.js';
import { calleesOf, callersOf } from '../../code/graph/neighbours.js';
import { comparePlaces, isType } from '../../code/graph/places.js';
import { refOf } from '../../code/lookup/refs.js';
import { pacer } from '../../common/async.js';
import { batches, compareText, pushTo } from '../../common/collections.js';
import { clip, firstSentence } from '../../common/text.js';
import type {
  CodeIndex,
  DefinitionId,
  FileId,
  IndexedDefinition,
  IndexedFile,
  Place,
} from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import type { Definition } from '../../model/code.js';
import { largestFitting } from '../budget.js';
import { BYTES_PER_TOKEN, type CodeMap, type MapEntry, renderMap } from './map-text.js';

/** No line of a map is shorter, which bounds how many definitions could fit. */
const MIN_LINE_BYTES = 16;
const MAX_SIGNATURE_LENGTH = 110;
const MAX_SUMMARY_LENGTH = 80;
/** What a task's best match passes on to its callers and callees, and to the rest of its file. */
const NEIGHBOUR_SHARE = 0.3;
const FILE_SHARE = 0.15;
const MAX_NEIGHBOURS = 8;

export interface MapRequest {
  /** Empty for the whole project. */
  scope: string;
  files: readonly IndexedFile[];
  /** What a search for the task found, with scores from 0 to 1. */
  matches: readonly (Place & { score: number })[];
  maxTokens: number;
}

/** Puts what concerns a task first. Centrality then only decides among equals, and fills what room is left. */
function leanToward({ index }: Project, matches: MapRequest['matches'], all: Weighed[]): void {
  const best = Math.max(...matches.map(({ score }) => score));
  const [ofDefinitions, ofFiles] = [new Map<DefinitionId, number>(), new Map<FileId, number>()];
  const raise = (relevance: Map<number, number>, id: number, amount: number): void => {
    relevance.set(id, Math.max(relevance.get(id) ?? 0, amount));
  };
  for (const match of matches) {
    const strength = (match.score / best) ** 2;
    raise(ofDefinitions, match.definition.id, strength);
    raise(ofFiles, match.file.id, strength * FILE_SHARE);
    for (const neighbours of [callersOf(index, match), calleesOf(index, match)]) {
      for (const { definition } of neighbours.slice(0, MAX_NEIGHBOURS))
        raise(ofDefinitions, definition.id, strength * NEIGHBOUR_SHARE);
    }
  }
  const heaviest = all.reduce((most, { weight }) => Math.max(most, weight), Number.MIN_VALUE);
  const matched = new Set(matches.slice(0, 3).map(({ definition }) => definition.id));
  for (const each of all) {
    const central = Math.sqrt(each.weight / heaviest);
    const related = Math.max(ofDefinitions.get(each.definition.id) ?? 0, (ofFiles.get(each.file.id) ?? 0) * central);
    each.weight = related * (1 + central) + central / 20;
    if (matched.has(each.definition.id)) each.tier = 0;
  }
}

/** What a definition is listed under: the type that holds it, or that a method declared apart belongs to. */
function ownerOf(index: CodeIndex, { file, definition }: Place): IndexedDefinition | undefined {
  const outline = index.outline(file);
  const ownerName = definition.qualifiedName.slice(0, -definition.name.length - 1);
  const container = outline[definition.parent];
  if (container && container.kind !== 'module') return container;
  return outline.find((each) => each.qualifiedName === ownerName && isType({ file, definition: each }));
}

/** The folders within the scope, largest first. One that holds most of the source is divided further. */
function foldersOf(files: readonly IndexedFile[], scope: string, sourceCount?: number): CodeMap['folders'] {
  const sourceIn = (some: readonly IndexedFile[]): number => some.filter(({ role }) => role === 'source').length;
  const all = sourceCount ?? sourceIn(files);
  const groups = new Map<string, IndexedFile[]>();
  for (const file of files) {
    const end = file.path.indexOf('/', scope.length + 1);
    pushTo(groups, end < 0 ? scope : file.path.slice(0, end), file);
  }
  const folders = [...groups].flatMap(([path, inside]) =>
    path !== scope && sourceIn(inside) > all * 0.7
      ? foldersOf(inside, path, all)
      : [{ path: path || '.', files: inside.length }],
  );
  return folders.sort((a, b) => b.files - a.files || compareText(a.path, b.path));
}

/** A doc comment's first sentence, without the markup of links and code. */
function summaryOf({ doc }: Definition): string | undefined {
  const plain = doc.replace(
    /\{@\w+ ([^}]*)\}|\[([^\]]*)\](?:\([^)]*\))?|<\/?(?:a|p|b|i|code)\b[^>]*>|:\w+:(?=`)/g,
    '$1$2',
  );
  return clip(firstSentence(plain.replace(/`~?/g, '')), MAX_SUMMARY_LENGTH) || undefined;
}

/** The most central definitions that fit, by file. */
export async function mapOf(project: Project, { scope, files, matches, maxTokens }: MapRequest): Promise<CodeMap> {
  const { root, index } = project;
  const centrality = await centralityOf(index);
  const pace = pacer();
  const all: Weighed[] = [];
  const central = worthWeighing(centrality, files);
  const matched = new Set(matches.map(({ file }) => file.id));
  let unweighed = 0;
  for (const file of files) {
    if (!central.has(file) && !matched.has(file.id)) unweighed += file.definitionCount;
    else for (const each of weighFile(index, centrality, file)) all.push(each);
    await pace();
  }
  if (matches.length > 0) leanToward(project, matches, all);
  const budget = { bytes: maxTokens * BYTES_PER_TOKEN, lines: Infinity };
  const best = await topOf(all, Math.ceil(budget.bytes / MIN_LINE_BYTES));

  const entries = new Map<DefinitionId, MapEntry>();
  const add = ({ file, definition }: Place): MapEntry => {
    const listed = entries.get(definition.id);
    if (listed) return listed;
    const owner = ownerOf(index, { file, definition });
    const level = owner ? add({ file, definition: owner }).level + 1 : 0;
    const signature = clip(
      definition.kind === 'entry' ? definition.qualifiedName : definition.signature || definition.name,
      MAX_SIGNATURE_LENGTH,
    );
    const summary = isType({ file, definition }) && level === 0 ? summaryOf(definition) : undefined;
    const entry = { ...refOf(root, { file, definition }), signature, summary, level };
    entries.set(definition.id, entry);
    return entry;
  };
  best.forEach(add);
  const ranked = [...entries.values()];
  const totals = { files: files.length, definitions: all.length + unweighed };
  const folders = files[0]?.path === scope ? [] : foldersOf(files, scope);
  const firstOf = (count: number): CodeMap => ({
    root,
    path: scope,
    totals,
    folders,
    definitions: ranked.slice(0, count),
  });
  return firstOf(
    largestFitting(0, ranked.length, budget, (count) => renderMap(firstOf(count), budget, 'agent', count)),
  );
}

/** Sorts in batches, since a large project has too many definitions to sort in one turn. */
async function topOf(all: readonly Weighed[], count: number): Promise<Weighed[]> {
  const order = (a: Weighed, b: Weighed): number => a.tier - b.tier || b.weight - a.weight || comparePlaces(a, b);
  const pace = pacer();
  let best: Weighed[] = [];
  for (const batch of batches(all, 5000)) {
    const last = best[count - 1];
    best = best.concat(last ? batch.filter((each) => order(each, last) < 0) : batch);
    best = best.sort(order).slice(0, count);
    await pace();
  }
  return best;
}
