import { isFile } from '../../code/graph/places.js';
import { within } from '../../common/async.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { CommitKind } from '../../model/history.js';
import { highest } from '../../retrieval/best.js';
import { COMMIT_BM25 } from '../commits/commit-log.js';
import type { Commits } from '../commits/commits.js';
import { MAX_FOCUSED_FILES } from '../commits/message.js';
import { type Candidate, messageText } from './finding.js';
import type { HistoryQuery } from './query.js';

const PER_NAME = 8;
/** The files of a commit this small say what it is about, as its message does. */
const MAX_TELLING_FILES = 4;
const MERIT: Record<CommitKind, number> = { reasoned: 1, plain: 0.85, routine: 0.5 };

export interface CommitRequest {
  count: number;
  /** By a commit's number. */
  accept(number: number): boolean;
  /** How long git may take to find the commits of a definition that the query names. */
  patienceMs: number;
}

/** The commits that share the most with a query, and the best of those that changed what it names. */
export async function commitCandidates(
  commits: Commits,
  query: HistoryQuery,
  request: CommitRequest,
): Promise<Candidate[]> {
  const { log } = commits;
  const { docs, strength, coverage } = log.keywords.match(query.terms, COMMIT_BM25, query.weights);
  const best = (numbers: readonly number[], count: number): number[] =>
    highest(
      numbers.filter((number) => log.positionOf(number) > 0 && request.accept(number)),
      count,
      (number) => ((strength[number] ?? 0) + (coverage[number] ?? 0) + 0.01) * MERIT[log.kindOf(number)],
    );
  const chosen = new Map<number, Place[]>(best(docs, request.count).map((number) => [number, []]));
  const changing = async (place: Place): Promise<number[]> => {
    const ofFile = commits
      .numbersAt(place.file.path)
      .filter((number) => log.files.countOf(number) <= MAX_FOCUSED_FILES);
    if (isFile(place) || !ofFile.some(request.accept)) return ofFile;
    const own = await within(request.patienceMs, commits.ofLines(place.file.path, place.definition));
    // Until git has answered, a commit to its file that names it is as sure.
    const names = (number: number): boolean =>
      messageText(log.read(number))
        .split(/[^\w$]+/)
        .includes(place.definition.name);
    return [
      ...(own ?? []).flatMap(({ commit }) => log.numberOf(commit) ?? []),
      ...best(ofFile, PER_NAME).filter(names),
    ];
  };
  const changes = await Promise.all(query.named.map(changing));
  query.named.forEach((place, at) => {
    const numbers = [...new Set(changes[at])];
    for (const number of new Set([...best(numbers, PER_NAME), ...numbers.filter((each) => chosen.has(each))])) {
      chosen.set(number, [...(chosen.get(number) ?? []), place]);
    }
  });
  return [...chosen].flatMap(([number, places]) => {
    if (!commits.isVisible(number)) return [];
    const commit = log.read(number);
    const paths = log.files.countOf(number) <= MAX_TELLING_FILES ? log.files.of(number, Infinity) : [];
    const names = [...places.map(({ definition }) => definition.qualifiedName), ...paths.map(({ path }) => path)];
    const about = places.find((place) => !isFile(place)) ?? places[0];
    return { commit, about, fit: query.fit([messageText(commit), ...names].join('\n')) };
  });
}
