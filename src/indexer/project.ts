import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { FoveaError } from '../common/errors.js';
import type { Progress } from '../common/progress.js';
import type { Definition } from '../model/code.js';
import { maskSource } from '../redaction/source.js';
import { Backing, type Stored } from './backing.js';
import { ChangeFeed } from './change-feed.js';
import type { CodeIndex, IndexedFile } from './index/code-index.js';
import { VECTOR_BUDGET } from './index/limits.js';
import type { Snapshot } from './index-cache.js';
import type { EntryPoints } from './link/linker.js';
import type { HeldLines } from './read/scan.js';
import { readSourceFile } from './read/source-file.js';
import type { IndexerServices } from './services.js';
import { StoreWriter } from './store-writer.js';
import { type DiskChanges, type SurveyOptions, survey } from './survey.js';
import { BULK_FILES, currentFormat, LINKING, update } from './update.js';
import { VectorFiller } from './vector-filler.js';

const LOADING: Progress = { phase: 'Loading', done: 0 };
const SCANNING: Progress = { phase: 'Scanning', done: 0 };

/** One open worktree: loads its index, keeps it current, and fills in its vectors. Updates run one at a time. */
export class Project {
  readonly index: CodeIndex;
  readonly entryPoints: EntryPoints;
  readonly unparsed: ReadonlySet<string>;
  readonly feed: ChangeFeed;
  readonly vectors: VectorFiller;
  /** What the running update is doing. Undefined once its changes can be searched. */
  progress: Progress | undefined = LOADING;
  /** Set when an update failed. What is in memory may then differ from the store, so the project must be reopened. */
  failure: { error: unknown; at: number } | undefined;
  lastUsedAt: number = Date.now();
  filesParsed = 0;
  private lastUpdatedAt = 0;
  private readonly backing: Backing;
  /** The files that had nothing to mask, with the encoding that they were read in. Replies spare them the search. */
  private readonly withoutSecrets = new WeakMap<IndexedFile, string>();
  private readonly lifetime = new AbortController();
  private updating: Promise<void> | undefined;
  private round: Promise<void> | undefined;
  private readonly waiters: (() => void)[] = [];
  private isLoaded = false;
  private force = false;

  /** `predecessor` ends when an earlier project at this root has stopped writing to the store. */
  constructor(
    readonly root: string,
    private readonly services: IndexerServices,
    predecessor?: Promise<unknown>,
  ) {
    const { homeDir, embedder, claims, activity, log, startWatch } = services;
    // The next call opens the project again, from the store.
    this.backing = new Backing(root, services, predecessor, (error) => this.stop(error, -Infinity));
    const { live } = this.backing;
    setMaxListeners(0, this.lifetime.signal);
    this.index = live.index;
    this.entryPoints = live.linker;
    this.unparsed = live.unparsed;
    this.feed = new ChangeFeed(root, homeDir, () => this.kick(), startWatch);
    const stored = (): Promise<Stored> => this.backing.stored();
    this.vectors = new VectorFiller({
      live,
      embedder,
      stored,
      budget: services.vectorBudget ?? VECTOR_BUDGET,
      claims,
      activity,
      log,
      signal: this.lifetime.signal,
    });
    this.kick();
  }

  /** Of the last call or edit. */
  get lastActiveAt(): number {
    return Math.max(this.lastUsedAt, this.lastUpdatedAt);
  }

  get isBusy(): boolean {
    return this.updating !== undefined;
  }

  /** How many files are still to be bound, once the words and names of every change so far can be searched. */
  get filesToLink(): number | undefined {
    const { phase, done = 0, total = 0 } = this.progress ?? {};
    return phase === LINKING && this.feed.isEmpty ? total - done : undefined;
  }

  /** Of the source files that have no byte order mark. */
  get encoding(): string {
    return this.feed.rules.encoding;
  }

  /** Resolves once every change made before this call can be searched, or the attempt has failed. */
  async searchable(): Promise<void> {
    // The kernel queued the events of earlier writes already; a turn of the event loop delivers them.
    await nextTurn();
    await nextTurn();
    this.feed.poll();
    this.vectors.resume();
    if (this.failure || (this.feed.isEmpty && this.progress === undefined)) return;
    // The previous update may still be storing. A caller that gives up meanwhile must see that the index is behind.
    this.progress ??= SCANNING;
    const caughtUp = new Promise<void>((resolve) => this.waiters.push(resolve));
    this.kick();
    return caughtUp;
  }

  /** As `searchable`, and stored too. */
  async settled(): Promise<void> {
    await this.searchable();
    await this.round?.catch(() => undefined);
  }

  /** Scans the whole project, and resolves once the result is stored. `force` parses unchanged files too. */
  async rescan(force: boolean): Promise<void> {
    this.force ||= force;
    this.feed.addEverything();
    await this.settled();
    if (this.failure) throw this.failure.error;
  }

  /** A file's text with its secrets masked, provided that it is the text indexed. If it is not, an update is started. */
  currentText(file: IndexedFile): string | undefined {
    const unmasked = this.unmaskedText(file);
    if (unmasked === undefined || this.withoutSecrets.get(file) === this.encoding) return unmasked;
    const text = maskSource(file.path, unmasked);
    if (text === unmasked) this.withoutSecrets.set(file, this.encoding);
    return text;
  }

  /** As `currentText`, line for line, but with the secrets. It is for telling whether code changed, never for showing. */
  unmaskedText(file: IndexedFile): string | undefined {
    const source = readSourceFile(this.root, file.path, this.encoding);
    if (source && !source.skipReason && source.hash === file.contentHash) return source.unmasked;
    this.feed.add(file.path);
    this.kick();
    return undefined;
  }

