// What a hook may bring unasked from commits, documents and old conversations.

import { within } from '../common/async.js';
import { oneLine } from '../common/text.js';
import type { Embedder } from '../embedding-server/embedder.js';
import { decisionsAbout } from '../history/decisions.js';
import type { History } from '../history/history.js';
import { gistOf, listed, type Source } from '../history/search/finding.js';
import { findingsForTask } from '../history/search/for-task.js';
import { meaningFor } from '../history/search/meaning.js';
import type { HistoryQuery } from '../history/search/query.js';
import type { MemorySearcher } from '../memory/core/roles.js';
import type { ListedMemory } from '../model/memory-labels.js';

/** Of the time that there is: for new commits and the query's vector, and for handing back what was found. */
const SHARES = { start: 0.3, spare: 0.1 };

/** A commit or passage as a hook lists it. `withTemplate` and `entryOf` take it like any memory. */
export function listedForHook(source: Source, query?: HistoryQuery): ListedMemory {
  return listed(source, 'commit' in source ? gistOf(source.commit, query) : oneLine(source.passage.text));
}

/** The commits that give a reason, and the decisions and guides, that bear on a task. */
export async function historyForTask(
  history: History,
  context: MemorySearcher,
  embedder: Embedder,
  task: string,
  patienceMs: number,
): Promise<ListedMemory[]> {
  const deadline = performance.now() + patienceMs * (1 - SHARES.spare);
  const embedding = meaningFor(embedder, task, patienceMs, context.embedQueries([task])).catch(() => undefined);
  const [meaning] = await Promise.all([
    within(patienceMs * SHARES.start, embedding),
    history.catchUp(patienceMs * SHARES.start),
  ]);
  const { findings, query } = await findingsForTask(history, task, meaning, deadline - performance.now());
  return findings.map((finding) => ({ ...listedForHook(finding, query), score: finding.score }));
}

/** The deciding turns of other conversations than this one. */
export async function turnsForTask(context: MemorySearcher, task: string, sessionId?: string): Promise<ListedMemory[]> {
  if (context.index.sessionCount === 0) return [];
  return (await decisionsAbout(context, task, (turn) => turn.sessionId !== sessionId)).map(
    ({ turn, text, outdated }) => ({
      ...context.present(turn),
      content: text,
      outdated,
    }),
  );
}
