import { pacer } from '../../common/async.js';
import type { Definition } from '../../model/code.js';
import type { BoundRecord } from '../../store/code/code-files.js';
import type { RecordFile, Span } from '../index/record-file.js';
import { Binder } from '../resolve/binder.js';
import { ROOT_NAME_KEY } from '../resolve/symbols/dependency-keys.js';
import { boundRecordOf } from './bound-record.js';
import { StoredSymbols } from './stored-symbols.js';
import { type BindTask, BYTES_PER_THREAD, bindOnThreads } from './threads.js';

/** Files are being stored meanwhile, and the database gets its next statement only between two slices. */
export const BINDING_SLICE_MS = 1;

export interface BindingOptions {
  maxThreads: number;
  /** In place of the usual. */
  bytesPerThread?: number;
  signal: AbortSignal;
}

/** A file that has references. */
interface BindableFile {
  /** With its definitions' keys. */
  surface: Span;
  uses: Span;
  keys: Span;
  /** What its last binding relied on. Absent while it has to be bound. */
  reads?: Span;
  /** Of its stored edges. */
  digest?: string;
}

/** Knows which files must be bound, and binds them. The binder's input stays on disk until an edit needs it. */
export class Bindings {
  readonly state = { files: new Map<string, BindableFile>(), configs: new Map<string, Span>(), boundFiles: 0 };
  private binder: Binder | undefined;
  private waking: Promise<void> | undefined;
  private readonly symbols: StoredSymbols;
  private readonly reads = new Map<Span, Int32Array>();
  private readonly changedKeys = new Set<number>();

  constructor(
    private readonly rootName: string,
    private readonly records: RecordFile,
  ) {
    this.symbols = new StoredSymbols(records, (path) => this.state.files.get(path)?.surface);
  }

  /** Must precede `put` and `remove`. While no file is bound, no change can affect one, and the binder is not needed. */
  prepare(): Promise<void> | undefined {
    return this.binder || this.state.boundFiles === 0 ? undefined : this.wake();
  }

  put(
    path: string,
    { surface, uses }: { surface: string; uses: string },
    definitions: Definition[],
    keys: Int32Array,
  ): void {
    const { records, binder } = this;
    if (binder) this.note(binder.setFile(path, { definitions, surface: JSON.parse(surface) }));
    this.erase(path);
    const definitionKeys = definitions.map(({ key }) => key);
    this.state.files.set(path, {
      surface: records.write(StoredSymbols.recordOf(definitionKeys, surface)),
      uses: records.write(uses),
      keys: records.write(keys),
    });
  }

  remove(path: string): void {
    if (!this.state.files.has(path)) return;
    this.note(this.binder?.removeFile(path) ?? []);
    this.erase(path);
  }

  setConfig(path: string, text: string | undefined): void {
    const { configs } = this.state;
    this.note(this.binder?.setConfig(path, text) ?? []);
    this.records.erase(configs.get(path));
    if (text === undefined) configs.delete(path);
    else configs.set(path, this.records.write(text));
  }

  /** After taking over the index of a folder with another name. */
  noteRenamedRoot(): void {
    this.changedKeys.add(ROOT_NAME_KEY);
  }

  has(path: string): boolean {
    return this.state.files.has(path) || this.state.configs.has(path);
  }

  digestOf(path: string): string | undefined {
    return this.state.files.get(path)?.digest;
  }

  /** The files that are new or changed, or whose edges relied on something that has changed, since the last call. */
  async takeFilesToBind(): Promise<string[]> {
    const pace = pacer();
    const { changedKeys } = this;
    // Most keys are ruled out by a table of their low bits, which is several times faster than asking the set.
    const lowBits = new Uint8Array(2 ** 16);
    for (const key of changedKeys) lowBits[key & 0xffff] = 1;
    const isAffected = (reads: Int32Array): boolean => {
      for (const key of reads) if (lowBits[key & 0xffff] === 1 && changedKeys.has(key)) return true;
      return false;
    };
    const paths: string[] = [];
    for (const [path, { reads }] of this.state.files) {
      if (!reads || (changedKeys.size > 0 && isAffected(this.readsIn(reads)))) paths.push(path);
      await pace();
    }
    changedKeys.clear();
    // Neighbours look into the same files.
    return paths.sort();
  }

  /** Many files are bound on other threads. A few are bound on this one, whose binder is warm, in slices. */
  async *bind(paths: readonly string[], options: BindingOptions): AsyncGenerator<BoundRecord> {
    const { maxThreads, bytesPerThread = BYTES_PER_THREAD, signal } = options;
    if (paths.length === 0) return;
    await this.wake();
    const { rootName, records, symbols, state } = this;
    const binder = this.binder as Binder;
    const files: BindTask = paths.map((path) => [path, (state.files.get(path) as BindableFile).uses]);
    const bytes = files.reduce((sum, [, uses]) => sum + uses.length, 0);
    const threads = Math.min(maxThreads, Math.floor(bytes / bytesPerThread));
    let done = 0;
    if (threads > 0) {
      const surfaces = new Map([...state.files].map(([path, { surface }]) => [path, surface]));
      const setup = { rootName, fd: records.descriptor, tables: binder.sharedTables(), surfaces };
      try {
        for await (const record of bindOnThreads(setup, files, threads, signal)) {
          done++;
          yield record;
        }
      } catch {
        // Whatever stopped a thread, such as a damaged record, is met again below, where it is dealt with.
      }
    }
    const pace = pacer(BINDING_SLICE_MS);
    for (const [path, uses] of files.slice(done)) {
      signal.throwIfAborted();
      symbols.trim();
      const steps = binder.bindInSteps(path, JSON.parse(records.text(uses)));
      let step = steps.next();
      for (; !step.done; step = steps.next()) await pace();
      yield boundRecordOf(path, step.value);
    }
  }

  setBound(path: string, reads: readonly number[], digest: string): void {
    const file = this.state.files.get(path);
    if (!file) return;
    this.unbind(file);
    Object.assign(file, { reads: this.records.write(Int32Array.from(reads)), digest });
    this.state.boundFiles++;
  }

  /** Not during an update. */
  release(): void {
    [this.binder, this.waking] = [undefined, undefined];
    this.symbols.clear();
    this.reads.clear();
  }

  private wake(): Promise<void> {
    this.waking ??= this.loadBinder();
    return this.waking;
  }

  private async loadBinder(): Promise<void> {
    const { symbols, records, state } = this;
    const pace = pacer();
    const binder = new Binder(this.rootName, symbols);
    for (const [path, { keys }] of state.files) {
      binder.addFile(path, records.numbers(keys));
      await pace();
    }
    for (const [path, text] of state.configs) {
      binder.setConfig(path, records.text(text));
      await pace();
    }
    this.binder = binder;
  }

  private readsIn(span: Span): Int32Array {
    const reads = this.reads.get(span) ?? this.records.numbers(span);
    this.reads.set(span, reads);
    return reads;
  }

  private unbind(file: BindableFile): void {
    if (!file.reads) return;
    this.reads.delete(file.reads);
    this.records.erase(file.reads);
    this.state.boundFiles--;
  }

  private erase(path: string): void {
    const file = this.state.files.get(path);
    if (!file) return;
    this.unbind(file);
    for (const span of [file.surface, file.uses, file.keys]) this.records.erase(span);
    this.state.files.delete(path);
  }

  private note(keys: readonly number[]): void {
    for (const key of keys) this.changedKeys.add(key);
  }
}
