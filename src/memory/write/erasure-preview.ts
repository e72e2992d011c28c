import type { Memory, MemoryRecord } from '../../model/memory.js';
import { ENTITIES, readOwnEntities } from '../../store/knowledge/entity-table.js';
import { RELATIONSHIPS } from '../../store/knowledge/relationship-table.js';
import type { MemoryWriter } from '../core/roles.js';
import { isErasure } from '../journal/format.js';
import { presentAll } from '../search/listing.js';
import { deletion } from './delete.js';

/** What an erasure takes besides the memory itself. */
export interface ErasurePreview {
  memories: Memory[];
  entities: string[];
  relationships: number;
}

/** Plans the erasure and commits nothing, so that the two cannot disagree. */
export async function previewErasure(context: MemoryWriter, record: MemoryRecord): Promise<ErasurePreview> {
  const { changes, result } = await deletion(context, context.db, [record], true);
  const erasedIn = ({ name }: { name: string }): string[] =>
    changes.filter(isErasure).flatMap((erasure) => (erasure.in === name ? erasure.id : []));
  return {
    memories: await presentAll(
      context,
      result.map((id) => ({ id })),
    ),
    entities: (await readOwnEntities(context.db, erasedIn(ENTITIES))).map(({ name }) => name),
    relationships: erasedIn(RELATIONSHIPS).length,
  };
}
