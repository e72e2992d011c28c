import type { Chunk, CodeIndex, IndexedFile } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import type { Sources } from '../../indexer/reading.js';
import type { Ref } from '../../model/code.js';
import type { Lens } from '../../model/zoom.js';
import { recencyFactor } from '../../retrieval/recency.js';
import { refOf } from '../lookup/refs.js';
import { type FieldRequest, withFields } from './fields.js';
import type { FoundChunk } from './hits.js';
import type { Ranking } from './rank-project.js';
import type { Ranked } from './ranking.js';

export interface HitSelection extends FieldRequest {
  lens: Lens;
  keywordFallback: boolean;
  recencyBoost: boolean;
  includeRecent: number;
}

export interface Shortlisted {
  passing: FoundChunk[];
  /** How many would pass but for the limit. With `isCut`, at least that many. */
  passingCount: number;
  isCut: boolean;
  tests: Ref[];
  /** Plain keyword matches, in case nothing passes in any project. */
  fallback: FoundChunk[];
  recent: FoundChunk[];
  bestScore: number | undefined;
  /** Files whose hits were withheld because they no longer match the index. */
  changed: string[];
}

/** A fallback hit holds at least this much of the query, so that one common word is not passed off as a match. */
const MIN_FALLBACK_COVERAGE = 0.2;

/** The order of hits. Recency reorders them, but leaves their scores alone. */
export function byRelevance(recencyBoost: boolean): (a: Ranked, b: Ranked) => number {
  const now = Date.now();
  const weight = ({ score, chunk }: Ranked): number =>
    score * (recencyBoost ? recencyFactor(now - chunk.file.modifiedAt) : 1);
  return (a, b) => weight(b) - weight(a);
}

/** Ranks one project's candidates and keeps those that could be shown, each checked against its file. */
export function select(project: Project, ranking: Ranking, sources: Sources, selection: HitSelection): Shortlisted {
  const { termWeights, isCut, tests } = ranking;
  const { query, lens, keywordFallback, recencyBoost, includeRecent, accept } = selection;
  const current = (ranked: readonly Ranked[], limit: number): FoundChunk[] => {
    const found: FoundChunk[] = [];
    for (const hit of ranked) {
      if (found.length >= limit) break;
      const lines = sources.lines(hit.chunk.file);
      if (lines) found.push({ ...hit, project, lines, termWeights });
    }
    return found;
  };
  const ranked = withFields(project.index, ranking, selection).toSorted(byRelevance(recencyBoost));
  const relevant = ranked.filter(({ score }) => score >= lens.threshold);
  const passing = current(relevant, lens.limit);
  const matchesWords = ({ chunk }: Ranked): boolean =>
    query.literals.length > 0 || (ranking.coverage[chunk.id] ?? 0) >= MIN_FALLBACK_COVERAGE;
  return {
    passing,
    passingCount: relevant.length,
    isCut,
    tests: tests.map((test) => refOf(project.root, test)),
    fallback: keywordFallback && passing.length === 0 ? current(ranked.filter(matchesWords), lens.limit) : [],
    recent: current(newestFiles(project.index, ranked, includeRecent, accept), includeRecent),
    bestScore: ranked.length > 0 ? Math.max(...ranked.map(({ score }) => score)) : undefined,
    changed: [...sources.changed],
  };
}

/** Each of the most recently changed files, by its best match or else its first definition. */
function newestFiles(
  index: CodeIndex,
  ranked: readonly Ranked[],
  count: number,
  accept: (chunk: Chunk) => boolean,
): Ranked[] {
  if (count === 0) return [];
  const newest: IndexedFile[] = [];
  for (const file of index.files().sort((a, b) => b.modifiedAt - a.modifiedAt))
    if (index.someChunk(file, accept) && newest.push(file) >= count) break;
  return newest.map((file) => {
    const chunks = index.chunksOf(file).filter(accept);
    const first = chunks.find(({ definition }) => definition.parent >= 0) ?? (chunks[0] as Chunk);
    return ranked.find(({ chunk }) => chunk.file.id === file.id) ?? { chunk: first, score: 0, terms: () => ({}) };
  });
}
