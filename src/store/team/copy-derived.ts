import { ProjectRows } from '../code/projects.js';
import type { Database } from '../engine/database.js';
import { type CopiedRow, type CopyCount, copyRows, type RowSet } from './copy-rows.js';

/** Copies one home's code indexes and all vectors. The memories must be there already. Returns a tally by table. */
export async function copyDerived(
  source: Database,
  target: Database,
  homeId: string,
  onPage: (table: string, done: number) => void,
): Promise<Record<string, CopyCount>> {
  const tallies: Record<string, CopyCount> = {};
  const copy = async (set: RowSet): Promise<void> => {
    const before = tallies[set.table] ?? { total: 0, copied: 0 };
    const { total, copied } = await copyRows(source, target, set, (tally) =>
      onPage(set.table, before.total + tally.total),
    );
    tallies[set.table] = { total: before.total + total, copied: before.copied + copied };
  };
  /** Keeps the rows whose values in these columns the target's query returns. */
  const among =
    (query: string, columns: string[], ...more: string[]) =>
    async (rows: CopiedRow[]): Promise<CopiedRow[]> => {
      const found = await target.query<CopiedRow>(query, [rows.map((row) => row[columns[0] as string]), ...more]);
      const keyOf = (row: CopiedRow): string => columns.map((name) => row[name]).join(' ');
      const keys = new Set(found.map(keyOf));
      return rows.filter((row) => keys.has(keyOf(row)));
    };

  const projects = await source.query<{ id: string; root: string }>(
    'select id, root from projects where home_id = $1',
    [homeId],
  );
  for (const { id, root } of projects) {
    const project = { from: id, to: (await new ProjectRows(target, homeId).register(root)).id };
    // Files may change while they are copied, so the next daemon binds them again.
    await target.query(`update projects set edges_current = false, revision = '' where id = $1`, [project.to]);
    await copy({ table: 'files', key: ['path'], project, replaces: true });
    const admit = among('select path from files where path = any($1) and project_id = $2', ['path'], project.to);
    await copy({ table: 'file_edges', key: ['path'], project, replaces: true, admit });
  }
  await copy({ table: 'code_vectors', key: ['key', 'model'], replaces: false });
  // A memory that was edited or erased on the server has no use for the vectors of its old text.
  const admit = among(
    'select id as memory_id, content_hash from memories where id = any($1) and owner = current_user',
    ['memory_id', 'content_hash'],
  );
  await copy({ table: 'memory_vectors', key: ['memory_id', 'space', 'passage'], replaces: false, admit });
  return tallies;
}
