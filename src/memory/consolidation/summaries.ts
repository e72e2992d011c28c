import * as z from 'zod';
import { excerptOf } from '../../llm/excerpt.js';
import type { Llm } from '../../llm/llm.js';
import { prose } from '../../llm/prose.js';
import type { StoredAnchor } from '../../model/anchor.js';
import { IMPORTANCES, type MemoryFacts, type MemoryRecord } from '../../model/memory.js';
import { localDate } from '../../model/times.js';
import type { Sql } from '../../store/engine/database.js';
import { contentHash, readMemories, readTakenIds } from '../../store/memory/memory-table.js';
import { saveVectors } from '../../store/memory/memory-vector-table.js';
import { MAX_ANCHORS } from '../anchors/versions.js';
import { recordFrom } from '../core/draft.js';
import type { ChangeOrigin } from '../core/history.js';
import { creation, revision } from '../core/history.js';
import { derivedId } from '../core/ids.js';
import type { MemoryEmbedder, MemoryLookup, MemoryReader, MemoryWriter } from '../core/roles.js';
import { Sanitizer } from '../core/sanitizer.js';
import type { Change } from '../journal/format.js';
import type { Group } from './groups.js';

const SOURCE_CHARACTERS = 2000;
const MAX_TAGS = 20;

const INSTRUCTIONS = `"notes" are a software team's notes on one topic, oldest first. Write the summary that someone \
could read in their place.

- Open with the topic and how it stands now. Then give the decisions with their reasons, and what to watch out for.
- Keep every name, number, path and command exactly as written.
- Say once what several notes repeat.
- Where notes disagree, give the newest as current, and say what it replaced and when.
- Add nothing that the notes do not say, and do not mention "the notes".
- Write plain sentences in the language of the notes, 150 words at most.`;

const schema = z.object({ summary: prose.max(10_000) });

/** The changes that put memories in a group. */
export function linking(context: ChangeOrigin, groupId: string, members: readonly MemoryRecord[]): Change[] {
  return members.flatMap((member) => revision(context, member, { groupId }, 'grouped'));
}

/** It follows from the sources' words, so the same sources are never summarised twice. */
function summaryIdOf(sources: readonly MemoryRecord[]): string {
  return derivedId('summary', ...sources.map(({ id, content }) => `${id} ${contentHash(content)}`).sort());
}

/** Whoever erased a group's summary does not want it written again. */
export async function isSummaryErased(context: MemoryReader, group: Group): Promise<boolean> {
  const id = summaryIdOf(await context.read(group.members));
  return (await readTakenIds(context.db, [id])).get(id) === 'erased';
}

/** Links a group and gives it a summary, in one write. Returns the summary's id, unless it was not written. */
export async function summarise(
  context: MemoryWriter & MemoryEmbedder,
  llm: Llm,
  group: Group,
  earlier: readonly MemoryFacts[],
): Promise<string | undefined> {
  const sources = await context.read(group.members);
  const id = summaryIdOf(sources);
  const isWritten = (await readTakenIds(context.db, [id])).has(id);
  const summary = isWritten ? undefined : await writeSummary(context, llm, id, sources);
  const embedded = summary && (await context.embedNow(summary));

  const wasStored = await context.write(async (tx) => {
    const ids = group.members.map((member) => member.id);
    const current = (await readMemories(tx, ids)).filter((source) => context.isActive(source));
    // A source was edited, hidden or erased while the model wrote. The next run tries again.
    if (summaryIdOf(current) !== id) return { changes: [], result: false };
    const storing = await storage(context, tx, id, summary);
    const replaced =
      storing.length > 0
        ? await readMemories(
            tx,
            earlier.map((old) => old.id),
          )
        : [];
    const superseding = replaced
      .filter((old) => old.id !== id && old.status === 'active')
      .flatMap((old) => revision(context, old, { status: 'superseded', supersededBy: id }, 'superseded'));
    return {
      changes: [...linking(context, group.id, current), ...storing, ...superseding],
      result: storing.length > 0,
      alongside: () => saveVectors(tx, context.vectorSpace, embedded?.vectors ?? []),
    };
  }, `:summary:${id}`);
  return wasStored ? id : undefined;
}

/** A summary that is true again comes back. One that someone deleted stays gone. */
async function storage(context: ChangeOrigin, tx: Sql, id: string, summary?: MemoryRecord): Promise<Change[]> {
  if (summary && !(await readTakenIds(tx, [id])).has(id)) return creation(context, summary, 'created');
  const [stored] = await readMemories(tx, [id]);
  if (!stored || stored.status === 'deleted') return [];
  return revision(context, stored, { status: 'active', supersededBy: undefined }, 'restored');
}

async function writeSummary(
  context: MemoryReader,
  llm: Llm,
  id: string,
  sources: readonly MemoryRecord[],
): Promise<MemoryRecord | undefined> {
  const newest = sources.at(-1);
  if (!newest) return undefined;
  const notes = sources.map(({ occurredAt, content }) => ({
    date: localDate(occurredAt),
    text: excerptOf(content, SOURCE_CHARACTERS),
  }));
  const { summary } = await llm.ask({ instructions: INSTRUCTIONS, data: { notes }, schema });
  const holders = (tag: string): number => sources.filter(({ tags }) => tags.includes(tag)).length;
  const tags = [...new Set(sources.flatMap((source) => source.tags))].sort((a, b) => holders(b) - holders(a));
  const draft = {
    id,
    content: summary,
    memoryType: 'consolidated' as const,
    namespace: newest.namespace,
    domain: newest.domain,
    importance: IMPORTANCES.find((level) => sources.some(({ importance }) => importance === level)),
    tags: tags.slice(0, MAX_TAGS),
    author: context.workspace.author,
    occurredAt: newest.occurredAt,
    sourceIds: sources.map((source) => source.id),
  };
  return { ...recordFrom(context, draft, new Sanitizer()), anchors: anchorsOf(context, sources) };
}

/** A summary repeats what its sources say of the code, so it must turn stale with them, and be so if one already is. */
function anchorsOf(context: MemoryLookup, sources: readonly MemoryRecord[]): StoredAnchor[] | undefined {
  const isFresh = ({ id }: MemoryRecord): number => Number(context.freshness.get(id) === 'fresh');
  const byCode = new Map<string, StoredAnchor>();
  for (const source of sources.toSorted((a, b) => isFresh(a) - isFresh(b))) {
    for (const { mention: _mention, ...anchor } of source.anchors ?? []) {
      const { path, symbol } = anchor.versions.at(-1) ?? {};
      const code = `${anchor.repository?.id} ${path} ${symbol?.key}`;
      if (!byCode.has(code)) byCode.set(code, anchor);
    }
  }
  return byCode.size > 0 ? [...byCode.values()].slice(0, MAX_ANCHORS) : undefined;
}
