import { pacer, Serial } from '../common/async.js';
import { batches } from '../common/collections.js';
import { isTurn, type MemoryFacts, type MemoryRecord } from '../common/memory.js';
import { MemoryIndex } from '../search/memory-index.js';
import { packTerms, termsOf } from '../search/tokens.js';
import { PAGE_SIZE, readChangedIds } from '../store/memory-table.js';
import { readSignedMemories } from '../store/memory-vector-table.js';
import { factsOfAnchors } from './anchors/versions.js';
import type { Ledger } from './journal/ledger.js';

const CHARACTERS_PER_STEP = 20_000;

/** Keeps a `MemoryIndex` equal to the store, whichever daemon wrote to it. */
export class MemoryCache {
  readonly index = new MemoryIndex();
  /** The memories that are tied to code, by id. */
  readonly anchored = new Map<string, MemoryFacts>();
  /** Grows whenever `anchored` changes. */
  anchorEdition = 0;
  private readonly serial = new Serial();
  private revision = -1;

  constructor(
    private readonly ledger: Ledger,
    private readonly space: string,
  ) {}

  /** Takes in every write that was acknowledged before this call. */
  async sync(): Promise<void> {
    const wanted = await this.ledger.revision();
    if (wanted <= this.revision) return;
    await this.serial.run(async () => {
      if (wanted <= this.revision) return;
      // Read again, so that the writes that came while this waited are taken in once and not by every caller in line.
      const revision = await this.ledger.revision();
      const { written, erased } = await readChangedIds(await this.ledger.database(), this.revision);
      for (const id of erased) this.drop(id);
      await this.load(written, true);
      this.revision = revision;
    });
  }

  reload(): Promise<void> {
    return this.serial.run(async () => {
      const { written } = await readChangedIds(await this.ledger.database(), -1);
      await this.load([...new Set([...written, ...this.index.ids()])], true);
    });
  }

  /** Reads some memories again, because their vectors have changed. */
  refresh(ids: readonly string[]): Promise<void> {
    return this.serial.run(() => this.load(ids, false));
  }

  private async load(ids: readonly string[], wereWritten: boolean): Promise<void> {
    const db = await this.ledger.database();
    const pace = pacer();
    for (const page of batches(ids, PAGE_SIZE)) {
      const gone = new Set(page);
      for (const { record, signs } of await readSignedMemories(db, this.space, page)) {
        const { content: _content, reasoning: _reasoning, ...facts } = record;
        const anchors = record.anchors && (await factsOfAnchors(record.anchors));
        const light: MemoryFacts = anchors ? { ...facts, anchors } : facts;
        if (isTurn(record) && asksSomething(record)) light.asks = true;
        this.index.set(light, await packedTermsOf(record, pace), signs);
        if (wereWritten) this.noteAnchors(record.id, light);
        gone.delete(record.id);
      }
      for (const id of gone) this.drop(id);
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

async function packedTermsOf(record: MemoryRecord, pace: () => Promise<void> | undefined): Promise<string> {
  const { content, tags, entities, context, speaker = '', source = '' } = record;
  const text = [content, speaker, source, ...tags, ...entities, ...context].join('\n');
  let terms: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + CHARACTERS_PER_STEP;
    end += Math.max(0, text.slice(end, end + 100).search(/\s/));
    terms = terms.concat(termsOf(text.slice(start, end)));
    await pace();
  }
  return packTerms(terms);
}
