// What the file hook has to say.

import { existsSync, realpathSync } from 'node:fs';
import { pathWithin } from '../common/roots.js';
import type { CodeAccess, MemoryReader } from '../memory/core/roles.js';
import { anchoredAt } from '../memory/search/by-code.js';
import { presentAll } from '../memory/search/listing.js';
import { isTurn, type Memory } from '../model/memory.js';

const MAX_MEMORIES = 3;

/** Absolute paths as the index knows them, without those outside the project. */
export function pathsWithin(root: string, paths: readonly string[]): string[] {
  return paths.flatMap((path) => pathWithin(root, existsSync(path) ? realpathSync.native(path) : path) || []);
}

export function memoriesAtFiles(
  context: MemoryReader & CodeAccess,
  paths: string[],
  seen: ReadonlySet<string>,
): Promise<Memory[]> {
  const anchored = new Set(paths.flatMap((path) => anchoredAt(context, { path })));
  const unseen = [...anchored].filter((facts) => !isTurn(facts) && !seen.has(facts.id));
  return presentAll(context, unseen.slice(0, MAX_MEMORIES));
}
