// Time to a searchable index, search latency and memory, beside the peers that are given.
// usage: npx tsx bench/speed.ts FOLDER... [--rounds N] [--keywords] [--idle] [--checkouts N] [--codegraph BIN] [--semble PYTHON]
// With no rounds, each folder is indexed once, and so it is by each peer. --keywords turns embedding off.
// --checkouts measures only that many changes of branch, in a clone of each folder.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { packagePath } from '../src/common/package.js';
import type { Status } from '../src/tools/admin/status.js';
import { BenchHome } from './support/daemon.js';
import {
  copyOf,
  measureCheckouts,
  quietMemory,
  seconds,
  timeRestart,
  timeSecondWorktree,
  timeToKeywords,
} from './support/lifecycle.js';
import { residentMb } from './support/memory-use.js';
import { millisecondsOf, percentile } from './support/statistics.js';

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    keywords: { type: 'boolean' },
    idle: { type: 'boolean' },
    checkouts: { type: 'string' },
    codegraph: { type: 'string' },
    semble: { type: 'string' },
  },
});
if (folders.length === 0) throw new Error('Name a folder. The options are at the top of speed.ts.');

const SUBJECTS = [
  'the request body',
  'a date string',
  'nested objects',
  'an error message',
  'the cache',
  'unicode text',
];
const ACTIONS = ['parse', 'validate', 'how do we serialize', 'convert and return', 'where is the code to copy', 'read'];
const QUERIES = [
  ...ACTIONS.flatMap((action) => SUBJECTS.map((subject) => `${action} ${subject}`)),
  ...['Error', 'parse', 'toString', 'close'],
];

const LAST_STAGE = values.keywords ? 'keywords' : 'vectors';

const run = promisify(execFile);
const scratch = mkdtempSync(join(tmpdir(), 'fovea-speed-'));
const other = join(scratch, 'other');
mkdirSync(other);
writeFileSync(join(other, 'note.txt'), 'hello');
const latency = (times: number[]): string =>
  `p50 ${percentile(times, 0.5).toFixed(1)} ms, p95 ${percentile(times, 0.95).toFixed(1)} ms`;

async function medianSeconds(measure: () => Promise<number>): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < Math.max(1, Number(values.rounds)); round++) times.push(await measure());
  return seconds(percentile(times, 0.5));
}

async function inHome<T>(work: (home: BenchHome) => Promise<T>): Promise<T> {
  const home = new BenchHome();
  if (values.keywords) writeFileSync(join(home.dir, 'embedding.stopped'), '');
  try {
    return await work(home);
  } finally {
    await home.dispose();
  }
}

/** A daemon that has opened its store and loaded the model, but has never parsed any code. */
async function startDaemon(home: BenchHome): Promise<void> {
  await home.cli('index', other, '--wait', LAST_STAGE);
}

async function measureHandshake(): Promise<void> {
  const handshake = await medianSeconds(() =>
    inHome(async (cold) => {
      const start = performance.now();
      const { client } = await cold.mcp(other);
      await client.listTools();
      const elapsed = performance.now() - start;
      await client.callTool({ name: 'status' });
      await client.close();
      return elapsed;
    }),
  );
  console.log(`Handshake and tools/list, no daemon running: ${handshake}`);
}

async function measureServing(home: BenchHome, folder: string): Promise<void> {
  await startDaemon(home);
  const keywords = await millisecondsOf(() => home.cli('index', folder));
  const vectors = await millisecondsOf(() => home.cli('index', folder, '--wait', LAST_STAGE));
  const session = await home.mcp(folder, 'text');
  const times: number[] = [];
  for (const query of [...QUERIES, ...QUERIES, ...QUERIES])
    times.push(await millisecondsOf(() => session.text('find_code_pointers', { query })));
  const { daemon, embedding, index, store } = await home.cli<Status>('status', '--root', folder);
  const pids = [daemon.pid, embedding.pid ?? []].flat();
  console.log(
    `  ${index.files} files, ${index.definitions} definitions, ${index.edges} edges, ${Math.round(store.bytes / 1e6)} MB stored`,
  );
  console.log(
    `  searchable after ${(keywords / 1000).toFixed(1)} s; all ${embedding.completed} vectors took ${(vectors / 1000).toFixed(1)} s more`,
  );
  console.log(`  warm search through MCP: ${latency(times.slice(QUERIES.length))}`);
  console.log(`  peak memory, daemon + embedding: ${pids.map((pid) => residentMb(pid, 'VmHWM')).join(' + ')} MB`);
  await session.client.close();
  if (values.idle)
    console.log(`  after two quiet minutes, daemon + its children + client: ${await quietMemory(home, folder)}`);
  console.log(`  a second worktree: ${seconds(await timeSecondWorktree(home, folder, scratch))}`);
  console.log(`  restart to a complete answer: ${seconds(await timeRestart(home, folder))}`);
}

async function measurePeers(folder: string): Promise<void> {
  const { codegraph, semble } = values;
  if (codegraph) {
    const env = { ...process.env, DO_NOT_TRACK: '1', CODEGRAPH_NO_UPDATE_CHECK: '1' };
    const time = await medianSeconds(() => {
      // It writes into the folder that it indexes.
      const copy = copyOf(folder, scratch);
      return millisecondsOf(() => run(codegraph, ['init', copy], { env }));
    });
    console.log(`  codegraph: ${time}`);
  }
  if (semble) {
    const searches: number[] = [];
    const time = await medianSeconds(async () => {
      const env = { ...process.env, SEMBLE_CACHE_LOCATION: mkdtempSync(join(scratch, 'cache-')) };
      const { stdout } = await run(semble, [packagePath('bench/support/semble-timing.py'), folder, ...QUERIES], {
        env,
      });
      const { indexMs, searchMs } = JSON.parse(stdout);
      searches.push(...searchMs);
      return indexMs;
    });
    console.log(`  semble: ${time}; search in its own process: ${latency(searches)}`);
  }
}

async function measureIndexing(folder: string): Promise<void> {
  const index = (home: BenchHome): Promise<number> => millisecondsOf(() => home.cli('index', folder));
  console.log(`  searchable, from an empty home: ${await medianSeconds(() => inHome(index))}`);
  const warm = await medianSeconds(() => inHome((home) => startDaemon(home).then(() => index(home))));
  console.log(`  searchable, daemon running: ${warm}`);
  const early = await medianSeconds(() =>
    inHome((home) => startDaemon(home).then(() => timeToKeywords(home, other, folder))),
  );
  console.log(`  complete by keyword, daemon running: ${early}`);
}

try {
  const repeats = Number(values.rounds) > 0 && !values.checkouts;
  if (repeats) await measureHandshake();
  for (const folder of folders) {
    if (values.checkouts) {
      await inHome((home) => measureCheckouts(home, folder, Number(values.checkouts), scratch));
      continue;
    }
    console.log(folder);
    if (repeats) await measureIndexing(folder);
    await measurePeers(folder);
    await inHome((home) => measureServing(home, folder));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
