import { FoveaError, messageOf } from '../common/errors.js';
import type { Database, Sql } from './database.js';
import { MIGRATIONS } from './migrations/index.js';

/** Brings the schema up to date, one transaction a migration. Safe when several processes start at once. */
export async function migrate(db: Database, migrations: readonly string[] = MIGRATIONS): Promise<void> {
  // Looking first lets a role without the right to create tables use a schema that is already current.
  while ((await appliedCount(db, migrations)) < migrations.length) {
    await db.transaction(async (tx) => {
      await tx.query(`select pg_advisory_xact_lock(hashtext('fovea migrations'))`);
      await tx.query(
        'create table if not exists fovea_migrations (number int primary key, applied_at timestamptz default now())',
      );
      const applied = await appliedCount(tx, migrations);
      const next = migrations[applied];
      if (next === undefined) return;
      if (applied === 0) await installPgvector(tx);
      await tx.query(next);
      await tx.query('insert into fovea_migrations (number) values ($1)', [applied + 1]);
    });
  }
}

async function appliedCount(sql: Sql, migrations: readonly string[]): Promise<number> {
  const [table] = await sql.query<{ exists: boolean }>(`select to_regclass('fovea_migrations') is not null as exists`);
  if (!table?.exists) return 0;
  const [row] = await sql.query<{ applied: number }>(
    'select coalesce(max(number), 0) as applied from fovea_migrations',
  );
  const applied = row?.applied ?? 0;
  if (applied <= migrations.length) return applied;
  throw new FoveaError(
    'refused',
    `The store was written by a newer Fovea (schema ${applied}; this one knows ${migrations.length}). Upgrade Fovea.`,
  );
}

async function installPgvector(tx: Sql): Promise<void> {
  try {
    await tx.query('create extension if not exists vector');
  } catch (error) {
    throw new FoveaError(
      'refused',
      `Fovea needs pgvector (${messageOf(error)}). Install it on the server, then run CREATE EXTENSION vector in this database as an administrator.`,
    );
  }
}
