import { pacer } from '../common/async.js';
import { Shortlist, signsOf } from './shortlist.js';
import { dot } from './vector-math.js';

/** Of the vectors that the signs put forward, so many for each place in a cluster are compared exactly. */
const CANDIDATES_PER_PLACE = 3;

export interface ClusterRules {
  /** The least cosine between a cluster's centre and each of its members. */
  similarity: number;
  minSize: number;
  maxSize: number;
  signal: AbortSignal;
}

/**
 * Gathers unit vectors around centres. A vector is close to its centre, not merely to some other member, so a chain of
 * small steps cannot join two topics. Vectors are known by their positions.
 */
export class Clusterer {
  private readonly free = new Shortlist();
  private readonly pace = pacer();

  constructor(
    private readonly vectors: readonly Float32Array[],
    private readonly rules: ClusterRules,
  ) {
    for (const [position, vector] of vectors.entries()) this.free.set(position, signsOf(vector));
  }

  /** Takes the free vectors that belong to a cluster which exists already and has `size` members. */
  async join(centre: Float32Array, size: number): Promise<number[]> {
    await this.pace();
    return this.take(this.around(centre, -1).near.slice(0, Math.max(0, this.rules.maxSize - size)));
  }

  /** Makes clusters of the free vectors, each with its centre first, until no other can be made. */
  async cluster(): Promise<number[][]> {
    const { minSize, maxSize, signal } = this.rules;
    const clusters: number[][] = [];
    for (let centres = [...this.vectors.keys()], count = -1; count < clusters.length; ) {
      count = clusters.length;
      const undecided: number[] = [];
      for (const centre of centres) {
        if (!this.free.has(centre)) continue;
        const { near, isComplete } = this.around(this.vectors[centre] as Float32Array, centre);
        if (near.length + 1 >= minSize) clusters.push(this.take([centre, ...near.slice(0, maxSize - 1)]));
        // Once others are taken, its shortlist has room for neighbours that were crowded out.
        else if (!isComplete) undecided.push(centre);
        await this.pace();
        signal.throwIfAborted();
      }
      centres = undecided;
    }
    return clusters;
  }

  /** The free vectors close to a centre, closest first. */
  private around(centre: Float32Array, own: number): { near: number[]; isComplete: boolean } {
    const { similarity, maxSize } = this.rules;
    const wanted = maxSize * CANDIDATES_PER_PLACE;
    const candidates = this.free.within(centre, similarity, wanted, (position) => position !== own);
    const near = candidates
      .map((position) => ({ position, cosine: dot(centre, this.vectors[position] as Float32Array) }))
      .filter(({ cosine }) => cosine >= similarity)
      .sort((a, b) => b.cosine - a.cosine)
      .map(({ position }) => position);
    return { near, isComplete: candidates.length < wanted };
  }

  private take(positions: number[]): number[] {
    for (const position of positions) this.free.delete(position);
    return positions;
  }
}
