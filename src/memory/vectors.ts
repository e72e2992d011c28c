import { setTimeout as sleep } from 'node:timers/promises';
import type { Activity } from '../common/activity.js';
import { messageOf } from '../common/errors.js';
import type { Log } from '../common/log.js';
import type { MemoryRecord } from '../common/memory.js';
import type { Embedder, EmbedOptions } from '../embedding-server/embedder.js';
import { signsOf } from '../search/shortlist.js';
import { contentHash } from '../store/memory-table.js';
import { type PassageVector, readSignedMemories, saveVectors } from '../store/memory-vector-table.js';
import type { MemoryCache } from './cache.js';
import type { Ledger } from './journal/ledger.js';
import { PASSAGE_VERSION, passagesOf } from './passages.js';

const MEMORIES_PER_ROUND = 32;
const BACKGROUND_MS_PER_PASSAGE = 5000;
const MAX_PAUSE_MS = 300_000;
/** A write waits for its vectors only within these bounds. Past them, they follow in the background. */
const AT_ONCE = { passages: 40, timeoutMs: 15_000, downloadWaitMs: 2000 };

export interface VectorParts {
  ledger: Ledger;
  cache: MemoryCache;
  embedder: Embedder;
  activity: Activity;
  log: Log;
}

export interface Embedded {
  /** Empty when they could not be made now. */
  vectors: PassageVector[];
  notes: string[];
}

/** What vectors are stored under. Those of different spaces are never compared. */
export function spaceOf({ modelId }: Embedder): string {
  return `${modelId}#${PASSAGE_VERSION}`;
}

/** Makes memories' vectors: at once for a single write, and in the background for whatever lacks them. */
export class MemoryVectors {
  readonly space: string;
  private readonly closing = new AbortController();
  private filling: Promise<void> | undefined;

  constructor(private readonly parts: VectorParts) {
    this.space = spaceOf(parts.embedder);
  }

  /** Fails only when cancelled: a write never depends on the embedder. */
  async embedNow(
    memory: Pick<MemoryRecord, 'id' | 'content'>,
    timeoutMs: number,
    signal: AbortSignal,
  ): Promise<Embedded> {
    const later = (why: string): Embedded => ({
      vectors: [],
      notes: [`It can be found by its words now, and by meaning once its vectors are made. ${why}`],
    });
    if (passagesOf(memory.content.slice(0, 50_000)).length > AT_ONCE.passages) return later('It is a long text.');
    try {
      const vectors = await this.embed([memory], () => ({
        priority: 'interactive',
        timeoutMs: Math.min(timeoutMs, AT_ONCE.timeoutMs),
        downloadWaitMs: AT_ONCE.downloadWaitMs,
        signal,
      }));
      return { vectors, notes: [] };
    } catch (error) {
      signal.throwIfAborted();
      return later(messageOf(error));
    }
  }

  /** Starts filling in the missing vectors, unless that is under way. */
  fill(): void {
    if (this.filling || this.closing.signal.aborted || this.parts.cache.index.unembedded.size === 0) return;
    this.filling = this.fillAll().finally(() => {
      this.filling = undefined;
      this.fill();
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.filling;
  }

  private async fillAll(): Promise<void> {
    const { cache, embedder, activity, log } = this.parts;
    const { signal } = this.closing;
    for (let failures = 0; cache.index.unembedded.size > 0 && !signal.aborted; ) {
      try {
        // Waiting for a stopped embedder must not keep the daemon awake.
        await embedder.whenReady(signal);
        await activity.during(() => this.fillSome(failures > 0 ? 1 : MEMORIES_PER_ROUND));
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        if (embedder.status().state !== 'stopped') log.error('Cannot embed memories', error);
        const pauseMs = Math.min(MAX_PAUSE_MS, 250 * 2 ** failures++);
        await sleep(pauseMs, undefined, { signal, ref: false }).catch(() => undefined);
      }
    }
  }

  private async fillSome(count: number): Promise<void> {
    const { ledger, cache } = this.parts;
    const { unembedded } = cache.index;
    const ids: string[] = [];
    for (const id of unembedded) if (ids.push(id) >= count) break;
    // To the back of the queue, so that one that keeps failing holds up no other.
    for (const id of ids) if (unembedded.delete(id)) unembedded.add(id);
    const db = await ledger.database();
    const missing = (await readSignedMemories(db, this.space, ids)).filter(({ signs }) => signs.length === 0);
    const vectors = await this.embed(
      missing.map(({ record }) => record),
      (passages) => ({
        priority: 'background',
        timeoutMs: 60_000 + passages * BACKGROUND_MS_PER_PASSAGE,
        signal: this.closing.signal,
      }),
    );
    await db.transaction((tx) => saveVectors(tx, this.space, vectors));
    await cache.refresh(ids);
    if (ids.every((id) => unembedded.has(id))) throw new Error('The memories changed while they were being embedded');
  }

  private async embed(
    memories: readonly Pick<MemoryRecord, 'id' | 'content'>[],
    optionsFor: (passages: number) => Omit<EmbedOptions, 'role' | 'retries'>,
  ): Promise<PassageVector[]> {
    const passages = memories.flatMap(({ id, content }) => {
      const hash = contentHash(content);
      return passagesOf(content).map((text, passage) => ({ memoryId: id, contentHash: hash, passage, text }));
    });
    const embeddings = await this.parts.embedder.embed(
      passages.map(({ text }) => text.toWellFormed()),
      { ...optionsFor(passages.length), role: 'document', retries: 1 },
    );
    return passages.map(({ text: _text, ...key }, position) => {
      const embedding = embeddings[position] as Float32Array;
      return { ...key, embedding, signs: signsOf(embedding) };
    });
  }
}
