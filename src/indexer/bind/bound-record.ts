import { createHash } from 'node:crypto';
import { type PackedEdges, packEdges } from '../../model/packed-edges.js';
import type { BoundRecord } from '../../store/code/code-files.js';
import type { BoundFile } from '../resolve/binder.js';

/** What a record's `bound` holds. */
export interface Bound extends PackedEdges {
  reads: number[];
}

export function boundRecordOf(path: string, { edges, unresolved, reads }: BoundFile): BoundRecord {
  const bound = JSON.stringify({ ...packEdges(edges, unresolved), reads } satisfies Bound);
  return { path, bound, digest: createHash('sha256').update(bound).digest('base64url').slice(0, 22) };
}
