import { batches } from '../common/collections.js';
import type { Embedder } from '../embedding-server/embedder.js';
import { embedDigests } from '../indexer/embed-digests.js';
import type { Project } from '../indexer/project.js';
import type { Projects } from '../indexer/projects.js';
import { fillMissing } from '../memory/core/embed.js';
import type { Memories } from '../memory/memories.js';
import { CodeVectors } from '../store/code/code-vectors.js';
import type { Database } from '../store/engine/database.js';

const MEMORIES_PER_BATCH = 32;

export interface Move {
  /** The model to move to. The daemon goes on answering with its own. */
  next: Embedder;
  memories: Memories;
  projects: Projects;
  /** Runs one batch. */
  inTurn(batch: () => Promise<unknown>): Promise<void>;
  signal: AbortSignal;
}

/** Embeds the memories, and the source of the projects in use, with another model. What is done stays done. */
export async function moveToModel(move: Move): Promise<void> {
  const { next, memories, projects, inTurn, signal } = move;
  await inTurn(async () => next.warmUp());
  await next.whenReady(signal);
  await memories.sync();
  const db = await memories.ledger.database();
  for (const ids of batches([...memories.cache.index.ids()], MEMORIES_PER_BATCH)) {
    await inTurn(() => fillMissing(db, next, ids, signal));
  }
  for (const { root, loaded } of await projects.list()) if (loaded) await moveCode(projects.open(root), db, move);
}

async function moveCode(project: Project, db: Database, { next, inTurn, signal }: Move): Promise<void> {
  await project.settled();
  const vectors = new CodeVectors(db, next.modelId);
  for await (const digests of project.vectors.sourceDigests()) {
    const stored = await vectors.signs([...digests.keys()]);
    const keys = [...digests.keys()].filter((key) => !stored.has(key));
    await inTurn(async () => vectors.add(await embedDigests(next, keys, digests, signal)));
  }
}
