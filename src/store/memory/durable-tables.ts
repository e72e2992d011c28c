// Where each collection is kept, and how to tell cheaply which version of a record a row holds.
import { createHash } from 'node:crypto';
import type { RelationshipRecord } from '../../model/knowledge.js';
import type { MemoryRecord } from '../../model/memory.js';
import type { Database, Sql } from '../engine/database.js';

interface DurableTable {
  name: string;
  /** The first column of its primary key. Default `id`. */
  key?: string;
  /** A row's id in the journal, as SQL. Default `id`. */
  id?: string;
  /** The same text from a row, as SQL, and from its value. Absent if rows never change. */
  version?: { sql: string; of(value: unknown): string };
  /** The tables that lose rows when it does. */
  dependents?: string[];
}

/** Cut from the text, since Postgres cannot parse JSON that holds a NUL. */
export const MEMORY_UPDATED_AT = `rtrim(split_part(split_part(fields::text, '"updatedAt":', 2), ',', 1), '}')`;

const BY_RECORD: DurableTable['version'] = {
  sql: `encode(sha256(convert_to(record::text, 'utf8')), 'hex')`,
  of: (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex'),
};

const TABLES: Record<string, DurableTable> = {
  repository: { name: 'repositories', version: BY_RECORD },
  memory: {
    name: 'memories',
    version: { sql: MEMORY_UPDATED_AT, of: ({ updatedAt }: MemoryRecord) => String(updatedAt) },
    dependents: ['memory_events', 'memory_vectors'],
  },
  'memory-event': { name: 'memory_events', key: 'memory_id' },
  'erased-memory': { name: 'erased_memories' },
  receipt: { name: 'receipts', key: 'key', id: 'key' },
  mention: { name: 'mentions', key: 'memory_id', id: `memory_id || ' ' || subject_id` },
  entity: { name: 'entities', version: BY_RECORD },
  relationship: {
    name: 'relationships',
    version: {
      sql: `is_standalone || ' ' || floor(confidence * 1000000)::bigint`,
      of: ({ isStandalone, confidence }: RelationshipRecord) => `${isStandalone} ${Math.floor(confidence * 1e6)}`,
    },
  },
  prompt: { name: 'prompts', version: BY_RECORD },
  template: { name: 'templates', version: BY_RECORD },
  reading: { name: 'readings', version: BY_RECORD },
};

const tableOf = (collection: string): DurableTable => TABLES[collection] as DurableTable;

/** Every table that holds something of these collections. */
export function tablesOf(collections: Iterable<string>): string[] {
  return [...collections].map(tableOf).flatMap(({ name, dependents = [] }) => [name, ...dependents]);
}

export function versionOfValue(collection: string, value: unknown): string {
  return tableOf(collection).version?.of(value) ?? '';
}

/** A bitmap scan finds only the rows that both the index and the table still have, and reads each page once. */
const THROUGH_INDEX = 'set local enable_seqscan = off; set local enable_indexscan = off';

/** Of each collection, each row as its id and version, with a tab between. They come as strings, which parse fastest. */
export async function readVersions(db: Database, collections: readonly string[]): Promise<string[][]> {
  const columns = collections
    .map(tableOf)
    .map(
      ({ name, key = 'id', id = 'id', version }, at) =>
        `(select string_agg(${id} || E'\\t' || ${version?.sql ?? `''`}, E'\\n') from ${name} where ${key} >= '') as "${at}"`,
    );
  const read = (tx: Sql): Promise<Record<number, string | null>[]> => tx.query(`select ${columns}`);
  const [row] = await db.transaction(read, { settings: THROUGH_INDEX });
  return collections.map((_, at) => row?.[at]?.split('\n') ?? []);
}
