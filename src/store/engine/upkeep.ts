import type { Sql } from './database.js';

const MIN_LOG_BYTES = 1_000_000;
const MIN_DEAD_ROWS = 20;

/**
 * Does for the embedded database what a server's background processes do. Without it, the write-ahead log and the
 * tables would grow with every save.
 */
export async function keepUp(sql: Sql): Promise<void> {
  const [log] = await sql.query<{ bytes: number }>(
    'select (pg_current_wal_insert_lsn() - redo_lsn)::float8 as bytes from pg_control_checkpoint()',
  );
  if ((log?.bytes ?? 0) < MIN_LOG_BYTES) return;
  await sql.query('select pg_stat_force_next_flush()');
  const tables = await sql.query<{ name: string }>(
    'select relid::regclass::text as name from pg_stat_user_tables where n_dead_tup > $1 + n_live_tup / 50',
    [MIN_DEAD_ROWS],
  );
  for (const { name } of tables) await sql.query(`vacuum ${name}`);
  await sql.query('checkpoint');
  // A plan that was kept for a small table may scan all of it.
  await sql.query('discard plans');
}

/** Gives the space of deleted code indexes back to the system. It rewrites the tables, so only on request. */
export async function shrinkCodeTables(sql: Sql): Promise<void> {
  await sql.query('vacuum full files, file_edges, spare_files, code_vectors');
  await sql.query('checkpoint');
}

/**
 * A power cut can leave a table's file full of zeros, which Postgres takes for empty pages. Its indexes would then
 * find new rows under the lost ones' keys.
 */
export async function mendBlankTables(sql: Sql): Promise<void> {
  const blank = await sql.query<{ name: string }>(
    `select relname as name from (
       select oid, relname from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace offset 0) tables
     where pg_read_binary_file(pg_relation_filepath(oid), 0, 24) = decode(repeat('00', 24), 'hex')`,
  );
  if (blank.length > 0) await sql.query(`vacuum full ${blank.map(({ name }) => name)}`);
}
