// Many models put all texts close together, and an English one puts all of another language closer still. Taking out
// what unrelated texts share gives every model one scale: near 0 for unrelated texts, and 1 for the same text.
import { dot, normalise } from '../retrieval/vector-math.js';
import { LANGUAGE_SAMPLES, REFERENCE_TEXTS } from './reference-texts.js';

/** Part of a model's id. Raise it when the same model would give other vectors. */
export const CENTRE_VERSION = 1;
/** A model whose unrelated texts are no closer than this has that scale already. */
const MAX_USUAL_COSINE = 0.15;

export interface Centre {
  /** Empty when the model's vectors are left as they are. */
  mean: number[];
  /** Orthogonal unit vectors that tell only which language a text is in. */
  languages: number[][];
}

export const NO_CENTRE: Centre = { mean: [], languages: [] };

export async function measureCentre(embed: (texts: readonly string[]) => Promise<Float32Array[]>): Promise<Centre> {
  const mean = meanOf(await embed(REFERENCE_TEXTS));
  if (dot(mean, mean) <= MAX_USUAL_COSINE) return NO_CENTRE;
  const centre: Centre = { mean: [...mean], languages: [] };
  for (const samples of LANGUAGE_SAMPLES) {
    centre.languages.push([...recentre(meanOf(await embed(samples)), centre)]);
  }
  return centre;
}

/** In place. The result is a unit vector. */
export function recentre(vector: Float32Array, { mean, languages }: Centre): Float32Array {
  subtract(vector, mean, 1);
  for (const direction of languages) subtract(vector, direction, dot(vector, direction));
  return normalise(vector);
}

function subtract(vector: Float32Array, other: readonly number[], times: number): void {
  for (let i = 0; i < other.length; i++) vector[i] = (vector[i] as number) - times * (other[i] as number);
}

function meanOf(vectors: readonly Float32Array[]): Float32Array {
  return (vectors[0] as Float32Array).map(
    (_, i) => vectors.reduce((sum, vector) => sum + (vector[i] as number), 0) / vectors.length,
  );
}
