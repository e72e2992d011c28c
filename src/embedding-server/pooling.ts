export type Pooling = 'mean' | 'cls' | 'lasttoken' | 'max';

/** Reduces one text's token vectors, laid end to end and without padding, to a unit vector in `out`. */
export function poolInto(out: Float32Array, tokens: Float32Array, pooling: Pooling): void {
  const dimensions = out.length;
  out.set(pooling === 'lasttoken' ? tokens.subarray(-dimensions) : tokens.subarray(0, dimensions));
  if (pooling === 'mean' || pooling === 'max') {
    const isMean = pooling === 'mean';
    for (let start = dimensions; start < tokens.length; start += dimensions) {
      for (let i = 0; i < dimensions; i++) {
        const soFar = out[i] as number;
        const value = tokens[start + i] as number;
        // A sum will do for the mean: normalising removes the scale.
        out[i] = isMean ? soFar + value : Math.max(soFar, value);
      }
    }
  }
  let squares = 0;
  for (const value of out) squares += value * value;
  if (!Number.isFinite(squares)) throw new Error('The model returned values that are not numbers.');
  const norm = Math.sqrt(squares) || 1;
  for (let i = 0; i < dimensions; i++) out[i] = (out[i] as number) / norm;
}
