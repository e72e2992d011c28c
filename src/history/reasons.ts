// Why a search hit is as it is.
import { isFile, isSamePlace, withContents } from '../code/graph/places.js';
import { within } from '../common/async.js';
import { clip, oneLine } from '../common/text.js';
import type { Place } from '../indexer/index/code-index.js';
import type { Reason } from '../model/history.js';
import { memoryDrilldownId } from '../model/ids.js';
import { highest } from '../retrieval/best.js';
import { COMMIT_BM25 } from './commits/commit-log.js';
import { MAX_FOCUSED_FILES } from './commits/message.js';
import type { Decision } from './decisions.js';
import type { History } from './history.js';
import { gistOf, listed, messageText, type Source } from './search/finding.js';
import type { HistoryQuery } from './search/query.js';

const LENGTH = 400;
const POOL = 3;
/** A commit shares this many rare words with the query, or this share of a short one. */
const GOOD_FIT = { shared: 2, coverage: 0.6 };

export function reasonOf(source: Source, query: HistoryQuery): Reason {
  const { drilldownID, occurredAt: date, source: where } = listed(source);
  return 'commit' in source
    ? { origin: 'commit', drilldownID, date, text: clip(gistOf(source.commit, query), LENGTH) }
    : { origin: 'document', drilldownID, date, source: where, text: clip(oneLine(source.passage.text), LENGTH) };
}

export function reasonIn({ turn, text, outdated }: Decision): Reason {
  const date = new Date(turn.occurredAt).toISOString();
  return { origin: 'conversation', drilldownID: memoryDrilldownId(turn.id), date, text: clip(text, LENGTH), outdated };
}

/** The decision that names a definition, or the commit to it that fits the query better. Never one that was undone. */
export async function reasonFor(
  history: History,
  query: HistoryQuery,
  place: Place,
  patienceMs: number,
): Promise<Reason | undefined> {
  const { commits, documents, project } = history;
  const { log } = commits;
  const { path } = place.file;
  const decisions = documents.about(place, POOL, ['decision']).filter(({ status }) => !status);
  const [passage] = highest(decisions, 1, ({ text }) => query.fit(text).strength);
  const reasoned = commits
    .numbersAt(path)
    .filter(
      (number) =>
        log.kindOf(number) === 'reasoned' && !log.isReverted(number) && log.files.countOf(number) <= MAX_FOCUSED_FILES,
    );
  const strength = reasoned.length > POOL ? log.keywords.match(query.terms, COMMIT_BM25, query.weights).strength : [];
  const fitting = highest(reasoned, POOL, (number) => strength[number] ?? 0)
    .map((number) => log.read(number))
    .map((commit) => ({ commit, ...query.fit(messageText(commit)) }))
    .filter(({ shared, coverage }) => shared >= GOOD_FIT.shared || coverage >= GOOD_FIT.coverage)
    .filter((each) => !passage || each.strength > query.fit(passage.text).strength)
    .sort((a, b) => b.strength - a.strength);
  for (const { commit } of fitting) {
    const changed = isFile(place)
      ? [{ place }]
      : await within(
          patienceMs,
          commits.definitionsOf(commit, (each) => each === path),
        );
    if (!changed) break;
    const own = withContents(project.index, place);
    if (changed.some((each) => own.some((member) => each.place && isSamePlace(member, each.place))))
      return reasonOf({ commit }, query);
  }
  return passage && reasonOf({ passage }, query);
}
