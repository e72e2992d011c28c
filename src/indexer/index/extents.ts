import { pushTo } from '../../common/collections.js';

/** Hands out runs of consecutive numbers, such as offsets or ids, and reuses the runs that come back. */
export class Extents {
  /** Above every number handed out. */
  end = 0;
  /** Starts, by size. */
  private readonly free = new Map<number, number[]>();

  take(length: number): number {
    const size = sizeFor(length);
    const reused = this.free.get(size)?.pop();
    if (reused !== undefined) return reused;
    this.end += size;
    return this.end - size;
  }

  giveBack(start: number, length: number): void {
    if (length > 0) pushTo(this.free, sizeFor(length), start);
  }
}

/** Rounds up by an eighth at most, so that a run that is given back fits many later ones. */
function sizeFor(length: number): number {
  const step = 2 ** Math.max(0, 28 - Math.clz32(length));
  return Math.ceil(length / step) * step;
}
