import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../common/package.js';

/** The thread that runs PGlite. After a `stop`, the next `start` makes a new one. */
export class EmbeddedThread {
  private starting: Promise<Worker> | undefined;
  private exited: Promise<void> = Promise.resolve();

  constructor(
    private readonly folder: string,
    private readonly onCrash: (error: unknown) => void,
  ) {}

  get isStarted(): boolean {
    return this.starting !== undefined;
  }

  start(): Promise<Worker> {
    // Two must never have the folder open at once.
    this.starting ??= this.exited.then(() => this.spawn());
    return this.starting;
  }

  /** Call only while nothing uses it. */
  stop(): Promise<void> {
    const { starting } = this;
    this.starting = undefined;
    if (starting) this.exited = starting.then(closeThread, () => undefined);
    return this.exited;
  }

  private async spawn(): Promise<Worker> {
    const workerData = { folder: this.folder };
    const worker = new Worker(packagePath('dist/store/embedded-worker.js'), { workerData });
    const failed = once(worker, 'exit').then(() => Promise.reject(new Error('PGlite exited at start')));
    await Promise.race([once(worker, 'message'), failed]);
    let cause: unknown = new Error('The embedded Postgres stopped. Its disk may be full or failing.');
    worker.on('error', (error) => {
      cause = error;
    });
    worker.on('exit', (code) => code !== 0 && this.onCrash(cause));
    return worker;
  }
}

async function closeThread(worker: Worker): Promise<void> {
  // A thread that has ended has no id, and would never answer.
  if (worker.threadId < 0) return;
  worker.postMessage('close');
  await new Promise((resolve) => worker.once('exit', resolve));
}
