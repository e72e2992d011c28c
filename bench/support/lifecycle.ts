// What a project costs after its first index: a second worktree, a restart, two quiet minutes and changes of branch.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../src/tools/admin/status.js';
import type { BenchHome } from './daemon.js';
import { residentMb } from './memory-use.js';
import { millisecondsOf, percentile } from './statistics.js';

const QUIET_MS = 120_000;
const QUERY = 'parse a date string';
const COMMITS_APART = 50;

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

/** A note about vectors does not count. */
const isWhole = ({ notes }: { notes: string[] }): boolean => !notes.some((note) => /still being/.test(note));

async function daemonPid(home: BenchHome, root: string): Promise<number> {
  return (await home.cli<Status>('status', '--root', root)).daemon.pid;
}

export function copyOf(folder: string, scratch: string): string {
  const copy = join(mkdtempSync(join(scratch, 'copy-')), basename(folder));
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}

/** From the first search until one says that keywords and names are complete, or lacks nothing. */
export async function timeToKeywords(home: BenchHome, other: string, folder: string): Promise<number> {
  const session = await home.mcp(other);
  const elapsed = await millisecondsOf(async () => {
    for (;;) {
      const { notes } = await session.json<{ notes: string[] }>('find_code_pointers', {
        query: QUERY,
        projectPath: folder,
      });
      if (!notes.some((note) => note.includes('still being indexed'))) return;
    }
  });
  await session.client.close();
  return elapsed;
}

export async function timeSecondWorktree(home: BenchHome, folder: string, scratch: string): Promise<number> {
  const copy = copyOf(folder, scratch);
  const elapsed = await millisecondsOf(() => home.cli('index', copy));
  rmSync(copy, { recursive: true });
  return elapsed;
}

/** From the command's start, with no daemon running, until a search lacks nothing. The median of three. */
export async function timeRestart(home: BenchHome, folder: string): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    await home.cli('daemon', 'stop');
    times.push(
      await millisecondsOf(async () => {
        while (!isWhole(await home.cli('search', QUERY, '--root', folder)));
      }),
    );
  }
  return percentile(times, 0.5);
}

/** Of the daemon, its children and a connected MCP client. */
export async function quietMemory(home: BenchHome, folder: string): Promise<string> {
  const session = await home.mcp(folder);
  await session.text('find_code_pointers', { query: QUERY });
  const pid = await daemonPid(home, folder);
  await sleep(QUIET_MS);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
  const parts = [[pid], children, [session.pid]].map((pids) => pids.reduce((sum, each) => sum + residentMb(each), 0));
  await session.client.close();
  return `${parts.join(' + ')} MB`;
}

/** Goes back through the history of a clone, some way at each step. */
export async function measureCheckouts(
  home: BenchHome,
  repository: string,
  count: number,
  scratch: string,
): Promise<void> {
  const root = join(mkdtempSync(join(scratch, 'clone-')), 'clone');
  execFileSync('git', ['clone', '--quiet', '--shared', repository, root]);
  const git = (...args: string[]): string =>
    execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const commits = git('rev-list', '--first-parent', 'HEAD').trim().split('\n');
  await home.cli('index', root);
  const pid = await daemonPid(home, root);
  const [memory, times] = [[residentMb(pid)], [] as number[]];
  for (let done = 1; done <= count; done++) {
    git('checkout', '--quiet', commits[(done * COMMITS_APART) % commits.length] as string);
    times.push(await millisecondsOf(() => home.cli('index', root)));
    if (done % 10 === 0 || done === count) memory.push(residentMb(pid));
  }
  console.log(`${repository}: a checkout is indexed in ${seconds(percentile(times, 0.5))} at p50`);
  console.log(`  daemon's memory at first and after every ten: ${memory.join(', ')} MB`);
}
