import { pacer } from '../common/async.js';
import { batches } from '../common/collections.js';
import type { MemoryReader } from '../memory/core/roles.js';
import { suggestionId } from '../memory/extraction/fact.js';
import type { KeySentence } from '../memory/extraction/key-sentences.js';
import { worthKeeping } from '../memory/extraction/worth-keeping.js';
import type { CaptureContext } from '../memory/write/capture.js';
import { capture } from '../memory/write/capture.js';
import { isTurn, type MemoryRecord } from '../model/memory.js';
import { contentHash, PAGE_SIZE, readByHash, readTakenIds } from '../store/memory/memory-table.js';

/** Each has to be confirmed by someone, so a long conversation must not bury them. */
const MAX_SUGGESTIONS = 20;

interface Candidate extends KeySentence {
  hash: string;
  turn: MemoryRecord;
}

/** The user's words come before the agent's, and later ones before earlier. */
async function candidatesIn(context: MemoryReader, sessionIds: ReadonlySet<string | undefined>): Promise<Candidate[]> {
  const turns = context.index.filter(
    (facts) => isTurn(facts) && sessionIds.has(facts.sessionId) && context.sees(facts) && context.isActive(facts),
  );
  turns.sort((a, b) => Number(b.role === 'user') - Number(a.role === 'user') || b.occurredAt - a.occurredAt);
  const found = new Map<string, Candidate>();
  const pace = pacer();
  for (const page of batches(turns, PAGE_SIZE)) {
    for (const turn of await context.read(page)) {
      for (const statement of worthKeeping(turn.content, turn.role)) {
        const hash = contentHash(statement.content);
        if (!found.has(hash)) found.set(hash, { ...statement, hash, turn });
        if (found.size === MAX_SUGGESTIONS) return [...found.values()];
      }
      await pace();
    }
  }
  return [...found.values()];
}

/**
 * Saves what was decided, agreed or learned in some conversations as pending memories. It reads the stored turns rather
 * than only new ones, so it does not matter what ingested them, or whether an earlier attempt was cut short.
 */
export async function suggestMemories(
  context: CaptureContext,
  sessionIds: ReadonlySet<string | undefined>,
): Promise<void> {
  for (const { hash, turn, ...statement } of await candidatesIn(context, sessionIds)) {
    const id = suggestionId(turn.scope, hash);
    if (context.index.get(id) || (await readTakenIds(context.db, [id])).size > 0) continue;
    const sameText = await readByHash(context.db, [hash]);
    if (sameText.some(({ record }) => !isTurn(record) && context.sees(record))) continue;
    const { sessionId, messageId, role, branch } = turn;
    const origin = { sessionId, messageId, role, branch, sourceIds: [turn.id] };
    // Given as `occurredAt`, the time would make it another occasion, and never a duplicate.
    await capture(
      context,
      { ...statement, ...origin, id, status: 'pending', createdAt: turn.occurredAt },
      { step: id, isAutomatic: true },
    );
  }
}
