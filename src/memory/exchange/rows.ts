import { FoveaError } from '../../common/errors.js';
import type { MemoryDraft } from '../core/draft.js';
import type { FileEntry, Rejection } from './read/entry.js';
import { memoriesIn } from './read/peers.js';
import { type CheckedRow, checkRow, type RowDefaults } from './row.js';
import { NoteTally } from './tally.js';
import type { DateOrder } from './times.js';
import { badValue } from './values.js';

/** Rows with ambiguous dates wait for the end of the file, or until they take this many bytes. */
const MAX_WAITING = 100_000_000;

export interface RowOptions extends RowDefaults {
  dateOrder?: DateOrder;
}

export interface ReadyRow {
  line: number;
  memory: MemoryDraft;
  size: number;
}

type WaitingRow = CheckedRow & { line: number };

/** Checks each row. Whether 03/04/2025 is in March or April is settled by the file's other dates, or not at all. */
export async function* checkRows(
  entries: AsyncIterable<FileEntry>,
  { dateOrder, ...defaults }: RowOptions = {},
): AsyncGenerator<ReadyRow | Rejection | { note: string }> {
  const tally = new NoteTally();
  const orders = new Set<DateOrder>();
  const waiting: WaitingRow[] = [];
  let waitingSize = 0;
  const settleWaiting = (): (ReadyRow | Rejection)[] => {
    waitingSize = 0;
    const order = dateOrder ?? (orders.size === 1 ? [...orders][0] : undefined);
    return waiting.splice(0).map((row) => settle(row, order, orders.size > 1));
  };

  for await (const entry of withPeersRows(entries)) {
    if (!('value' in entry)) {
      yield entry;
      continue;
    }
    const { line } = entry;
    const row = attempt(() => checkRow(entry.value, defaults, tally));
    if (typeof row === 'string') {
      yield { line, reason: row };
      continue;
    }
    for (const order of row.shows) orders.add(order);
    if (row.ambiguous.length === 0) yield { line, memory: row.memory, size: row.size };
    else {
      waiting.push({ ...row, line });
      waitingSize += row.size + 500;
      if (dateOrder || waitingSize > MAX_WAITING) yield* settleWaiting();
    }
  }
  yield* settleWaiting();
  for (const note of tally.notes()) yield { note };
}

async function* withPeersRows(entries: AsyncIterable<FileEntry>): AsyncGenerator<FileEntry> {
  for await (const entry of entries) {
    if ('value' in entry) for (const value of memoriesIn(entry.value)) yield { line: entry.line, value };
    else yield entry;
  }
}

function attempt(check: () => CheckedRow): CheckedRow | string {
  try {
    return check();
  } catch (error) {
    if (error instanceof FoveaError) return error.message;
    throw error;
  }
}

function settle(
  { line, memory, size, ambiguous }: WaitingRow,
  order: DateOrder | undefined,
  isMixed: boolean,
): ReadyRow | Rejection {
  for (const { field, name, text, either } of ambiguous) {
    if (!order) {
      const [dmy, mdy] = [either.dmy, either.mdy].map((day) => day.toLocaleDateString('en-GB', { dateStyle: 'long' }));
      const cause = isMixed ? 'the file has dates in both orders' : 'no other date in the file settles it';
      const problem = `is ambiguous: it is ${dmy} or ${mdy}, and ${cause}. Pass --date-order dmy or --date-order mdy`;
      return { line, reason: badValue(name, text, problem).message };
    }
    Object.assign(memory, { [field]: either[order].getTime() });
  }
  return { line, memory, size };
}
