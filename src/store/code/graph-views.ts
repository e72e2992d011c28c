import type { Sql } from '../engine/database.js';

export const GRAPH_VIEWS = ['definitions', 'edges'] as const;

export interface GraphRows {
  /** Each view's rows, as a JSON list. */
  rows: Record<(typeof GRAPH_VIEWS)[number], string>;
  /** The last path that they cover, or null if there are no more. */
  last: string | null;
}

/** Few enough that the embedded database's other callers barely wait. */
const FILES_PER_PAGE = 50;

/** The rows of the files that follow the path `after`. */
export async function readGraphRows(sql: Sql, projectId: string, after: string): Promise<GraphRows> {
  const [{ last = null } = {}] = await sql.query<{ last: string | null }>(
    `select max(path) as last from (
       select path from files where project_id = $1 and path > $2 order by path limit ${FILES_PER_PAGE}) page`,
    [projectId, after],
  );
  const lists = GRAPH_VIEWS.map(
    (view) =>
      `(select coalesce(json_agg(v), '[]')::text from ${view} v where project_id = $1 and path > $2 and path <= $3) as ${view}`,
  );
  const [rows] = await sql.query<GraphRows['rows']>(`select ${lists}`, [projectId, after, last]);
  return { rows: rows as GraphRows['rows'], last };
}

/** Each view's columns, as `create table` takes them. */
export async function readGraphColumns(sql: Sql): Promise<Record<string, string>> {
  const rows = await sql.query<{ name: string; columns: string }>(
    `select attrelid::regclass::text as name,
       string_agg(attname || ' ' || format_type(atttypid, null), ', ' order by attnum) as columns
     from pg_attribute where attrelid = any ($1::regclass[]) and attnum > 0 group by attrelid`,
    [GRAPH_VIEWS],
  );
  return Object.fromEntries(rows.map(({ name, columns }) => [name, columns]));
}
