import { FoveaError } from '../../common/errors.js';
import { clip, oneLine } from '../../common/text.js';
import { invalidTextNotes } from '../../indexer/read/invalid-text.js';
import { type AnchoredCode, anchoredCode } from '../../memory/anchors/changes.js';
import { kinOf } from '../../memory/consolidation/read.js';
import { type HistoryEvent, historyOf } from '../../memory/core/history.js';
import type { CodeAccess, MemoryLookup, MemorySearcher } from '../../memory/core/roles.js';
import type { Visibility } from '../../memory/core/visibility.js';
import { type Entity, presentEntity } from '../../memory/knowledge/entity.js';
import { entitiesOf } from '../../memory/knowledge/memory-links.js';
import { type Relationship, relationshipsAmong } from '../../memory/knowledge/relationships.js';
import { hybridSearch } from '../../memory/search/hybrid.js';
import { turnsAround } from '../../memory/search/listing.js';
import { versionOf } from '../../memory/write/seen-version.js';
import { memoryDrilldownId } from '../../model/ids.js';
import { isTurn, type Memory, type MemoryFacts, type MemoryRecord } from '../../model/memory.js';
import type { ZoomLevel } from '../../model/zoom.js';
import { highest } from '../../retrieval/best.js';

const PAGE = { topic: 15, timeline: 5 };
const TURNS = { normal: 2, close: 3 };
const MIN_RELATED_SCORE = 0.3;
const PREVIEW_LENGTH = 500;
const TOPIC_LENGTH = 600;
const MAX_KIN = 20;

export type Relation = 'similar' | 'summary' | 'source' | 'before' | 'after' | 'replaces' | 'replaced by';

export interface RelatedMemory extends Memory {
  drilldownID: string;
  relation: Relation;
  /** The start of its text on one line. `content` is cut too. */
  preview: string;
  score?: number;
}

export interface MemoryView {
  type: 'memory';
  target: Memory & { drilldownID: string; version: string };
  /** The text, from `offset` on. At the two widest levels, where `offset` counts neighbours, only its start. */
  content: string;
  callers: never[];
  callees: never[];
  /** The other memories shown. `related` lists the same ones. */
  memories: RelatedMemory[];
  related: RelatedMemory[];
  /** The entities that it is linked to and, at the widest level, how they relate. */
  entities: Entity[];
  relationships: Relationship[];
  history?: HistoryEvent[];
  anchoredCode?: AnchoredCode[];
  nextOffset: number | null;
  notes: string[];
}

export interface MemoryViewRequest {
  /** An id, a drilldownID or a URN. */
  reference: string;
  level: ZoomLevel;
  offset?: number;
}

interface Link {
  facts: MemoryFacts;
  relation: Relation;
  score?: number;
}

interface Surroundings {
  links: Link[];
  nextOffset?: number;
  notes?: string[];
}

/** What drill_down shows for a memory. */
export async function viewMemory(
  context: MemorySearcher & CodeAccess,
  { reference, level, offset = 0 }: MemoryViewRequest,
): Promise<MemoryView> {
  const record = await context.require(reference);
  if (record.status === 'deleted') {
    throw new FoveaError(
      'not_found',
      `The memory ${record.id} was deleted. memory_restore brings it back; find_memory finds others.`,
    );
  }
  const isWide = level === 'ultra-wide' || level === 'wide';
  if (!isWide && offset >= record.content.length) {
    throw new FoveaError(
      'invalid_argument',
      `"offset" is past the end: the text has ${record.content.length} characters.`,
    );
  }
  const { links, nextOffset = null, notes = [] } = await surroundingsOf(context, record, level, offset);
  const showsCode = level === 'close' && offset === 0;
  const shown = (showsCode && context.code.verdicts.get(record.id)) || [];
  const records = new Map((await context.read(links.map(({ facts }) => facts))).map((found) => [found.id, found]));
  const related = links.flatMap(({ facts, relation, score }) => {
    const found = records.get(facts.id);
    if (!found) return [];
    const content = clip(found.content, PREVIEW_LENGTH);
    const drilldownID = memoryDrilldownId(found.id);
    return { ...context.present(found), content, preview: clip(oneLine(content), 120), drilldownID, relation, score };
  });
  const entities = level === 'macro' ? [] : await entitiesOf(context, record);
  return {
    type: 'memory',
    target: {
      ...context.present(record),
      drilldownID: memoryDrilldownId(record.id),
      version: await versionOf(context, record),
    },
    content: isWide ? clip(record.content, PREVIEW_LENGTH) : record.content.slice(offset),
    callers: [],
    callees: [],
    memories: related,
    related,
    entities: entities.map(presentEntity),
    relationships: level === 'ultra-wide' && entities.length > 1 ? await relationshipsAmong(context, entities) : [],
    history: level === 'close' ? await historyOf(context, record.id) : undefined,
    anchoredCode: showsCode ? anchoredCode(context.code, record) : undefined,
    nextOffset,
    notes: [...notes, ...context.code.notes, ...invalidTextNotes(shown.map(({ place }) => place?.file))],
  };
}

