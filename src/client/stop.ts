import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { FoveaError } from '../common/errors.js';
import { lockHolder } from '../daemon/lock.js';
import type { Home } from '../settings/home.js';
import { Connection } from './connection.js';

const GRACE_MS = 10_000;

/** Stops the home's daemon, by force if it is frozen. Returns its pid once it is gone, or undefined if none ran. */
export async function stopDaemon(home: Home): Promise<number | undefined> {
  const pid = lockHolder(home);
  if (pid === undefined) return undefined;
  const connection = await Connection.open(home.socket, 2000).catch(() => undefined);
  if (connection) connection.requestShutdown();
  else for (const name of ['SIGTERM', 'SIGCONT'] as const) signal(pid, name);
  if (await endsInTime(pid)) return pid;
  if (lockHolder(home) === pid) signal(pid, 'SIGKILL');
  if (await endsInTime(pid)) return pid;
  throw new FoveaError('timeout', `The daemon, pid ${pid}, did not stop.`);
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

async function endsInTime(pid: number): Promise<boolean> {
  for (const deadline = performance.now() + GRACE_MS; performance.now() < deadline; await sleep(10)) {
    if (!isRunning(pid)) return true;
  }
  return false;
}

export function isRunning(pid: number): boolean {
  if (!signal(pid, 0)) return false;
  try {
    // In a container without an init process, a dead daemon stays a zombie for good.
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    return !(/^State:\s+Z/m.test(status) && /^Threads:\s+1$/m.test(status));
  } catch {
    return process.platform !== 'linux';
  }
}
