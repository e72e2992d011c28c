// A file's record depends only on its path, content and format, so one that any project of a home has will serve another.
import type { Sql } from '../engine/database.js';
import { CONTENT, type FileVersion, STORED_CONTENT, type StoredFile } from './file-columns.js';

const MAX_SPARES = 10_000;
const SPARE_FOR = '1 day';

export interface Copy extends FileVersion {
  /** Set to copy its edges too, from a project whose edges for it have this digest. */
  edges?: { projectId: string; digest: string };
}

export interface Donor {
  id: string;
  root: string;
}

const WANTED = `unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::float8[])
  as wanted (path, hash, format, stamp, modified_at)`;
/** Of the same home and owner as the project $1. */
const SIBLINGS = `array(select p.id from projects own join projects p using (home_id, owner) where own.id = $1)`;

/** The embedded database has no statistics to plan with, so this shape forces one index look-up for each file. */
const matching = (table: string, columns: string): string => `
  select ${columns} from (
    select * from ${table} f where f.path = wanted.path collate "C" and f.content_hash = wanted.hash offset 0
  ) f where f.format = wanted.format and f.project_id = any (${SIBLINGS})`;

const anyRecord = (columns: string): string =>
  `lateral (${matching('files', columns)} union all ${matching('spare_files', columns)} limit 1) found`;

function listing(projectId: string, versions: readonly FileVersion[]): unknown[] {
  const fields = ['path', 'contentHash', 'format', 'stamp', 'modifiedAt'] as const;
  return [projectId, ...fields.map((field) => versions.map((version) => version[field]))];
}

export function recordsOf(sql: Sql, projectId: string, versions: readonly FileVersion[]): Promise<StoredFile[]> {
  return sql.query(
    `select wanted.path, wanted.stamp, wanted.modified_at as "modifiedAt", found.* from ${WANTED}, ${anyRecord(STORED_CONTENT)}`,
    listing(projectId, versions),
  );
}

/** The projects that have at least half of these versions, best first. */
export function donorsOf(sql: Sql, projectId: string, versions: readonly FileVersion[]): Promise<Donor[]> {
  return sql.query(
    `select id, root from ${WANTED}, lateral (${matching('files', 'project_id')} offset 0) found
     join projects on id = project_id
     group by id having count(*) * 2 >= cardinality($2) order by count(*) desc, last_used_at desc`,
    listing(projectId, versions),
  );
}

/** Returns the paths whose record or edges are not there any more. */
export async function copyRecords(tx: Sql, projectId: string, copies: readonly Copy[]): Promise<string[]> {
  if (copies.length === 0) return [];
  const files = await tx.query<{ path: string }>(
    `insert into files (project_id, path, stamp, modified_at, ${CONTENT})
     select $1, wanted.path, wanted.stamp, wanted.modified_at, found.* from ${WANTED}, ${anyRecord(CONTENT)} returning path`,
    listing(projectId, copies),
  );
  const hasFile = new Set(files.map(({ path }) => path));
  const bound = copies.flatMap(({ path, edges }) => (edges && hasFile.has(path) ? { path, ...edges } : []));
  const edges = await tx.query<{ path: string }>(
    `insert into file_edges (project_id, path, bound, digest)
     select $1, wanted.path, found.bound, wanted.digest
     from unnest($2::text[], $3::text[], $4::text[]) as wanted (path, donor, digest),
       lateral (select bound, digest from file_edges where project_id = donor and path = wanted.path limit 1) found
     where found.digest = wanted.digest returning path`,
    [projectId, ...(['path', 'projectId', 'digest'] as const).map((field) => bound.map((each) => each[field]))],
  );
  const hasEdges = new Set(edges.map(({ path }) => path));
  return copies.flatMap(({ path, edges }) => (hasFile.has(path) && (!edges || hasEdges.has(path)) ? [] : path));
}

/** Keeps the present records of these paths for a while after they are replaced. */
export async function keepSpares(tx: Sql, projectId: string, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  await tx.query(
    `insert into spare_files (project_id, path, stamp, modified_at, ${CONTENT})
     select $1, wanted, '', 0, found.* from unnest($2::text[]) wanted,
       lateral (select ${CONTENT} from files where project_id = $1 and path = wanted limit 1) found
     where skip_reason is null
     on conflict (path, content_hash, project_id) do update set spared_at = now()`,
    [projectId, paths],
  );
}

export async function deleteSpares(tx: Sql, projectId: string, paths: readonly string[]): Promise<void> {
  if (paths.length > 0)
    await tx.query('delete from spare_files where project_id = $1 and path = any ($2)', [projectId, paths]);
}

/** Of every project, the old ones; of this one, also those of another format or beyond the limit. */
export async function expireSpares(sql: Sql, projectId: string, format: string): Promise<void> {
  await sql.query(
    `delete from spare_files where spared_at < now() - interval '${SPARE_FOR}' or project_id = $1 and (format <> $2 or spared_at <= (
       select spared_at from spare_files where project_id = $1 order by spared_at desc offset ${MAX_SPARES} limit 1))`,
    [projectId, format],
  );
}
