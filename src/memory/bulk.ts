import { createHash } from 'node:crypto';
import { pacer } from '../common/async.js';
import { batches, pushTo } from '../common/collections.js';
import { FoveaError } from '../common/errors.js';
import { isTurn, type MemoryFacts, type MemoryRecord } from '../common/memory.js';
import type { Sql } from '../store/database.js';
import { contentHash, readByHash, readTakenIds } from '../store/memory-table.js';
import { type LostAnchor, tieNamed } from './anchors/named.js';
import type { MemoryContext } from './context.js';
import { Intake, type MemoryDraft, recordFrom } from './draft.js';
import { subjectsOf } from './duplicates.js';
import { creation } from './history.js';
import type { Plan } from './journal/ledger.js';

const BATCH = { rows: 500, characters: 1_000_000 };
const ID = /^[0-9a-f]{12}$/;

export interface BulkOptions {
  /** Default true. When false, a row whose id is taken gets a new one. */
  skipDuplicates?: boolean;
  /** Gives the same outcomes, and writes nothing. */
  dryRun?: boolean;
}

export type BulkOutcome =
  | { outcome: 'imported'; id: string; redacted: boolean; lostAnchors?: LostAnchor[] }
  /** `hidden` says why the stored memory will not show up where the row was imported. */
  | { outcome: 'duplicate'; hidden?: 'deleted' | 'elsewhere' }
  | { outcome: 'rejected'; reason: string };

interface Row {
  record: MemoryRecord;
  hash: string;
  hasOwnId: boolean;
  /** Its id when it has none, or its own is taken. */
  spareId: string;
  redacted: boolean;
  /** Whether the draft said when it happened. */
  isDated: boolean;
  lostAnchors?: LostAnchor[];
}

/** A memory id that is the same whenever the parts are. */
export function derivedId(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);
}

/** What the writers of one import share, when it arrives over several calls. */
export class BulkRun {
  startRevision: number | undefined;
  /** What a dry run would have written. */
  readonly pretended = new Set<string>();
}

/**
 * Stores many memories as they are given, with one sync to disk a batch; vectors follow in the background. Use one
 * writer, or one `BulkRun`, for a whole import.
 *
 * A row is a duplicate if its id is taken or its text is already in its scope. Rows that bring their own ids are not
 * compared with each other, so an export loads whole. Turns are told apart by id alone, and an erased one stays gone.
 */
export class BulkWriter {
  private rowCount = 0;
  private batchCount = 0;

  constructor(
    private readonly context: MemoryContext,
    private readonly options: BulkOptions = {},
    private readonly run = new BulkRun(),
  ) {}

  /** One outcome for each draft, in order. A bad draft is rejected and the rest are stored. */
  async write(drafts: readonly MemoryDraft[]): Promise<BulkOutcome[]> {
    this.run.startRevision ??= await this.context.memories.ledger.revision();
    const pace = pacer();
    const outcomes: BulkOutcome[] = [];
    for (const batch of batches(drafts, BATCH.rows)) {
      let [rows, characters]: [(Row | string)[], number] = [[], 0];
      for (const [position, draft] of batch.entries()) {
        rows.push(await this.rowOrRefusal(draft));
        characters += draft.content.length;
        await pace();
        if (characters < BATCH.characters && position < batch.length - 1) continue;
        outcomes.push(...(await this.commit(rows)));
        [rows, characters] = [[], 0];
      }
    }
    return outcomes;
  }

  private async rowOrRefusal(draft: MemoryDraft): Promise<Row | string> {
    const { context } = this;
    // The same on a retry of the call, which then finds its own rows instead of adding them again.
    const spareId = derivedId(context.caller.idempotencyKey, String(this.rowCount++), draft.content);
    const intake = new Intake();
    try {
      const record = recordFrom(context, { ...draft, id: spareId }, intake);
      const { scope, sessionId = '', messageId } = record;
      const given = draft.id?.toLowerCase();
      // Ids from elsewhere, such as row numbers, are only unique together with their text.
      if (given) record.id = ID.test(given) ? given : derivedId(scope, given, record.content);
      else if (isTurn(record))
        record.id = derivedId(scope, sessionId, messageId ?? `${record.order} ${record.content}`);
      if (record.project === context.repositoryOf(record)?.name) record.project = undefined;
      return {
        record,
        hash: contentHash(record.content),
        spareId,
        hasOwnId: record.id !== spareId,
        redacted: intake.redactions > 0,
        isDated: draft.occurredAt !== undefined,
        lostAnchors: draft.anchors && (await tieNamed(context, record, draft.anchors)),
      };
    } catch (error) {
      if (error instanceof FoveaError) return error.message;
      throw error;
    }
  }

