// What the file hook has to say.

import { existsSync, realpathSync } from 'node:fs';
import { pathWithin } from '../common/roots.js';
import type { History } from '../history/history.js';
import type { CodeAccess, MemoryReader } from '../memory/core/roles.js';
import { anchoredAt, anchoredOnLines } from '../memory/search/by-code.js';
import { presentAll } from '../memory/search/listing.js';
import { isTurn } from '../model/memory.js';
import type { ListedMemory } from '../model/memory-labels.js';
import type { FileUse } from '../protocol/hooks/messages.js';
import { reasonsForLines } from './line-reasons.js';

const MAX_SHOWN = 3;
/** A call that uses more files than this is about none of them. */
const MAX_FILES_WITH_REASONS = 3;

/** With their paths as the index knows them, and without those outside the project. */
export function filesWithin(root: string, files: readonly FileUse[]): FileUse[] {
  return files.flatMap(({ path: absolute, lines }) => {
    const path = pathWithin(root, existsSync(absolute) ? realpathSync.native(absolute) : absolute);
    return path ? { path, lines } : [];
  });
}

interface FileSources {
  context: MemoryReader & CodeAccess;
  /** Absent for a folder that is not indexed. */
  history?: History;
  seen: ReadonlySet<string>;
  /** For git. */
  patienceMs: number;
}

/** Saved memories, and then in the places that they leave, decisions and commits. */
export async function memoriesAtFiles(files: readonly FileUse[], sources: FileSources): Promise<ListedMemory[]> {
  const { context, history, seen, patienceMs } = sources;
  const anchored = files.flatMap(({ path, lines }) =>
    lines ? anchoredOnLines(context, path, lines) : anchoredAt(context, { path }),
  );
  const unseen = [...new Set(anchored)].filter((facts) => !isTurn(facts) && !seen.has(facts.id));
  const saved = await presentAll(context, unseen.slice(0, MAX_SHOWN));
  if (!history || saved.length === MAX_SHOWN || files.length > MAX_FILES_WITH_REASONS) return saved;
  const reasons = await Promise.all(files.map((file) => reasonsForLines(history, file, patienceMs)));
  return [...saved, ...reasons.flat().filter(({ id }) => !seen.has(id))].slice(0, MAX_SHOWN);
}
