import { clip, oneLine } from '../../common/text.js';
import { isTurn, type MemoryFacts, type MemoryRecord } from '../../model/memory.js';
import { newest } from '../core/memory-index.js';
import type { MemoryReader } from '../core/roles.js';
import { endingOf } from './ending.js';

const SHOWN = { request: 400, answer: 500, open: 400, files: 12 };
const LAST_TURNS = 16;

export interface LeftOff {
  sessionId: string;
  /** The time of its last turn, in ISO form. */
  at: string;
  request: string;
  /** Empty when the last request got none. */
  answer: string;
  /** What was left to do, unless `answer` shows it. */
  open?: string;
  /** Those that it changed, the latest first. */
  files: string[];
}

/** Without the narration between the agent's tool calls, which may be hundreds of turns. */
function lastTurnsOf(context: MemoryReader, turns: readonly MemoryFacts[]): Promise<MemoryRecord[]> {
  const spoken = turns.filter(({ role }) => role === 'user' || role === 'assistant');
  const ends = spoken.filter(({ role }, at) => role === 'user' || spoken[at + 1]?.role !== 'assistant');
  return context.read(ends.slice(-LAST_TURNS));
}

/** The end of this project's last conversation on the current branch, or else of the last one that names no branch. */
export async function whereWeLeftOff(context: MemoryReader, exceptSession?: string): Promise<LeftOff | undefined> {
  const { repository, branch } = context.workspace;
  const isHere = (facts: MemoryFacts): boolean =>
    isTurn(facts) && (repository?.ids.includes(facts.scope) ?? facts.domain === 'user') && context.isActive(facts);
  const candidates = context.index.filter(
    (facts) => facts.role !== undefined && facts.sessionId !== exceptSession && isHere(facts),
  );
  const onBranch = candidates.filter((facts) => facts.branch === branch);
  const [last] = newest(onBranch.length > 0 ? onBranch : candidates.filter((facts) => facts.branch === undefined), 1);
  if (!last?.sessionId) return undefined;

  const session = context.index.sessionOf(last).filter(isHere);
  const end = session.findLastIndex((turn) => turn.branch === last.branch);
  const turns = session.slice(0, end + 1);
  const { request, answer, open } = endingOf(await lastTurnsOf(context, turns));
  const shownAnswer = clip(oneLine(answer), SHOWN.answer);
  const files = turns.flatMap((turn) => (turn.branch === last.branch ? turn.context : [])).reverse();
  return {
    sessionId: last.sessionId,
    at: new Date(last.occurredAt).toISOString(),
    request: clip(oneLine(request), SHOWN.request),
    answer: shownAnswer,
    open: shownAnswer.includes(open) ? undefined : clip(open, SHOWN.open),
    files: [...new Set(files)].slice(0, SHOWN.files),
  };
}
