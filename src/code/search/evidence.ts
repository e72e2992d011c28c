import type { Chunk, ChunkId, CodeIndex, FieldPostings, FileId, IndexedFile } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { Best } from '../../retrieval/best.js';
import { type Bm25, inverseFrequency, type KeywordMatches, saturation } from '../../retrieval/keyword-index.js';
import { tokenOf } from '../../retrieval/tokens.js';
import { entriesCalled } from '../lookup/entries.js';
import { placesNamed } from '../lookup/symbols.js';
import type { CodeQuery } from './query.js';

export const BODY: Bm25 = { k1: 1.6, b: 0.55 };
const SHORT_FIELD: Bm25 = { k1: 0.6, b: 0.4 };
const WHOLE_FILE: Bm25 = { k1: 2, b: 0.5 };

const BEST_CHUNKS = 80;
const BEST_FILES = 15;
const CHUNKS_PER_FILE = 4;
const MAX_NAMESAKES = 60;

/** How a query's words match a project, field by field. The arrays are indexed by chunk or by file id. */
export interface TermMatches {
  /** How telling each term of the query is. */
  termWeights: Map<string, number>;
  body: KeywordMatches;
  name: KeywordMatches;
  head: KeywordMatches;
  fileBody: Float32Array;
  fileNames: Float32Array;
  path: KeywordMatches;
}

export interface KeywordEvidence extends TermMatches {
  /** The first chunk of each file or entry point that the query is the name or path of. */
  addressed: Chunk[];
}

/** The query's terms, and its neighbouring words joined where the project writes them so, as in `filename`. */
function termsToMatch(index: CodeIndex, { terms, words }: CodeQuery): string[] {
  const joined = words.slice(1).flatMap((word, i) => tokenOf(words[i] + word).terms.at(-1) ?? []);
  return [...new Set([...terms, ...joined.filter((term) => index.postings.body.has(term))])];
}

export function gatherEvidence(project: Project, query: CodeQuery): KeywordEvidence {
  const { index } = project;
  const text = query.text.trim();
  const files = filesNamed(index, text).flatMap((file) => index.chunksOf(file).slice(0, 1));
  const entries = entriesCalled(project, text).flatMap(
    ({ file, definition }) => index.chunksOf(file).find((chunk) => chunk.definition.id === definition.id) ?? [],
  );
  return {
    ...matchTerms(index, new Map(termsToMatch(index, query).map((term) => [term, 1]))),
    addressed: [...files, ...entries],
  };
}

/** `emphasis` has the terms, each with how much the query stresses it. */
export function matchTerms(index: CodeIndex, emphasis: ReadonlyMap<string, number>): TermMatches {
  const { body, names, heads, paths } = index.postings;
  const termWeights = new Map([...emphasis].map(([term, stress]) => [term, stress * body.weightOf(term)]));
  const [terms, weights] = [[...termWeights.keys()], [...termWeights.values()]];
  return {
    termWeights,
    body: body.match(terms, BODY, weights),
    name: names.match(terms, SHORT_FIELD, weights),
    head: heads.match(terms, SHORT_FIELD, weights),
    fileBody: matchWholeFiles(index, body, emphasis),
    fileNames: matchWholeFiles(index, names, emphasis),
    path: paths.match(terms, SHORT_FIELD, weights),
  };
}

