import { clip, oneLine } from '../common/text.js';
import type { Place } from '../indexer/index/code-index.js';
import type { Project } from '../indexer/project.js';
import { memoryFilter } from '../memory/core/criteria.js';
import { passagesOf } from '../memory/core/passages.js';
import type { MemoryReader } from '../memory/core/roles.js';
import type { Commit, CommitLink, ConversationLink } from '../model/history.js';
import { memoryDrilldownId } from '../model/ids.js';
import { isTurn, type MemoryRecord } from '../model/memory.js';
import { highest } from '../retrieval/best.js';
import { queryTerms } from '../retrieval/tokens.js';
import { nameOf, namesPlace } from './documents/documents.js';
import { firmnessOf } from './wording.js';

const PREVIEW_LENGTH = 300;
const TURNS_READ = 30;

export function linkTo({ commit, date, subject, drilldownID, revertedBy, kind, body }: Commit): CommitLink {
  const reason = kind === 'reasoned' && body ? clip(oneLine(body), PREVIEW_LENGTH) : undefined;
  return { commit, date, subject, drilldownID, reason, revertedBy };
}

function conversationLink({ id, occurredAt, role }: MemoryRecord, text: string): ConversationLink {
  const date = new Date(occurredAt).toISOString();
  return { id, drilldownID: memoryDrilldownId(id), date, role, preview: clip(oneLine(text), PREVIEW_LENGTH) };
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
    TURNS_READ,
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
