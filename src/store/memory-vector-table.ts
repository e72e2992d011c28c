import { batches } from '../common/collections.js';
import type { MemoryRecord } from '../common/memory.js';
import type { Sql } from './database.js';
import { type MemoryRow, recordOf } from './memory-table.js';
import { vectorParameter } from './parameters.js';

const ROWS_PER_INSERT = 100;

export interface PassageVector {
  memoryId: string;
  contentHash: string;
  passage: number;
  signs: Uint8Array;
  embedding: Float32Array;
}

/** Vectors of a text that has since been changed or erased are left out. Give all of a memory's in one transaction. */
export async function saveVectors(tx: Sql, space: string, vectors: readonly PassageVector[]): Promise<void> {
  for (const batch of batches(vectors, ROWS_PER_INSERT)) {
    const types = ['text', 'text', 'int', 'bytea', 'vector'];
    const rows = batch.map((_, row) => `(${types.map((type, i) => `$${row * types.length + i + 2}::${type}`)})`);
    const values = batch.flatMap(({ memoryId, contentHash, passage, signs, embedding }) => [
      memoryId,
      contentHash,
      passage,
      Buffer.from(signs),
      vectorParameter(embedding),
    ]);
    await tx.query(
      `insert into memory_vectors (space, memory_id, content_hash, passage, signs, embedding)
       select $1, v.* from (values ${rows}) v (id, hash, passage, signs, embedding),
         lateral (select from memories m where m.id = v.id and m.owner = current_user and m.content_hash = v.hash for share) m
       on conflict do nothing`,
      [space, ...values],
    );
  }
}

export interface SignedMemory {
  record: MemoryRecord;
  /** One for each passage; none while its vectors are missing. */
  signs: Uint8Array[];
}

export async function readSignedMemories(sql: Sql, space: string, ids: readonly string[]): Promise<SignedMemory[]> {
  const rows = await sql.query<MemoryRow & { signs: string | null }>(
    `select content, fields,
       (select string_agg(encode(signs, 'hex'), ' ' order by passage) from memory_vectors v
        where v.memory_id = m.id and v.space = $2 and v.owner = m.owner) as signs
     from memories m where id = any($1) and owner = current_user order by revision`,
    [ids, space],
  );
  return rows.map((row) => ({
    record: recordOf(row),
    signs: row.signs?.split(' ').map((hex) => Buffer.from(hex, 'hex')) ?? [],
  }));
}

export interface Similarity {
  id: string;
  cosine: number;
  /** The passage that came closest. */
  passage: number;
}

/** The exact similarity of each memory's nearest passage. A memory without vectors is left out. */
export function readSimilarities(
  sql: Sql,
  space: string,
  query: Float32Array,
  ids: readonly string[],
): Promise<Similarity[]> {
  return sql.query<Similarity>(
    `select id, nearest.* from unnest($3::text[]) id, lateral (
       select -(embedding <#> $1::vector) as cosine, passage from memory_vectors
       where memory_id = id and space = $2 and owner = current_user order by cosine desc limit 1) nearest`,
    [vectorParameter(query), space, ids],
  );
}
