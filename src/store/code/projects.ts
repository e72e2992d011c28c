import type { Sql } from '../engine/database.js';

export interface ProjectRow {
  root: string;
  lastUsedAt: Date;
  files: number;
}

interface Registration {
  id: string;
  revision: string;
  edgesCurrent: boolean;
}

/** A project's id, given its home's as $1 and its root as $2. */
const ID = `left(encode(sha256(convert_to(json_build_array(current_user, $1::text, $2::text)::text, 'utf8')), 'hex'), 16)`;

/** The worktrees that one home has indexed. On a server, other homes and roles have their own, even at the same path. */
export class ProjectRows {
  constructor(
    private readonly sql: Sql,
    private readonly homeId: string,
  ) {}

  /** Creates the project's row or marks it used. */
  async register(root: string): Promise<Registration> {
    const [row] = await this.sql.query<Registration>(
      `insert into projects (id, home_id, root) values (${ID}, $1, $2)
       on conflict (id) do update set last_used_at = now() returning id, revision, edges_current as "edgesCurrent"`,
      [this.homeId, root],
    );
    return row as NonNullable<typeof row>;
  }

  /** Of the projects that have files. One that was refused has none. */
  async roots(): Promise<string[]> {
    const rows = await this.sql.query<{ root: string }>(
      `select root from projects cross join lateral (select from files where project_id = id limit 1) as any_file
       where home_id = $1 and owner = current_user order by root`,
      [this.homeId],
    );
    return rows.map(({ root }) => root);
  }

  list(): Promise<ProjectRow[]> {
    return this.sql.query(
      `select root, last_used_at as "lastUsedAt",
              (select count(*)::int from files where project_id = id and skip_reason is null) as files
       from projects where home_id = $1 and owner = current_user order by last_used_at desc`,
      [this.homeId],
    );
  }

  async remove(root: string): Promise<void> {
    await this.sql.query(`delete from projects where id = ${ID}`, [this.homeId, root]);
  }
}
