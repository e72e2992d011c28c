// Chooses the code that is worth measuring against a report.
import { pacer } from '../../../common/async.js';
import type { Chunk, ChunkId, CodeIndex, FileId, IndexedFile } from '../../../indexer/index/code-index.js';
import { lineOwners } from '../../../indexer/index/line-owners.js';
import type { Project } from '../../../indexer/project.js';
import { Best } from '../../../retrieval/best.js';
import { queryTerms } from '../../../retrieval/tokens.js';
import { isFile, isProgram, isTestCode } from '../../graph/places.js';
import { BODY, type TermMatches } from '../evidence.js';
import { CLUES, type Clues, gatherClues } from './clues.js';
import type { Report } from './parse.js';
import type { FilePrecedents } from './precedents.js';
import { type Quotation, Quotations } from './quotations.js';
import { matchReport, type ReportMatches } from './words.js';

const BY_WORDS = 100;
const BEST_FILES = 15;
const OFTEN_FIXED = 5;
const PER_FILE = 5;
const IN_BEST_FILE = 30;
const PER_CLUE = 30;
const PER_MESSAGE = 5;
/** How many of the best matches lead on along the graph, and how many are looked for in the report's text. */
const SEEDS = 10;
const READ = 40;

export interface ReportCandidates {
  chunks: Chunk[];
  matches: ReportMatches;
  clues: Clues;
  quotations: Map<ChunkId, Quotation>;
  precedents: ReadonlyMap<string, FilePrecedents>;
  /** The tests that match best, whatever the filters. */
  tests: Chunk[];
}

export interface ReportSearch {
  project: Project;
  report: Report;
  precedents: ReadonlyMap<string, FilePrecedents>;
  accept(chunk: Chunk): boolean;
  limit: number;
  /** Undefined if the file has changed since it was indexed. */
  linesOf(file: IndexedFile): readonly string[] | undefined;
}

const at = (values: Float32Array, id: number): number => values[id] ?? 0;
export async function reportCandidates(search: ReportSearch): Promise<ReportCandidates> {
  const { project, report, precedents, accept, limit } = search;
  const { index } = project;
  const matches = matchReport(index, report);
  const { title, whole } = matches;
  const isWanted = (chunk: Chunk): boolean => isProgram(chunk) && accept(chunk);
  const best = (wordsOf: TermMatches, count: number, keep = isWanted): Chunk[] =>
    bestChunks(index, wordsOf.body.docs, (id) => wordScore(wordsOf, id), count, keep);
  const merit = ({ id }: Chunk): number => wordScore(title, id) / 2 + wordScore(whole, id) * 2;

  const byWords = best(whole, BY_WORDS + limit);
  const tests = best(whole, SEEDS, (chunk) => isTestCode(chunk) && !isFile(chunk));
  const byMessage = report.messages.flatMap((message) => {
    const { docs, coverage } = index.postings.body.match(queryTerms(message), BODY);
    return bestChunks(index, docs, (id) => at(coverage, id), PER_MESSAGE, isWanted);
  });
  const clues = gatherClues(project, report, { code: byWords.slice(0, SEEDS), tests });
  const byClue = CLUES.flatMap((kind) => {
    const pointed = [...clues[kind].values()].flatMap((clue) =>
      index
        .chunksOf(clue.file)
        .filter(
          (chunk) => (chunk.definition.id === clue.definition.id || (kind === 'path' && isFile(clue))) && accept(chunk),
        )
        .map((chunk) => ({ chunk, score: clue.strength * (0.1 + merit(chunk)) })),
    );
    return pointed
      .sort((a, b) => b.score - a.score)
      .slice(0, PER_CLUE)
      .map(({ chunk }) => chunk);
  });
  const byFile = [...bestFiles(index, matches), ...oftenFixed(index, precedents)].flatMap((file, rank) =>
    index
      .chunksOf(file)
      .filter(accept)
      .sort((a, b) => merit(b) - merit(a))
      .slice(0, Math.max(PER_FILE, IN_BEST_FILE / (1 + rank))),
  );
  // Tests and documents are seldom what a report is about, but may be all that a filter leaves.
  const others = best(whole, limit, (chunk) => !isProgram(chunk) && accept(chunk));

  const all = [...byWords, ...best(title, BY_WORDS / 2), ...byMessage, ...byClue, ...byFile, ...others];
  const chunks = [...new Map(all.map((chunk) => [chunk.id, chunk])).values()];
  const quotations = await quotationsIn([...byMessage, ...byWords.slice(0, READ)], search);
  return { chunks, matches, clues, quotations, precedents, tests };
}

function wordScore({ body, name, head }: TermMatches, id: ChunkId): number {
  return at(body.strength, id) + (at(name.strength, id) + at(head.strength, id)) / 2;
}

function bestChunks(
  index: CodeIndex,
  ids: readonly ChunkId[],
  scoreOf: (id: ChunkId) => number,
  count: number,
  keep: (chunk: Chunk) => boolean,
): Chunk[] {
  const best = new Best(count);
  for (const id of ids) {
    const score = scoreOf(id);
    if (best.wants(score) && keep(index.chunk(id) as Chunk)) best.offer(id, score);
  }
  return best.docs().map((id) => index.chunk(id) as Chunk);
}

function bestFiles(index: CodeIndex, { title, whole }: ReportMatches): IndexedFile[] {
  const scoreOf = (id: FileId): number =>
    at(whole.fileBody, id) + at(whole.fileNames, id) + at(title.fileNames, id) / 2 + at(title.path.coverage, id);
  const best = new Best(BEST_FILES);
  for (const { id, role } of index.files()) if (role === 'source' && scoreOf(id) > 0) best.offer(id, scoreOf(id));
  return best.docs().map((id) => index.fileById(id) as IndexedFile);
}

function oftenFixed(index: CodeIndex, precedents: ReadonlyMap<string, FilePrecedents>): IndexedFile[] {
  return [...precedents]
    .sort(([, a], [, b]) => b.title + b.whole - a.title - a.whole)
    .flatMap(([path]) => index.file(path) ?? [])
    .filter(({ role }) => role === 'source')
    .slice(0, OFTEN_FIXED);
}

async function quotationsIn(
  chunks: readonly Chunk[],
  { project: { index }, report, linesOf }: ReportSearch,
): Promise<Map<ChunkId, Quotation>> {
  const [quotations, found, pace] = [new Quotations(report), new Map<ChunkId, Quotation>(), pacer()];
  for (const chunk of chunks) {
    const owners = lineOwners(index.outline(chunk.file));
    const isOwn = (line: number): boolean => owners[line] === chunk.definition.position;
    found.set(chunk.id, quotations.in(chunk, linesOf(chunk.file) ?? [], isOwn));
    await pace();
  }
  return found;
}