async function surroundingsOf(
  context: MemorySearcher,
  record: MemoryRecord,
  level: ZoomLevel,
  offset: number,
): Promise<Surroundings> {
  if (level === 'ultra-wide') return topicOf(context, record, offset);
  if (level === 'wide') return timelineOf(context, record, offset);
  if (level === 'macro' || offset > 0) return { links: [] };
  const { before, after } = turnsAround(context, record, TURNS[level]);
  const isKept = ({ status }: MemoryFacts): boolean => status !== 'deleted';
  const replaced = context.index.filter((facts) => facts.supersededBy === record.id && isKept(facts)).slice(0, 10);
  const successor = context.index.get(record.supersededBy ?? '');
  const { summaries, sources, group } = kinOf(context, record);
  const isShown = ({ id }: MemoryFacts): boolean => [...before, ...after].some((turn) => turn.id === id);
  return {
    links: [
      ...linked(before, 'before'),
      ...linked(after, 'after'),
      ...linked(successor && isKept(successor) ? [successor] : [], 'replaced by'),
      ...linked(replaced, 'replaces'),
      ...linked(sources.filter((source) => !isShown(source)).slice(0, MAX_KIN), 'source'),
      ...linked(summaries, 'summary'),
      ...linked(summaries.length > 0 ? [] : group.slice(0, MAX_KIN), 'similar'),
    ],
  };
}

function linked(memories: readonly MemoryFacts[], relation: Relation): Link[] {
  return memories.map((facts) => ({ facts, relation }));
}

/** A memory of another project is shown among that project's. */
function isPeer(context: Visibility, record: MemoryRecord, facts: MemoryFacts): boolean {
  const isInReach = context.sees(record) ? context.sees(facts) : context.inSameScope(record, facts);
  return facts.id !== record.id && isInReach && context.isActive(facts);
}

async function topicOf(context: MemorySearcher, record: MemoryRecord, offset: number): Promise<Surroundings> {
  const end = offset + PAGE.topic;
  // In lower case, so that an "OR" in the text is just a word.
  const query = [record.content.trim().slice(0, TOPIC_LENGTH), ...record.tags.slice(0, 10)].join(' ').toLowerCase();
  const accept = (facts: MemoryFacts): boolean => isPeer(context, record, facts);
  const { matches, lacksVectors, notes } = await hybridSearch(context, { query, accept, wanted: end + 1 });
  // A whole text as the query shares only a small part of its words with any other.
  const close = matches.filter(({ score }) => score >= (lacksVectors ? MIN_RELATED_SCORE / 4 : MIN_RELATED_SCORE));
  const links = close.slice(offset, end).map(
    ({ facts, score }): Link => ({
      facts,
      score,
      relation: facts.memoryType === 'consolidated' ? 'summary' : 'similar',
    }),
  );
  return { links, notes, nextOffset: close.length > end ? end : undefined };
}

/** A turn among those of its session; any other memory among what was captured. Each page reaches further out. */
function timelineOf(context: MemoryLookup, record: MemoryRecord, offset: number): Surroundings {
  const end = offset + PAGE.timeline;
  let [earlier, later]: [MemoryFacts[], MemoryFacts[]] = [[], []];
  if (isTurn(record)) {
    const { before, after } = turnsAround(context, record, end + 1);
    [earlier, later] = [before.reverse(), after];
  } else {
    const peers = context.index.filter((facts) => !isTurn(facts) && isPeer(context, record, facts));
    const nearness = ({ occurredAt }: MemoryFacts): number => -Math.abs(occurredAt - record.occurredAt);
    earlier = highest(
      peers.filter(({ occurredAt }) => occurredAt <= record.occurredAt),
      end + 1,
      nearness,
    );
    later = highest(
      peers.filter(({ occurredAt }) => occurredAt > record.occurredAt),
      end + 1,
      nearness,
    );
  }
  return {
    links: [...linked(earlier.slice(offset, end).reverse(), 'before'), ...linked(later.slice(offset, end), 'after')],
    nextOffset: Math.max(earlier.length, later.length) > end ? end : undefined,
  };
}
