import { withRoom } from '../../../retrieval/string-table.js';

/** The columns of a pair. `NEXT` is where the next pair of its bucket starts, or 0. */
const [KEY, VALUE, NEXT, WIDTH] = [0, 1, 2, 3];

/** Lists of numbers by dependency key. A large project has millions of keys, which is too many for a `Map`. */
export class KeyLists {
  private buckets: Int32Array = new Int32Array(1024);
  private pairs: Int32Array = new Int32Array(1024);
  private used: number = WIDTH;
  /** The first of a chain of removed pairs. */
  private vacant = 0;

  add(key: number, value: number): void {
    const at = this.vacant || this.used;
    if (this.vacant) this.vacant = this.pairs[at + NEXT] as number;
    else this.used += WIDTH;
    this.pairs = withRoom(this.pairs, this.used);
    this.pairs[at + KEY] = key;
    this.pairs[at + VALUE] = value;
    this.link(at);
    // It grows only while no pair is vacant.
    if (this.used <= this.buckets.length * WIDTH) return;
    this.buckets = new Int32Array(this.buckets.length * 4);
    for (let each = WIDTH; each < this.used; each += WIDTH) this.link(each);
  }

  remove(key: number, value: number): void {
    const { pairs, buckets } = this;
    for (let at = this.first(key), before = 0; at > 0; before = at, at = pairs[at + NEXT] as number) {
      if (pairs[at + KEY] !== key || pairs[at + VALUE] !== value) continue;
      if (before > 0) pairs[before + NEXT] = pairs[at + NEXT] as number;
      else buckets[key & (buckets.length - 1)] = pairs[at + NEXT] as number;
      pairs[at + NEXT] = this.vacant;
      this.vacant = at;
      return;
    }
  }

  has(key: number): boolean {
    for (let at = this.first(key); at > 0; at = this.pairs[at + NEXT] as number)
      if (this.pairs[at + KEY] === key) return true;
    return false;
  }

  valuesOf(key: number): number[] {
    const values: number[] = [];
    for (let at = this.first(key); at > 0; at = this.pairs[at + NEXT] as number)
      if (this.pairs[at + KEY] === key) values.push(this.pairs[at + VALUE] as number);
    return values;
  }

  /** Moves it to memory that other threads get without a copy. */
  share(): void {
    this.buckets = shared(this.buckets, this.buckets.length);
    this.pairs = shared(this.pairs, this.used + (this.used >> 4));
  }

  private first(key: number): number {
    return this.buckets[key & (this.buckets.length - 1)] as number;
  }

  private link(at: number): void {
    const key = this.pairs[at + KEY] as number;
    this.pairs[at + NEXT] = this.first(key);
    this.buckets[key & (this.buckets.length - 1)] = at;
  }
}

function shared(numbers: Int32Array, length: number): Int32Array {
  if (numbers.buffer instanceof SharedArrayBuffer) return numbers;
  const copy = new Int32Array(new SharedArrayBuffer(length * 4));
  copy.set(numbers.subarray(0, length));
  return copy;
}
