// The memories' cache, kept from a clean stop to the next start. It holds their words, so it is deleted as it is read:
// only a running daemon erases, and none runs while it exists.

import { rmSync } from 'node:fs';
import { openSnapshot, writeSnapshot } from '../../common/snapshot.js';
import { readRelease } from '../../protocol/messages.js';
import type { ChangeCursor } from '../../store/memory/memory-changes.js';
import type { MemoryIndex } from './memory-index.js';

export interface SavedCache {
  /** The journal's, when it was saved. */
  stamp: string;
  cursor: ChangeCursor | undefined;
  index: MemoryIndex['state'];
}

/** Its tables follow the code's classes and hold one model's vectors. */
const makerOf = (space: string): string => JSON.stringify([readRelease(), process.versions.v8, space]);

/** The facts are JSON, which is read several times faster than a snapshot's own objects. */
type Written = Omit<SavedCache, 'index'> & { maker: string; facts: string; tables: object };

export async function saveCache(path: string, space: string, { index, ...rest }: SavedCache): Promise<void> {
  const written: Written = { ...rest, maker: makerOf(space), facts: JSON.stringify(index.facts), tables: index.tables };
  await writeSnapshot(path, written, () => true).catch(() => rmSync(path, { force: true }));
}

export async function takeCache(path: string, space: string): Promise<SavedCache | undefined> {
  const opened = await openSnapshot(path).catch(() => undefined);
  const written = (await opened?.filled) ? (opened?.tree as Written) : undefined;
  rmSync(path, { force: true });
  if (written?.maker !== makerOf(space)) return undefined;
  const { stamp, cursor, facts, tables } = written;
  return { stamp, cursor, index: { facts: JSON.parse(facts), tables } };
}
