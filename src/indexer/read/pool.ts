import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { withDeadline } from '../../common/async.js';
import type { Definition } from '../../common/code.js';
import { messageOf } from '../../common/errors.js';
import { packagePath } from '../../common/package.js';
import { PARSE_TIMEOUT_MS } from '../limits.js';
import type { OutlineTask, ReadResult, ReadTask } from './worker.js';

const MAX_THREADS = 6;
/** A thread holds its compiled grammars, which the next save will want, but also tens of megabytes. */
const RELEASE_AFTER_MS = 30_000;
/** For a grammar's scanner that spins where the parser's own deadline cannot reach it. */
const KILL_AFTER_MS = PARSE_TIMEOUT_MS * 6;

/** The parser threads, shared by all projects. They run at low priority and exist only while there is work. */
export class ParserPool {
  readonly threads: number = Math.min(MAX_THREADS, availableParallelism());
  private readonly piscina: Piscina<ReadTask, ReadResult>;
  private readonly queue: (() => void)[] = [];
  private tasks = 0;

  constructor(
    filename: string = packagePath('dist/indexer/read/worker.js'),
    private readonly killAfterMs = KILL_AFTER_MS,
  ) {
    const limits = { minThreads: 0, maxThreads: this.threads, idleTimeout: RELEASE_AFTER_MS };
    this.piscina = new Piscina({
      filename,
      ...limits,
      niceIncrement: process.platform === 'linux' ? 5 : 0,
      recordTiming: false,
    });
    // A thread that dies also fails its task, which is where it is handled.
    this.piscina.on('error', () => undefined);
  }

  /** A file that takes its thread down, or hangs it, is read again as plain text. */
  async read(task: ReadTask, signal: AbortSignal): Promise<ReadResult> {
    // Tasks queue here rather than in piscina, so that time spent behind a hung one is not held against them.
    if (++this.tasks > this.threads) await new Promise<void>((resolve) => this.queue.push(resolve));
    try {
      return await this.run(task, signal).catch((error) =>
        this.run({ ...task, parserFailure: messageOf(error) }, signal),
      );
    } finally {
      this.tasks--;
      this.queue.shift()?.();
    }
  }

  /** Empty if the text cannot be parsed. */
  outline(task: OutlineTask): Promise<Definition[]> {
    return withDeadline('The parser', this.killAfterMs, undefined, (signal) =>
      (this.piscina as Piscina).run(task, { name: 'outline', signal }),
    ).catch(() => []);
  }

  close(): Promise<void> {
    return this.piscina.destroy();
  }

  private run(task: ReadTask, signal: AbortSignal): Promise<ReadResult> {
    return withDeadline('The parser', this.killAfterMs, signal, (step) => this.piscina.run(task, { signal: step }));
  }
}
