// A version names a memory and its anchored code as a reader saw them, so that a write can refuse to act on anything else.

import { createHash } from 'node:crypto';
import { FoveaError, isTransient } from '../../common/errors.js';
import type { MemoryRecord } from '../../model/memory.js';
import type { FreshnessReport } from '../anchors/freshness.js';
import type { CodeAccess } from '../core/roles.js';

const digest = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 6);

/** What background work adds, such as entities and groups, is left out: it overwrites nobody's edit. */
function memoryPart({ content, tags, namespace, importance, status, anchors = [] }: MemoryRecord): string {
  const confirmed = anchors.map(({ versions, mayBeGone }) => [
    versions.map(({ path, print }) => path + print.hash),
    mayBeGone,
  ]);
  return digest([content, tags, namespace, importance, status, confirmed]);
}

/** By its prints, so that a new comment or a move changes nothing. Undefined while a file is changing. */
async function codePart({ verdicts, worktree }: FreshnessReport, id: string): Promise<string | undefined> {
  try {
    const prints = (verdicts.get(id) ?? []).map(
      async ({ place }) => place && (await worktree?.fingerprintOf(place))?.hash,
    );
    return digest(await Promise.all(prints));
  } catch (error) {
    if (!isTransient(error)) throw error;
    return undefined;
  }
}

export async function versionOf({ code }: CodeAccess, record: MemoryRecord): Promise<string> {
  return `${memoryPart(record)}-${(await codePart(code, record.id)) ?? 'changing'}`;
}

export function checkMemorySeen(record: MemoryRecord, version: string | undefined): void {
  if (version === undefined || version.split('-')[0] === memoryPart(record)) return;
  throw new FoveaError(
    'conflict',
    'The memory was changed after you read it, so nothing was done. Read it again with drill_down.',
  );
}

/** Call it after the code was read for the write, so that no edit can slip in between. */
export async function checkCodeSeen(context: CodeAccess, id: string, version: string | undefined): Promise<void> {
  if (version === undefined) return;
  await context.checkAnchors();
  if (version.split('-')[1] === (await codePart(context.code, id))) return;
  throw new FoveaError(
    'conflict',
    'Its code was changed after you read it, so nothing was confirmed. drill_down at zoomLevel "close" shows the change.',
  );
}
