// Binds a large update on threads of its own. They share the binder's tables and read the project's records.
import { Piscina } from 'piscina';
import { abortable } from '../../common/async.js';
import { packagePath } from '../../common/package.js';
import type { BoundRecord } from '../../store/code/code-files.js';
import type { Span } from '../index/record-file.js';
import { THREAD_OPTIONS } from '../read/pool.js';

/** Of the files' uses. A thread takes about as long to start and warm up as this much takes to bind. */
export const BYTES_PER_THREAD = 4_000_000;
const BYTES_PER_TASK = 200_000;
const TASKS_PER_THREAD = 4;

export interface BindingSetup {
  rootName: string;
  /** Of the records. Threads share a process's descriptors. */
  fd: number | undefined;
  tables: object;
  surfaces: Map<string, Span>;
}

export type BindTask = [path: string, uses: Span][];

function* tasksOf(files: BindTask): Generator<BindTask> {
  for (let start = 0, end = 0; start < files.length; start = end) {
    for (let bytes = 0; bytes < BYTES_PER_TASK && end < files.length; end++) bytes += files[end]?.[1].length ?? 0;
    yield files.slice(start, end);
  }
}

/** Gives the records in the order of `files`, and works only a little ahead of its caller. The project must not change. */
export async function* bindOnThreads(
  workerData: BindingSetup,
  files: BindTask,
  threads: number,
  signal: AbortSignal,
): AsyncGenerator<BoundRecord> {
  const filename = packagePath('dist/indexer/binder-thread.js');
  const pool = new Piscina<BindTask, BoundRecord[]>({
    ...THREAD_OPTIONS,
    filename,
    workerData,
    minThreads: threads,
    maxThreads: threads,
  });
  const running: Promise<BoundRecord[]>[] = [];
  // A failure is thrown when its task's turn comes.
  const ignore = (): void => undefined;
  pool.on('error', ignore);
  try {
    for (const task of tasksOf(files)) {
      const result = pool.run(task);
      result.catch(ignore);
      if (running.push(result) > threads * TASKS_PER_THREAD) yield* await abortable(running.shift() ?? result, signal);
    }
    for (const result of running) yield* await abortable(result, signal);
  } finally {
    await pool.destroy();
  }
}
