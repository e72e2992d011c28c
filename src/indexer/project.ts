import { setMaxListeners } from 'node:events';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Activity } from '../common/activity.js';
import { FoveaError } from '../common/errors.js';
import type { Log } from '../common/log.js';
import type { Progress } from '../common/progress.js';
import type { Embedder } from '../embedding-server/embedder.js';
import type { Definition } from '../model/code.js';
import { maskSource } from '../redaction/source.js';
import { CodeFiles } from '../store/code/code-files.js';
import type { CodeVectors } from '../store/code/code-vectors.js';
import { ProjectRows } from '../store/code/projects.js';
import { codeVectorsOn } from '../store/code/team-code-vectors.js';
import type { Store } from '../store/engine/store.js';
import { ChangeFeed } from './change-feed.js';
import type { CodeIndex, IndexedFile } from './index/code-index.js';
import type { EntryPoints } from './link/linker.js';
import { LiveIndex } from './live-index.js';
import type { ParserPool } from './read/pool.js';
import type { HeldLines } from './read/scan.js';
import { readSourceFile } from './read/source-file.js';
import { StoreWriter } from './store-writer.js';
import { survey } from './survey.js';
import { currentFormat, load, update } from './update.js';
import { type Claims, VectorFiller } from './vector-filler.js';
import type { WatchFunction } from './walk/watcher.js';

/** What all projects share. */
export interface IndexerServices {
  homeDir: string;
  homeId: string;
  store: Store;
  embedder: Embedder;
  pool: ParserPool;
  claims: Claims;
  activity: Activity;
  log: Log;
  /** Told how many files an update replaced or removed. */
  onChurn(files: number): void;
  maxFiles: number;
  /** Whether teammates on a server may have the vectors of the code at a root. */
  isShared?(root: string): Promise<boolean>;
  startWatch?: WatchFunction;
}

interface Stored {
  files: CodeFiles;
  vectors: CodeVectors;
  edgesCurrent: boolean;
}

const SCANNING: Progress = { phase: 'Scanning', done: 0 };

/** One open worktree: loads its index, keeps it current, and fills in its vectors. Updates run one at a time. */
export class Project {
  readonly index: CodeIndex;
  readonly entryPoints: EntryPoints;
  readonly unparsed: ReadonlySet<string>;
  readonly feed: ChangeFeed;
  readonly vectors: VectorFiller;
  /** What the running update is doing. Undefined once its changes can be searched. */
  progress: Progress | undefined = { phase: 'Loading', done: 0 };
  /** Set when an update failed. What is in memory may then differ from the store, so the project must be reopened. */
  failure: { error: unknown; at: number } | undefined;
  lastUsedAt: number = Date.now();
  filesParsed = 0;
  private readonly live: LiveIndex;
  /** The files that had nothing to mask, with the encoding that they were read in. Replies spare them the search. */
  private readonly withoutSecrets = new WeakMap<IndexedFile, string>();
  private readonly lifetime = new AbortController();
  private registration: Promise<Stored> | undefined;
  private updating: Promise<void> | undefined;
  private round: Promise<void> | undefined;
  private readonly waiters: (() => void)[] = [];
  private isLoaded = false;
  private force = false;

  /** `predecessor` ends when an earlier project at this root has stopped writing to the store. */
  constructor(
    readonly root: string,
    private readonly services: IndexerServices,
    private readonly predecessor?: Promise<unknown>,
  ) {
    const { homeDir, embedder, claims, activity, log, startWatch } = services;
    const live = new LiveIndex(basename(root));
    setMaxListeners(0, this.lifetime.signal);
    this.live = live;
    this.index = live.index;
    this.entryPoints = live.linker;
    this.unparsed = live.unparsed;
    this.feed = new ChangeFeed(root, homeDir, () => this.kick(), startWatch);
    const stored = (): Promise<Stored> => this.stored();
    this.vectors = new VectorFiller({ live, embedder, stored, claims, activity, log, signal: this.lifetime.signal });
    this.kick();
  }

  get isBusy(): boolean {
    return this.updating !== undefined;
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
    return (await this.stored()).vectors.similarities(query, keys);
  }

  async close(): Promise<void> {
    this.stop(new FoveaError('unavailable', `The index of ${this.root} was closed.`));
    await this.updating;
    await this.predecessor;
  }

