import { pacer } from '../common/async.js';
import { batches } from '../common/collections.js';
import type { Progress } from '../common/progress.js';
import { isTestPath } from '../model/file-roles.js';
import type { CodeFiles, FileRecord } from '../store/code/code-files.js';
import type { LiveIndex } from './live-index.js';
import { grammarFor, grammarsFingerprint } from './parse/languages.js';
import type { ParserPool } from './read/pool.js';
import type { ReadResult } from './read/worker.js';
import { packBound, unpackBound } from './resolve/bound-file.js';
import type { StoreWriter } from './store-writer.js';
import type { DiskChanges } from './survey.js';
import type { IgnoreRules } from './walk/ignore-rules.js';

/** Raise it when chunks, terms, digests, skip rules, masking or binding change: files of another format are parsed again. */
const FORMAT_VERSION = 2;
const USES_PER_QUERY = 40;
/** Files are being stored meanwhile, and the database gets its next statement only between two slices. */
const BINDING_SLICE_MS = 1;

export function currentFormat(encoding: string): string {
  return `${FORMAT_VERSION} ${grammarsFingerprint()} ${encoding}`;
}

export interface UpdateOptions {
  root: string;
  live: LiveIndex;
  format: string;
  encoding: string;
  pool: ParserPool;
  writer: StoreWriter;
  storedFiles(): Promise<CodeFiles>;
  /** Parse files even if they are unchanged. */
  force: boolean;
  signal: AbortSignal;
  progress(progress: Progress): void;
}

interface LoadOptions {
  /** Without current edges, the next update binds every file. */
  edgesCurrent: boolean;
  format: string;
  rules: IgnoreRules;
  signal: AbortSignal;
}

/** Fills an empty index from the store, and returns the files that the rules kept out of it. */
export async function load(live: LiveIndex, stored: CodeFiles, options: LoadOptions): Promise<string[]> {
  const { edgesCurrent, format, rules, signal } = options;
  const barred: string[] = [];
  const pace = pacer();
  for await (const file of stored.files()) {
    signal.throwIfAborted();
    // Git is asked only about a file that looks ignored, since it may track it.
    if (rules.reasonToIgnore(file.path, false)) {
      const steps = file.path.split('/');
      for (const depth of steps.keys()) await rules.enter(steps.slice(0, depth).join('/'));
    }
    if (rules.reasonToIgnore(file.path, false)) barred.push(file.path);
    // A file of another format is searched until it has been parsed again, but the binder could misread it.
    else live.put(file.format === format ? file : { ...file, surface: null });
    await pace();
  }
  live.forgetChanges();
  if (!edgesCurrent || barred.length > 0) return barred;
  for await (const { path, bound } of stored.edges()) {
    signal.throwIfAborted();
    live.setBound(path, unpackBound(bound));
    await pace();
  }
  return barred;
}

/** Brings the index in memory up to date with a survey, and queues the same changes for the store. Returns the files parsed. */
export async function update({ suspects, removed }: DiskChanges, options: UpdateOptions): Promise<string[]> {
  const { live, writer } = options;
  const pace = pacer();
  for (const path of removed) {
    live.remove(path);
    writer.add('removed', path);
    await pace();
  }
  const parsed = await readAll(suspects, options);
  writer.endHeadStart();
  const paths = [...parsed.keys()];
  await bindAffected(parsed, options);
  await live.linker.link();
  return paths;
}

/** Returns the raw references of each file that had changed. */
async function readAll(suspects: string[], options: UpdateOptions): Promise<Map<string, string | null>> {
  const { root, live, format, encoding, pool, writer, force, signal, progress } = options;
  const parsed = new Map<string, string | null>();
  const take = (path: string, result: ReadResult): void => {
    const known = live.index.file(path);
    if (result.outcome === 'read') {
      const { uses, digests: _digests, vectorKeys: _vectorKeys, ...stored } = result.record;
      live.put(stored);
      parsed.set(path, uses);
      writer.add('written', result.record, sizeOf(result.record));
    } else if (known && result.outcome === 'gone') {
      live.remove(path);
      writer.add('removed', path);
    } else if (known && result.outcome === 'unchanged') {
      // A file that was written just now has no stamp, before or after.
      if (known.stamp === result.stamp && known.modifiedAt === result.modifiedAt) return;
      const times = { stamp: result.stamp, modifiedAt: result.modifiedAt };
      Object.assign(known, times);
      writer.add('touched', { path, ...times });
    }
  };

  // Source comes first, since a search during the first pass answers from what there is.
  const urgency = (path: string): number => (isTestPath(path) ? 2 : grammarFor(path) ? 0 : 1);
  const queue = [0, 1, 2].flatMap((level) => suspects.filter((path) => urgency(path) === level)).values();
  let done = 0;
  const lane = async (): Promise<void> => {
    for (const path of queue) {
      signal.throwIfAborted();
      const known = live.index.file(path);
      const knownHash = !force && known?.format === format ? known.contentHash : undefined;
      take(path, await pool.read({ root, path, format, encoding, knownHash }, signal));
      progress({ phase: 'Parsing', done: ++done, total: suspects.length });
    }
  };
  // No lane may outlive a failed update: it would go on changing the index.
  const lanes = await Promise.allSettled(Array.from({ length: pool.threads + 1 }, lane));
  for (const ended of lanes) if (ended.status === 'rejected') throw ended.reason;
  return parsed;
}

async function bindAffected(parsed: Map<string, string | null>, options: UpdateOptions): Promise<void> {
  const { live, writer, storedFiles, signal, progress } = options;
  const pace = pacer(BINDING_SLICE_MS);
  const paths = await live.takeFilesToBind();
  let done = 0;
  for (const group of batches(paths, USES_PER_QUERY)) {
    const unchanged = group.filter((path) => !parsed.has(path));
    const stored = unchanged.length > 0 ? await (await storedFiles()).column('uses', unchanged) : undefined;
    for (const path of group) {
      signal.throwIfAborted();
      const uses = parsed.get(path) ?? stored?.get(path);
      if (!uses) continue;
      const bound = packBound(await live.bind(path, uses, pace));
      writer.add('bound', { path, bound }, bound.length);
      parsed.delete(path);
      await pace();
    }
    done += group.length;
    progress({ phase: 'Linking', done, total: paths.length });
  }
}

function sizeOf({ definitions, chunks, surface, uses, digests }: FileRecord): number {
  return definitions.length + chunks.length + (surface?.length ?? 0) + (uses?.length ?? 0) + digests.length;
}
