import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import { pacer, readingAhead } from '../../common/async.js';
import { batches } from '../../common/collections.js';
import { isTurn, type MemoryFacts, type MemoryRecord } from '../../model/memory.js';
import { termsOf } from '../../retrieval/tokens.js';
import type { Sql } from '../../store/engine/database.js';
import { type ChangeCursor, isRewound, readChanges } from '../../store/memory/memory-changes.js';
import { PAGE_SIZE } from '../../store/memory/memory-table.js';
import { readSignedMemories, type SignedMemory } from '../../store/memory/memory-vector-table.js';
import { isBugCause } from '../anchors/claims.js';
import { factsOfAnchors } from '../anchors/versions.js';
import type { Ledger } from '../journal/ledger.js';
import { type SavedCache, saveCache, takeCache } from './cache-file.js';
import { MemoryIndex } from './memory-index.js';

const CHARACTERS_PER_STEP = 20_000;
/** Fewer are read from the store in about the time that a seal takes. */
const MIN_SAVED = 1000;

/** Keeps a `MemoryIndex` equal to the store, whichever daemon wrote to it. */
export class MemoryCache {
  readonly index = new MemoryIndex();
  /** The memories that are anchored to code, by id. */
  readonly anchored = new Map<string, MemoryFacts>();
  /** Grows whenever `anchored` changes. */
  anchorEdition = 0;
  /** Grows whenever a write is taken in. */
  edition = 0;
  /** Whether the last daemon left one, which it does only for many memories. */
  readonly wasSaved: boolean;
  private readonly inTurn = pLimit(1);
  private cursor: ChangeCursor | undefined;
  /** The store's revision when it was last read, where that is known. */
  private revision: number | undefined;
  /** A catching up that has not begun yet, and so will do for whoever asks now. */
  private queued: Promise<void> | undefined;
  private saved: Promise<SavedCache | undefined> | undefined;

  constructor(
    private readonly ledger: Ledger,
    private readonly space: string,
    /** Where it is kept between two daemons. */
    private readonly path: string,
  ) {
    this.wasSaved = existsSync(path);
    this.saved = takeCache(path, space).catch(() => undefined);
  }

  /** Takes in every write that was acknowledged before this call. */
  async sync(): Promise<void> {
    if (this.hasRead(await this.ledger.knownRevision())) return;
    this.queued ??= this.inTurn(async () => {
      this.queued = undefined;
      const revision = await this.ledger.knownRevision();
      if (!this.hasRead(revision)) await this.catchUp();
      this.revision = revision;
    });
    await this.queued;
  }

  /** The ids of the memories that were written since this last caught up. */
  async unread(sql: Sql): Promise<string[]> {
    return (await readChanges(sql, this.cursor)).written;
  }

  reload(): Promise<void> {
    return this.inTurn(() => this.loadAll());
  }

  /** Reads some memories again, because their vectors have changed. */
  refresh(ids: readonly string[]): Promise<void> {
    return this.inTurn(() => this.load(ids, false));
  }

  /** Closes the ledger too, since what is saved must be the last word. */
  async close(): Promise<void> {
    const isLarge = this.index.size >= MIN_SAVED && this.revision !== undefined;
    if (isLarge) await this.sync().catch(() => undefined);
    await this.inTurn(async () => {
      const stamp = await this.ledger.close(isLarge ? this.revision : undefined);
      if (stamp === undefined) return;
      await saveCache(this.path, this.space, { stamp, cursor: this.cursor, index: this.index.state });
    });
  }

  private async restore(): Promise<void> {
    const saved = await this.saved;
    this.saved = undefined;
    if (!saved || saved.stamp !== (await this.ledger.resumedAt())) return;
    this.index.restore(saved.index);
    for (const facts of this.index.filter(({ anchors }) => anchors !== undefined).reverse())
      this.noteAnchors(facts.id, facts);
    this.cursor = saved.cursor;
    this.edition++;
  }

  private hasRead(revision: number | undefined): boolean {
    return revision !== undefined && revision === this.revision;
  }

  private async catchUp(): Promise<void> {
    if (!this.cursor) await this.restore();
    const before = this.cursor;
    if (!before) return this.loadAll();
    const db = await this.ledger.database();
    const { cursor, written, erased } = await readChanges(db, before);
    if (isRewound(before, cursor)) return this.loadAll();
    await this.load([...new Set([...erased, ...written])], true);
    if (cursor.shares !== before.shares) {
      const visible = new Set((await readChanges(db)).written);
      const gone = [...this.index.ids()].filter((id) => !visible.has(id));
      await this.load([...gone, ...[...visible].filter((id) => !this.index.get(id))], true);
    }
    this.cursor = cursor;
  }

  private async loadAll(): Promise<void> {
    const { cursor, written } = await readChanges(await this.ledger.database());
    await this.load([...new Set([...written, ...this.index.ids()])], true);
    this.cursor = cursor;
  }

  private async load(ids: readonly string[], wereWritten: boolean): Promise<void> {
    const db = await this.ledger.database();
    const pace = pacer();
    const read = (page: string[]): Promise<SignedMemory[]> => readSignedMemories(db, this.space, page);
    for await (const [page, memories] of readingAhead(batches(ids, PAGE_SIZE), read)) {
      const gone = new Set(page);
      for (const { record, signs } of memories) {
        const { content: _content, reasoning: _reasoning, ...facts } = record;
        const anchors = record.anchors && (await factsOfAnchors(record.anchors, record));
        const light: MemoryFacts = anchors ? { ...facts, anchors } : facts;
        if (anchors && isBugCause(record.content)) light.isBugCause = true;
        if (isTurn(record) && asksSomething(record)) light.asks = true;
        this.index.set(light, await termsIn(record, pace), signs);
        if (wereWritten) this.noteAnchors(record.id, light);
        gone.delete(record.id);
      }
      for (const id of gone) this.drop(id);
      if (wereWritten) this.edition++;
    }
  }

  private drop(id: string): void {
    this.index.delete(id);
    this.noteAnchors(id, undefined);
  }

  private noteAnchors(id: string, facts: MemoryFacts | undefined): void {
    if (facts?.anchors) this.anchored.set(id, facts);
    else if (!this.anchored.delete(id)) return;
    this.anchorEdition++;
  }
}

/** Whatever a user tells an agent is a request, with or without a question mark. */
function asksSomething({ role, speaker, content }: MemoryRecord): boolean {
  return (role === 'user' && speaker === undefined) || /[?？](?!\S)/.test(content);
}

async function termsIn(record: MemoryRecord, pace: () => Promise<void> | undefined): Promise<string[]> {
  const { content, tags, entities, context, speaker = '', source = '' } = record;
  const text = [content, speaker, source, ...tags, ...entities, ...context].join('\n');
  let terms: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + CHARACTERS_PER_STEP;
    end += Math.max(0, text.slice(end, end + 100).search(/\s/));
    terms = terms.concat(termsOf(text.slice(start, end)));
    await pace();
  }
  return terms;
}
