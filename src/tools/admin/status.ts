import * as z from 'zod';
import { messageOf } from '../../common/errors.js';
import { VERSION } from '../../common/package.js';
import { isTooBroad } from '../../common/roots.js';
import { byteSize } from '../../common/text.js';
import type { EmbeddingStatus } from '../../embedding-server/embedder.js';
import { faultsOf, projectNotes, waitOn } from '../../indexer/reading.js';
import { identityNotes, mergeNotes } from '../../memory/core/identity-notes.js';
import { countMemories, type MemoryCounts } from '../../memory/search/listing.js';
import type { StoreKind } from '../../store/engine/backend.js';
import { rootOf } from '../framework/project-of.js';
import { projectPath } from '../framework/search-arguments.js';
import { type Call, defineTool } from '../framework/tool.js';
import { describeEmbedding } from './embedding.js';
import { describeIndex, emptyIndexStatus, type IndexStatus, indexStatusOf } from './index-status.js';

export interface Status {
  version: string;
  status: 'healthy' | 'degraded' | 'unhealthy';
  daemon: { pid: number };
  store: { kind: StoreKind; bytes: number };
  index: IndexStatus;
  memories: MemoryCounts;
  embedding: EmbeddingStatus;
  notes: string[];
}

const PATIENCE_MS = 1000;

/** Reports faults rather than failing on them. */
export async function statusOf(call: Call, path?: string): Promise<Status> {
  const { store, embedder, memories, projects } = call.services;
  const root = rootOf(call, path);
  const project = isTooBroad(root) ? undefined : projects.open(root);
  if (project) embedder.warmUp();
  const stored = { bytes: 0, counts: { total: 0, byNamespace: {}, stale: 0, vectorsPending: 0 }, fault: '' };
  const doubts: string[] = [];
  try {
    stored.bytes = await (await store.open()).bytes();
    const context = await memories.open(call, { projectPath: path, patienceMs: PATIENCE_MS });
    stored.counts = countMemories(context);
    doubts.push(...identityNotes(context), ...mergeNotes(context));
  } catch (error) {
    call.signal.throwIfAborted();
    stored.fault = messageOf(error);
  }
  if (project) await waitOn(project, project.settled(), call, PATIENCE_MS);

  const embedding = embedder.status();
  const faults = [stored.fault, embeddingFault(embedding, project !== undefined), project?.vectors.lastError].filter(
    Boolean,
  ) as string[];
  const isIndexAtFault = project && (project.failure || project.feed.watcher.failure || faultsOf(project).length > 0);
  const isDegraded = faults.length > 0 || isIndexAtFault;
  const indexNotes = project
    ? projectNotes(project, [...project.index.files()])
    : [`${root} is too broad to index. Memories work here, in the user domain.`];
  return {
    version: VERSION,
    status: stored.fault ? 'unhealthy' : isDegraded ? 'degraded' : 'healthy',
    daemon: { pid: process.pid },
    store: { kind: store.backend.kind, bytes: stored.bytes },
    index: project ? indexStatusOf(project) : emptyIndexStatus(root),
    memories: stored.counts,
    embedding,
    notes: [...new Set([...faults, ...store.notes, ...memories.ledger.notes, ...doubts, ...indexNotes])],
  };
}

function embeddingFault({ state, lastError, runtime }: EmbeddingStatus, wasAskedToStart: boolean): string | undefined {
  if (state === 'failed') return `Searches use keywords only: ${lastError}`;
  if (state === 'stopped' && wasAskedToStart)
    return 'Embedding is stopped, so searches use keywords only. embedding_start resumes it.';
  if (runtime !== 'onnxruntime-web') return undefined;
  return 'Embedding runs on onnxruntime-web, about three times slower than onnxruntime-node. "fovea doctor" prints the command that installs that one.';
}

export function describeStatus({ version, status, daemon, store, index, memories, embedding }: Status): string {
  const namespaces = Object.entries(memories.byNamespace).map(([name, count]) => `${count} ${name}`);
  const backlog = [
    memories.stale > 0 && `${memories.stale} stale`,
    memories.orphaned && `${memories.orphaned} orphaned`,
    memories.vectorsPending > 0 && `${memories.vectorsPending} without vectors`,
  ];
  return [
    `Fovea ${version} is ${status}: daemon pid ${daemon.pid}, ${store.kind} store of ${byteSize(store.bytes)}`,
    describeIndex(index),
    [`Memories: ${memories.total}${namespaces.length > 0 ? ` (${namespaces.join(', ')})` : ''}`, ...backlog]
      .filter(Boolean)
      .join(', '),
    describeEmbedding(embedding),
  ].join('\n');
}

export const status = defineTool({
  name: 'status',
  subcogName: 'subcog_status',
  description: "Fovea's health: how far the code is indexed, how many memories there are, and whether embedding works.",
  toolsets: ['core', 'subcog'],
  effect: 'reads',
  input: z.object({ projectPath }),
  example: {},
  run: (args, call): Promise<Status> => statusOf(call, args.projectPath),
  render: describeStatus,
});
