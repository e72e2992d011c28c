import { Recent } from '../common/collections.js';
import { FoveaError } from '../common/errors.js';
import type { Log } from '../common/log.js';
import { clip } from '../common/text.js';
import { type EmbeddingStatus, isLoaded } from '../embedding-server/embedder.js';
import { parseCodeId, parseCommitId, parseMemoryId } from '../model/ids.js';
import { type Freshness, type Memory, type MemoryFacts, type MemoryRecord, statusAt } from '../model/memory.js';
import type { Database, Sql } from '../store/engine/database.js';
import { readMemories } from '../store/memory/memory-table.js';
import type { Anchors, FreshnessWithNotes } from './anchors/anchors.js';
import { emptyReport } from './anchors/freshness.js';
import { presentAnchors } from './anchors/present.js';
import { identityNotes } from './core/identity-notes.js';
import type { MemoryIndex } from './core/memory-index.js';
import type { Caller, MemoryEditor } from './core/roles.js';
import type { Embedded } from './core/vectors.js';
import { Visibility, type Workspace } from './core/visibility.js';
import type { Plan } from './journal/ledger.js';
import type { Memories } from './memories.js';
import type { RecentCaptures } from './write/recent-captures.js';

/** How many of an id's digits a mistyped one must share to be suggested. */
const MIN_SHARED_DIGITS = 9;

/** One call's access to the daemon's memories. It plays every role in core/roles.ts, where each is described. */
export class MemoryContext extends Visibility implements MemoryEditor {
  readonly index: MemoryIndex;
  readonly anchors: Anchors;
  readonly vectorSpace: string;
  readonly recentCaptures: RecentCaptures;
  readonly log: Log;
  code: FreshnessWithNotes = { ...emptyReport(), notes: [] };
  /** One call may search memories, conversations and commits for the same text. */
  private readonly embedded = new Recent<string, Promise<Float32Array[]>>(4);

  constructor(
    private readonly memories: Memories,
    readonly db: Database,
    readonly caller: Caller,
    workspace: Workspace,
  ) {
    super(memories.repositories, workspace, caller.settings.org);
    this.index = memories.cache.index;
    this.anchors = memories.anchors;
    this.vectorSpace = memories.vectors.space;
    this.recentCaptures = memories.recentCaptures;
    this.log = memories.log;
  }

  get freshness(): ReadonlyMap<string, Freshness> {
    return this.code.freshness;
  }

  get notes(): string[] {
    return [...this.memories.ledger.notes, ...identityNotes(this), ...this.code.notes];
  }

  async checkAnchors(patienceMs?: number): Promise<void> {
    const { root, repository } = this.workspace;
    this.code = await this.anchors.check(root, repository, { signal: this.caller.signal, patienceMs });
  }

  async read(memories: readonly { id: string }[]): Promise<MemoryRecord[]> {
    const ids = memories.map(({ id }) => id);
    return (await readMemories(this.db, ids)).filter((record) => this.mayKnow(record));
  }

  idIn(reference: string): string {
    const id = parseMemoryId(reference.trim());
    if (id) return id;
    if (parseCommitId(reference.trim()) || parseCodeId(reference.trim()) || /\.\w+:\d+-\d+$/.test(reference)) {
      throw new FoveaError(
        'invalid_argument',
        `${clip(reference, 80)} is not a stored memory. Commits, documents and code are read from the repository, and Fovea cannot edit or delete them. drill_down opens it. To correct it, change the file or save a memory.`,
      );
    }
    throw this.notFound(reference, ' A memory id is 12 hex digits.');
  }

  async require(reference: string, sql: Sql = this.db): Promise<MemoryRecord> {
    const [record] = await readMemories(sql, [this.idIn(reference)]);
    if (record && this.mayKnow(record)) return record;
    throw this.notFound(reference, '');
  }

  async write<Result>(plan: (tx: Sql) => Promise<Plan<Result>>, step = ''): Promise<Result> {
    const { idempotencyKey, signal } = this.caller;
    const result = await this.memories.ledger.write(idempotencyKey + step, (tx) => {
      signal.throwIfAborted();
      return plan(tx);
    });
    // The next call waits for this, and reports it if it fails.
    setImmediate(() => this.memories.sync().catch(() => undefined));
    return result;
  }

  async writeIdempotent<Result>(plan: (tx: Sql) => Promise<Plan<Result>>): Promise<Result> {
    const result = await this.memories.ledger.write(undefined, plan);
    await this.memories.cache.sync();
    return result;
  }

  finishErasing(): Promise<void> {
    return this.memories.ledger.finishErasing();
  }

  sync(): Promise<void> {
    return this.memories.sync();
  }

  unindexedIds(tx: Sql): Promise<string[]> {
    return this.memories.cache.unread(tx);
  }

  storeRevision(): Promise<number> {
    return this.memories.ledger.revision();
  }

  get embeddingState(): EmbeddingStatus['state'] {
    return this.memories.embedder.status().state;
  }

  get isModelLoaded(): boolean {
    return isLoaded(this.memories.embedder.status());
  }

  embedNow(memory: Pick<MemoryRecord, 'id' | 'content'>): Promise<Embedded> {
    return this.memories.vectors.embedNow(memory, this.caller.settings.embeddingTimeoutMs, this.caller.signal);
  }

  embedQueries(queries: readonly string[]): Promise<Float32Array[]> {
    const { settings, signal } = this.caller;
    const limits = { timeoutMs: settings.embeddingTimeoutMs, retries: settings.findMemoryRetries, signal };
    return this.embedded.getOrMake(queries.join('\0'), () => this.memories.vectors.embedQueries(queries, limits));
  }

  reopen(): Promise<MemoryContext> {
    return this.memories.open({ ...this.caller, root: this.workspace.root, signal: new AbortController().signal });
  }

  present(record: MemoryRecord, whole = false): Memory {
    const { id, content, namespace, domain, scope, deletedFrom: _deletedFrom, ...rest } = record;
    const iso = (time: number): string => new Date(time).toISOString();
    return {
      id,
      urn: `fovea://${domain === 'org' ? `org/${encodeURIComponent(scope)}` : domain}/${namespace}/${id}`,
      content,
      namespace,
      domain,
      ...rest,
      teammate: whole ? undefined : record.teammate,
      status: statusAt(record, this.now),
      project: record.project ?? this.repositoryOf(record)?.name,
      createdAt: iso(record.createdAt),
      updatedAt: iso(record.updatedAt),
      occurredAt: iso(record.occurredAt),
      expiresAt: record.expiresAt === undefined ? undefined : iso(record.expiresAt),
      freshness: this.freshness.get(id),
      anchors: presentAnchors(this.code, record, whole),
    };
  }

  private notFound(reference: string, hint: string): FoveaError {
    const digits = /[0-9a-f]{4,}$/.exec(reference.trim().toLowerCase())?.[0] ?? '-';
    const near: string[] = [];
    for (const id of this.index.ids()) {
      let shared = 0;
      for (let i = 0; i < id.length; i++) if (id[i] === digits[i]) shared++;
      const isNear = shared >= MIN_SHARED_DIGITS || id.startsWith(digits);
      if (isNear && this.mayKnow(this.index.get(id) as MemoryFacts) && near.push(id) === 3) break;
    }
    const advice =
      near.length > 0 ? `Did you mean ${near.join(' or ')}?` : 'Search with find_memory, or list with memory_recall.';
    return new FoveaError('not_found', `There is no memory "${clip(reference, 80)}".${hint} ${advice}`);
  }
}
