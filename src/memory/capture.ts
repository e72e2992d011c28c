import { FoveaError } from '../common/errors.js';
import { isTurn, type Memory, type MemoryFacts, type MemoryRecord, statusAt } from '../common/memory.js';
import type { Sql } from '../store/database.js';
import { contentHash, readByHash, readMemories } from '../store/memory-table.js';
import { type PassageVector, saveVectors } from '../store/memory-vector-table.js';
import { addAnchors, tie, tieLater } from './anchors/tie.js';
import type { MemoryContext } from './context.js';
import { outdateSummaries } from './derived.js';
import { Intake, type MemoryDraft, recordFrom } from './draft.js';
import { duplicateCosine, saysTheSame, subjectsOf } from './duplicates.js';
import { creation, revision } from './history.js';
import type { Change } from './journal/format.js';
import type { Plan } from './journal/ledger.js';
import { type Neighbour, neighboursOf } from './neighbours.js';
import type { Embedded } from './vectors.js';

const SIMILAR = { cosine: 0.72, count: 3 };

export interface CaptureOptions {
  /** The memory that this one replaces. */
  supersedes?: string;
  /** Symbols or paths to tie it to, besides those that its text and source name. */
  anchors?: readonly string[];
  /** Tells apart several captures within one call. */
  step?: string;
}

export interface Captured extends Memory {
  redacted: boolean;
  duplicate: boolean;
  similar: Memory[];
  notes: string[];
}

interface Outcome {
  id: string;
  duplicate: boolean;
}

interface Candidate {
  record: MemoryRecord;
  hash: string;
  vectors: PassageVector[];
  /** Whether an existing memory could stand in for it, its text aside. */
  mayRepeat(existing: MemoryFacts): boolean;
  /** An existing memory that says the same in other words. */
  paraphraseId?: string;
  supersedes?: string;
}

/** Stores one memory, unless it is already there. */
export async function capture(
  context: MemoryContext,
  draft: MemoryDraft,
  options: CaptureOptions = {},
): Promise<Captured> {
  const { memories, caller, standpoint } = context;
  const intake = new Intake();
  const record = recordFrom(context, { author: standpoint.author, ...draft }, intake);
  if (record.domain === 'project') record.branch ??= standpoint.branch;
  const supersedes = options.supersedes === undefined ? undefined : context.idIn(options.supersedes);
  const anchors = options.anchors?.length ? options.anchors : undefined;
  const tied = await tie(context, record, { anchors, infers: true });
  record.anchors = tied.anchors;
  const hash = contentHash(record.content);
  const mayRepeat = (existing: MemoryFacts): boolean =>
    caller.settings.dedup && couldRepeat(context, record, existing, draft.occurredAt !== undefined);

  const recent = context.index.get(memories.recentCaptures.idOf(hash, context.now) ?? '');
  const { vectors, notes }: Embedded =
    recent && mayRepeat(recent)
      ? { vectors: [], notes: [] }
      : await memories.vectors.embedNow(record, caller.settings.embeddingTimeoutMs, caller.signal);

  const { outcome, neighbours } = await memories.recentCaptures.turn.run(async () => {
    await memories.sync();
    const neighbours = await nearbyMemories(context, record, vectors, supersedes);
    const paraphraseId = neighbours.find(
      ({ record: existing, cosine }) =>
        existing.namespace === record.namespace &&
        cosine >= duplicateCosine(record.namespace) &&
        mayRepeat(existing) &&
        saysTheSame(existing.content, record.content),
    )?.record.id;
    const candidate = { record, hash, vectors, mayRepeat, paraphraseId, supersedes };
    return { neighbours, outcome: await context.write((tx) => planCapture(context, tx, candidate), options.step) };
  });
  memories.recentCaptures.add(hash, outcome.id, context.now);

  if (tied.isDeferred) tieLater(context, outcome.id);
  // Saying it again about the code as it is now confirms it.
  if (outcome.duplicate && record.anchors && record.status === 'active') {
    await addAnchors(context, outcome.id, { anchors, confirms: true });
  }
  if (record.anchors) await memories.sync().then(() => context.checkAnchors());
  notes.push(...tied.notes);

  const stored = outcome.id === record.id ? record : await context.require(outcome.id);
  const similar = neighbours.filter((near) => near.record.id !== stored.id && context.isActive(near.record));
  notes.push(...intake.notes);
  if (!standpoint.repository && draft.domain !== 'user' && record.domain === 'user') {
    notes.push(`${standpoint.root} is not a project, so this is in the user domain, which every project sees.`);
  }
  return {
    ...context.present(stored),
    redacted: intake.redactions > 0,
    duplicate: outcome.duplicate,
    similar: similar.slice(0, SIMILAR.count).map((near) => context.present(near.record)),
    notes,
  };
}

