import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { abortable } from '../../common/async.js';
import { FoveaError } from '../../common/errors.js';
import type { Progress } from '../../common/progress.js';
import { isTooBroad, realFolder } from '../../common/roots.js';
import type { EmbeddingStatus } from '../../embedding-server/embedder.js';
import { historyOf } from '../../history/history.js';
import type { Project } from '../../indexer/project.js';
import { projectNotes, waitOn } from '../../indexer/reading.js';
import { projectOf, rootOf } from '../framework/project-of.js';
import { projectPath } from '../framework/search-arguments.js';
import { type Call, defineTool } from '../framework/tool.js';
import { describeIndex, type IndexStatus, indexStatusOf } from './index-status.js';

interface Indexed extends IndexStatus {
  /** How many files were new or had changed. */
  parsed: number;
  seconds: number;
  notes: string[];
}

const POLL_MS = 50;
/** Embedding retries by itself; this many seconds of errors without progress end the wait. */
const MAX_STALL_MS = 10_000;

export function requireEmbedder({ services: { embedder } }: Call): void {
  const { state, lastError } = embedder.status();
  if (state === 'stopped')
    throw new FoveaError('refused', 'Embedding is stopped. Run "fovea embedding start" to get vectors.');
  if (state === 'failed') throw new FoveaError('refused', `Vectors cannot be made: ${lastError}`);
}

export function downloadProgress({ download }: EmbeddingStatus): Progress | undefined {
  if (!download) return undefined;
  const [done, total] = [Math.round(download.receivedBytes / 1000), Math.round(download.totalBytes / 1000)];
  return { phase: 'Downloading the model (kB)', done, total };
}

async function awaitVectors(project: Project, call: Call): Promise<void> {
  let [pending, advancedAt] = [Infinity, 0];
  while (project.vectors.pending > 0) {
    requireEmbedder(call);
    if (project.failure) throw project.failure.error;
    project.vectors.resume();
    const { vectorsPending, progress } = indexStatusOf(project);
    if (vectorsPending !== pending || !project.vectors.lastError)
      [pending, advancedAt] = [vectorsPending, performance.now()];
    if (performance.now() - advancedAt > MAX_STALL_MS)
      throw new FoveaError('refused', `Vectors cannot be made: ${project.vectors.lastError}`);
    if (progress) call.progress(downloadProgress(call.services.embedder.status()) ?? progress);
    await abortable(sleep(POLL_MS), call.signal);
  }
}

async function indexNow(root: string, call: Call, force: boolean, withVectors: boolean): Promise<Indexed> {
  // Whoever asks may just have put right what made the last attempt fail.
  const project = call.services.projects.open(root, 0);
  const [startedAt, parsedBefore] = [performance.now(), project.filesParsed];
  if (withVectors) {
    call.services.embedder.warmUp();
    requireEmbedder(call);
  }
  await waitOn(project, project.rescan(force), call);
  const reading = historyOf(project).catchUp();
  if (withVectors) await Promise.all([awaitVectors(project, call), reading]);
  const seconds = Math.round(performance.now() - startedAt) / 1000;
  return {
    ...indexStatusOf(project),
    parsed: project.filesParsed - parsedBefore,
    seconds,
    notes: projectNotes(project),
  };
}

function describeIndexed(result: Indexed): string {
  return `${describeIndex(result)}\n${result.parsed} parsed in ${result.seconds.toFixed(1)} s.`;
}

export const indexProject = defineTool({
  name: 'index_project',
  description: 'Index a project now and wait for it.',
  toolsets: 'internal',
  effect: 'writes',
  input: z.object({ wait: z.enum(['keywords', 'vectors']).default('keywords'), force: z.boolean().default(false) }),
  example: { wait: 'vectors' },
  run: ({ wait, force }, call): Promise<Indexed> => indexNow(call.root, call, force, wait === 'vectors'),
  render: describeIndexed,
});

export const openProject = defineTool({
  name: 'open_project',
  description: 'Start indexing a project in the background. With `wait`, return once it can be searched.',
  toolsets: 'internal',
  effect: 'writes',
  input: z.object({ wait: z.boolean().default(false) }),
  example: {},
  async run({ wait }, call): Promise<object> {
    call.services.embedder.warmUp();
    const project = isTooBroad(call.root) ? undefined : projectOf(call);
    if (project) void historyOf(project).catchUp();
    if (project && wait) await waitOn(project, project.searchable(), call);
    return {};
  },
  render: (): string => '',
});

export const reindex = defineTool({
  name: 'reindex',
  subcogName: 'subcog_reindex',
  description:
    'Check the code and memory search indexes against their sources and repair them. Searches keep working meanwhile. Rarely needed: changes are picked up by themselves.',
  toolsets: ['subcog'],
  effect: 'writes',
  input: z.object({
    repoPath: z.string().min(1).optional().describe('Folder of the project. Default: the current one'),
    force: z.boolean().default(false).describe('Parse every file again, changed or not'),
    projectPath,
  }),
  example: { force: true },
  async run({ repoPath, force, projectPath: path }, call): Promise<Indexed> {
    const root = repoPath === undefined ? rootOf(call, path) : realFolder(repoPath, call.root, '"repoPath"');
    await call.services.memories.reindex(force);
    return indexNow(root, call, force, false);
  },
  render: describeIndexed,
});
