// What a hook may bring unasked from commits, documents and old conversations.
import { within } from '../common/async.js';
import { oneLine } from '../common/text.js';
import type { Embedder } from '../embedding-server/embedder.js';
import { decisionsAbout } from '../history/decisions.js';
import type { History } from '../history/history.js';
import { type Candidate, type Finding, gistOf, listed, type Source } from '../history/search/finding.js';
import { meaningFor } from '../history/search/meaning.js';
import type { HistoryQuery } from '../history/search/query.js';
import { searchHistory } from '../history/search/search.js';
import type { MemorySearcher } from '../memory/core/roles.js';
import type { ListedMemory } from '../model/memory-labels.js';

const MAX_FINDINGS = 2;
const EMBEDDED_COMMITS = 3;
const SHARE_OF_BEST = 0.8;
/** Shares of the time that there is. */
const SHARES = { commits: 0.2, query: 0.3, step: 0.2 };
/**
 * A long history has something on every topic. So what is not about code that the prompt names must fit very well,
 * and more so if its meaning is unknown.
 */
const GOOD = {
  named: { shared: 1.2, score: 0.5, byWordsAlone: 2.5 },
  other: { shared: 2, score: 0.6, byWordsAlone: 5 },
};

/** A commit or passage as a hook lists it. `withTemplate` and `entryOf` take it like any memory. */
export function listedForHook(source: Source, query?: HistoryQuery): ListedMemory {
  return listed(source, 'commit' in source ? gistOf(source.commit, query) : oneLine(source.passage.text));
}

const barOf = ({ about }: Candidate): typeof GOOD.named => (about ? GOOD.named : GOOD.other);
const holds = (source: Source): boolean => !('commit' in source ? source.commit.revertedBy : source.passage.status);
const isWorth = (candidate: Candidate): boolean => holds(candidate) && candidate.fit.shared >= barOf(candidate).shared;

function isGood(finding: Finding): boolean {
  const { cosine, fit, score, about } = finding;
  const isRecordOfIt = about && 'passage' in finding && finding.passage.kind === 'decision';
  if (isRecordOfIt) return holds(finding);
  return (
    isWorth(finding) &&
    (cosine === undefined ? fit.shared >= barOf(finding).byWordsAlone : score >= barOf(finding).score)
  );
}

/** The commits that give a reason, and the decisions and guides, that bear on a task. */
export async function historyForTask(
  history: History,
  context: MemorySearcher,
  embedder: Embedder,
  task: string,
  patienceMs: number,
): Promise<ListedMemory[]> {
  const [, meaning] = await Promise.all([
    history.catchUp(patienceMs * SHARES.commits),
    within(
      patienceMs * SHARES.query,
      meaningFor(context, embedder, task).catch(() => undefined),
    ),
  ]);
  const { findings, query } = await searchHistory(history, {
    text: task,
    wanted: MAX_FINDINGS,
    commitKinds: ['reasoned'],
    documentKinds: ['decision', 'guide'],
    meaning: meaning && { ...meaning, count: EMBEDDED_COMMITS, isWorth },
    patienceMs: patienceMs * SHARES.step,
  });
  const good = findings.filter(isGood);
  return good
    .filter(({ score, about }) => about || score >= (good[0]?.score ?? 0) * SHARE_OF_BEST)
    .slice(0, MAX_FINDINGS)
    .map((finding) => ({ ...listedForHook(finding, query), score: finding.score }));
}

/** The deciding turns of other conversations than this one. */
export async function turnsForTask(context: MemorySearcher, task: string, sessionId?: string): Promise<ListedMemory[]> {
  if (!context.index.hasConversations) return [];
  return (await decisionsAbout(context, task, sessionId)).map(({ turn, text, isRevisited }) => ({
    ...context.present(turn),
    content: text,
    outdated: isRevisited ? 'a later conversation, above, may have changed this' : undefined,
  }));
}