export function isLive(context: MemoryContext, facts: MemoryFacts): boolean {
  return !isTurn(facts) && ['active', 'pending'].includes(statusAt(facts, context.now));
}

/** The same words about another person, agent or occasion are another memory. */
function couldRepeat(context: MemoryContext, record: MemoryRecord, existing: MemoryFacts, isDated: boolean): boolean {
  return (
    !isTurn(record) &&
    isLive(context, existing) &&
    context.inSameScope(record, existing) &&
    subjectsOf(record) === subjectsOf(existing) &&
    (!isDated || record.occurredAt === existing.occurredAt)
  );
}

async function nearbyMemories(
  context: MemoryContext,
  record: MemoryRecord,
  [opening]: PassageVector[],
  supersedes: string | undefined,
): Promise<Neighbour[]> {
  if (!opening || isTurn(record)) return [];
  const accept = (facts: MemoryFacts): boolean =>
    facts.id !== supersedes && context.sees(facts) && isLive(context, facts);
  return neighboursOf(context, opening.embedding, SIMILAR.cosine, accept);
}

async function planCapture(context: MemoryContext, tx: Sql, candidate: Candidate): Promise<Plan<Outcome>> {
  const { record, hash, vectors, mayRepeat, paraphraseId, supersedes } = candidate;
  const sameText = (await readByHash(tx, [hash])).map((found) => found.record);
  const paraphrase = paraphraseId === undefined ? [] : await readMemories(tx, [paraphraseId]);
  const existing = [...sameText, ...paraphrase].find(mayRepeat);
  const id = existing?.id ?? record.id;
  const changes = existing ? reinforcement(context, existing, record) : creation(context, record, 'created');
  if (supersedes !== undefined && supersedes !== id) {
    changes.push(...(await supersession(context, tx, await context.require(supersedes, tx), existing ?? record)));
  }
  return {
    changes,
    result: { id, duplicate: existing !== undefined },
    alongside: existing ? undefined : () => saveVectors(tx, context.memories.vectors.space, vectors),
  };
}

/** Saying something again must not leave it pending, or let it expire sooner than was now asked for. */
function reinforcement(context: MemoryContext, existing: MemoryRecord, repeat: MemoryRecord): Change[] {
  const outlives = (repeat.expiresAt ?? Infinity) > (existing.expiresAt ?? Infinity);
  const patch = {
    ...(outlives && { expiresAt: repeat.expiresAt }),
    ...(repeat.status === 'active' && { status: repeat.status }),
  };
  return repeat.status === 'pending' ? [] : revision(context, existing, patch, 'updated');
}

export async function supersession(
  context: MemoryContext,
  tx: Sql,
  old: MemoryRecord,
  successor: MemoryRecord,
): Promise<Change[]> {
  const { id } = successor;
  if (old.teammate && !context.memories.repositories.reachesTeam(successor)) {
    throw new FoveaError(
      'refused',
      `${old.id} is ${old.teammate}'s, and the team could not see what replaces it. Change it with memory_update, or capture in an org domain or a repository in FOVEA_SHARED_PROJECTS.`,
    );
  }
  if (old.status === 'superseded' && old.supersededBy !== id && context.index.get(old.supersededBy ?? '')) {
    throw new FoveaError(
      'conflict',
      `${old.id} was already replaced by ${old.supersededBy}. Supersede that one instead.`,
    );
  }
  const status = old.status === 'deleted' ? { deletedFrom: 'superseded' as const } : { status: 'superseded' as const };
  return [
    ...revision(context, old, { ...status, supersededBy: id }, 'superseded'),
    ...(await outdateSummaries(context, tx, [old])),
  ];
}
