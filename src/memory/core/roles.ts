// What a function can ask of the call that it serves. Each names the roles that it needs, and one `MemoryContext`
// plays them all.

import type { Log } from '../../common/log.js';
import type { EmbeddingStatus } from '../../embedding-server/embedder.js';
import type { Freshness, Memory, MemoryRecord } from '../../model/memory.js';
import type { Served } from '../../protocol/served.js';
import type { CallSettings } from '../../settings/settings.js';
import type { Database, Sql } from '../../store/engine/database.js';
import type { Anchors, FreshnessWithNotes } from '../anchors/anchors.js';
import type { Plan } from '../journal/ledger.js';
import type { MemoryIndex } from './memory-index.js';
import type { Embedded } from './vectors.js';
import type { Visibility } from './visibility.js';

/** The part of a tool call that memories need. */
export interface Caller {
  root: string;
  served?: Served;
  settings: CallSettings;
  idempotencyKey: string;
  actor: string;
  signal: AbortSignal;
}

/** Filters and counts memories in the daemon's index, which has no texts and needs no database. */
export interface MemoryLookup extends Visibility {
  readonly index: MemoryIndex;
  /** By memory id, for those that are anchored to code. */
  readonly freshness: ReadonlyMap<string, Freshness>;
}

/** Reads the tables that are filed by scope: entities, relationships, prompts and templates. */
export interface TableReader extends Visibility {
  readonly caller: Caller;
  readonly db: Database;
}

/** Reads whole memories, and gives them the form in which callers see them. */
export interface MemoryReader extends MemoryLookup, TableReader {
  /** What any reply that shows memories should say. */
  readonly notes: string[];
  /** The id in an id, a drilldownID or a URN. */
  idIn(reference: string): string;
  /** The whole records, in the order given. */
  read(memories: readonly { id: string }[]): Promise<MemoryRecord[]>;
  /** One memory of any project and status. Inside a write, pass its transaction. */
  require(reference: string, sql?: Sql): Promise<MemoryRecord>;
  /** For an export, `whole` adds the versions of the anchored code. */
  present(record: MemoryRecord, whole?: boolean): Memory;
}

/** Commits writes to the tables that are filed by scope. */
export interface TableWriter extends TableReader {
  /** Commits a plan once for this call. A call that writes several times gives each write its own `step`. */
  write<Result>(plan: (tx: Sql) => Promise<Plan<Result>>, step?: string): Promise<Result>;
  /** Resolves once nothing that was erased is left in the home. */
  finishErasing(): Promise<void>;
}

/** Commits writes to memories, which the index then has to follow. */
export interface MemoryWriter extends MemoryReader, TableWriter {
  /** Commits a plan that changes nothing a second time, and so needs no receipt. The index has it on return. */
  writeIdempotent<Result>(plan: (tx: Sql) => Promise<Plan<Result>>): Promise<Result>;
  /** Brings the index up to date with every acknowledged write. */
  sync(): Promise<void>;
  /** The ids of the memories that were written since the index last caught up. */
  unindexedIds(tx: Sql): Promise<string[]>;
  /** Grows with every write. */
  storeRevision(): Promise<number>;
}

/** Makes vectors within the call's time limits. */
export interface MemoryEmbedder {
  /** What vectors are stored under. */
  readonly vectorSpace: string;
  readonly embeddingState: EmbeddingStatus['state'];
  readonly isModelLoaded: boolean;
  /** Fails only when cancelled. Vectors that cannot be made now follow in the background. */
  embedNow(memory: Pick<MemoryRecord, 'id' | 'content'>): Promise<Embedded>;
  embedQueries(queries: readonly string[]): Promise<Float32Array[]>;
}

/** Reaches the project's code, and knows how anchored memories stand in it. */
export interface CodeAccess {
  readonly anchors: Anchors;
  /** As of the last `checkAnchors`. */
  readonly code: FreshnessWithNotes;
  /** A call that writes anchors does this again before it shows them. */
  checkAnchors(patienceMs?: number): Promise<void>;
}

export interface MemorySearcher extends MemoryReader, MemoryEmbedder {}

/** Writes memories together with their anchors, which may have to wait for the code index. */
export interface AnchorWriter extends MemoryWriter, CodeAccess {
  readonly log: Log;
  /** The memories as they are by then, for work that outlives the call and cannot be cancelled with it. */
  reopen(): Promise<AnchorWriter>;
}

/** Saves new words, and so also makes their vectors and anchors. */
export interface MemoryEditor extends AnchorWriter, MemoryEmbedder {}
