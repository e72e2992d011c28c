import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { abortable, withDeadline } from '../../common/async.js';
import { pushTo } from '../../common/collections.js';
import { messageOf } from '../../common/errors.js';
import { packagePath } from '../../common/package.js';
import type { Definition } from '../../model/code.js';
import type { IndexedFile } from '../index/code-index.js';
import { PARSE_TIMEOUT_MS } from '../index/limits.js';
import type { Probed, ProbeTask } from './probe.js';
import type { HeldLines, ScanTask } from './scan.js';
import type { OutlineTask, ReadResult, ReadTask } from './worker.js';

const MAX_THREADS = 6;
const PREPARED_LANGUAGES = 2;
/** A thread holds tens of megabytes. One stays until `release`, with the compiled grammars that the next save will want. */
const RELEASE_AFTER_MS = 30_000;
/** For a grammar's scanner that spins where the parser's own deadline cannot reach it. */
const KILL_AFTER_MS = PARSE_TIMEOUT_MS * 6;

/** At low priority, where a thread can have one of its own. */
export const THREAD_OPTIONS = { niceIncrement: process.platform === 'linux' ? 5 : 0, recordTiming: false };

/** The parser threads, shared by all projects. */
export class ParserPool {
  readonly threads: number = Math.min(MAX_THREADS, availableParallelism());
  private piscina: Piscina<ReadTask, ReadResult> | undefined;
  /** Tasks queue here rather than in piscina, so that time spent behind a hung one is not held against them. */
  private readonly inTurn = pLimit(this.threads);
  private readonly lifetime = new AbortController();

  constructor(
    private readonly filename: string = packagePath('dist/indexer/parser-thread.js'),
    private readonly killAfterMs = KILL_AFTER_MS,
  ) {}

  /** A file that takes its thread down, or hangs it, is read again as plain text. */
  read(task: ReadTask, signal: AbortSignal): Promise<ReadResult> {
    return this.inTurn(() =>
      this.run(task, signal).catch((error) => this.run({ ...task, parserFailure: messageOf(error) }, signal)),
    );
  }

  probe(task: ProbeTask, signal: AbortSignal): Promise<Probed[]> {
    return this.inTurn(() =>
      withDeadline('The parser', this.killAfterMs, signal, (step) =>
        (this.started() as Piscina).run(task, { name: 'probe', signal: step }),
      ),
    );
  }

  /** Undefined if the parser timed out or crashed. */
  outline(task: OutlineTask): Promise<Definition[] | undefined> {
    return withDeadline('The parser', this.killAfterMs, this.lifetime.signal, (signal) =>
      (this.started() as Piscina).run(task, { name: 'outline', signal }),
    ).catch(() => undefined);
  }

  /** Undefined if the file could not be read. A thread is not ended for a caller that gives up. */
  scan(task: ScanTask, signal: AbortSignal): Promise<HeldLines | undefined> {
    const scanned = withDeadline('The search', this.killAfterMs, this.lifetime.signal, (step) =>
      (this.started() as Piscina).run(task, { name: 'scan', signal: step }),
    );
    return abortable(
      scanned.catch(() => undefined),
      signal,
    );
  }

  /** Parses a file of each of a project's main languages for nothing, so that its first save finds the grammar ready. */
  async prepareFor(root: string, files: Iterable<IndexedFile>): Promise<void> {
    const byLanguage = new Map<string, string[]>();
    for (const { role, language, path, remark } of files)
      if (role === 'source' && !remark) pushTo(byLanguage, language, path);
    const commonest = [...byLanguage.values()].sort((a, b) => b.length - a.length).slice(0, PREPARED_LANGUAGES);
    for (const [path = ''] of commonest)
      await this.read({ root, path, format: '' }, this.lifetime.signal).catch(() => undefined);
  }

  /** Ends the threads once their tasks are done. The next task starts new ones. */
  async release(): Promise<void> {
    const { piscina } = this;
    this.piscina = undefined;
    await piscina?.close();
  }

  async close(): Promise<void> {
    this.lifetime.abort();
    await this.piscina?.destroy();
  }

  private run(task: ReadTask, signal: AbortSignal): Promise<ReadResult> {
    return withDeadline('The parser', this.killAfterMs, signal, (step) => this.started().run(task, { signal: step }));
  }

  private started(): Piscina<ReadTask, ReadResult> {
    const limits = { minThreads: 1, maxThreads: this.threads, idleTimeout: RELEASE_AFTER_MS };
    // A thread that dies also fails its task, which is where it is handled.
    this.piscina ??= new Piscina({ filename: this.filename, ...limits, ...THREAD_OPTIONS }).on(
      'error',
      () => undefined,
    );
    return this.piscina;
  }
}
