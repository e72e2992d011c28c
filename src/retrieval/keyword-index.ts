import { runAtOnce, type Steps } from '../common/steps.js';
import { Postings } from './postings.js';
import { withRoom } from './string-table.js';

/** A posting is one small integer: the document's number, then the term's count in the low bits. */
const COUNT_BITS = 6;
const MAX_COUNT = 2 ** COUNT_BITS - 1;
const SPACE = 32;
const ZERO = 48;
const COLON = 58;

export interface Bm25 {
  /** How fast repeats of a term stop counting. */
  k1: number;
  /** How much a long document is marked down, from 0 to 1. */
  b: number;
}

export interface KeywordMatches {
  /** The documents that hold at least one term. */
  docs: number[];
  /** By document number: BM25 divided by the most that the query could score, so from 0 to 1. */
  strength: Float32Array;
  /** By document number: the share of the query's terms that it holds, rare terms counting for more. */
  coverage: Float32Array;
}

export function inverseFrequency(holders: number, documents: number): number {
  return Math.log(1 + (documents - holders + 0.5) / (holders + 0.5));
}

/** From 0 towards 1 as a term repeats. `relativeLength` is the document's length over the average. */
export function saturation(count: number, relativeLength: number, { k1, b }: Bm25): number {
  return count / (count + k1 * (1 - b + b * relativeLength));
}

/** An inverted index over numbered documents. A removed document's number is free again after `compact`. */
export class KeywordIndex {
  private readonly postings = new Postings();
  /** By document number, one more than its length, and 0 if it is not there. */
  private sizes = new Int32Array(0);
  /** Above every document's number. */
  private end = 0;
  private totalLength = 0;
  private removedLength = 0;
  private live = 0;

  get size(): number {
    return this.live;
  }

  get averageLength(): number {
    return this.totalLength / this.live || 1;
  }

  lengthOf(doc: number): number {
    return (this.sizes[doc] ?? 0) - 1;
  }

  /** `packed` comes from `packTerms`. */
  add(doc: number, packed: string): void {
    const { postings } = this;
    let length = 0;
    for (let start = 0, end = 0; start < packed.length; start = end + 1) {
      let colon = 0;
      let count = 0;
      for (end = start; end < packed.length; end++) {
        const code = packed.charCodeAt(end);
        if (code === SPACE) break;
        if (colon) count = count * 10 + code - ZERO;
        else if (code === COLON) colon = end;
      }
      count ||= 1;
      const term = postings.terms.numberOf(packed, start, colon || end);
      postings.add(term, (doc << COUNT_BITS) | Math.min(count, MAX_COUNT));
      length += count;
    }
    this.noteLength(doc, length);
  }

  /** The same from terms as they occur, for a document that is not stored packed. */
  addTerms(doc: number, terms: readonly string[]): void {
    const { postings } = this;
    for (const text of terms) {
      const term = postings.terms.numberOf(text);
      const last = postings.lastOf(term);
      if (last === 0 || last >>> COUNT_BITS !== doc) postings.add(term, (doc << COUNT_BITS) | 1);
      else if ((last & MAX_COUNT) < MAX_COUNT) postings.replaceLast(term, last + 1);
    }
    this.noteLength(doc, terms.length);
  }

  remove(doc: number): void {
    const length = this.lengthOf(doc);
    if (length < 0) return;
    this.sizes[doc] = 0;
    this.totalLength -= length;
    this.removedLength += length;
    this.live--;
    if (this.removedLength > Math.max(this.totalLength, 10_000)) runAtOnce(this.compact());
  }

  /** Drops what is left of removed documents. */
  *compact(): Steps {
    yield* this.postings.retain((posting) => this.isLive(posting));
    this.removedLength = 0;
    this.sizes = this.sizes.subarray(0, this.end);
  }

  forEachHolder(term: string, visit: (doc: number, count: number) => void): void {
    const postings = this.postings.of(term);
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at] as number;
      if (this.isLive(posting)) visit(posting >>> COUNT_BITS, posting & MAX_COUNT);
    }
  }

  has(term: string): boolean {
    return this.postings.of(term).some((posting) => this.isLive(posting));
  }

  /** How telling a term is. One that no document holds weighs the most. */
  weightOf(term: string): number {
    let holders = 0;
    if (this.removedLength === 0) holders = this.postings.of(term).length;
    else this.forEachHolder(term, () => holders++);
    return inverseFrequency(holders, this.live);
  }

  match(terms: readonly string[], bm25: Bm25, weights = terms.map((term) => this.weightOf(term))): KeywordMatches {
    const docs: number[] = [];
    const strength = new Float32Array(this.end);
    const coverage = new Float32Array(this.end);
    const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);
    const { averageLength, sizes } = this;
    terms.forEach((term, position) => {
      const share = (weights[position] ?? 0) / totalWeight;
      if (!(share > 0)) return;
      const postings = this.postings.of(term);
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] as number;
        const doc = posting >>> COUNT_BITS;
        const length = (sizes[doc] as number) - 1;
        if (length < 0) continue;
        if (coverage[doc] === 0) docs.push(doc);
        coverage[doc] = (coverage[doc] as number) + share;
        strength[doc] =
          (strength[doc] as number) + share * saturation(posting & MAX_COUNT, length / averageLength, bm25);
      }
    });
    return { docs, strength, coverage };
  }

  private noteLength(doc: number, length: number): void {
    this.end = Math.max(this.end, doc + 1);
    this.sizes = withRoom(this.sizes, this.end);
    this.sizes[doc] = length + 1;
    this.totalLength += length;
    this.live++;
  }

  private isLive(posting: number): boolean {
    return this.lengthOf(posting >>> COUNT_BITS) >= 0;
  }
}
