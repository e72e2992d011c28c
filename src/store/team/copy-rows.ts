// Copies what can be rebuilt (code indexes and vectors) row by row, whatever columns those tables have.
import { FoveaError } from '../../common/errors.js';
import type { Database, Sql } from '../engine/database.js';
import { placeholders } from '../engine/parameters.js';

export interface RowSet {
  table: string;
  /** Text columns that tell its rows apart, in the order of an index. */
  key: string[];
  /** Narrows it to one project, which has another id in each store. */
  project?: { from: string; to: string };
  /** Whether a different row with the same key is replaced. Two machines' vectors of one text may differ by rounding. */
  replaces: boolean;
  /** Passes over rows that have no place in the target. */
  admit?(rows: CopiedRow[]): Promise<CopiedRow[]>;
}

export interface CopyCount {
  total: number;
  copied: number;
}

export type CopiedRow = Record<string, string | Buffer | null>;

const PAGE_ROWS = 200;
/** What the target decides for itself. */
const NOT_COPIED = ['owner', 'project_id', 'is_shared', 'created_at'];

/** Writes the rows that the target lacks, and reads each back to compare it. */
export async function copyRows(
  source: Sql,
  target: Database,
  set: RowSet,
  onPage: (tally: CopyCount) => void,
): Promise<CopyCount> {
  const { table, key, project, replaces, admit } = set;
  const columns = await source.query<{ name: string; type: string }>(
    `select attname as name, atttypid::regtype::text as type from pg_attribute
     where attrelid = $1::regclass and attnum > 0 and not attisdropped and attname <> all ($2) order by attnum`,
    [table, NOT_COPIED],
  );
  const names = columns.map(({ name }) => name);
  const values = columns.map(({ name, type }) => (type === 'vector' ? `vector_send(${name})` : `${name}::text`));
  const digest = `md5(row(${values})::text)`;
  const isOwn = `owner = current_user and ${project ? 'project_id = $1' : '$1::text is null'}`;
  const keyTypes = key.map((name) => columns.find((column) => column.name === name)?.type);
  const isListed = `${isOwn} and (${key}) in (select * from unnest(${keyTypes.map((type, i) => `$${i + 2}::${type}[]`)}))`;
  const listing = (rows: CopiedRow[]): unknown[] => [project?.to, ...key.map((name) => rows.map((row) => row[name]))];
  const keyOf = (row: CopiedRow): string => JSON.stringify(key.map((name) => String(row[name])));
  const digestsOf = async (sql: Sql, rows: CopiedRow[]): Promise<Map<string, unknown>> => {
    const found = await sql.query<CopiedRow>(
      `select ${key}, ${digest} as row_digest from ${table} where ${isListed}`,
      listing(rows),
    );
    return new Map(found.map((row) => [keyOf(row), row.row_digest]));
  };

  const write = async (tx: Sql, rows: CopiedRow[]): Promise<void> => {
    if (replaces) await tx.query(`delete from ${table} where ${isListed}`, listing(rows));
    const given = rows.map((row) => [...(project ? [project.to] : []), ...names.map((name) => row[name])]);
    const into = `${table} (${project ? 'project_id, ' : ''}${names})`;
    const written = await tx.query<CopiedRow>(
      `insert into ${into} values ${placeholders(given)} on conflict do nothing returning ${key}, ${digest} as row_digest`,
      given.flat(),
    );
    const expected = new Map(rows.map((row) => [keyOf(row), row.row_digest]));
    const stored = await digestsOf(tx, rows);
    if (stored.size < rows.length || written.some((row) => stored.get(keyOf(row)) !== expected.get(keyOf(row)))) {
      throw new FoveaError('storage', `The copy of ${table} does not match the original. Run it again.`);
    }
  };

  const tally = { total: 0, copied: 0 };
  const selected = `select ${values.map((value, i) => `${value} as ${names[i]}`)}, ${digest} as row_digest from ${table} t`;
  for (let last: CopiedRow | undefined; ; ) {
    const after = last ? `and (${key}) > (${key.map((_, i) => `$${i + 2}`)})` : '';
    const page: CopiedRow[] = await source.query(
      `${selected} where ${isOwn} ${after} order by ${key.map((name) => `t.${name}`)} limit ${PAGE_ROWS}`,
      [project?.from, ...(last ? key.map((name) => last?.[name]) : [])],
    );
    if (page.length === 0) return tally;
    last = page.at(-1);
    const rows = (await admit?.(page)) ?? page;
    const present = await digestsOf(target, rows);
    const wanted = rows.filter((row) =>
      replaces ? present.get(keyOf(row)) !== row.row_digest : !present.has(keyOf(row)),
    );
    if (wanted.length > 0) await target.transaction((tx) => write(tx, wanted), { isSlow: true });
    tally.total += rows.length;
    tally.copied += wanted.length;
    onPage(tally);
  }
}
