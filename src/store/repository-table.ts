import type { RepositoryRecord } from '../common/memory.js';
import type { Sql } from './database.js';
import type { Collection } from './ledger-table.js';

export async function readRepositories(sql: Sql): Promise<RepositoryRecord[]> {
  const rows = await sql.query<{ record: RepositoryRecord }>(
    'select record from repositories where owner = current_user order by id',
  );
  return rows.map(({ record }) => record);
}

export const REPOSITORIES: Collection<RepositoryRecord> = {
  name: 'repository',
  idOf: ({ id }) => id,
  async put(sql, records) {
    await sql.query(
      `insert into repositories (id, record) select * from unnest($1::text[], $2::json[])
       on conflict (id, owner) do update set record = excluded.record`,
      [records.map(({ id }) => id), records.map((record) => JSON.stringify(record))],
    );
  },
  async *dump(sql) {
    yield await readRepositories(sql);
  },
};