/** The file at that path, or else those whose paths end so. A bare word means a file only if no definition has it. */
function filesNamed(index: CodeIndex, text: string): IndexedFile[] {
  if (/\s/.test(text) || (!/[./]/.test(text) && index.named(text).length > 0)) return [];
  const path = text.replace(/^\.\//, '');
  const [file, ending] = [index.file(path), `/${path}`];
  return file ? [file] : index.files().filter((each) => each.path.endsWith(ending));
}

/** BM25 with each file as one document, added up from its chunks' postings so that no second index is kept. */
function matchWholeFiles(index: CodeIndex, field: FieldPostings, emphasis: ReadonlyMap<string, number>): Float32Array {
  const strength = new Float32Array(index.fileIdLimit);
  const counts = new Float32Array(index.fileIdLimit);
  const averageLength = (index.postings.body.averageLength * index.postings.body.size) / index.counts.files;
  let totalWeight = 0;
  for (const [term, stress] of emphasis) {
    const holders: number[] = [];
    field.forEachHolder(term, (doc, count) => {
      const id = index.fileIdOf(doc);
      if (counts[id] === 0) holders.push(id);
      counts[id] = (counts[id] as number) + count;
    });
    const weight = stress * inverseFrequency(holders.length, index.counts.files);
    totalWeight += weight;
    for (const id of holders) {
      const relativeLength = (index.fileById(id)?.termCount ?? 0) / averageLength;
      strength[id] = (strength[id] as number) + weight * saturation(counts[id] as number, relativeLength, WHOLE_FILE);
      counts[id] = 0;
    }
  }
  return strength.map((sum) => sum / totalWeight || 0);
}

/** The chunks worth scoring on the strength of their words, their file's words or their name. */
export function keywordCandidates(
  index: CodeIndex,
  query: CodeQuery,
  evidence: KeywordEvidence,
  accept: (chunk: Chunk) => boolean,
  limit: number,
): Set<ChunkId> {
  const { body, name, head, fileBody, fileNames, path } = evidence;
  const at = (values: Float32Array, id: number): number => values[id] ?? 0;
  const ofChunk = (id: number): number => at(body.strength, id) + (at(name.strength, id) + at(head.strength, id)) / 2;
  const ofFile = (id: number): number => at(fileBody, id) + at(fileNames, id) + at(path.coverage, id);
  // Tests repeat the words of the code they test, and would crowd it out.
  const damping = (fileId: number): number => (index.fileById(fileId)?.role === 'test' && !query.wantsTests ? 0.7 : 1);

  const chunks = new Best(BEST_CHUNKS + limit);
  for (const id of body.docs) {
    const fileId = index.fileIdOf(id);
    const score = ofChunk(id) + ofFile(fileId) / 4;
    if (chunks.wants(score) && accept(index.chunk(id) as Chunk)) chunks.offer(id, score * damping(fileId));
  }
  const candidates = new Set(chunks.docs());
  const chunksIn = (id: FileId): readonly Chunk[] => {
    const file = index.fileById(id);
    return file ? index.chunksOf(file) : [];
  };

  const hasAccepted = (id: FileId): boolean => {
    const file = index.fileById(id);
    return !!file && index.someChunk(file, accept);
  };

  const files = new Best(BEST_FILES);
  for (let id = 0; id < index.fileIdLimit; id++) {
    const score = ofFile(id);
    if (score > 0 && files.wants(score) && hasAccepted(id)) files.offer(id, score * damping(id));
  }
  const weightOf = (chunk: Chunk): number => ofChunk(chunk.id) + Math.log1p(chunk.endLine - chunk.startLine) / 100;
  for (const id of files.docs()) {
    const best = chunksIn(id)
      .filter(accept)
      .sort((a, b) => weightOf(b) - weightOf(a));
    for (const chunk of best.slice(0, CHUNKS_PER_FILE)) candidates.add(chunk.id);
  }

  for (const parts of query.symbol ? [query.symbol] : query.identifiers.map((identifier) => [identifier])) {
    const namesakes = placesNamed(index, parts).filter(accept);
    namesakes.sort((a, b) => damping(b.file.id) - damping(a.file.id) || weightOf(b) - weightOf(a));
    for (const chunk of namesakes.slice(0, MAX_NAMESAKES + limit)) candidates.add(chunk.id);
  }
  for (const chunk of evidence.addressed.filter(accept).slice(0, MAX_NAMESAKES + limit)) candidates.add(chunk.id);
  return candidates;
}
