// A user's query runs on a copy in this process. The embedded database has one connection and cannot be interrupted, so
// a slow query there would hold up every agent.
import { PGlite, type Results, types } from '@electric-sql/pglite';
import { FoveaError, messageOf } from '../../../common/errors.js';
import type { GraphRowsPage } from '../../../tools/internal/graph-rows.js';

const INDEXES = `create index on definitions (id); create index on definitions (name);
  create index on edges (from_id); create index on edges (to_id); analyze`;
/** By SQLSTATE. */
const HINTS: Record<string, string> = {
  '25006': 'fovea sql only reads.',
  '42601': 'Give one Postgres statement, in quotes.',
  '42P01': 'The tables are definitions and edges.',
};

/** Counts are `bigint`, which JSON has no place for. */
const asNumber = (text: string): number | string => (Number.isSafeInteger(Number(text)) ? Number(text) : text);

export async function queryCopy(pages: AsyncIterable<GraphRowsPage>, query: string): Promise<Results<unknown[]>> {
  const db = new PGlite({ parsers: { [types.INT8]: asNumber } });
  try {
    for await (const { columns = {}, rows } of pages) {
      for (const [name, list] of Object.entries(columns)) await db.exec(`create unlogged table ${name} (${list})`);
      for (const [name, json] of Object.entries(rows)) {
        await db.query(`insert into ${name} select * from json_populate_recordset(null::${name}, $1::text::json)`, [
          json,
        ]);
      }
    }
    await db.exec(`${INDEXES}; set default_transaction_read_only = on`);
    return await db.query<unknown[]>(query, [], { rowMode: 'array' }).catch(explain);
  } finally {
    await db.close();
  }
}

function explain(error: { code?: string; hint?: string }): never {
  const hint = HINTS[error.code ?? ''] ?? error.hint ?? '';
  throw new FoveaError('invalid_argument', `${messageOf(error)}. ${hint}`.trim());
}
