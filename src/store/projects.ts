import { createHash } from 'node:crypto';
import type { Sql } from './database.js';

export interface ProjectRow {
  root: string;
  lastUsedAt: Date;
  files: number;
}

/** The worktrees that one home has indexed. On a server, other homes have their own, even at the same path. */
export class ProjectRows {
  constructor(
    private readonly sql: Sql,
    private readonly homeId: string,
  ) {}

  /** Creates the project's row or marks it used. */
  async register(root: string): Promise<{ id: string; edgesCurrent: boolean }> {
    const id = this.idOf(root);
    const [row] = await this.sql.query<{ current: boolean }>(
      `insert into projects (id, home_id, root) values ($1, $2, $3)
       on conflict (id) do update set last_used_at = now() returning edges_current as current`,
      [id, this.homeId, root],
    );
    return { id, edgesCurrent: row?.current ?? false };
  }

  /** Of the projects that have files. One that was refused has none. */
  async roots(): Promise<string[]> {
    const rows = await this.sql.query<{ root: string }>(
      `select root from projects cross join lateral (select from files where project_id = id limit 1) as any_file
       where home_id = $1 order by root`,
      [this.homeId],
    );
    return rows.map(({ root }) => root);
  }

  list(): Promise<ProjectRow[]> {
    return this.sql.query(
      `select root, last_used_at as "lastUsedAt",
              (select count(*)::int from files where project_id = id and skip_reason is null) as files
       from projects where home_id = $1 order by last_used_at desc`,
      [this.homeId],
    );
  }

  async remove(root: string): Promise<void> {
    await this.sql.query('delete from projects where id = $1', [this.idOf(root)]);
  }

  private idOf(root: string): string {
    return createHash('sha256').update(`${this.homeId}\0${root}`).digest('hex').slice(0, 16);
  }
}
