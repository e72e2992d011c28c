import { withDeadline } from '../../common/async.js';
import { messageOf } from '../../common/errors.js';
import { withRetries } from '../../common/retry.js';
import type { Chunk, ChunkId } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { gatherEvidence, type KeywordEvidence, keywordCandidates } from './evidence.js';
import { chunksWithLiterals, type LiteralMatches } from './literals.js';
import { measure } from './measure.js';
import type { CodeQuery } from './query.js';
import type { CommitsLike } from './report/precedents.js';
import type { Measured } from './signals.js';

/** Signs alone put nearly all of the ten nearest vectors within this many. */
const SHORTLIST_SIZE = 120;
const MAX_HINTS = 3;
/** Text that more chunks hold tells none of them apart. */
const MAX_HINTED = 30;

export interface CandidateRequest {
  query: CodeQuery;
  /** The query's, then for a report its title's. Resolves to undefined when they could not be made. */
  vectors: Promise<Float32Array[] | undefined>;
  commitsLike: CommitsLike;
  accept(chunk: Chunk): boolean;
  limit: number;
  retries: number;
  /** What is left for a step that has the given deadline of its own. */
  timeFor(step: 'database' | 'literals'): number;
  signal: AbortSignal;
  /** A step was dropped. */
  onDropped(note: string): void;
}

export interface QueryCandidates {
  measured: Measured;
  evidence: KeywordEvidence;
  /** There may be more matches of the quoted text. */
  isCut: boolean;
}

/** Finds and measures everything in a project that could answer a query: by words, by meaning, or by quoted text. */
export async function findCandidates(project: Project, request: CandidateRequest): Promise<QueryCandidates> {
  const { index } = project;
  const { query, accept, limit } = request;
  const literalMatches = query.literals.length > 0 ? await findLiterals(project, query.literals, request) : undefined;
  const hinted = await chunksHinted(project, request);
  // The keyword work overlaps the query's embedding, which runs in another process.
  const evidence = gatherEvidence(project, query);
  const ids = literalMatches
    ? new Set(literalMatches.chunks.map(({ id }) => id))
    : keywordCandidates(index, query, evidence, accept, limit);
  for (const id of hinted) ids.add(id);
  const [vector] = (await request.vectors) ?? [];
  if (vector && !literalMatches) {
    for (const id of index.nearest(vector, SHORTLIST_SIZE + limit, (id) => accept(index.chunk(id) as Chunk)))
      ids.add(id);
  }
  const chunks = [...ids].flatMap((id) => index.chunk(id) ?? []);
  const similarities = vector && (await compare(project, vector, chunks, request));
  return {
    measured: measure(chunks, { index, query, evidence, similarities, hinted }),
    evidence,
    isCut: literalMatches?.isCut ?? false,
  };
}

/** One quoted word is usually a sample value, and is matched like any other. Several are likely to be a message. */
async function chunksHinted(project: Project, request: CandidateRequest): Promise<Set<ChunkId>> {
  const hinted = new Set<ChunkId>();
  for (const hint of request.query.hints.filter((each) => /\S\s+\S/.test(each)).slice(0, MAX_HINTS)) {
    const { chunks } = await findLiterals(project, [hint], request);
    if (chunks.length <= MAX_HINTED) for (const { id } of chunks) hinted.add(id);
  }
  return hinted;
}

async function findLiterals(
  project: Project,
  literals: readonly string[],
  request: CandidateRequest,
): Promise<LiteralMatches> {
  const { accept, signal } = request;
  try {
    return await withDeadline('The search for quoted text', request.timeFor('literals'), signal, (step) =>
      chunksWithLiterals(project, literals, accept, step),
    );
  } catch (error) {
    signal.throwIfAborted();
    request.onDropped(`${messageOf(error)}. Narrow it with filePattern.`);
    return { chunks: [], isCut: true };
  }
}

/** Cosines by vector key. Undefined if they cannot be had. */
export async function compare(
  project: Project,
  vector: Float32Array,
  chunks: Chunk[],
  request: CandidateRequest,
): Promise<Map<string, number> | undefined> {
  const embedded = chunks.filter(({ id }) => project.index.hasVector(id));
  // While most candidates lack a vector, the few that have one would be compared with guesses.
  if (embedded.length <= chunks.length / 4) return undefined;
  const keys = [...new Set(embedded.map(({ vectorKey }) => vectorKey as string))];
  try {
    return await withDeadline('The vector search', request.timeFor('database'), request.signal, (signal) =>
      withRetries(() => project.similarities(vector, keys), { retries: request.retries, signal }),
    );
  } catch (error) {
    request.signal.throwIfAborted();
    request.onDropped(`Searched by keyword only: ${messageOf(error)}`);
    return undefined;
  }
}
