import type { Progress } from '../../common/progress.js';
import { counted } from '../../common/text.js';
import type { Project } from '../../indexer/project.js';

export interface IndexStatus {
  root: string;
  state: 'indexing' | 'ready';
  files: number;
  definitions: number;
  edges: number;
  skipped: number;
  vectorsPending: number;
  /** The chunks that get no vector, in a project that is over the budget. */
  leftToKeywords?: number;
  /** How far it has got, while there is something to parse or embed. */
  progress?: Progress;
}

export function emptyIndexStatus(root: string): IndexStatus {
  return { root, state: 'ready', files: 0, definitions: 0, edges: 0, skipped: 0, vectorsPending: 0 };
}

/** `ready` means that every change seen so far is in the store. */
export function indexStatusOf({ root, isBusy, index, vectors, progress }: Project): IndexStatus {
  const { files, definitions, skipped, embeddable } = index.counts;
  const { pending: vectorsPending, leftToKeywords } = vectors;
  const total = embeddable - leftToKeywords;
  const embedding = vectorsPending > 0 ? { phase: 'Embedding', done: total - vectorsPending, total } : undefined;
  return {
    root,
    state: isBusy ? 'indexing' : 'ready',
    files,
    definitions,
    edges: index.edges.size,
    skipped,
    vectorsPending,
    leftToKeywords: leftToKeywords || undefined,
    progress: progress ?? embedding,
  };
}

export function describeIndex({
  root,
  state,
  files,
  definitions,
  edges,
  skipped,
  vectorsPending,
  leftToKeywords,
}: IndexStatus): string {
  const counts = [counted(files, 'file'), counted(definitions, 'definition'), counted(edges, 'edge')];
  if (skipped > 0) counts.push(`${counted(skipped, 'file')} skipped`);
  if (vectorsPending > 0) counts.push(`${counted(vectorsPending, 'vector')} to go`);
  if (leftToKeywords) counts.push(`${counted(leftToKeywords, 'chunk')} left to keywords`);
  return `Index of ${root}: ${state}, ${counts.join(', ')}`;
}
