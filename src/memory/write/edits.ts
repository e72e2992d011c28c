import { isDeepStrictEqual } from 'node:util';
import { FoveaError } from '../../common/errors.js';
import type { Memory, MemoryRecord } from '../../model/memory.js';
import { saveVectors } from '../../store/memory/memory-vector-table.js';
import { type Action, revision } from '../core/history.js';
import type { MemoryEditor } from '../core/roles.js';
import { Sanitizer } from '../core/sanitizer.js';
import type { Embedded } from '../core/vectors.js';
import { droppedAnchorNotes, resolveAnchorList } from './anchor-list.js';
import { anchorLater, resolveAnchors } from './anchoring.js';
import { outdateSummaries } from './derived.js';
import { checkCodeSeen, checkMemorySeen } from './seen-version.js';

export interface Update extends Partial<Pick<MemoryRecord, 'content' | 'tags' | 'namespace' | 'importance'>> {
  /** Symbols or paths. They replace its anchors. */
  anchors?: string[];
  /** Activates a pending memory, and accepts its anchored code as it is now. With false, `anchors` accepts none. */
  confirm?: boolean;
  /** As `versionOf` gave it when the caller read the memory. */
  version?: string;
  /** The version that an enrichment was written from. */
  enriches?: MemoryRecord;
}

export interface Updated extends Memory {
  redacted: boolean;
  notes: string[];
}

export async function updateMemory(context: MemoryEditor, reference: string, update: Update): Promise<Updated> {
  const id = context.idIn(reference);
  const sanitizer = new Sanitizer();
  const { namespace, importance, anchors, confirm, version } = update;
  const content = update.content === undefined ? undefined : sanitizer.content(update.content);
  const tags = update.tags && sanitizer.labels(update.tags, 'tags');
  const patch = {
    ...(content && { content }),
    ...(tags && { tags }),
    ...(namespace && { namespace }),
    ...(importance && { importance }),
  };
  const { vectors, notes }: Embedded =
    content && context.index.get(id) ? await context.embedNow({ id, content }) : { vectors: [], notes: [] };

  const read = await context.require(id);
  const infers = content !== undefined;
  const resolved =
    anchors && confirm === false
      ? await resolveAnchorList(context, { ...read, ...patch }, anchors, infers)
      : await resolveAnchors(context, { ...read, ...patch }, { anchors, infers, confirms: confirm });
  if (confirm ?? anchors?.length) await checkCodeSeen(context, id, version);
  const changed = { ...patch, anchors: resolved.anchors };

  const wasOvertaken = await context.write(async (tx) => {
    const before = await context.require(id, tx);
    // Another worktree confirmed it meanwhile, and its version must not be lost.
    if (!isDeepStrictEqual(before.anchors, read.anchors)) return { changes: [], result: true };
    checkEditable(before, update);
    const action = actionOf(before, update, Object.keys(patch).length > 0);
    const activates = update.confirm === true && before.status === 'pending';
    const isReworded = content !== undefined && content !== before.content;
    return {
      changes: [
        ...revision(context, before, activates ? { ...changed, status: 'active' } : changed, action),
        ...(await outdateSummaries(context, tx, isReworded ? [before] : [])),
      ],
      result: false,
      alongside: () => saveVectors(tx, context.vectorSpace, vectors),
    };
  });

  if (wasOvertaken) return updateMemory(context, id, update);
  if (resolved.isDeferred) anchorLater(context, id);
  if (read.anchors || resolved.anchors) await context.sync().then(() => context.checkAnchors());
  notes.push(...resolved.notes);
  if (infers && !anchors && !confirm) notes.push(...droppedAnchorNotes(read.anchors, resolved.anchors));
  notes.push(...sanitizer.notes);
  const updated = context.present(await context.require(id));
  if (updated.status === 'superseded' || updated.status === 'archived') {
    notes.push(`It is ${updated.status}, so searches still leave it out. memory_restore brings it back.`);
  }
  return { ...updated, redacted: sanitizer.redactions > 0, notes };
}

function checkEditable(record: MemoryRecord, { enriches, version }: Update): void {
  const { id, status, content, tags } = record;
  if (status === 'deleted') throw new FoveaError('conflict', `The memory ${id} is deleted. Call memory_restore first.`);
  checkMemorySeen(record, version);
  if (enriches && (content !== enriches.content || !isDeepStrictEqual(tags, enriches.tags))) {
    throw new FoveaError('conflict', `The memory ${id} was edited while it was being enriched. Try again.`);
  }
}

/** What the history calls an update. */
function actionOf({ status }: MemoryRecord, { confirm, enriches }: Update, changesFields: boolean): Action {
  if (confirm && (status === 'pending' || !changesFields)) return 'confirmed';
  return enriches ? 'enriched' : 'updated';
}
