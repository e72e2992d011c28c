import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, systemCodeOf } from '../../common/errors.js';
import { counted } from '../../common/text.js';
import type { Embedder } from '../../embedding-server/embedder.js';
import type { Project } from '../../indexer/project.js';
import { invalidTextNotes } from '../../indexer/read/invalid-text.js';
import {
  catchUpOnWords,
  isBehind,
  PATIENCE_MS,
  projectNotes,
  type Waiting,
  withCurrentSources,
} from '../../indexer/reading.js';
import type { Ref } from '../../model/code.js';
import { belowThresholdNote } from '../../model/zoom.js';
import type { CallSettings } from '../../settings/settings.js';
import type { FoundChunk } from './hits.js';
import type { CodeQuery } from './query.js';
import { rankProject } from './rank-project.js';
import { textsToEmbed } from './report/find.js';
import type { CommitsLike } from './report/precedents.js';
import { byRelevance, type HitSelection, type Shortlisted, select } from './select.js';

const KEYWORD_DEADLINE_MS = 10_000;
const DOWNLOAD_WAIT_MS = 2000;
/** A few missing vectors, as after a save or in a small new project, are worth a short wait. */
const FEW_VECTORS = 200;
const FEW_VECTORS_WAIT_MS = 1500;

export interface CodeSearchRequest extends HitSelection, Waiting {
  projects: readonly Project[];
  embedder: Embedder;
  commitsLike: CommitsLike;
  settings: CallSettings;
  /** Gallery mode gets twice the usual time. */
  timeScale: number;
}

export interface SearchOutcome {
  found: FoundChunk[];
  /** For a report: the tests that are closest to it. */
  tests: Ref[];
  mode: 'hybrid' | 'keyword';
  partial: boolean;
  notes: string[];
}

/** Searches projects within the deadlines. A step that fails or runs late is dropped with a note. */
export async function searchCode(request: CodeSearchRequest): Promise<SearchOutcome> {
  const { projects, query, accept, commitsLike, lens, settings, signal, timeScale } = request;
  const outcome: SearchOutcome = { found: [], tests: [], mode: 'keyword', partial: false, notes: [] };
  const totalMs = settings.codeSearchTimeoutMs * timeScale;
  const deadline = performance.now() + totalMs;
  const timeLeft = (): number => Math.max(1, deadline - performance.now());
  const onDropped = (note: string): void => {
    outcome.notes.push(note);
    outcome.partial = true;
  };
  const timeFor = (step: 'database' | 'literals'): number =>
    Math.min(timeLeft(), step === 'literals' ? KEYWORD_DEADLINE_MS : settings.embeddingTimeoutMs * 6);

  const reserve = request.keywordFallback ? Math.min(KEYWORD_DEADLINE_MS, totalMs / 5) : 0;
  const vectors = embedQuery(request, Math.min(settings.embeddingTimeoutMs * timeScale, totalMs - reserve), outcome);
  const searchIn = async (project: Project): Promise<Shortlisted> => {
    await catchUpOnWords(project, request, Math.min(PATIENCE_MS, totalMs / 2));
    if (project.vectors.pending > 0 && (await vectors)) await awaitFewVectors(project, timeLeft() / 4);
    const shortlisted = await withCurrentSources(project, request, async (sources) => {
      const retries = settings.codeSearchRetries;
      const shortlist = async (query: CodeQuery): Promise<Shortlisted> => {
        const wanted = { query, vectors, commitsLike, accept, limit: lens.limit, retries, timeFor, signal, onDropped };
        const ranking = await rankProject(project, sources, wanted);
        if (ranking.mode === 'hybrid') outcome.mode = 'hybrid';
        return select(project, ranking, sources, { ...request, query });
      };
      const strict = await shortlist(query);
      if (strict.bestScore !== undefined || !mayIgnoreQuotes(request)) return strict;
      const loose = await shortlist({ ...query, literals: [] });
      return { ...strict, fallback: [...loose.passing, ...loose.fallback] };
    });
    const { changed } = shortlisted;
    if (changed.length > 0) onDropped(`Left out because they changed just now: ${changed.join(', ')}. Ask again.`);
    noteState(project, (await vectors) !== undefined, outcome);
    return shortlisted;
  };
  const results = await Promise.all(
    projects.map((project) =>
      searchIn(project).catch((error) => {
        if (projects.length === 1 || signal.aborted) throw error;
        onDropped(`${project.root} was not searched: ${messageOf(error)}`);
        return [];
      }),
    ),
  );
  combine(results.flat(), request, outcome, (await vectors) !== undefined);
  outcome.notes.push(...invalidTextNotes(outcome.found.map(({ chunk }) => chunk.file)));
  return { ...outcome, notes: [...new Set(outcome.notes)] };
}

/** Quoted text is often a library's message, or has values filled in. The words around it still say what is wanted. */
function mayIgnoreQuotes({ query, keywordFallback }: CodeSearchRequest): boolean {
  return keywordFallback && query.literals.length > 0 && !query.isLiteral;
}

