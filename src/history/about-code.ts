// What commits, documents and conversations say about one definition or file.
import { isFile, isSamePlace, withContents } from '../code/graph/places.js';
import { within } from '../common/async.js';
import { clip, oneLine } from '../common/text.js';
import type { Place } from '../indexer/index/code-index.js';
import type { Project } from '../indexer/project.js';
import { memoryFilter } from '../memory/core/criteria.js';
import { passagesOf } from '../memory/core/passages.js';
import type { MemoryReader } from '../memory/core/roles.js';
import type { Commit, CommitLink, ConversationLink, Reason } from '../model/history.js';
import { memoryDrilldownId } from '../model/ids.js';
import { isTurn, type MemoryRecord } from '../model/memory.js';
import { highest } from '../retrieval/best.js';
import { queryTerms } from '../retrieval/tokens.js';
import { COMMIT_BM25 } from './commits/commit-log.js';
import { MAX_FOCUSED_FILES } from './commits/message.js';
import { firmnessOf } from './decisions.js';
import { nameOf, namesPlace } from './documents/documents.js';
import type { History } from './history.js';
import { gistOf, listed, messageText } from './search/finding.js';
import type { HistoryQuery } from './search/query.js';

const PREVIEW_LENGTH = 300;
const REASON_LENGTH = 400;
const POOL = { turns: 30, commits: 3, documents: 3 };
/** A reason shares this many rare words with the query, or this share of a short one. */
const GOOD_FIT = { shared: 2, coverage: 0.6 };

export function linkTo({ commit, date, subject, drilldownID, revertedBy, kind, body }: Commit): CommitLink {
  const reason = kind === 'reasoned' && body ? clip(oneLine(body), PREVIEW_LENGTH) : undefined;
  return { commit, date, subject, drilldownID, reason, revertedBy };
}

export function conversationLink({ id, occurredAt, role }: MemoryRecord, text: string): ConversationLink {
  const date = new Date(occurredAt).toISOString();
  return { id, drilldownID: memoryDrilldownId(id), date, role, preview: clip(oneLine(text), REASON_LENGTH) };
}

/** Newest first. Of too many, those that give a reason are kept, and the first and the last. */
export function mostTelling(commits: readonly Commit[], count: number): Commit[] {
  const real = commits.filter(({ kind }, at) => kind !== 'routine' || at === commits.length - 1);
  const kept = highest(
    real,
    count,
    (commit) => Number(commit.kind === 'reasoned') + 2 * Number(commit === real[0] || commit === real.at(-1)),
  );
  return real.filter((commit) => kept.includes(commit));
}

/** The firmest passage of each conversation that surely names a definition or file, newest first. */
export async function conversationsAbout(
  context: MemoryReader,
  project: Project,
  place: Place,
  count: number,
): Promise<ConversationLink[]> {
  const words = context.index.matchWords(
    queryTerms(nameOf(place)),
    POOL.turns,
    memoryFilter(context, { only: isTurn }),
  );
  const turns = await context.read(words.best.filter(({ id }) => words.of(id).coverage > 0.99));
  const passages = turns.flatMap((turn) =>
    passagesOf(turn.content).flatMap((text) => (namesPlace(project, text, place) ? { turn, text } : [])),
  );
  const firmest = highest(passages, passages.length, ({ text }) => firmnessOf(text));
  return firmest
    .filter(({ turn }, at) => firmest.findIndex((other) => other.turn.sessionId === turn.sessionId) === at)
    .slice(0, count)
    .sort((a, b) => b.turn.occurredAt - a.turn.occurredAt)
    .map(({ turn, text }) => conversationLink(turn, text));
}

/** The decision or commit about a search hit that fits the query best, if any fits. Never one that was undone. */
export async function reasonFor(
  history: History,
  query: HistoryQuery,
  place: Place,
  patienceMs: number,
): Promise<Reason | undefined> {
  const { commits, documents, project } = history;
  const { log } = commits;
  const { path } = place.file;
  const [passage] = highest(
    documents.about(place, POOL.documents).filter(({ kind, status }) => kind === 'decision' && !status),
    1,
    ({ text }) => query.fit(text).strength,
  );
  const { strength } = log.keywords.match(query.terms, COMMIT_BM25, query.weights);
  const reasoned = commits
    .numbersAt(path)
    .filter(
      (number) =>
        log.kindOf(number) === 'reasoned' && !log.isReverted(number) && log.files.countOf(number) <= MAX_FOCUSED_FILES,
    );
  const own = withContents(project.index, place);
  for (const number of highest(reasoned, POOL.commits, (each) => strength[each] ?? 0)) {
    const commit = log.read(number);
    const fit = query.fit(messageText(commit));
    if (fit.shared < GOOD_FIT.shared && fit.coverage < GOOD_FIT.coverage) continue;
    if (passage && query.fit(passage.text).strength >= fit.strength) break;
    const changed = isFile(place)
      ? [{ place }]
      : await within(
          patienceMs,
          commits.definitionsOf(commit, (each) => each === path),
        );
    if (!changed) break;
    if (changed.some((each) => own.some((member) => each.place && isSamePlace(member, each.place)))) {
      return {
        origin: 'commit',
        drilldownID: commit.drilldownID,
        date: commit.date,
        text: clip(gistOf(commit, query), REASON_LENGTH),
      };
    }
  }
  if (!passage) return undefined;
  const { drilldownID, source, occurredAt } = listed({ passage });
  return {
    origin: 'document',
    drilldownID,
    date: occurredAt,
    source,
    text: clip(oneLine(passage.text), REASON_LENGTH),
  };
}
