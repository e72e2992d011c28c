// What the code tools add from commits, documents and conversations. None of it may cost them their answer.

import { isFile } from '../../code/graph/places.js';
import type { CodeHit } from '../../code/search/hits.js';
import { within } from '../../common/async.js';
import { conversationLink, conversationsAbout, linkTo, mostTelling, reasonFor } from '../../history/about-code.js';
import { decisionsAbout } from '../../history/decisions.js';
import { historyOf } from '../../history/history.js';
import { HistoryQuery } from '../../history/search/query.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { isBehind } from '../../indexer/reading.js';
import type { MemoryContext } from '../../memory/context.js';
import type { Background, ConversationLink, Reason } from '../../model/history.js';
import type { Call } from '../framework/tool.js';

const PATIENCE_MS = { view: 2000, commits: 100, hits: 1000 };
const SHOWN = { commits: 6, fileCommits: 30, documents: 3, conversations: 2, hits: 5 };
const MAX_QUERY_LENGTH = 2000;

async function fromConversations(
  call: Call,
  root: string,
  patienceMs: number,
  find: (context: MemoryContext) => Promise<ConversationLink[]>,
): Promise<ConversationLink[]> {
  const { memories } = call.services;
  if (memories.isKnownEmpty) return [];
  const search = async (): Promise<ConversationLink[]> =>
    (await memories.hasConversations()) ? find(await memories.open({ ...call, root }, { patienceMs: 0 })) : [];
  return (
    (await within(
      patienceMs,
      search().catch(() => []),
    )) ?? []
  );
}

/** The commits that made a definition or file, and the documents and conversations that name it. */
export async function backgroundOf(
  call: Call,
  project: Project,
  place: Place | undefined,
): Promise<Background & { notes: string[] }> {
  if (!place) return { history: [], documents: [], conversations: [], notes: [] };
  const history = historyOf(project);
  const { commits, documents } = history;
  const { path } = place.file;
  const isCurrent = await history.catchUp(isBehind(project) ? 0 : PATIENCE_MS.view);
  const [changes, conversations] = await Promise.all([
    isFile(place)
      ? commits.ofFile(path, SHOWN.fileCommits)
      : within(PATIENCE_MS.view, commits.ofLines(path, place.definition)),
    fromConversations(call, project.root, PATIENCE_MS.view, (context) =>
      conversationsAbout(context, project, place, SHOWN.conversations),
    ),
  ]);
  const status = documents.statusOf(place.file);
  return {
    history: mostTelling(changes ?? [], SHOWN.commits).map(linkTo),
    documents: documents.about(place, SHOWN.documents),
    conversations,
    notes: [
      ...(status ? [`This decision does not hold: it is ${status}.`] : []),
      ...(isBehind(project) ? [] : history.notes(isCurrent && changes !== undefined)),
    ],
  };
}

/** For the first hits, the reason that fits the query best. None is given twice. */
async function reasonsFor(
  text: string,
  hits: readonly (Place & { project: Project })[],
): Promise<(Reason | undefined)[]> {
  const queries = new Map<Project, HistoryQuery>();
  for (const project of new Set(hits.slice(0, SHOWN.hits).map((hit) => hit.project))) {
    const history = historyOf(project);
    await history.catchUp(isBehind(project) ? 0 : PATIENCE_MS.commits);
    queries.set(project, new HistoryQuery(history, text.slice(0, MAX_QUERY_LENGTH)));
  }
  const reasons = await Promise.all(
    hits
      .slice(0, SHOWN.hits)
      .map((hit) => reasonFor(historyOf(hit.project), queries.get(hit.project) as HistoryQuery, hit, PATIENCE_MS.hits)),
  );
  return reasons.map((reason, at) =>
    reasons.findIndex((other) => other?.drilldownID === reason?.drilldownID) === at ? reason : undefined,
  );
}

/** What was settled about a query. A conversation seldom names the code, so it is shown beside the hits and under none. */
function settledAbout(call: Call, root: string, text: string): Promise<ConversationLink[]> {
  return fromConversations(call, root, PATIENCE_MS.hits, async (context) => {
    const decisions = await decisionsAbout(context, text.slice(0, MAX_QUERY_LENGTH));
    return decisions.map(({ turn, text, isRevisited }) => ({
      ...conversationLink(turn, text),
      revisited: isRevisited,
    }));
  });
}

/** Gives the hits their reasons, and returns what conversations settled. */
export async function addReasons(
  call: Call,
  { root, text, found }: { root: string; text: string; found: readonly { chunk: Place; project: Project }[] },
  hits: readonly CodeHit[],
): Promise<ConversationLink[]> {
  const places = found.map(({ chunk: { file, definition }, project }) => ({ file, definition, project }));
  const [reasons, settled] = await Promise.all([
    reasonsFor(text, places),
    hits.length > 0 ? settledAbout(call, root, text) : [],
  ]);
  for (const [at, hit] of hits.entries()) hit.why = reasons[at];
  return settled;
}