async function embedQuery(
  { embedder, query, settings, signal }: CodeSearchRequest,
  timeoutMs: number,
  outcome: SearchOutcome,
): Promise<Float32Array[] | undefined> {
  try {
    const options = { timeoutMs, retries: settings.codeSearchRetries, downloadWaitMs: DOWNLOAD_WAIT_MS, signal };
    const [texts, maxTokens] = query.report ? [textsToEmbed(query.report), 256] : [[query.text], 128];
    return await embedder.embed(texts, { role: 'query', priority: 'interactive', maxTokens, ...options });
  } catch (error) {
    outcome.notes.push(`Searched by keyword only: ${messageOf(error)}`);
    // After a stop, or for a query that the model cannot read, asking again would give the same answer.
    outcome.partial ||= embedder.status().state !== 'stopped' && systemCodeOf(error) !== 'invalid_argument';
    return undefined;
  }
}

async function awaitFewVectors({ vectors, progress }: Project, maxMs: number): Promise<void> {
  const deadline = performance.now() + Math.min(maxMs, FEW_VECTORS_WAIT_MS);
  const isNearlyDone = (): boolean => vectors.pending > 0 && vectors.pending <= FEW_VECTORS;
  while (!progress && !vectors.lastError && isNearlyDone() && performance.now() < deadline) await sleep(5);
}

function noteState(project: Project, hasVector: boolean, outcome: SearchOutcome): void {
  const { pending, leftToKeywords } = project.vectors;
  const shareOf = (chunks: number): string => `${Math.ceil((100 * chunks) / project.index.counts.embeddable)}%`;
  outcome.notes.push(...projectNotes(project));
  outcome.partial ||= isBehind(project);
  if (hasVector && leftToKeywords > 0) {
    outcome.notes.push(
      `${project.root} is so large that its least used ${shareOf(leftToKeywords)} is searched by keyword only. Name a folder as projectPath to search all of that by meaning.`,
    );
  }
  if (!hasVector || pending === 0) return;
  outcome.partial = true;
  const cause = project.vectors.lastError ? ` The last attempt failed: ${project.vectors.lastError}` : '';
  outcome.notes.push(
    `${shareOf(pending)} of the code in ${project.root} has no vector yet, and was searched by keyword only.${cause}`,
  );
}

/** Whoever looks for exact text, as before a rename, may take a full page of hits for all of them. */
function unshownMatches(results: readonly Shortlisted[], shown: number): string[] {
  const total = results.reduce((sum, { passingCount }) => sum + passingCount, 0);
  const bound = results.some(({ isCut }) => isCut) ? 'At least ' : '';
  if (total === 0 || (total <= shown && !bound)) return [];
  return [
    `${bound}${counted(total, 'hit holds', 'hits hold')} the quoted text, and these are the best ${shown}. Raise limit, or narrow with filePattern.`,
  ];
}

function combine(
  results: readonly Shortlisted[],
  request: CodeSearchRequest,
  outcome: SearchOutcome,
  hasVector: boolean,
): void {
  const { lens, query, recencyBoost, includeRecent, keywordFallback } = request;
  const best = (lists: FoundChunk[][]): FoundChunk[] =>
    lists.flat().sort(byRelevance(recencyBoost)).slice(0, lens.limit);
  // With no candidates at all, no vector was compared, but none was missing either.
  if (hasVector && !outcome.partial) outcome.mode = 'hybrid';
  outcome.found = best(results.map(({ passing }) => passing));
  outcome.tests = results.flatMap(({ passing, tests }) => (passing[0] && passing[0] === outcome.found[0] ? tests : []));
  let isFallback = outcome.mode === 'keyword' && keywordFallback;
  if (outcome.found.length === 0) {
    const scores = results.flatMap(({ bestScore }) => bestScore ?? []);
    if (scores.length > 0) outcome.notes.push(belowThresholdNote(Math.max(...scores), lens.threshold));
    else if (query.literals.length > 0) {
      const advice = mayIgnoreQuotes(request) ? '' : ' Without the quotes, it is searched by meaning.';
      outcome.notes.push(`No indexed code contains the quoted text exactly.${advice}`);
    }
    outcome.found = best(results.map(({ fallback }) => fallback));
    isFallback = outcome.found.length > 0;
    const kind = scores.length > 0 ? 'are plain keyword matches' : 'match the query without its quotes';
    if (isFallback) outcome.notes.push(`These ${kind} instead.`);
  }
  if (query.isLiteral) outcome.notes.push(...unshownMatches(results, outcome.found.length));
  if (isFallback) for (const hit of outcome.found) hit.isFallback = true;
  const newest = results
    .flatMap(({ recent }) => recent)
    .sort((a, b) => b.chunk.file.modifiedAt - a.chunk.file.modifiedAt);
  for (const recent of newest.slice(0, includeRecent)) {
    const shown = outcome.found.find(
      ({ project, chunk }) => project === recent.project && chunk.file.id === recent.chunk.file.id,
    );
    if (shown) shown.isRecent = true;
    else outcome.found.push({ ...recent, isRecent: true });
  }
}
