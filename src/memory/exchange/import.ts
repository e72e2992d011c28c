import { FoveaError, messageOf } from '../../common/errors.js';
import { counted } from '../../common/text.js';
import { redactSecrets } from '../../redaction/redact.js';
import type { MemoryDraft } from '../core/draft.js';
import type { BulkOutcome } from '../write/bulk.js';
import type { FileEntry, Rejection } from './read/entry.js';
import { checkRows, type ReadyRow, type RowOptions } from './rows.js';
import { NoteTally } from './tally.js';
import { quoted } from './values.js';

/** Small enough for the daemon to take in between two searches. */
const BATCH = { rows: 500, bytes: 400_000 };
/** A file with more bad rows than this and no good one is not a file of memories. */
const MAX_LEADING_REJECTIONS = 10_000;

export const NO_MEMORIES = 'The file holds no memories.';
const LOST_ANCHOR = {
  unknown: 'Left out anchors that match no code here, or several pieces',
  outdated: 'Left out anchors that the file says are out of date',
};
const HIDDEN = 'Skipped duplicates that searches will not show';
const DUPLICATE_NOTES = {
  absorbed: ['Added to memories that were stored already', 'tags, importance or other fields'],
  differs: [
    'Kept the stored fields where a duplicate has others, which --skip-duplicates=false would store as well',
    'a namespace, source or the like',
  ],
  deleted: [HIDDEN, 'those that are deleted here, which memory_restore undoes'],
  outdated: [HIDDEN, 'those that were edited, superseded or archived here'],
  elsewhere: [HIDDEN, 'those that belong to another project, from which --skip-duplicates=false copies them'],
} satisfies Record<string, [string, string]>;

export interface ImportResult {
  imported: number;
  duplicates: number;
  rejected: Rejection[];
  /** How many of the imported memories had a secret taken out. */
  redacted: number;
  notes: string[];
}

export type StoreBatch = (drafts: MemoryDraft[]) => Promise<{ outcomes: BulkOutcome[]; notes: string[] }>;

/** Checks a file's rows and stores them in batches, reading the next while the last is being written. */
export async function importEntries(
  entries: AsyncIterable<FileEntry>,
  store: StoreBatch,
  options: RowOptions,
): Promise<ImportResult> {
  const report = new ImportReport();
  let writing: Promise<void> | undefined;
  try {
    for await (const batch of batchesOf(checkRows(entries, options), report)) {
      await writing;
      writing = store(batch.map(({ memory }) => memory)).then((reply) => report.addBatch(batch, reply));
      // Its failure is raised at the next `await writing`.
      writing.catch(() => undefined);
    }
    await writing;
  } catch (error) {
    await writing?.catch(() => undefined);
    throw report.imported === 0 ? error : interrupted(error, report.imported);
  }
  return report.finish();
}

/** The good rows. Whatever else there is goes to the report. */
async function* batchesOf(rows: ReturnType<typeof checkRows>, report: ImportReport): AsyncGenerator<ReadyRow[]> {
  let batch: ReadyRow[] = [];
  let bytes = 0;
  for await (const row of rows) {
    if ('note' in row) report.notes.add(row.note);
    else if ('reason' in row) {
      if (!report.reject(row)) break;
    } else {
      report.hasGoodRow = true;
      batch.push(row);
      bytes += row.size;
      if (batch.length < BATCH.rows && bytes < BATCH.bytes) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
  }
  if (batch.length > 0) yield batch;
}

class ImportReport {
  readonly notes = new Set<string>();
  hasGoodRow = false;
  imported = 0;
  private duplicates = 0;
  private redacted = 0;
  private readonly rejected: Rejection[] = [];
  private readonly projects = new Set<string>();
  private readonly tally = new NoteTally();

  /** Returns whether the file is worth reading further. */
  reject({ line, reason }: Rejection): boolean {
    this.rejected.push({ line, reason: redactSecrets(reason).text });
    if (this.hasGoodRow || this.rejected.length < MAX_LEADING_REJECTIONS) return true;
    this.notes.add(`Stopped at line ${line}: none of the first ${counted(MAX_LEADING_REJECTIONS, 'row')} is a memory.`);
    return false;
  }

  addBatch(rows: readonly ReadyRow[], { outcomes, notes }: Awaited<ReturnType<StoreBatch>>): void {
    for (const note of notes) this.notes.add(note);
    for (const [position, outcome] of outcomes.entries()) {
      const { line, memory } = rows[position] as ReadyRow;
      if (outcome.outcome === 'rejected') this.rejected.push({ line, reason: outcome.reason });
      else if (outcome.outcome === 'imported') this.addImported(memory, outcome);
      else {
        this.duplicates++;
        if (outcome.remark) this.tally.add(...DUPLICATE_NOTES[outcome.remark]);
      }
    }
  }

  private addImported(memory: MemoryDraft, outcome: Extract<BulkOutcome, { outcome: 'imported' }>): void {
    const { tally } = this;
    for (const { name, cause } of outcome.lostAnchors ?? []) tally.add(LOST_ANCHOR[cause], quoted(name));
    if (outcome.isVariant) tally.add('Gave new ids to rows whose id holds another text', quoted(memory.id ?? ''));
    this.imported++;
    if (outcome.redacted) this.redacted++;
    if (memory.project && (memory.domain ?? 'project') === 'project') this.projects.add(memory.project);
  }

  finish(): ImportResult {
    const { imported, duplicates, rejected, redacted, notes, projects } = this;
    for (const note of this.tally.notes()) notes.add(note);
    if (redacted > 0) notes.add(`Redacted secrets in ${counted(redacted, 'memory', 'memories')}.`);
    if (projects.size > 1) {
      notes.add(
        `The file has memories of ${projects.size} projects, and all go to this one. The filter "project:NAME" tells them apart.`,
      );
    }
    if (!this.hasGoodRow && rejected.length === 0) notes.add(NO_MEMORIES);
    rejected.sort((a, b) => a.line - b.line);
    return { imported, duplicates, rejected, redacted, notes: [...notes] };
  }
}

function interrupted(error: unknown, imported: number): FoveaError {
  const progress = `The import stopped after ${counted(imported, 'memory', 'memories')}; run it again to add the rest.`;
  return new FoveaError(error instanceof FoveaError ? error.code : 'storage', `${messageOf(error)} ${progress}`);
}