  private async commit(entries: readonly (Row | string)[]): Promise<BulkOutcome[]> {
    const { context } = this;
    const rows = entries.filter((entry) => typeof entry !== 'string');
    // Keyed by what the batch holds, since one call may use several writers.
    const step = `:${derivedId(String(this.batchCount++), ...rows.map(({ record }) => record.id))}`;
    const stored = this.options.dryRun
      ? (await this.plan(context.db, rows)).result
      : await context.write((tx) => this.plan(tx, rows), step);
    let position = 0;
    return entries.map((entry) => {
      if (typeof entry === 'string') return { outcome: 'rejected', reason: entry };
      const how = stored.charAt(position++);
      const { record, spareId, redacted, lostAnchors } = entry;
      if (how === 'd') return { outcome: 'duplicate', hidden: this.whyHidden(record) };
      if (how === 'x') return { outcome: 'duplicate', hidden: 'deleted' };
      return { outcome: 'imported', id: how === 's' ? spareId : record.id, redacted, lostAnchors };
    });
  }

  private whyHidden(record: MemoryRecord): 'deleted' | 'elsewhere' | undefined {
    const stored = this.context.index.get(record.id);
    if (stored && !this.context.sees(stored)) return 'elsewhere';
    return stored?.status === 'deleted' && record.status !== 'deleted' ? 'deleted' : undefined;
  }

  /**
   * The result has a letter for each row: `i`mported, imported under its `s`pare id, `d`uplicate, or `x` for the text
   * of a deleted memory.
   */
  private async plan(sql: Sql, rows: readonly Row[]): Promise<Plan<string>> {
    const { context, options } = this;
    const { startRevision = 0, pretended } = this.run;
    const { skipDuplicates = true, dryRun = false } = options;
    const written = dryRun ? pretended : new Set<string>();
    const taken = await readTakenIds(
      sql,
      rows.map(({ record }) => record.id),
    );
    const sameText = new Map<string, { record: MemoryFacts; revision: number }[]>();
    const hashes = skipDuplicates ? rows.filter(({ record }) => !isTurn(record)).map(({ hash }) => hash) : [];
    for (const found of hashes.length > 0 ? await readByHash(sql, hashes) : []) pushTo(sameText, found.hash, found);

    const plan: Plan<string> = { changes: [], result: '' };
    for (const { record, hash, hasOwnId, spareId, isDated } of rows) {
      const subjects = subjectsOf(record);
      const textKey = `${record.scope} ${hash} ${record.status} ${subjects} ${isDated && record.occurredAt}`;
      const state = written.has(record.id) ? 'stored' : taken.get(record.id);
      const isIdTaken = state === 'stored' || (state === 'erased' && isTurn(record));
      // As in a capture, the same words about another person, agent or occasion are another memory.
      const twins = (sameText.get(hash) ?? []).filter(
        ({ record: other, revision }) =>
          (revision <= startRevision || (!hasOwnId && other.status === record.status)) &&
          context.inSameScope(record, other) &&
          subjectsOf(other) === subjects &&
          (!isDated || other.occurredAt === record.occurredAt),
      );
      const isTextKnown = !isTurn(record) && (twins.length > 0 || (!hasOwnId && written.has(textKey)));
      if (skipDuplicates ? isIdTaken || isTextKnown : isIdTaken && (!hasOwnId || state === 'erased')) {
        const isDeleted = twins.length > 0 && twins.every((twin) => twin.record.status === 'deleted');
        plan.result += isDeleted && record.status !== 'deleted' ? 'x' : 'd';
        continue;
      }
      plan.result += isIdTaken ? 's' : 'i';
      const id = isIdTaken ? spareId : record.id;
      written.add(id).add(textKey);
      if (!dryRun) plan.changes.push(...creation(context, { ...record, id }, 'imported'));
    }
    return plan;
  }
}
