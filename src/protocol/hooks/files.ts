import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFileSync } from '../../common/replace-file.js';
import { DAY_MS } from '../../common/time.js';
import type { Home } from '../../settings/home.js';

const CONVERSATION_KEPT_MS = 30 * DAY_MS;

export function hookFolder(home: Home, name: 'seen' | 'snapshots' | 'spool'): string {
  return join(home.dir, 'hooks', name);
}

/** Safe as a file's name, whatever the host sent. */
export function digestOf(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 32);
}

/** Tells databases apart without keeping a URL, which may hold a password. */
export function storeKey(databaseUrl: string | undefined): string {
  return digestOf(databaseUrl ?? '');
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Undefined for a file that is missing or damaged. */
export function readJson<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Readers see the old file or the new one, never a part. */
export function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  replaceFileSync(path, (draft) => writeFileSync(draft, JSON.stringify(value), { mode: 0o600 }));
}

export function forgetOldConversations(home: Home): void {
  const folder = hookFolder(home, 'seen');
  for (const name of namesIn(folder)) {
    const path = join(folder, name);
    const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (touched < Date.now() - CONVERSATION_KEPT_MS) rmSync(path, { recursive: true, force: true });
  }
}
