// Times the grouping of generated memories, embedded by the real model. All are in one namespace, the slowest case.
// Usage: npm run build && npx tsx bench/consolidation.ts [MEMORIES] [HOME]
// A HOME is kept, so that its memories are embedded once. Nothing is linked in it, so it can be measured again.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Consolidation } from '../src/memory/consolidation/consolidate.js';
import { BenchHome } from './support/daemon.js';
import { millisecondsOf } from './support/statistics.js';

const [count = '10000', keptHome] = process.argv.slice(2);
const list = (words: string): string[] => words.split(/,\s+/);
const SUBJECTS = list(`The invoice mailer, The search indexer, The login page, The image resizer, The payroll export,
  The fraud scorer, The chat widget, The backup job, The mobile app, The tax calculator, The warehouse scanner,
  The video encoder, The audit trail, The coupon engine, The map tile server, The calendar sync, The spam filter,
  The release pipeline, The translation importer, The shipping tracker`);
const CLAIMS = list(`retries three times, keeps its state in Redis, drops oversized input, logs every request,
  needs a feature flag, runs out of memory, is paused, waits for a lock, writes to S3, reads from a replica,
  rejects expired tokens, pages the on-call engineer, falls back to a cache, skips archived rows, uses UTC,
  batches its writes, is rate limited, encrypts its output, times out, restarts itself, queues its work,
  validates checksums, compresses old files, emits metrics, asks for approval`);
const OCCASIONS = list(`on Mondays, in staging, for enterprise customers, during deploys, after a failover, in Europe,
  under heavy load, on Windows, at midnight, for trial accounts, behind the proxy, in the test suite, on slow networks,
  at the end of a quarter, for deleted users, since the migration, in offline mode, on first start, during audits,
  when the disk is full`);

function memoryAt(position: number): string {
  // A stride that shares no factor with the number of combinations visits each once, in a scattered order.
  const mixed = position * 7919;
  const of = (options: string[], period: number): string | undefined =>
    options[Math.floor(mixed / period) % options.length];
  const parts = [of(SUBJECTS, 1), of(CLAIMS, SUBJECTS.length), of(OCCASIONS, SUBJECTS.length * CLAIMS.length)];
  const round = Math.floor(position / (SUBJECTS.length * CLAIMS.length * OCCASIONS.length));
  return JSON.stringify({ content: `${parts.join(' ')}${round > 0 ? ` (${round})` : ''}.`, namespace: 'context' });
}

const home = new BenchHome(keptHome);
home.env.FOVEA_LLM_PROVIDER = 'none';
try {
  const root = join(home.dir, 'project');
  const file = join(home.dir, 'memories.jsonl');
  mkdirSync(root, { recursive: true });
  writeFileSync(file, Array.from({ length: Number(count) }, (_, position) => memoryAt(position)).join('\n'));
  await home.cli('import', file, '--root', root);
  const mcp = await home.mcp(root);
  while ((await mcp.json<{ memories: { vectorsPending: number } }>('status')).memories.vectorsPending > 0) {
    await sleep(1000);
  }

  const measure = async (label: string, args: Record<string, unknown>): Promise<void> => {
    let result: Consolidation | undefined;
    const ms = await millisecondsOf(async () => {
      result = await mcp.json<Consolidation>('memory_consolidate', { days: 36_500, ...args });
    });
    const grouped = result?.groups.flatMap(({ memoryIds }) => memoryIds).length;
    console.log(
      `${label}: ${(ms / 1000).toFixed(2)} s, ${grouped} of ${result?.considered} memories in ${result?.groups.length} groups`,
    );
  };
  for (const similarity of [0.5, 0.7, 0.9, 0.98])
    await measure(`grouping at ${similarity}`, { similarity, dryRun: true });
  if (!keptHome) {
    await measure('grouping at 0.7 and storing the links', {});
    await measure('the same again', {});
  }
  await mcp.client.close();
} finally {
  await home.dispose();
}
