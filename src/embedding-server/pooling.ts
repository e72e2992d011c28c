import { normalise } from '../retrieval/vector-math.js';

export type Pooling = 'mean' | 'cls' | 'lasttoken' | 'max';

/** Reduces one text's token vectors, laid end to end and without padding, to a unit vector in `out`. */
export function poolInto(out: Float32Array, tokens: Float32Array, pooling: Pooling): void {
  const dimensions = out.length;
  out.set(pooling === 'lasttoken' ? tokens.subarray(-dimensions) : tokens.subarray(0, dimensions));
  for (let start = dimensions; start < tokens.length; start += dimensions) {
    if (pooling === 'mean') {
      // A sum will do: normalising removes the scale.
      for (let i = 0; i < dimensions; i++) out[i] = (out[i] as number) + (tokens[start + i] as number);
    } else if (pooling === 'max') {
      for (let i = 0; i < dimensions; i++) out[i] = Math.max(out[i] as number, tokens[start + i] as number);
    }
  }
  if (!out.every(Number.isFinite)) throw new Error('The model returned values that are not numbers.');
  normalise(out);
}
