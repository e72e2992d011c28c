import type { Change, Entry } from './format.js';
import type { Journal } from './journal.js';

/**
 * Rewrites a journal without the values that were since replaced, erased or have expired. It reads the journal alone,
 * so a fault in the database cannot spread to it. Entries keep their numbers and erasures stay, so a database that
 * stopped at any earlier entry can still catch up.
 */
export async function compact(journal: Journal, now = Date.now()): Promise<void> {
  const keyOf = (change: Change): string => `${change.in} ${change.id}`;
  const lastWritten = new Map<string, number>();
  const lastErased = new Map<string, number>();
  for await (const { number, changes } of journal.entries()) {
    for (const change of changes()) {
      lastWritten.set(keyOf(change), number);
      if (change.value === undefined) lastErased.set(change.id, number);
    }
  }
  const isNeeded = (change: Change, number: number): boolean =>
    change.value === undefined ||
    (lastWritten.get(keyOf(change)) === number &&
      (lastErased.get(change.parent ?? '') ?? 0) < number &&
      (change.expiresAt ?? Infinity) > now);

  async function* needed(): AsyncGenerator<Entry> {
    for await (const entry of journal.entries()) {
      const changes = entry.changes().filter((change) => isNeeded(change, entry.number));
      if (changes.length > 0 || entry.number === journal.lastNumber) yield { number: entry.number, changes };
    }
  }
  await journal.rewrite(needed());
}
