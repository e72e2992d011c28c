import type { Database, Sql } from './database.js';
import { placeholders } from './parameters.js';

/** What the daemon keeps in memory of a file. The lists are JSON text, which passes between threads cheaply. */
export interface StoredFile {
  path: string;
  stamp: string;
  modifiedAt: number;
  contentHash: string;
  /** Which parser and chunker made it. */
  format: string;
  language: string;
  role: string;
  skipReason: string | null;
  remark: string | null;
  /** The text of a file that steers module look-up, such as tsconfig.json. */
  config: string | null;
  definitions: string;
  chunks: string;
  surface: string | null;
}

/** All that is stored of a file. The rest is read back only to bind it again or to embed it. */
export interface FileRecord extends StoredFile {
  uses: string | null;
  digests: string;
  vectorKeys: string[];
}

export interface BoundRecord {
  path: string;
  bound: string;
}

export interface FileChanges {
  written: FileRecord[];
  /** Same content, new times. */
  touched: Pick<StoredFile, 'path' | 'stamp' | 'modifiedAt'>[];
  removed: string[];
  bound: BoundRecord[];
}

const COLUMNS = {
  stamp: 'stamp',
  modified_at: 'modifiedAt',
  content_hash: 'contentHash',
  format: 'format',
  language: 'language',
  role: 'role',
  skip_reason: 'skipReason',
  remark: 'remark',
  config: 'config',
  definitions: 'definitions',
  chunks: 'chunks',
  surface: 'surface',
  uses: 'uses',
  digests: 'digests',
  vector_keys: 'vectorKeys',
} as const satisfies Record<string, keyof FileRecord>;

const PAGE_ROWS = 100;

/** The stored code index of one project. */
export class CodeFiles {
  constructor(
    private readonly db: Database,
    private readonly projectId: string,
  ) {}

  files(): AsyncGenerator<StoredFile> {
    return this.paged<StoredFile>(
      `select path, stamp, modified_at as "modifiedAt", content_hash as "contentHash", format, language, role,
              skip_reason as "skipReason", remark, config::text, definitions::text, chunks::text, surface::text
       from files`,
    );
  }

  edges(): AsyncGenerator<BoundRecord> {
    return this.paged<BoundRecord>('select path, bound::text from file_edges');
  }

  /** One of the columns that the daemon does not keep, as JSON text by path. */
  async column(name: 'uses' | 'digests', paths: readonly string[]): Promise<Map<string, string>> {
    const rows = await this.db.query<{ path: string; value: string }>(
      `select path, value from unnest($2::text[]) as wanted (path)
       cross join lateral (
         select ${name}::text as value from files where project_id = $1 and path = wanted.path limit 1
       ) as found where value is not null`,
      [this.projectId, paths],
    );
    return new Map(rows.map(({ path, value }) => [path, value]));
  }

  /** `edgesCurrent` says whether, after these changes, every stored edge agrees with the stored files. */
  apply({ written, touched, removed, bound }: FileChanges, edgesCurrent: boolean): Promise<void> {
    const { projectId } = this;
    return this.db.transaction(async (tx) => {
      await tx.query('update projects set edges_current = $2 where id = $1 and edges_current <> $2', [
        projectId,
        edgesCurrent,
      ]);
      const replaced = [...removed, ...written.map(({ path }) => path)];
      if (replaced.length > 0)
        await tx.query('delete from files where project_id = $1 and path = any ($2)', [projectId, replaced]);
      const fields = Object.values(COLUMNS);
      const rows = written.map((record) => [projectId, record.path, ...fields.map((field) => record[field])]);
      await insert(tx, `files (project_id, path, ${Object.keys(COLUMNS).join(', ')})`, rows);
      await insert(
        tx,
        'file_edges (project_id, path, bound)',
        bound.map((record) => [projectId, record.path, record.bound]),
        'on conflict (project_id, path) do update set bound = excluded.bound',
      );
      if (touched.length === 0) return;
      await tx.query(
        `update files set stamp = t.stamp, modified_at = t.modified_at
         from unnest($2::text[], $3::text[], $4::float8[]) as t (path, stamp, modified_at)
         where project_id = $1 and files.path = t.path`,
        [projectId, touched.map((t) => t.path), touched.map((t) => t.stamp), touched.map((t) => t.modifiedAt)],
      );
    });
  }

  /** Reads the next page while the caller works through this one. */
  private async *paged<Row extends { path: string }>(select: string): AsyncGenerator<Row> {
    const fetchAfter = (path: string): Promise<Row[]> =>
      this.db.query(`${select} where project_id = $1 and path > $2 order by path limit ${PAGE_ROWS}`, [
        this.projectId,
        path,
      ]);
    for (let rows = await fetchAfter(''); rows.length > 0; ) {
      const next = fetchAfter((rows.at(-1) as Row).path);
      next.catch(() => undefined);
      yield* rows;
      rows = await next;
    }
  }
}

async function insert(tx: Sql, target: string, rows: unknown[][], conflict = ''): Promise<void> {
  if (rows.length > 0) await tx.query(`insert into ${target} values ${placeholders(rows)} ${conflict}`, rows.flat());
}
