import { within } from '../../common/async.js';
import { isWithin, type Period } from '../../memory/search/period.js';
import { relevanceOf } from '../../memory/search/ranking.js';
import type { CommitKind, DocumentKind } from '../../model/history.js';
import { highest } from '../../retrieval/best.js';
import type { History } from '../history.js';
import { commitCandidates } from './commit-candidates.js';
import { documentCandidates } from './document-candidates.js';
import { type Candidate, type Finding, gistOf, holds, timeOf } from './finding.js';
import { HistoryQuery } from './query.js';

const POOL = { words: 30, documents: 12 };
/** These multiply a score's odds, as a memory's importance does. */
const ODDS = { named: 1.6, period: 1.4 };
const KIND_ODDS: Record<CommitKind | DocumentKind, number> = {
  reasoned: 0.9,
  plain: 0.6,
  routine: 0.25,
  decision: 1,
  guide: 0.8,
  instructions: 0.8,
  manual: 0.5,
};
/** Even a sure match yields to what replaced it. */
const OUTDATED = 0.75;

export interface Meaning {
  /** The query's. */
  vector: Float32Array;
  /** Undefined if they cannot be compared now. */
  compare(texts: readonly string[]): Promise<number[] | undefined>;
}

interface Reading extends Meaning {
  /** How many commits may be embedded for this search, and how long that may take. */
  count: number;
  patienceMs: number;
  /** A commit that this rejects is not worth embedding. */
  isWorth?(candidate: Candidate): boolean;
}

export interface HistoryRequest {
  text: string;
  wanted: number;
  commitKinds: readonly CommitKind[];
  documentKinds: readonly DocumentKind[];
  /** Only what is dated within this. */
  range?: Period;
  /** What is dated within this comes first. */
  period?: Period;
  /** Without it, the search goes by words and names. */
  meaning?: Reading;
  /** For git to find the commits of what the query names. */
  patienceMs: number;
}

export interface HistoryResult {
  findings: Finding[];
  query: HistoryQuery;
  /** Whether the commits' meaning was asked for, and did not come in time. */
  isLate?: boolean;
}

/** The commits and documents that answer a query, best first, however weak. A document gives one passage. */
export async function searchHistory(history: History, request: HistoryRequest): Promise<HistoryResult> {
  const { commits } = history;
  const { log } = commits;
  const { wanted, commitKinds, documentKinds, range, period, meaning, patienceMs } = request;
  const query = new HistoryQuery(history, request.text);
  const isInRange = (time: number): boolean => !range || isWithin(time, range);
  const commitsIn = (span?: Period): Promise<Candidate[]> =>
    commitCandidates(commits, query, {
      count: Math.max(POOL.words, wanted),
      accept: (number) =>
        commitKinds.includes(log.kindOf(number)) &&
        isInRange(log.timeOf(number)) &&
        (!span || isWithin(log.timeOf(number), span)),
      patienceMs,
    });
  const documents = { count: Math.max(POOL.documents, wanted), kinds: documentKinds, vector: meaning?.vector };
  const lists = await Promise.all([
    commitKinds.length > 0 ? commitsIn() : [],
    commitKinds.length > 0 && period ? commitsIn(period) : [],
    documentKinds.length > 0 ? documentCandidates(history, query, documents) : [],
  ]);
  const candidates = lists.flat().filter((candidate) => isInRange(timeOf(candidate)));
  const rankOf = (finding: Finding): number => finding.score + (period && isWithin(timeOf(finding), period) ? 2 : 0);
  const ranked = (): Finding[] =>
    distinct(
      candidates.map((each) => scored(each, period)).sort((a, b) => rankOf(b) - rankOf(a) || timeOf(b) - timeOf(a)),
    );
  if (!meaning) return { findings: ranked(), query };

  // Embedding every commit would take hours, so only the best by their words are read for their meaning.
  const byWords = ranked().flatMap((each) => ('commit' in each && (meaning.isWorth?.(each) ?? true) ? each : []));
  const read = highest(byWords, meaning.count, rankOf);
  const cosines =
    read.length > 0
      ? await within(meaning.patienceMs, meaning.compare(read.map(({ commit }) => gistOf(commit, query))))
      : [];
  for (const candidate of cosines ? candidates : []) {
    if ('commit' in candidate)
      candidate.cosine = cosines?.[read.findIndex(({ commit }) => commit.commit === candidate.commit.commit)] ?? 0;
  }
  return { findings: ranked(), query, isLate: !cosines };
}

function scored(candidate: Candidate, period: Period | undefined): Finding {
  const { fit, cosine, about } = candidate;
  const meaning = cosine === undefined ? undefined : relevanceOf({ coverage: 0, strength: 0, cosine });
  const words = relevanceOf({ ...fit, cosine: cosine === undefined ? undefined : 0 });
  const terms: Record<string, number> = meaning === undefined ? { words } : { meaning, words };
  let score = relevanceOf({ ...fit, cosine });
  const change = (name: string, to: number): void => {
    if (to !== score) terms[name] = to - score;
    score = to;
  };
  const tilt = (name: string, odds: number): void => change(name, (score * odds) / (1 + score * (odds - 1)));
  const { kind } = 'commit' in candidate ? candidate.commit : candidate.passage;
  tilt(kind, KIND_ODDS[kind]);
  if (about) tilt('named', ODDS.named);
  if (period && isWithin(timeOf(candidate), period)) tilt('period', ODDS.period);
  if (!holds(candidate)) change('outdated', score * OUTDATED);
  return { ...candidate, score: Math.round(score * 1000) / 1000, terms };
}

/** A backport or a cherry-pick repeats a message. */
function distinct(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter((each) => {
    const key = 'commit' in each ? `${each.commit.subject}\n${each.commit.body}` : each.passage.path;
    return !seen.has(key) && seen.add(key);
  });
}
