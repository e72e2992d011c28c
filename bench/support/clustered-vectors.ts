export const DIMENSIONS = 384;
const TOPICS = 50;
const CLUSTERS = 2000;

/** mulberry32: the same numbers from the same seed. */
export function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A unit vector whose cosine with `centre` is about `cosine`, in a random direction. */
function around(centre: Float32Array, cosine: number, random: () => number): Float32Array {
  const spread = Math.sqrt(((1 - cosine ** 2) * 6) / DIMENSIONS);
  const vector = new Float32Array(DIMENSIONS);
  let squares = 0;
  for (let i = 0; i < DIMENSIONS; i++) {
    const value = cosine * (centre[i] as number) + spread * (random() - random());
    vector[i] = value;
    squares += value * value;
  }
  const length = Math.sqrt(squares);
  for (let i = 0; i < DIMENSIONS; i++) vector[i] = (vector[i] as number) / length;
  return vector;
}

/** Two vectors have a cosine of about 0.64 within a cluster, 0.31 within a topic, and 0 otherwise. */
export class ClusteredVectors {
  private readonly centres: Float32Array[];

  constructor() {
    const random = randomFrom(1);
    const topics = Array.from({ length: TOPICS }, () => around(new Float32Array(DIMENSIONS), 0, random));
    this.centres = Array.from({ length: CLUSTERS }, (_, i) => around(topics[i % TOPICS] as Float32Array, 0.7, random));
  }

  next(random: () => number): { vector: Float32Array; topic: number } {
    const cluster = Math.floor(random() * CLUSTERS);
    return { vector: around(this.centres[cluster] as Float32Array, 0.8, random), topic: cluster % TOPICS };
  }
}

/** The cosine of a query with each of the vectors that lie end to end in `flat`. */
export function fillCosines(query: Float32Array, flat: Float32Array, cosines: Float32Array): void {
  for (let number = 0, at = 0; number < cosines.length; number++) {
    let [even, odd] = [0, 0];
    for (let i = 0; i < DIMENSIONS; i += 2, at += 2) {
      even += (query[i] as number) * (flat[at] as number);
      odd += (query[i + 1] as number) * (flat[at + 1] as number);
    }
    cosines[number] = even + odd;
  }
}
