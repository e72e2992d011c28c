// What the code tools add from commits, documents and conversations. None of it may cost them their answer.
import { isFile } from '../../code/graph/places.js';
import type { CodeHit } from '../../code/search/hits.js';
import { within } from '../../common/async.js';
import { isLoaded } from '../../embedding-server/embedder.js';
import { conversationsAbout, linkTo, mostTelling } from '../../history/about-code.js';
import { decisionsAbout } from '../../history/decisions.js';
import { type History, historyOf } from '../../history/history.js';
import { reasonFor, reasonIn, reasonOf } from '../../history/reasons.js';
import { findingsForTask } from '../../history/search/for-task.js';
import { meaningFor } from '../../history/search/meaning.js';
import { HistoryQuery } from '../../history/search/query.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { isBehind } from '../../indexer/reading.js';
import type { MemoryContext } from '../../memory/context.js';
import type { Background, Reason } from '../../model/history.js';
import type { Call } from '../framework/tool.js';

const PATIENCE_MS = { view: 2000, commits: 100, hits: 1500 };
const SHOWN = { commits: 6, fileCommits: 30, documents: 3, conversations: 2, hits: 5 };
/** Of a search's time limit. Finding a conversation takes the model and the database twice. */
const CONVERSATIONS_SHARE = 0.1;
const MAX_QUERY_LENGTH = 2000;
/** The shortest queries only look for code. Longer ones name a topic or describe a task, which a decision may bear on. */
const MIN_WORDS = { topic: 4, task: 12 };

/** What `find` gives, or nothing if it is slow or fails. */
async function ifQuick<Item>(patienceMs: number, find: () => Promise<Item[]>): Promise<Item[]> {
  const found = find().catch(() => []);
  return (await within(patienceMs, found)) ?? [];
}

function openMemories(call: Call, root: string): Promise<MemoryContext> {
  return call.services.memories.open({ ...call, root }, { patienceMs: 0 });
}

async function hasConversations({ services: { memories } }: Call): Promise<boolean> {
  return !memories.isKnownEmpty && (await memories.hasConversations());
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
    ifQuick(PATIENCE_MS.view, async () =>
      (await hasConversations(call))
        ? conversationsAbout(await openMemories(call, project.root), project, place, SHOWN.conversations)
        : [],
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

interface CodeSearch {
  /** The one that was asked about. Hits in other projects get no reasons. */
  project: Project | undefined;
  text: string;
  found: readonly { chunk: Place; project: Project }[];
}

/** Gives the first hits their reasons, and returns those that bear on the query but belong to no hit. */
export async function addReasons(
  call: Call,
  { project, text, found }: CodeSearch,
  hits: readonly CodeHit[],
): Promise<Reason[]> {
  if (!project || isBehind(project)) return [];
  const history = historyOf(project);
  await history.catchUp(PATIENCE_MS.commits);
  const query = new HistoryQuery(history, text.slice(0, MAX_QUERY_LENGTH));
  const words = query.text.split(/\s+/).length;
  const settled = ifQuick(call.settings.codeSearchTimeoutMs * CONVERSATIONS_SHARE, async () =>
    words >= MIN_WORDS.topic && (await hasConversations(call))
      ? (await decisionsAbout(await openMemories(call, project.root), query.text)).map(reasonIn)
      : [],
  );
  const reasons = await Promise.all(
    found
      .slice(0, SHOWN.hits)
      .map((hit) => (hit.project === project ? reasonFor(history, query, hit.chunk, PATIENCE_MS.hits) : undefined)),
  );
  for (const [at, hit] of hits.entries()) {
    if (!reasons.slice(0, at).some((other) => other?.drilldownID === reasons[at]?.drilldownID)) hit.why = reasons[at];
  }
  const isTask = words >= MIN_WORDS.task && !reasons[0];
  const others = isTask ? await ifQuick(PATIENCE_MS.hits, () => reasonsForTask(call, history, query.text)) : [];
  const unshown = others.filter(({ drilldownID }) => !reasons.some((reason) => reason?.drilldownID === drilldownID));
  return [...(await settled), ...unshown];
}

async function reasonsForTask({ services: { embedder } }: Call, history: History, task: string): Promise<Reason[]> {
  const meaning = isLoaded(embedder.status()) ? await meaningFor(embedder, task, PATIENCE_MS.hits) : undefined;
  const { findings, query } = await findingsForTask(history, task, meaning, PATIENCE_MS.hits * 0.8);
  return findings.map((finding) => ({
    ...reasonOf(finding, query),
    paths:
      'commit' in finding
        ? history.commits.filesOf(finding.commit, SHOWN.documents).flatMap(({ currentPath }) => currentPath ?? [])
        : undefined,
  }));
}
