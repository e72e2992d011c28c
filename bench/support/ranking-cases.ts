import { setTimeout as sleep } from 'node:timers/promises';
import { findCandidates } from '../../src/code/search/candidates.js';
import { parseCodeQuery } from '../../src/code/search/query.js';
import type { Measured } from '../../src/code/search/signals.js';
import { Activity } from '../../src/common/activity.js';
import type { Embedder } from '../../src/embedding-server/embedder.js';
import { EmbeddingSupervisor } from '../../src/embedding-server/supervisor.js';
import { commitsLike } from '../../src/history/precedents.js';
import { Projects } from '../../src/indexer/projects.js';
import { takeLock } from '../../src/protocol/lock.js';
import { openHome } from '../../src/settings/home.js';
import { homeIdOf } from '../../src/settings/home-id.js';
import { DEFAULT_MODEL } from '../../src/settings/models.js';
import { Store } from '../../src/store/engine/store.js';
import { MODEL_DIR } from '../../test/support/model.js';
import { OFF_TOPIC_FOR_FITTING } from './off-topic.js';
import type { LabelledQuery, Repository, Target } from './search-sets.js';

/** A query with its measured candidates. */
export interface Case {
  repository: string;
  set: LabelledQuery['set'] | 'off-topic';
  query: string;
  targets: Target[];
  measured: Measured;
}

const TIMEOUT_MS = 600_000;

export const CANDIDATE_REQUEST = {
  commitsLike: commitsLike(Infinity),
  accept: (): boolean => true,
  limit: 10,
  retries: 0,
  timeFor: (): number => TIMEOUT_MS,
  signal: new AbortController().signal,
  onDropped: console.error,
};

/** A daemon's indexer and model, in this process. */
export function openServices(homeDir: string): { projects: Projects; embedder: Embedder; close(): Promise<void> } {
  const home = openHome({ FOVEA_HOME: homeDir });
  if (takeLock(home) === undefined) throw new Error(`Stop the daemon of ${homeDir} first.`);
  const log = { info: (): void => undefined, error: console.error };
  const store = new Store({ folder: home.store, log, onFatal: console.error });
  const embedder = new EmbeddingSupervisor({
    model: process.env.FOVEA_EMBEDDING_MODEL || DEFAULT_MODEL,
    modelDir: MODEL_DIR,
    stopMarkerPath: `${home.dir}/unused`,
    log,
  });
  const activity = new Activity(Infinity, () => undefined);
  const projects = new Projects({ homeDir: home.dir, homeId: homeIdOf(home), store, embedder, activity, log });
  const close = async (): Promise<void> => {
    await projects.close();
    await embedder.close();
    await store.close();
  };
  return { projects, embedder, close };
}

export function embedQueries(embedder: Embedder, texts: readonly string[]): Promise<Float32Array[] | undefined> {
  const options = {
    role: 'query',
    priority: 'interactive',
    maxTokens: 256,
    timeoutMs: TIMEOUT_MS,
    retries: 1,
  } as const;
  // A query that the model cannot read goes by keywords, as it does in the product.
  return embedder
    .embed(texts, options)
    .catch((error) => (error.code === 'invalid_argument' ? undefined : Promise.reject(error)));
}

/** Runs the product's own candidate search, with and without vectors, on a home that keeps them for the next run. */
export async function gatherCases(
  repositories: readonly Repository[],
  homeDir: string,
): Promise<Record<Measured['mode'], Case[]>> {
  const { projects, embedder, close } = openServices(homeDir);
  const offTopic = OFF_TOPIC_FOR_FITTING.map((query) => ({ set: 'off-topic' as const, query, targets: [] }));
  const cases: Record<Measured['mode'], Case[]> = { hybrid: [], keyword: [] };
  try {
    for (const { name, root, queries } of repositories) {
      const project = projects.open(root);
      await project.rescan(false);
      while (project.index.vectorsPending > 0) await sleep(100);
      for (const labelled of [...queries, ...offTopic]) {
        const query = parseCodeQuery(labelled.query);
        const vectors = await embedQueries(embedder, [query.text]);
        for (const mode of ['hybrid', 'keyword'] as const) {
          const { measured } = await findCandidates(project, {
            ...CANDIDATE_REQUEST,
            query,
            vectors: Promise.resolve(mode === 'hybrid' ? vectors : undefined),
          });
          cases[mode].push({ ...labelled, repository: name, measured });
        }
      }
    }
  } finally {
    await close();
  }
  return cases;
}
