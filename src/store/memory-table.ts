import { createHash } from 'node:crypto';
import { batches } from '../common/collections.js';
import { isTurn, type MemoryEvent, type MemoryRecord } from '../common/memory.js';
import { storable } from '../common/text.js';
import type { Sql } from './database.js';
import type { Collection } from './ledger-table.js';

export const PAGE_SIZE = 250;

export interface MemoryRow {
  content: string;
  fields: MemoryRecord;
}

/** The same for texts that differ only in letter case and spacing. */
export function contentHash(content: string): string {
  const normalised = content.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();
  return createHash('sha256').update(normalised).digest('base64url');
}

/** Postgres text cannot hold a NUL or a lone surrogate, but JSON can: such content is kept in `fields` as well. */
function fieldsOf(record: MemoryRecord): string {
  return JSON.stringify(storable(record.content) === record.content ? { ...record, content: undefined } : record);
}

export function recordOf({ content, fields }: MemoryRow): MemoryRecord {
  fields.content ??= content;
  return fields;
}

/** Those that exist, in the order of `ids`. */
export async function readMemories(sql: Sql, ids: readonly string[]): Promise<MemoryRecord[]> {
  const found = new Map<string, MemoryRecord>();
  for (const page of batches(ids, PAGE_SIZE)) {
    const rows = await sql.query<MemoryRow>(
      'select content, fields from memories where id = any($1) and owner = current_user',
      [page],
    );
    for (const row of rows) found.set(row.fields.id, recordOf(row));
  }
  return ids.flatMap((id) => found.get(id) ?? []);
}

/** How many of these, from the first on, fit in `bytes`. Never none, if there are any. */
export async function countFitting(sql: Sql, ids: readonly string[], bytes: number): Promise<number> {
  const rows = await sql.query<{ id: string; size: number }>(
    'select id, octet_length(content) + octet_length(fields::text) as size from memories where id = any($1) and owner = current_user',
    [ids],
  );
  const sizes = new Map(rows.map(({ id, size }) => [id, size]));
  let total = 0;
  const firstOver = ids.findIndex((id) => {
    total += sizes.get(id) ?? 0;
    return total > bytes;
  });
  return firstOver < 0 ? ids.length : Math.max(1, firstOver);
}

export interface SameText {
  record: MemoryRecord;
  hash: string;
  revision: number;
}

/** Memories other than turns that have one of these content hashes. */
export async function readByHash(sql: Sql, hashes: readonly string[]): Promise<SameText[]> {
  const rows = await sql.query<MemoryRow & { hash: string; revision: number }>(
    `select content, fields, content_hash as hash, revision::float8 from memories
     where content_hash = any($1) and owner = current_user and not is_turn`,
    [hashes],
  );
  return rows.map((row) => ({ record: recordOf(row), hash: row.hash, revision: row.revision }));
}

/** The ids written and erased since a revision. They come as two strings, which parse far faster than rows. */
export async function readChangedIds(sql: Sql, since: number): Promise<{ written: string[]; erased: string[] }> {
  const idsIn = (table: string): string =>
    `(select string_agg(id, ' ' order by revision) from ${table} where revision > $1 and owner = current_user)`;
  const [row] = await sql.query<{ written: string | null; erased: string | null }>(
    `select ${idsIn('memories')} as written, ${idsIn('erased_memories')} as erased`,
    [since],
  );
  return { written: row?.written?.split(' ') ?? [], erased: row?.erased?.split(' ') ?? [] };
}

/** Which of these ids are in use, or were until they were erased. */
export async function readTakenIds(sql: Sql, ids: readonly string[]): Promise<Map<string, 'stored' | 'erased'>> {
  const rows = await sql.query<{ id: string; state: 'stored' | 'erased' }>(
    `select id, 'erased' as state from erased_memories where id = any($1) and owner = current_user
     union all select id, 'stored' from memories where id = any($1) and owner = current_user order by state`,
    [ids],
  );
  return new Map(rows.map(({ id, state }) => [id, state]));
}

/** Oldest first. */
export async function readEvents(sql: Sql, memoryIds: readonly string[]): Promise<MemoryEvent[]> {
  const rows = await sql.query<{ event: MemoryEvent }>(
    'select event from memory_events where memory_id = any($1) and owner = current_user order by revision',
    [memoryIds],
  );
  return rows.map(({ event }) => event).sort((a, b) => a.at - b.at);
}

async function* idPages(sql: Sql): AsyncGenerator<string[]> {
  yield* batches((await readChangedIds(sql, -1)).written, PAGE_SIZE);
}

export const MEMORIES: Collection<MemoryRecord> = {
  name: 'memory',
  idOf: ({ id }) => id,
  async put(sql, records, revision) {
    const column = (read: (record: MemoryRecord) => unknown): unknown[] => records.map(read);
    await sql.query(
      `with written as (
         insert into memories (revision, id, domain, scope, namespace, status, is_turn, content_hash, content, fields)
         select $1, * from unnest(
           $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::boolean[], $8::text[], $9::text[], $10::json[])
         on conflict (id, owner) do update set
           revision = excluded.revision, domain = excluded.domain, scope = excluded.scope,
           namespace = excluded.namespace, status = excluded.status, is_turn = excluded.is_turn,
           content_hash = excluded.content_hash, content = excluded.content, fields = excluded.fields
         returning id, content_hash)
       delete from memory_vectors v using written w
       where v.memory_id = any($2) and v.memory_id = w.id and v.owner = current_user and v.content_hash <> w.content_hash`,
      [
        revision,
        column(({ id }) => id),
        column(({ domain }) => domain),
        column(({ scope }) => storable(scope)),
        column(({ namespace }) => namespace),
        column(({ status }) => status),
        column(isTurn),
        column(({ content }) => contentHash(content)),
        column(({ content }) => storable(content)),
        column(fieldsOf),
      ],
    );
  },
  async erase(sql, ids, revision) {
    await sql.query('delete from memories where id = any($1) and owner = current_user', [ids]);
    await sql.query('delete from memory_events where memory_id = any($1) and owner = current_user', [ids]);
    await ERASED_MEMORIES.put(sql, ids, revision);
  },
  async *dump(sql) {
    for await (const ids of idPages(sql)) yield await readMemories(sql, ids);
  },
};

export const ERASED_MEMORIES: Collection<string> = {
  name: 'erased-memory',
  idOf: (id) => id,
  async put(sql, ids, revision) {
    await sql.query(
      `insert into erased_memories (revision, id) select $1, unnest($2::text[])
       on conflict (id, owner) do update set revision = excluded.revision`,
      [revision, ids],
    );
  },
  async *dump(sql) {
    yield* batches((await readChangedIds(sql, -1)).erased, PAGE_SIZE);
  },
};

export const MEMORY_EVENTS: Collection<MemoryEvent> = {
  name: 'memory-event',
  idOf: ({ id }) => id,
  parentOf: ({ memoryId }) => memoryId,
  async put(sql, events, revision) {
    await sql.query(
      `insert into memory_events (revision, memory_id, id, event)
       select $1, * from unnest($2::text[], $3::text[], $4::json[]) on conflict do nothing`,
      [
        revision,
        events.map(({ memoryId }) => memoryId),
        events.map(({ id }) => id),
        events.map((event) => JSON.stringify(event)),
      ],
    );
  },
  async *dump(sql) {
    for await (const ids of idPages(sql)) yield await readEvents(sql, ids);
  },
};