  private stop(error: unknown): void {
    this.failure ??= { error, at: performance.now() };
    this.lifetime.abort(error);
    this.feed.close();
  }

  private stored(): Promise<Stored> {
    this.registration ??= this.register();
    return this.registration;
  }

  private async register(): Promise<Stored> {
    const { store, homeId, embedder } = this.services;
    await this.predecessor;
    const db = await store.open();
    const { id, edgesCurrent } = await new ProjectRows(db, homeId).register(this.root);
    const vectors = await codeVectorsOn(db, embedder.modelId, () => this.services.isShared?.(this.root));
    return { files: new CodeFiles(db, id), vectors, edgesCurrent };
  }

  private kick(): void {
    if (this.updating || this.failure || this.feed.isEmpty) return;
    this.updating = this.services.activity.during(async () => {
      const { signal } = this.lifetime;
      while (!this.feed.isEmpty && !this.failure) {
        const writer = new StoreWriter(() => this.storedFiles(), signal);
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
      for (const resolve of this.waiters.splice(0)) resolve();
    });
  }

  private async runUpdate(writer: StoreWriter): Promise<void> {
    const { root, live, feed, services } = this;
    const { pool, maxFiles } = services;
    const { signal } = this.lifetime;
    const known = live.index.tracked;
    const isFirst = !this.isLoaded;
    const barred = isFirst ? await this.loadStored() : [];
    const [force, served, hadFiles, startedAt] = [this.force, this.waiters.length, known.size > 0, performance.now()];
    this.force = false;
    this.progress = SCANNING;

    await feed.followGit();
    const paths = feed.take();
    const { rules, watcher, gaps } = feed;
    const { encoding } = this;
    const format = currentFormat(encoding);
    const onIgnoredFolder = (folder: string): void => feed.noteIgnored(folder);
    const found = await survey(paths, {
      root,
      rules,
      watcher,
      gaps,
      onIgnoredFolder,
      known,
      format,
      force,
      maxFiles,
      signal,
    });
    if (paths.has('')) feed.scanned(performance.now() - startedAt);
    const suspects = new Set(barred.length > 0 ? found.suspects : []);
    for (const path of barred) if (!suspects.has(path)) found.removed.push(path);
    const storedFiles = (): Promise<CodeFiles> => this.storedFiles();
    const progress = (current: Progress): void => {
      this.progress = current;
    };
    const parsed = await update(found, {
      root,
      live,
      format,
      encoding,
      pool,
      writer,
      storedFiles,
      force,
      signal,
      progress,
    });
    this.filesParsed += parsed.length;
    // Those who began to wait during this update are served too, unless it missed something.
    for (const resolve of this.waiters.splice(0, feed.isEmpty ? this.waiters.length : served)) resolve();
    this.progress = this.waiters.length > 0 ? SCANNING : undefined;

    await writer.finish();
    if (isFirst) await this.stored();
    const changed = parsed.flatMap((path) => known.get(path) ?? []);
    await this.vectors.adopt(changed);
    this.vectors.enqueue(isFirst ? [...known.values()] : changed);
    if (isFirst && hadFiles) void pool.prepareFor(root, known.values());
    const churn = parsed.length + found.removed.length;
    // Withheld files come back once the rules are mended, and will want their vectors.
    if (hadFiles && !gaps.withholds) services.onChurn(churn);
    if (churn > 0 && paths.has('')) {
      const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
      services.log.info(`Indexed ${root} in ${seconds} s: ${parsed.length} parsed, ${found.removed.length} removed`);
    }
  }

  private async storedFiles(): Promise<CodeFiles> {
    return (await this.stored()).files;
  }

  /** Returns the stored files that today's rules leave out. They are not loaded, so no early answer can show them. */
  private async loadStored(): Promise<string[]> {
    let barred: string[] = [];
    // Parsing need not wait for a database that is only now being created.
    if (!this.services.store.isNew || this.predecessor) {
      const { files, edgesCurrent } = await this.stored();
      const { feed, lifetime } = this;
      const format = currentFormat(this.encoding);
      barred = await load(this.live, files, { edgesCurrent, format, rules: feed.rules, signal: lifetime.signal });
      await this.vectors.adopt(this.index.files());
    }
    this.isLoaded = true;
    return barred;
  }
}
