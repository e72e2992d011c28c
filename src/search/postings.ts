import { pushTo } from '../common/collections.js';

const NONE = new Uint32Array(0);

/**
 * Lists of numbers by term, all in one typed array. Most terms occur once or twice, so an array for each would take
 * several times the room, and the garbage collector would have to visit them all.
 */
export class Postings {
  /** Made of blocks whose size is a power of two. A block holds its list's length, then the list. */
  private pool = new Uint32Array(256);
  private used = 0;
  private readonly blocks = new Map<string, number>();
  /** Outgrown blocks, by size. */
  private readonly free = new Map<number, number[]>();

  /** Valid until the next `add`. */
  of(term: string): Uint32Array {
    const block = this.blocks.get(term);
    return block === undefined ? NONE : this.pool.subarray(block + 1, block + 1 + (this.pool[block] as number));
  }

  /** With `merge`, the list's last posting may take this one in: it returns what that becomes, or 0 if it does not. */
  add(term: string, posting: number, merge?: (last: number, posting: number) => number): void {
    let block = this.blocks.get(term);
    const size = block === undefined ? 1 : (this.pool[block] as number) + 1;
    const merged = block !== undefined && merge?.(this.pool[block + size - 1] as number, posting);
    if (merged) {
      this.pool[(block as number) + size - 1] = merged;
      return;
    }
    if (block === undefined || (size & (size - 1)) === 0) {
      const larger = this.allocate(size * 2);
      if (block !== undefined) {
        this.pool.copyWithin(larger, block, block + size);
        pushTo(this.free, size, block);
      }
      block = larger;
      this.blocks.set(term, block);
    }
    this.pool[block] = size;
    this.pool[block + size] = posting;
  }

  filter(keep: (posting: number) => boolean): Postings {
    const kept = new Postings();
    for (const term of this.blocks.keys()) {
      for (const posting of this.of(term)) if (keep(posting)) kept.add(term, posting);
    }
    return kept;
  }

  private allocate(size: number): number {
    const reused = this.free.get(size)?.pop();
    if (reused !== undefined) return reused;
    if (this.used + size > this.pool.length) {
      const pool = new Uint32Array((this.used + size) * 2);
      pool.set(this.pool.subarray(0, this.used));
      this.pool = pool;
    }
    this.used += size;
    return this.used - size;
  }
}
