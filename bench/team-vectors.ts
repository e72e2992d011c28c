// Nearest-neighbour search over 500,000 synthetic memories on a Postgres server, as an ordinary role whose teammate
// owns nine in ten of them. The database is kept between runs, because building its index takes minutes.
//   npx tsx bench/team-vectors.ts [--count 500000] [--queries 200] [--prepare] [--drop]
// The server needs about 2 GB of shared_buffers; docs/performance.md has the figures.
import { parseArgs } from 'node:util';
import type { MemoryRecord } from '../src/common/memory.js';
import { MIN_MEMORIES_FOR_HNSW, nearestMemories } from '../src/memory/nearest.js';
import { Best } from '../src/search/best.js';
import { type Accept, MemoryIndex } from '../src/search/memory-index.js';
import { signsOf } from '../src/search/shortlist.js';
import { packTerms } from '../src/search/tokens.js';
import type { Database } from '../src/store/database.js';
import { contentHash, MEMORIES } from '../src/store/memory-table.js';
import { readSimilarities, saveVectors } from '../src/store/memory-vector-table.js';
import { openServer } from '../src/store/server.js';
import { ClusteredVectors, DIMENSIONS, randomFrom } from './support/clustered-vectors.js';
import { mean, percentile } from './support/statistics.js';
import { TeamDatabase } from './support/team-database.js';

const { values: options } = parseArgs({
  options: {
    count: { type: 'string', default: '500000' },
    queries: { type: 'string', default: '200' },
    prepare: { type: 'boolean' },
    drop: { type: 'boolean' },
  },
});
const COUNT = Number(options.count);
const [SPACE, INDEX, WANTED, POOL, BATCH] = ['synthetic', `memory_vectors_hnsw_${DIMENSIONS}`, 10, 200, 2000];

/** Tags that a share of the memories have, at random or by topic. Each is measured as a filter. */
const TAGS: Record<string, (dice: number, topic: number) => boolean> = {
  'a random 50%': (dice) => dice < 0.5,
  'a random 25%': (dice) => dice < 0.25,
  'a random 10%': (dice) => dice < 0.1,
  'a random 1%': (dice) => dice < 0.01,
  'half of the topics': (_dice, topic) => topic % 2 === 0,
  'one topic in 50': (_dice, topic) => topic === 0,
};

const clusters = new ClusteredVectors();
const random = randomFrom(2);
const all = Array.from({ length: COUNT }, (_, number) => {
  const { vector, topic } = clusters.next(random);
  const dice = random();
  const record: MemoryRecord = {
    ...{ id: number.toString(16).padStart(12, '0'), content: `Synthetic memory ${number}`, namespace: 'context' },
    ...{ domain: 'org', scope: 'bench', memoryType: 'semantic', importance: 'medium', status: 'active' },
    ...{ entities: [], context: [], createdAt: 0, updatedAt: 0, occurredAt: 0 },
    tags: Object.keys(TAGS).filter((tag) => TAGS[tag]?.(dice, topic)),
  };
  return { record, vector };
});

async function prepare(team: TeamDatabase, admin: Database): Promise<void> {
  const [stored] = await admin.query<{ count: number }>('select count(*)::int from memory_vectors');
  const [index] = await admin.query<{ indexdef: string }>('select indexdef from pg_indexes where indexname = $1', [
    INDEX,
  ]);
  if (!index) throw new Error('An earlier run was interrupted. Start again with --drop.');
  if (stored?.count === COUNT) return;
  // Building the index once is several times faster than keeping it up through the load.
  await admin.query(`drop index ${INDEX}`);
  for (let start = 0; start < COUNT; start += BATCH) {
    const batch = all.slice(start, start + BATCH);
    const passages = batch.map(({ record: { id, content }, vector }) => ({
      ...{ memoryId: id, contentHash: contentHash(content), passage: 0, signs: signsOf(vector), embedding: vector },
    }));
    const settings = `set local role ${team.roleOf(start % (10 * BATCH) === 0 ? 'reader' : 'teammate')}`;
    await admin.transaction(
      async (tx) => {
        await MEMORIES.put(
          tx,
          batch.map(({ record }) => record),
          0,
        );
        await saveVectors(tx, SPACE, passages);
      },
      { settings },
    );
  }
  const startedAt = performance.now();
  await admin.transaction((tx) => tx.query(index.indexdef), {
    settings: `set local maintenance_work_mem = '2GB'`,
    isSlow: true,
  });
  console.log(`Built the HNSW index in ${Math.round((performance.now() - startedAt) / 1000)} s`);
  await admin.query('vacuum analyze');
}

/** For each filter, the ids of the nearest vectors by a scan of all of them at full precision. */
function exactly(query: Float32Array, filters: Accept[]): Set<string>[] {
  const bests = filters.map(() => new Best(WANTED));
  for (let number = 0; number < COUNT; number++) {
    const { record, vector } = all[number] as (typeof all)[number];
    let cosine = 0;
    for (let i = 0; i < DIMENSIONS; i++) cosine += (query[i] as number) * (vector[i] as number);
    for (const [i, best] of bests.entries()) if (best.wants(cosine) && filters[i]?.(record)) best.offer(number, cosine);
  }
  return bests.map((best) => new Set(best.docs().map((number) => all[number]?.record.id as string)));
}

/** What a search does between the query's embedding and the ranking, as the daemon would hold the memories. */
async function measure(db: Database): Promise<void> {
  const index = new MemoryIndex();
  for (const { record, vector } of all) index.set(record, packTerms([]), [signsOf(vector)]);
  const names = ['none', ...Object.keys(TAGS)];
  const filters = names.map((name): Accept => (name === 'none' ? () => true : ({ tags }) => tags.includes(name)));
  const queryRandom = randomFrom(3);
  const queries = Array.from({ length: Number(options.queries) }, () => clusters.next(queryRandom).vector);
  const truths = queries.map((query) => exactly(query, filters));

  const table: Record<string, object> = {};
  for (const [method, minMemories] of Object.entries({ '': MIN_MEMORIES_FOR_HNSW, ', signs only': Infinity })) {
    for (const [position, accept] of filters.entries()) {
      const [times, recalls]: [number[], number[]] = [[], []];
      for (const [number, vector] of queries.entries()) {
        const startedAt = performance.now();
        const request = { space: SPACE, vector, pool: POOL, wanted: WANTED, accept };
        const ids = (await nearestMemories(db, index, request, minMemories)).map(({ id }) => id);
        const best = (await readSimilarities(db, SPACE, vector, ids)).sort((a, b) => b.cosine - a.cosine);
        times.push(performance.now() - startedAt);
        recalls.push(best.slice(0, WANTED).filter(({ id }) => truths[number]?.[position]?.has(id)).length / WANTED);
      }
      const [p50, p95] = [0.5, 0.95].map((share) => Number(percentile(times, share).toFixed(1)));
      table[`${names[position]}${method}`] = {
        'p50 ms': p50,
        'p95 ms': p95,
        'recall@10': Number(mean(recalls).toFixed(3)),
      };
    }
  }
  console.table(table);
}

const team = new TeamDatabase(`fovea_bench_${COUNT}`, ['reader', 'teammate']);
await team.create();
if (options.drop) await team.drop();
else {
  const admin = await openServer(team.urlOf(), 600_000);
  await prepare(team, admin).finally(() => admin.close());
  const db = await openServer(team.urlOf('reader'));
  await (options.prepare ? Promise.resolve() : measure(db)).finally(() => db.close());
}
