import { pushTo } from '../common/collections.js';
import { endsStep, type Steps } from '../common/steps.js';
import { StringTable, withRoom } from './string-table.js';

const NONE = new Uint32Array(0);
const LONG_LIST = 10_000;

/**
 * Lists of numbers by term, all in one typed array. Most terms occur once or twice, so an array for each would take
 * several times the room, and the garbage collector would have to visit them all.
 */
export class Postings {
  readonly terms = new StringTable();
  /** Made of blocks whose size is a power of two. A block holds its list's length, then the list. The first is empty. */
  private pool = new Uint32Array(256);
  private used = 1;
  /** By term number. */
  private blocks = new Uint32Array(32);
  /** Outgrown blocks, by size. */
  private readonly free = new Map<number, number[]>();

  /** Valid until the next `add`. */
  of(term: string): Uint32Array {
    const number = this.terms.find(term);
    return number < 0 ? NONE : this.listOf(number);
  }

  /** `term` is its number among `terms`. */
  add(term: number, posting: number): void {
    if (term >= this.blocks.length) this.blocks = withRoom(this.blocks, term + 1);
    let block = this.blocks[term] as number;
    const size = (this.pool[block] as number) + 1;
    if ((size & (size - 1)) === 0) {
      const larger = this.allocate(size * 2);
      if (block > 0) {
        this.pool.copyWithin(larger, block, block + size);
        pushTo(this.free, size, block);
      }
      block = larger;
      this.blocks[term] = block;
    }
    this.pool[block] = size;
    this.pool[block + size] = posting;
  }

  /** 0 if the term has no posting. */
  lastOf(term: number): number {
    const block = this.blocks[term] ?? 0;
    return this.pool[block + (this.pool[block] as number)] as number;
  }

  replaceLast(term: number, posting: number): void {
    const block = this.blocks[term] as number;
    this.pool[block + (this.pool[block] as number)] = posting;
  }

  /** Changes the list's order. */
  remove(term: number, posting: number): void {
    const list = this.listOf(term);
    const at = list.indexOf(posting);
    if (at < 0) return;
    list[at] = list[list.length - 1] as number;
    this.pool[this.blocks[term] as number] = list.length - 1;
  }

  /**
   * Drops the other postings, and the terms that are left with none. The other terms keep their numbers. It can be read
   * between the steps, which must be given up once it has changed.
   */
  *retain(keep: (posting: number) => boolean): Steps {
    const [pool, blocks] = [new Uint32Array(this.used), new Uint32Array(this.terms.size)];
    let used = 1;
    for (let term = 0; term < blocks.length; term++) {
      const length = this.copyList(term, keep, pool, used);
      if (length > 0) {
        blocks[term] = used;
        used += 2 ** (32 - Math.clz32(length));
      }
      if (endsStep(term) || length > LONG_LIST) yield;
    }
    [this.pool, this.used, this.blocks] = [pool.subarray(0, used), used, blocks];
    this.free.clear();
    yield* this.terms.retain((term) => blocks[term] !== 0);
  }

  /** As `of`, by the term's number. */
  listOf(term: number): Uint32Array {
    const block = this.blocks[term] ?? 0;
    return this.pool.subarray(block + 1, block + 1 + (this.pool[block] as number));
  }

  /** Writes the postings to keep as a block of another pool, and returns how many they are. */
  private copyList(term: number, keep: (posting: number) => boolean, to: Uint32Array, start: number): number {
    const { pool } = this;
    const block = this.blocks[term] ?? 0;
    let length = 0;
    for (let at = block + 1, last = block + (pool[block] as number); at <= last; at++)
      if (keep(pool[at] as number)) to[start + ++length] = pool[at] as number;
    if (length > 0) to[start] = length;
    return length;
  }

  private allocate(size: number): number {
    const reused = this.free.get(size)?.pop();
    if (reused !== undefined) return reused;
    this.pool = withRoom(this.pool, this.used + size);
    this.used += size;
    return this.used - size;
  }
}
