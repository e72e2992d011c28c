import { pullFrom, pushTo } from '../../common/collections.js';
import { restoreInto } from '../../common/snapshot.js';
import { runAtOnce } from '../../common/steps.js';
import { isTurn, type MemoryFacts } from '../../model/memory.js';
import { Best, highest } from '../../retrieval/best.js';
import { KeywordIndex, type KeywordMatches } from '../../retrieval/keyword-index.js';
import { Shortlist } from '../../retrieval/shortlist.js';
import { type LabelGroups, LabelIndex } from './label-index.js';

export const BM25 = { k1: 1.2, b: 0.5 };

const SAMPLE_SIZE = 500;
const NO_PARTITION = -1;

type SessionRef = Pick<MemoryFacts, 'scope' | 'sessionId'>;

export interface Accept {
  (facts: MemoryFacts): boolean;
  /** A short cut to the few that can pass. */
  labels?: LabelGroups;
  /** Set if only a memory's domain, scope, status and expiry count. It then remembers its verdict on each partition. */
  verdicts?: boolean[];
}

/** What `accept` accepts and passes a further check. */
export function narrowed(accept: Accept, check: Accept): Accept {
  return Object.assign((facts: MemoryFacts) => check(facts) && accept(facts), { labels: accept.labels });
}

export interface WordMatch {
  /** The share of the query's terms that the memory holds, rare ones counting for more. */
  coverage: number;
  /** BM25, from 0 to 1. */
  strength: number;
}

export interface WordMatches {
  /** Best first. */
  best: MemoryFacts[];
  of(id: string): WordMatch;
  /** All that hold a term, accepted or not. */
  all: KeywordMatches;
}

/** What the daemon keeps of every memory, so that filtering and finding candidates need no database. */
export class MemoryIndex {
  /** The ids of memories that have no vectors yet. */
  readonly unembedded = new Set<string>();
  /** By document number. A memory that changes gets a new one. */
  private readonly facts: (MemoryFacts | undefined)[] = [];
  private readonly docs = new Map<string, number>();
  /** By document number. Memories of one domain, scope and status share a partition; one that expires is on none. */
  private readonly partitions: number[] = [];
  private readonly partitionNumbers = new Map<string, number>();
  private readonly sessions = new Map<string, MemoryFacts[]>();
  private readonly turnsBySpeaker = new Map<string, Set<MemoryFacts>>();
  private readonly keywords = new KeywordIndex();
  private readonly labels = new LabelIndex();
  private readonly openings = new Shortlist();
  /** Passages after the first. They have their own list, so that one long memory cannot crowd out the others. */
  private readonly sequels = new Shortlist();
  private readonly sequelDocs: number[] = [];
  private readonly sequelsByDoc = new Map<number, number[]>();

  get size(): number {
    return this.docs.size;
  }

  get sessionCount(): number {
    return this.sessions.size;
  }

  get(id: string): MemoryFacts | undefined {
    return this.facts[this.docs.get(id) ?? -1];
  }

  ids(): Iterable<string> {
    return this.docs.keys();
  }

  /** What a snapshot saves. */
  get state(): { facts: (MemoryFacts | null | undefined)[]; tables: object } {
    const { unembedded, partitions, partitionNumbers, keywords, labels, openings, sequels, sequelDocs, sequelsByDoc } =
      this;
    runAtOnce(keywords.compact());
    return {
      facts: this.facts,
      tables: {
        unembedded,
        partitions,
        partitionNumbers,
        keywords,
        labels,
        openings,
        sequels,
        sequelDocs,
        sequelsByDoc,
      },
    };
  }

  /** For an index that is still empty. */
  restore({ facts, tables }: MemoryIndex['state']): void {
    restoreInto(this, tables);
    for (const each of facts) {
      if (each) this.list(each);
      else this.facts.push(undefined);
    }
  }

