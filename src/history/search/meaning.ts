import { Recent } from '../../common/collections.js';
import type { Embedder } from '../../embedding-server/embedder.js';
import { dot } from '../../retrieval/vector-math.js';
import type { Meaning } from './search.js';

const KEPT_VECTORS = 2000;
const MAX_TOKENS = 96;
const TIMEOUT_MS = 20_000;

const kept = new WeakMap<Embedder, Recent<string, Promise<Float32Array | undefined>>>();

/** Compares texts with a query. Their vectors are kept, also when the caller could not wait for them. */
function comparerFor(embedder: Embedder, query: Float32Array): Meaning['compare'] {
  const vectors = kept.get(embedder) ?? new Recent(KEPT_VECTORS);
  kept.set(embedder, vectors);
  return async (texts) => {
    const missing = texts.filter((text) => !vectors.has(text));
    const options = {
      role: 'document',
      priority: 'interactive',
      maxTokens: MAX_TOKENS,
      timeoutMs: TIMEOUT_MS,
      retries: 0,
    } as const;
    const made = missing.length > 0 ? embedder.embed(missing, options).catch(() => undefined) : undefined;
    const found = await Promise.all(
      texts.map((text) => vectors.getOrMake(text, async () => (await made)?.[missing.indexOf(text)])),
    );
    if (found.every((vector) => vector !== undefined)) return found.map((vector) => dot(vector, query));
    for (const text of missing) vectors.delete(text);
    return undefined;
  };
}

/** A query's vector, and a way to compare commits with it. `made` may have the vector already. */
export async function meaningFor(
  embedder: Embedder,
  text: string,
  timeoutMs: number,
  made?: Promise<Float32Array[]>,
): Promise<Meaning> {
  const options = { role: 'query', priority: 'interactive', timeoutMs, retries: 0, downloadWaitMs: 0 } as const;
  const vector = (await made)?.[0] ?? ((await embedder.embed([text.toWellFormed()], options))[0] as Float32Array);
  return { vector, compare: comparerFor(embedder, vector) };
}