  /** The definitions in another version of a file. The index is left alone. Undefined if parsing failed. */
  outline(path: string, text: string): Promise<Definition[] | undefined> {
    return this.services.pool.outline({ path, text });
  }

  /** The masked lines that hold any of these words, in a file that was skipped. Undefined if it could not be read. */
  linesHolding(path: string, words: string[], signal: AbortSignal): Promise<HeldLines | undefined> {
    return this.services.pool.scan({ root: this.root, path, encoding: this.encoding, words }, signal);
  }

  async similarities(query: Float32Array, keys: readonly string[]): Promise<Map<string, number>> {
    return (await this.backing.stored()).vectors.similarities(query, keys);
  }

  /** Lets a new worktree take the index as it is. Does nothing in the middle of an update. */
  saveCache(): Promise<void> {
    return this.backing.save(true);
  }

  /** Lets go of all that can be read again when a call or an edit needs it. */
  async rest(): Promise<void> {
    if (this.isBusy) return;
    this.backing.live.release();
    await this.backing.save(this.vectors.pending === 0);
  }

  async close(): Promise<void> {
    this.stop(new FoveaError('unavailable', `The index of ${this.root} was closed.`));
    await this.updating;
    await this.backing.close();
  }

  private stop(error: unknown, at = performance.now()): void {
    this.failure ??= { error, at };
    this.lifetime.abort(error);
    this.feed.close();
  }

  private kick(): void {
    if (this.updating || this.failure || this.feed.isEmpty) return;
    this.updating = this.services.activity.during(async () => {
      const { signal } = this.lifetime;
      while (!this.feed.isEmpty && !this.failure) {
        const writer = new StoreWriter(async () => (await this.backing.stored()).files, signal);
        try {
          this.round = this.runUpdate(writer);
          await this.round;
        } catch (error) {
          if (!this.failure) this.services.log.error(`Cannot index ${this.root}`, error);
          this.stop(error);
          await writer.abandon();
        }
      }
      this.progress = undefined;
      this.updating = undefined;
      this.lastUpdatedAt = Date.now();
      for (const resolve of this.waiters.splice(0)) resolve();
    });
  }

  private async runUpdate(writer: StoreWriter): Promise<void> {
    const { root, index, backing, feed, vectors, services } = this;
    const { live, mayBeStored } = backing;
    const { pool, maxFiles, bytesPerThread } = services;
    const { signal } = this.lifetime;
    const isFirst = !this.isLoaded;
    const snapshot = isFirst ? await backing.readCache(currentFormat(this.encoding)) : undefined;
    const [force, served, startedAt] = [this.force, this.waiters.length, performance.now()];
    [this.isLoaded, this.force, this.progress] = [true, false, SCANNING];

    await feed.followGit();
    const paths = feed.take();
    const { encoding } = this;
    const format = currentFormat(encoding);
    const look = (known: SurveyOptions['known']): Promise<DiskChanges> =>
      survey(paths, { root, feed, known, format, force, maxFiles, signal });
    const found = isFirst ? await this.open(look, snapshot) : await look(live.index.tracked);
    const hadFiles = live.index.tracked.size + found.removed.length > 0;
    const progress = (current: Progress): void => {
      this.progress = current;
    };
    const sources = mayBeStored ? { backing, mayBorrow: isFirst && !hadFiles } : {};
    const options = { root, live, format, encoding, pool, bytesPerThread, writer, force, signal, progress, ...sources };
    const { changed, parsed } = await update(found, options);
    this.filesParsed += parsed;
    // Those who began to wait during this update are served too, unless it missed something.
    for (const resolve of this.waiters.splice(0, feed.isEmpty ? this.waiters.length : served)) resolve();
    this.progress = this.waiters.length > 0 ? SCANNING : undefined;

    await writer.finish();
    await backing.noteStored(format, writer.missed);
    for (const path of writer.missed) feed.add(path);
    const churn = changed.length + found.removed.length;
    if (isFirst || churn >= BULK_FILES) await (await backing.stored()).files.expireSpares(format);
    const files = changed.flatMap((path) => index.file(path) ?? []);
    await vectors.adopt(files);
    vectors.enqueue(isFirst ? index.files() : files);
    // A cache may be older than some of the stored vectors.
    if (isFirst && backing.isFromCache) vectors.adoptQueued();
    if (isFirst) void backing.save(false);
    if (isFirst && parsed === 0) void pool.prepareFor(root, index.files());
    // Withheld files come back once the rules are mended, and will want their vectors.
    if (hadFiles && !feed.gaps.withholds) services.onChurn(churn);
    if (churn > 0 && paths.has('')) {
      const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
      services.log.info(`Indexed ${root} in ${seconds} s: ${parsed} parsed, ${found.removed.length} removed`);
    }
  }

  /** Fills the index from its cache or else from the store, and returns how the disk differs. */
  private async open(
    look: (known: SurveyOptions['known']) => Promise<DiskChanges>,
    snapshot?: Snapshot,
  ): Promise<DiskChanges> {
    const { backing, feed, vectors, index } = this;
    if (snapshot) {
      // The disk is scanned while the database starts.
      const [found, stored] = await Promise.all([look(snapshot.state.index.tracked), backing.stored()]);
      if (await backing.restore(snapshot, found.removed)) {
        if (stored.vectors.hasHelpers) await vectors.adopt(index.files());
        return found;
      }
    }
    this.progress = LOADING;
    const barred = await backing.load(currentFormat(this.encoding), feed.rules, this.lifetime.signal);
    await vectors.adopt(index.files());
    this.progress = SCANNING;
    const { suspects, removed } = await look(backing.live.index.tracked);
    const present = new Set(barred.length > 0 ? suspects : []);
    return { suspects, removed: removed.concat(barred.filter((path) => !present.has(path))) };
  }
}