  set(facts: MemoryFacts, terms: readonly string[], signs: readonly Uint8Array[]): void {
    this.delete(facts.id);
    const doc = this.list(facts);
    this.keywords.addTerms(doc, terms);
    this.labels.add(doc, facts);
    this.partitions[doc] = this.partitionOf(facts);
    const [opening, ...sequels] = signs;
    if (opening) this.openings.set(doc, opening);
    else this.unembedded.add(facts.id);
    for (const sequel of sequels) {
      const number = this.sequelDocs.push(doc) - 1;
      this.sequels.set(number, sequel);
      pushTo(this.sequelsByDoc, doc, number);
    }
  }

  delete(id: string): void {
    const doc = this.docs.get(id) ?? -1;
    const facts = this.facts[doc];
    if (!facts) return;
    if (isTurn(facts)) pullFrom(this.sessions, sessionKey(facts), facts);
    const spoken = this.turnsBySpeaker.get(facts.speaker ?? '');
    if (spoken?.delete(facts) && spoken.size === 0) this.turnsBySpeaker.delete(facts.speaker ?? '');
    for (const number of this.sequelsByDoc.get(doc) ?? []) this.sequels.delete(number);
    this.sequelsByDoc.delete(doc);
    this.openings.delete(doc);
    this.keywords.remove(doc);
    this.unembedded.delete(id);
    this.docs.delete(id);
    this.facts[doc] = undefined;
    this.partitions[doc] = NO_PARTITION;
  }

  /** Last written first. */
  filter(accept: Accept): MemoryFacts[] {
    const accepted: MemoryFacts[] = [];
    for (let doc = this.facts.length - 1; doc >= 0; doc--) {
      if (this.accepts(doc, accept)) accepted.push(this.facts[doc] as MemoryFacts);
    }
    return accepted;
  }

  /** About what share of the memories is accepted, from an evenly spread sample. */
  shareOf(accept: Accept): number {
    let [seen, accepted] = [0, 0];
    for (let i = 0; i < SAMPLE_SIZE; i++) {
      // Steps of the golden ratio fall in with no period in the data.
      const facts = this.facts[Math.floor(((i * 0.618_033_988_75) % 1) * this.facts.length)];
      if (facts) seen++;
      if (facts && accept(facts)) accepted++;
    }
    return accepted / Math.max(1, seen);
  }

