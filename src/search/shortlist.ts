import { Best } from './best.js';

/** One bit a dimension, set where the vector is positive. */
export function signsOf(vector: Float32Array): Uint8Array {
  const signs = new Uint8Array(Math.ceil(vector.length / 8));
  for (let i = 0; i < vector.length; i++) {
    if ((vector[i] as number) > 0) signs[i >> 3] = (signs[i >> 3] as number) | (1 << (i & 7));
  }
  return signs;
}

/**
 * Finds the documents worth an exact comparison, from the signs of their vectors alone: 48 bytes each for 384
 * dimensions. The query keeps its precision, which ranks much better than a Hamming distance at the same cost.
 */
export class Shortlist {
  private signs = new Uint8Array(0);
  private present = new Uint8Array(0);
  private width = 0;
  private count = 0;

  get size(): number {
    return this.count;
  }

  has(doc: number): boolean {
    return this.present[doc] === 1;
  }

  get(doc: number): Uint8Array | undefined {
    return this.has(doc) ? this.signs.slice(doc * this.width, (doc + 1) * this.width) : undefined;
  }

  set(doc: number, signs: Uint8Array): void {
    this.width ||= signs.length;
    if (doc >= this.present.length) this.grow(Math.max(1024, Math.ceil(doc * 1.5)));
    this.signs.set(signs, doc * this.width);
    if (!this.has(doc)) this.count++;
    this.present[doc] = 1;
  }

  delete(doc: number): void {
    if (!this.has(doc)) return;
    this.present[doc] = 0;
    this.count--;
  }

  /** The `count` accepted documents likely to be nearest, best first. With `among`, only those lists are looked at. */
  nearest(
    query: Float32Array,
    count: number,
    accept: (doc: number) => boolean = () => true,
    among?: readonly number[][],
  ): number[] {
    const { signs, present, width } = this;
    const sums = byteSums(query, width);
    const best = new Best(count);
    const isOffered = among && among.length > 1 ? new Set<number>() : undefined;
    for (const list of among ?? [undefined]) {
      for (let i = 0, end = list?.length ?? present.length; i < end; i++) {
        const doc = list ? (list[i] as number) : i;
        if (present[doc] !== 1) continue;
        let score = 0;
        for (let byte = 0, at = doc * width; byte < width; byte++, at++) {
          score += sums[(byte << 8) | (signs[at] as number)] as number;
        }
        if (!best.wants(score) || isOffered?.has(doc) || !accept(doc)) continue;
        best.offer(doc, score);
        isOffered?.add(doc);
      }
    }
    return best.docs();
  }

  /**
   * The same among documents that may be within `minCosine` of the query. Most others are ruled out by counting the
   * bits that differ in their first few words, which is several times faster than scoring them.
   */
  within(query: Float32Array, minCosine: number, count: number, accept: (doc: number) => boolean): number[] {
    const { present, width } = this;
    const words = Math.floor(width / 4);
    if (words === 0) return this.nearest(query, count, accept);
    const own = new DataView(signsOf(query).buffer);
    const all = new DataView(this.signs.buffer);
    // Two vectors differ in each sign with a chance of their angle over pi. The margin is 3.5 standard deviations.
    const chance = Math.acos(minCosine) / Math.PI;
    const limits = Int32Array.from({ length: words }, (_, word) => {
      const bits = (word + 1) * 32;
      return bits * chance + 3.5 * Math.sqrt(bits * chance * (1 - chance)) + 1;
    });
    const best = new Best(count);
    for (let doc = 0; doc < present.length; doc++) {
      if (present[doc] === 0) continue;
      let differing = 0;
      let word = 0;
      for (; word < words; word++) {
        differing += bitCount(own.getInt32(word * 4) ^ all.getInt32(doc * width + word * 4));
        if (differing > (limits[word] as number)) break;
      }
      if (word === words && best.wants(-differing) && accept(doc)) best.offer(doc, -differing);
    }
    return best.docs();
  }

  private grow(capacity: number): void {
    const { signs, present } = this;
    this.signs = new Uint8Array(capacity * this.width);
    this.signs.set(signs);
    this.present = new Uint8Array(capacity);
    this.present.set(present);
  }
}

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** For each byte position and value, the sum of the query's components whose bits are set. */
function byteSums(query: Float32Array, width: number): Float32Array {
  const sums = new Float32Array(width * 256);
  for (let byte = 0; byte < width; byte++) {
    for (let value = 1; value < 256; value++) {
      const topBit = 31 - Math.clz32(value);
      const rest = sums[(byte << 8) | (value ^ (1 << topBit))] as number;
      sums[(byte << 8) | value] = rest + (query[byte * 8 + topBit] ?? 0);
    }
  }
  return sums;
}
