import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { abortable, throttled } from '../../common/async.js';
import { glanceAt } from '../../common/checkout.js';
import { isTooBroad } from '../../common/roots.js';
import type { Project } from '../../indexer/project.js';
import { defineTool, type Services } from '../framework/tool.js';

/** Each is only for comparing with an earlier one. */
const stamps = z.object({
  /** Absent during an update, since half of one is not worth showing. */
  code: z.string().optional(),
  /** All else that answers depend on: memories, entities, git, and whether search goes by meaning. */
  rest: z.string(),
  /** Progress and health, which only a status shows. */
  work: z.string(),
});
export type Stamps = z.output<typeof stamps>;

/** An answer comes at least this often, so that silence means a frozen daemon. */
const HOLD_MS = { idle: 2000, working: 600 };
/** What is looked at meanwhile is all in memory. */
const LOOK_MS = 50;

/** `since` tells a project that was opened again, and so numbers its files anew. `poll` finds what no watch reports. */
const watched = new WeakMap<Project, { since: number; poll(): void }>();

function codeStamp(project: Project): string {
  const { index, feed } = project;
  // A changed file gets a new id, and a removed one lowers the count.
  return [
    watched.get(project)?.since,
    index.fileIdLimit,
    index.counts.files,
    index.counts.skipped,
    feed.gaps.edition,
  ].join();
}

/** What takes a query or a read to learn, and so is asked once a call. On a server, that includes others' writes. */
async function outsideStamp({ memories }: Services, root: string): Promise<string> {
  const { isGit, signature, branch } = glanceAt(root);
  const isToldOfWrites = (await memories.ledger.knownRevision()) !== undefined;
  if (!isToldOfWrites) await memories.sync();
  const written = isToldOfWrites ? [] : [await memories.ledger.revision(), memories.cache.edition];
  return [process.pid, isGit && signature, branch, ...written].join();
}

async function stampsNow(
  { memories, embedder }: Services,
  project: Project | undefined,
  outside: string,
): Promise<Stamps> {
  const { state, download } = embedder.status();
  const pending = [project?.vectors.pending ?? 0, memories.cache.index.unembedded.size];
  const revision = await memories.ledger.knownRevision();
  return {
    code: project && !project.progress ? codeStamp(project) : undefined,
    rest: [outside, revision, state === 'stopped', state === 'failed', ...pending.map(Boolean)].join(),
    work: JSON.stringify([
      project?.isBusy,
      project?.progress,
      !project?.failure,
      state === 'starting',
      download,
      pending,
    ]),
  };
}

export const watch = defineTool({
  name: 'watch',
  description: 'Answers as soon as the code, the memories or the entities change, or else after two seconds.',
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({ seen: stamps.optional() }),
  example: {},
  async run({ seen }, { root, services, signal }): Promise<Stamps> {
    const project = isTooBroad(root) ? undefined : services.projects.open(root);
    if (project) {
      if (!watched.has(project))
        watched.set(project, { since: Date.now(), poll: throttled(() => project.searchable()) });
      watched.get(project)?.poll();
    }
    const outside = await outsideStamp(services, root);
    for (const start = performance.now(); ; await abortable(sleep(LOOK_MS), signal)) {
      const { code = seen?.code, rest, work } = await stampsNow(services, project, outside);
      const isDue = performance.now() - start > HOLD_MS[work === seen?.work ? 'idle' : 'working'];
      if (isDue || code !== seen?.code || rest !== seen?.rest) return { code, rest, work };
    }
  },
  render: (now): string => JSON.stringify(now),
});