  /** The turns of the session that a memory belongs to, in order. */
  sessionOf(facts: SessionRef): MemoryFacts[] {
    const turns = facts.sessionId === undefined ? [] : (this.sessions.get(sessionKey(facts)) ?? []);
    return turns.toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0) || a.occurredAt - b.occurredAt);
  }

  /** The wanted speakers who have an accepted turn. */
  speakers(isWanted: (name: string) => boolean, accept: Accept): string[] {
    return [...this.turnsBySpeaker].flatMap(([name, turns]) => (isWanted(name) && [...turns].some(accept) ? name : []));
  }

  /** In terms. */
  lengthOf({ id }: MemoryFacts): number {
    return Math.max(0, this.keywords.lengthOf(this.docs.get(id) ?? -1));
  }

  /** Each term's part of a query's weight. */
  sharesOf(terms: readonly string[]): number[] {
    const weights = terms.map((term) => this.keywords.weightOf(term));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return weights.map((weight) => weight / total);
  }

  forEachHolder(term: string, visit: (facts: MemoryFacts, count: number) => void): void {
    this.keywords.forEachHolder(term, (doc, count) => visit(this.facts[doc] as MemoryFacts, count));
  }

  matchWords(terms: readonly string[], count: number, accept: Accept): WordMatches {
    const { docs, strength, coverage } = this.keywords.match(terms, BM25);
    const matchAt = (doc: number): WordMatch => ({ coverage: coverage[doc] ?? 0, strength: strength[doc] ?? 0 });
    const best = new Best(count);
    for (const doc of docs) {
      const score = (strength[doc] as number) + (coverage[doc] as number);
      if (best.wants(score) && this.accepts(doc, accept)) best.offer(doc, score);
    }
    return {
      best: this.factsAt(best.docs()),
      of: (id) => matchAt(this.docs.get(id) ?? -1),
      all: { docs, strength, coverage },
    };
  }

  /** How many accepted memories, other than `excluded`, match any of several queries well enough. */
  countMatching(
    queries: readonly WordMatches[],
    isGood: (coverage: number, strength: number) => boolean,
    accept: Accept,
    excluded: Iterable<string>,
  ): number {
    const among = this.labels.narrowest(accept.labels ?? []);
    const isSettled = new Uint8Array(this.facts.length).fill(among ? 1 : 0);
    for (const list of among ?? []) for (const doc of list) isSettled[doc] = 0;
    for (const id of excluded) isSettled[this.docs.get(id) ?? -1] = 1;
    let count = 0;
    for (const { all } of queries) {
      for (const doc of all.docs) {
        if (isSettled[doc] || !isGood(all.coverage[doc] as number, all.strength[doc] as number)) continue;
        isSettled[doc] = 1;
        if (this.accepts(doc, accept)) count++;
      }
    }
    return count;
  }

  /** The memories worth an exact comparison with a vector: up to `count`, and a few more by their later passages. */
  shortlist(vector: Float32Array, count: number, accept: Accept): MemoryFacts[] {
    const docOf = (sequel: number): number => this.sequelDocs[sequel] as number;
    const among = this.labels.narrowest(accept.labels ?? []);
    const byOpening = this.openings.nearest(vector, count, (doc) => this.accepts(doc, accept), among);
    const bySequel = this.sequels.nearest(vector, Math.ceil(count / 2), (sequel) =>
      this.accepts(docOf(sequel), accept),
    );
    return this.factsAt([...new Set([...byOpening, ...bySequel.map(docOf)])]);
  }

  /** The memories whose openings may be within `minCosine` of a vector. */
  lookalikes(vector: Float32Array, minCosine: number, count: number, accept: Accept): MemoryFacts[] {
    return this.factsAt(this.openings.within(vector, minCosine, count, (doc) => this.accepts(doc, accept)));
  }

  /** Returns its document number. */
  private list(facts: MemoryFacts): number {
    const doc = this.facts.push(facts) - 1;
    this.docs.set(facts.id, doc);
    if (isTurn(facts)) pushTo(this.sessions, sessionKey(facts), facts);
    if (isTurn(facts) && facts.speaker) {
      this.turnsBySpeaker.set(facts.speaker, (this.turnsBySpeaker.get(facts.speaker) ?? new Set()).add(facts));
    }
    return doc;
  }

  private accepts(doc: number, accept: Accept): boolean {
    const { verdicts } = accept;
    const partition = this.partitions[doc] ?? NO_PARTITION;
    if (verdicts && partition !== NO_PARTITION) {
      verdicts[partition] ??= accept(this.facts[doc] as MemoryFacts);
      return verdicts[partition];
    }
    const facts = this.facts[doc];
    return facts !== undefined && accept(facts);
  }

  private partitionOf({ domain, scope, status, expiresAt }: MemoryFacts): number {
    if (expiresAt !== undefined) return NO_PARTITION;
    const name = `${domain} ${status} ${scope}`;
    if (!this.partitionNumbers.has(name)) this.partitionNumbers.set(name, this.partitionNumbers.size);
    return this.partitionNumbers.get(name) as number;
  }

  private factsAt(docs: readonly number[]): MemoryFacts[] {
    return docs.map((doc) => this.facts[doc] as MemoryFacts);
  }
}

function sessionKey({ scope, sessionId }: SessionRef): string {
  return `${scope} ${sessionId}`;
}

export function newest(memories: readonly MemoryFacts[], count: number): MemoryFacts[] {
  return highest(memories, count, ({ occurredAt }) => occurredAt);
}
