import { randomUUID } from 'node:crypto';
import { readingAhead } from '../../common/async.js';
import { batches } from '../../common/collections.js';
import type { Database, Sql } from '../engine/database.js';
import { placeholders } from '../engine/parameters.js';
import {
  CONTENT,
  CONTENT_COLUMNS,
  type FileRecord,
  type FileVersion,
  STORED_CONTENT,
  type StoredFile,
} from './file-columns.js';
import {
  type Copy,
  copyRecords,
  type Donor,
  deleteSpares,
  donorsOf,
  expireSpares,
  keepSpares,
  recordsOf,
} from './reused-records.js';

export interface BoundRecord {
  path: string;
  bound: string;
  digest: string;
}

export interface FileChanges {
  written: FileRecord[];
  /** As written, with a record that the store has already. */
  copied: Copy[];
  /** Same content, new times. */
  touched: Pick<StoredFile, 'path' | 'stamp' | 'modifiedAt'>[];
  removed: string[];
  /** The paths whose edges are out of date. */
  unbound: string[];
  bound: BoundRecord[];
}

export interface ApplyOptions {
  /** Whether, after these changes, every stored edge agrees with the stored files. Some files may have none yet. */
  edgesCurrent: boolean;
  /** Whether the record that is replaced at a path is kept as a spare. If not, its spares go too. */
  isSpared(path: string): boolean;
}

const PAGE_ROWS = 100;

type Table = 'files' | 'file_edges';

/** The stored code index of one project. */
export class CodeFiles {
  constructor(
    private readonly db: Database,
    private readonly projectId: string,
    /** Stands for the files and edges that are stored. Their times may differ. */
    public revision = '',
  ) {}

  /** Source comes first, since a search that cannot wait for the rest answers from what there is. */
  files(): AsyncGenerator<StoredFile> {
    const columns = `path, stamp, modified_at as "modifiedAt", ${STORED_CONTENT}`;
    return this.paged<StoredFile>('files', columns, `role <> 'source', path`);
  }

  edges(): AsyncGenerator<BoundRecord> {
    return this.paged<BoundRecord>('file_edges', 'path, bound::text, digest', 'path');
  }

  async count(): Promise<number> {
    const [row] = await this.db.query<{ count: number }>('select count(*)::int from files where project_id = $1', [
      this.projectId,
    ]);
    return row?.count ?? 0;
  }

  /** A column that the daemon does not keep, as JSON text by path. */
  async column(name: 'digests', paths: readonly string[]): Promise<Map<string, string>> {
    const rows = await this.byPaths<{ path: string; value: string }>('files', `path, ${name}::text as value`, paths);
    return new Map(rows.map(({ path, value }) => [path, value]));
  }

  /** The records of these versions that any project of this home has, or has lately had. */
  recordsOf(versions: readonly FileVersion[]): Promise<StoredFile[]> {
    return recordsOf(this.db, this.projectId, versions);
  }

  donorsOf(versions: readonly FileVersion[]): Promise<Donor[]> {
    return donorsOf(this.db, this.projectId, versions);
  }

  expireSpares(format: string): Promise<void> {
    return expireSpares(this.db, this.projectId, format);
  }

  /** Returns the paths that could not be copied, since their source has changed. They must be written. */
  async apply(changes: FileChanges, { edgesCurrent, isSpared }: ApplyOptions): Promise<string[]> {
    const { written, copied, touched, removed, unbound, bound } = changes;
    const { projectId } = this;
    const replaced = [...removed, ...[...written, ...copied].map(({ path }) => path)];
    const revision = replaced.length + unbound.length + bound.length > 0 ? randomUUID() : this.revision;
    const deleteRows = async (tx: Sql, table: Table, paths: string[]): Promise<void> => {
      if (paths.length > 0)
        await tx.query(`delete from ${table} where project_id = $1 and path = any ($2)`, [projectId, paths]);
    };
    const missed = await this.db.transaction(async (tx) => {
      await keepSpares(tx, projectId, replaced.filter(isSpared));
      await deleteRows(tx, 'files', replaced);
      const missed = await copyRecords(tx, projectId, copied);
      await deleteSpares(
        tx,
        projectId,
        replaced.filter((path) => !isSpared(path)),
      );
      const fields = ['path', 'stamp', 'modifiedAt', ...Object.values(CONTENT_COLUMNS)] as const;
      const rows = written.map((record) => [projectId, ...fields.map((field) => record[field])]);
      await insert(tx, `files (project_id, path, stamp, modified_at, ${CONTENT})`, rows);
      await deleteRows(tx, 'file_edges', unbound);
      await insert(
        tx,
        'file_edges (project_id, path, bound, digest)',
        bound
          .filter(({ path }) => !missed.includes(path))
          .map((each) => [projectId, each.path, each.bound, each.digest]),
        'on conflict (project_id, path) do update set bound = excluded.bound, digest = excluded.digest',
      );
      await this.touch(tx, touched);
      await tx.query('update projects set edges_current = $2, revision = $3 where id = $1', [
        projectId,
        edgesCurrent && missed.length === 0,
        revision,
      ]);
      return missed;
    });
    this.revision = revision;
    return missed;
  }

  private async touch(tx: Sql, touched: FileChanges['touched']): Promise<void> {
    if (touched.length === 0) return;
    await tx.query(
      `update files set stamp = t.stamp, modified_at = t.modified_at
       from unnest($2::text[], $3::text[], $4::float8[]) as t (path, stamp, modified_at)
       where project_id = $1 and files.path = t.path`,
      [this.projectId, touched.map((t) => t.path), touched.map((t) => t.stamp), touched.map((t) => t.modifiedAt)],
    );
  }

  private async *paged<Row>(table: Table, columns: string, order: string): AsyncGenerator<Row> {
    const [row] = await this.db.query<{ paths: string[] | null }>(
      `select json_agg(path order by ${order}) as paths from ${table} where project_id = $1`,
      [this.projectId],
    );
    const read = (paths: string[]): Promise<Row[]> => this.byPaths(table, columns, paths);
    for await (const [, rows] of readingAhead(batches(row?.paths ?? [], PAGE_ROWS), read)) yield* rows;
  }

  /** Without statistics, the embedded database would read the whole project for each page. This shape forbids it. */
  private byPaths<Row>(table: Table, columns: string, paths: readonly string[]): Promise<Row[]> {
    return this.db.query(
      `select found.* from unnest($2::text[]) wanted,
         lateral (select ${columns} from ${table} where project_id = $1 and path = wanted limit 1) found`,
      [this.projectId, paths],
    );
  }
}

async function insert(tx: Sql, target: string, rows: unknown[][], conflict = ''): Promise<void> {
  if (rows.length > 0) await tx.query(`insert into ${target} values ${placeholders(rows)} ${conflict}`, rows.flat());
}
