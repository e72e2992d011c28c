import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from './home.js';

export function homeIdPath({ dir }: Pick<Home, 'dir'>): string {
  return join(dir, 'id');
}

/** Tells this home's code indexes from those of others on the same server. The caller holds the home's lock. */
export function homeIdOf(home: Home): string {
  const path = homeIdPath(home);
  const existing = readFileSync(path, { encoding: 'utf8', flag: 'a+' }).trim();
  if (existing) return existing;
  const id = randomUUID();
  writeFileSync(path, id);
  return id;
}
