// Editing a memory's list of anchors without accepting the code of those that stay.

import type { StoredAnchor } from '../../model/anchor.js';
import type { MemoryRecord } from '../../model/memory.js';
import { isWrittenOff } from '../anchors/freshness.js';
import { mentionsIn, mentionsInSource } from '../anchors/mentions.js';
import { presentAnchor } from '../anchors/present.js';
import type { CodeAccess, MemoryReader } from '../core/roles.js';
import { type ResolvedAnchors, resolveAnchors } from './anchoring.js';

/**
 * An item that names one of the memory's anchors, by ID or as `path:name`, keeps it as it is. It is not looked up again,
 * so it may be ambiguous or gone. `record` has the text that the memory is to have.
 */
export async function resolveAnchorList(
  context: MemoryReader & CodeAccess,
  record: MemoryRecord,
  list: readonly string[],
  infers: boolean,
): Promise<ResolvedAnchors> {
  const mentions = [...mentionsInSource(record.source ?? ''), ...mentionsIn(record.content)];
  const added = new Set(list);
  const kept: StoredAnchor[] = [];
  const removedMentions = new Set<string>();
  for (const [at, anchor] of (record.anchors ?? []).entries()) {
    const verdict = context.code.verdicts.get(record.id)?.[at];
    const { path, name, drilldownID } = presentAnchor(context.code, anchor, verdict);
    const items = list.filter((item) => item === drilldownID || item === (name ? `${path}:${name}` : path));
    for (const item of items) added.delete(item);
    // One that is hidden here was in no list to be taken out of.
    if (isWrittenOff(anchor, verdict)) kept.push(anchor);
    else if (items.length > 0) kept.push({ ...anchor, mention: mentions.find((each) => each === anchor.mention) });
    else if (anchor.mention) removedMentions.add(anchor.mention);
  }
  const request = { anchors: added.size > 0 ? [...added] : undefined, adds: true, infers };
  // As they will be read back, so that an unchanged list is seen to be unchanged.
  const resolved = await resolveAnchors(context, { ...record, anchors: JSON.parse(JSON.stringify(kept)) }, request);
  const anchors = resolved.anchors?.filter(({ mention }) => !mention || !removedMentions.has(mention));
  return { ...resolved, anchors: anchors?.length ? anchors : undefined };
}

/** What a rewording should say about the inferred anchors that went with the old words. */
export function droppedAnchorNotes(
  before: readonly StoredAnchor[] = [],
  after: readonly StoredAnchor[] = [],
): string[] {
  const namesIn = (anchors: readonly StoredAnchor[]): string[] =>
    anchors.flatMap(({ versions }) => versions.slice(-1).map(({ symbol, path }) => symbol?.qualifiedName ?? path));
  const left = new Set(namesIn(after));
  const dropped = [...new Set(namesIn(before))].filter((name) => !left.has(name));
  return dropped.length > 0 ? [`Its new text does not name ${dropped.join(' or ')}, so it is not anchored there.`] : [];
}
