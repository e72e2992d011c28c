// What is measured about a definition and a file against a report. weights.ts says how much each measure counts.
import { pushTo } from '../../../common/collections.js';
import type { Chunk, ChunkId, CodeIndex, FileId, IndexedFile } from '../../../indexer/index/code-index.js';
import { isCallable, isFile, isTestCode, isType } from '../../graph/places.js';
import type { ReportCandidates } from './candidates.js';
import { CLUES } from './clues.js';

export type Signals = Record<string, number>;

export interface MeasuredReport {
  mode: 'hybrid' | 'keyword';
  /** Whether the report is about this project at all. */
  match: Signals;
  files: { signals: Signals; chunks: { chunk: Chunk; signals: Signals }[] }[];
}

/** Cosines by vector key: with the report's title, and with the start of all of it. */
export type ReportSimilarities = Record<'title' | 'whole', ReadonlyMap<string, number>>;

type Meters<Item> = Record<string, (item: Item) => number>;

/** With this many different words, a report tells what happened as well as where. */
const WORDS_OF_AN_ACCOUNT = 40;

const at = (values: Float32Array, id: number): number => values[id] ?? 0;
const largest = (values: readonly number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

/** Each as a share of the largest, since raw scores depend on the length of the report. */
function relative<Item>(items: readonly Item[], scoreOf: (item: Item) => number): (item: Item) => number {
  const most = largest(items.map(scoreOf));
  return (item) => scoreOf(item) / most || 0;
}

/** In standard deviations from the candidates' mean, which holds for any model. A chunk without a vector is average. */
function standardised(chunks: readonly Chunk[], cosines?: ReadonlyMap<string, number>): (chunk: Chunk) => number {
  const known = chunks.flatMap(({ vectorKey = '' }) => cosines?.get(vectorKey) ?? []);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const spread = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
  return ({ vectorKey = '' }) => ((cosines?.get(vectorKey) ?? mean) - mean) / spread / 3 || 0;
}

/** The chunk of the type that a definition belongs to, or -1. */
function ownerOf(index: CodeIndex, { file, definition }: Chunk): ChunkId {
  const name = definition.qualifiedName.split('.').at(-2);
  return (name && index.named(name).find((owner) => owner.file.id === file.id)?.id) || -1;
}

function measuredBy<Item>(meters: Meters<Item>, item: Item): Signals {
  return Object.fromEntries(Object.entries(meters).map(([name, meter]) => [name, meter(item)]));
}

export function measureReport(
  index: CodeIndex,
  candidates: ReportCandidates,
  similarities: ReportSimilarities | undefined,
): MeasuredReport {
  const byFile = new Map<FileId, Chunk[]>();
  for (const chunk of candidates.chunks) pushTo(byFile, chunk.file.id, chunk);
  const indexed = [...byFile.values()].map(([first]) => (first as Chunk).file);
  const evidence = evidenceMeters(index, candidates, similarities);
  const [ofChunk, ofFile] = [{ ...evidence, ...natureMeters(index) }, fileMeters(index, indexed, candidates)];
  const pathClues = [...candidates.clues.path.values()];

  const files = indexed.map((file) => {
    const chunks = (byFile.get(file.id) ?? []).map((chunk) => ({ chunk, signals: measuredBy(ofChunk, chunk) }));
    // A file has the best evidence of any of its definitions.
    const best = Object.keys(evidence).map((name) => [
      name,
      Math.max(...chunks.map(({ signals }) => signals[name] as number)),
    ]);
    const path = largest(pathClues.filter((clue) => clue.file.id === file.id).map(({ strength }) => strength));
    const matches = Math.log1p(chunks.length) / 3;
    return { signals: { ...Object.fromEntries(best), path, matches, ...measuredBy(ofFile, file) }, chunks };
  });
  return { mode: similarities ? 'hybrid' : 'keyword', match: matchSignals(index, candidates, files), files };
}

/** How well a definition answers the report. */
function evidenceMeters(
  index: CodeIndex,
  { chunks, matches, clues, quotations }: ReportCandidates,
  similarities: ReportSimilarities | undefined,
): Meters<Chunk> {
  const { title, whole } = matches;
  const byWords = (values: Float32Array): ((chunk: Chunk) => number) => relative(chunks, ({ id }) => at(values, id));
  // The words of a bare trace are those of its error, and say far less than its frames do.
  const terseness = Math.max(0, 1 - (matches.vocabulary / WORDS_OF_AN_ACCOUNT) ** 2);
  return {
    words: byWords(whole.body.strength),
    nameWords: byWords(whole.name.strength),
    headWords: byWords(whole.head.strength),
    titleWords: byWords(title.body.strength),
    titleNameWords: byWords(title.name.strength),
    ownerWords: relative(chunks, (chunk) => at(whole.name.strength, ownerOf(index, chunk))),
    ownerTitleWords: (chunk) => at(title.name.coverage, ownerOf(index, chunk)),
    meaning: standardised(chunks, similarities?.whole),
    titleMeaning: standardised(chunks, similarities?.title),
    message: ({ id }) => quotations.get(id)?.message ?? 0,
    pasted: ({ id }) => quotations.get(id)?.pasted ?? 0,
    inTrace: ({ definition }) => Number(clues.frame.has(definition.id)),
    traceAlone: ({ definition }) => terseness * Math.sqrt(clues.frame.get(definition.id)?.strength ?? 0),
    ...Object.fromEntries(
      CLUES.map((kind) => [kind, ({ definition }: Chunk) => clues[kind].get(definition.id)?.strength ?? 0]),
    ),
  };
}

/** How likely such a definition is to be the one to change, whatever the report. */
function natureMeters(index: CodeIndex): Meters<Chunk> {
  return {
    isFunction: (chunk) => Number(isCallable(chunk)),
    isType: (chunk) => Number(isType(chunk)),
    isTopLevel: (chunk) => Number(isFile(chunk)),
    isConstructor: ({ definition }) => Number(definition.kind === 'constructor'),
    isTest: (chunk) => Number(isTestCode(chunk)),
    length: (chunk) => (isCallable(chunk) ? Math.log1p(chunk.definition.endLine - chunk.definition.startLine) / 4 : 0),
    uses: (chunk) => Math.log1p(index.edges.to(chunk).length) / 4,
    calls: (chunk) => Math.log1p(index.edges.from(chunk).filter(({ access }) => !access).length) / 4,
  };
}

function fileMeters(
  index: CodeIndex,
  files: readonly IndexedFile[],
  { matches: { title, whole }, precedents }: ReportCandidates,
): Meters<IndexedFile> {
  const byFileWords = (values: Float32Array): ((file: IndexedFile) => number) =>
    relative(files, ({ id }) => at(values, id));
  return {
    fileWords: byFileWords(whole.fileBody),
    fileNames: byFileWords(whole.fileNames),
    pathWords: byFileWords(whole.path.coverage),
    fileTitleWords: byFileWords(title.fileBody),
    fileTitleNames: byFileWords(title.fileNames),
    pathTitleWords: ({ id }) => at(title.path.coverage, id),
    fixedForTitle: ({ path }) => Math.sqrt(precedents.get(path)?.title ?? 0),
    fixedForWhole: ({ path }) => Math.sqrt(precedents.get(path)?.whole ?? 0),
    fileSize: ({ termCount }) => Math.log1p(termCount) / 5,
    fileUses: ({ path }) => Math.log1p(index.edges.usedDefinitions(path)) / 3,
    test: ({ role }) => Number(role === 'test'),
    prose: ({ role }) => Number(role === 'prose'),
    peripheral: ({ role }) => Number(role === 'example' || role === 'generated' || role === 'data'),
  };
}

function matchSignals(
  index: CodeIndex,
  { chunks, matches }: ReportCandidates,
  files: MeasuredReport['files'],
): Signals {
  const strongestOf = (name: string): number => largest(files.map(({ signals }) => signals[name] as number));
  return {
    base: 1,
    titleCoverage: largest(chunks.map(({ id }) => at(matches.title.body.coverage, id))),
    knownWords: matches.knownShare,
    pointsAtCode: largest(['frame', 'message', 'pasted'].map(strongestOf)),
    namesCode: largest(['namedInTitle', 'namedInProse', 'path'].map(strongestOf)),
    projectSize: Math.log1p(Math.min(index.postings.body.size, 5000)) / 8,
  };
}
