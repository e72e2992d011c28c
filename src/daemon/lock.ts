import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Home } from '../settings/home.js';

const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as { tryLock(fd: number): boolean };

// Beside the lock rather than in it, since Windows lets nobody read a locked file.
const pidPath = (home: Home): string => `${home.lock}.pid`;

function lockedDescriptor(home: Home): number | undefined {
  const fd = openSync(home.lock, 'a', 0o600);
  if (tryLock(fd)) return fd;
  closeSync(fd);
  return undefined;
}

/** Makes this process the home's owner until it ends. The kernel holds the lock, so it is never stale. */
export function takeLock(home: Home): number | undefined {
  const fd = lockedDescriptor(home);
  if (fd !== undefined) writeFileSync(pidPath(home), String(process.pid));
  return fd;
}

export function isLocked(home: Home): boolean {
  const fd = lockedDescriptor(home);
  if (fd !== undefined) closeSync(fd);
  return fd === undefined;
}

/** The process that owns the home, if any does. */
export function lockHolder(home: Home): number | undefined {
  if (!isLocked(home)) return undefined;
  return Number(readFileSync(pidPath(home), { encoding: 'utf8', flag: 'a+' })) || undefined;
}
