import { join } from 'node:path';
import { pacer } from '../common/async.js';
import { isTestPath } from '../model/file-roles.js';
import { BINDING_SLICE_MS } from './bind/bindings.js';
import { Intake, type UpdateOptions } from './intake.js';
import { grammarFor, grammarsFingerprint } from './parse/languages.js';
import { reuse } from './reuse.js';
import type { DiskChanges } from './survey.js';
import { entryType } from './walk/walk.js';

/** Raise it when chunks, terms, digests, skip rules, masking or binding change: files of another format are parsed again. */
const FORMAT_VERSION = 2;
/** An update of this many files is likely to be a checkout. For fewer, parsing is as quick as looking for records. */
export const BULK_FILES = 20;
export const LINKING = 'Linking';

let fingerprint: string | undefined;

export function currentFormat(encoding: string): string {
  fingerprint ??= grammarsFingerprint();
  return `${FORMAT_VERSION} ${fingerprint} ${encoding}`;
}

/** Brings the index up to date with a survey, and queues the same changes for the store. */
export async function update(changes: DiskChanges, options: UpdateOptions): Promise<Intake> {
  const { suspects, removed } = changes;
  const { live, writer, force } = options;
  const intake = new Intake(live, writer);
  const pace = pacer();
  const spared = sparedBy(changes, options);
  writer.isSpared = (path) => spared.has(path);
  for (const path of removed) await intake.remove(path).then(pace);
  await parseAll(
    force || suspects.length < BULK_FILES ? suspects : await reuse(suspects, intake, options),
    intake,
    options,
  );
  writer.endHeadStart();
  await bindAffected(options);
  await live.linker.link();
  return intake;
}

/** What a checkout replaces may soon be back. What was edited away, is ignored now, or was masked by older rules must go. */
function sparedBy({ suspects, removed }: DiskChanges, { root, live, format, force }: UpdateOptions): Set<string> {
  if (force || suspects.length + removed.length < BULK_FILES) return new Set();
  const gone = removed.filter((path) => !entryType(join(root, path)));
  return new Set([...suspects, ...gone].filter((path) => live.index.file(path)?.format === format));
}

async function parseAll(paths: string[], intake: Intake, options: UpdateOptions): Promise<void> {
  const { root, live, format, encoding, pool, force, signal, progress } = options;
  // Source comes first, since a search during the first pass answers from what there is.
  const urgency = (path: string): number => (isTestPath(path) ? 2 : grammarFor(path) ? 0 : 1);
  const queue = [0, 1, 2].flatMap((level) => paths.filter((path) => urgency(path) === level)).values();
  let done = 0;
  const lane = async (): Promise<void> => {
    for (const path of queue) {
      signal.throwIfAborted();
      const known = live.index.file(path);
      const knownHash = !force && known?.format === format ? known.contentHash : undefined;
      const result = await pool.read({ root, path, format, encoding, knownHash }, signal);
      if (result.outcome === 'read') await intake.takeNew(result.record, result.offer);
      else if (result.outcome === 'unchanged') intake.touch(path, result);
      else if (known || live.bindings.has(path)) await intake.remove(path);
      progress({ phase: 'Parsing', done: ++done, total: paths.length });
    }
  };
  // No lane may outlive a failed update: it would go on changing the index.
  const lanes = await Promise.allSettled(Array.from({ length: pool.threads + 1 }, lane));
  for (const ended of lanes) if (ended.status === 'rejected') throw ended.reason;
}

async function bindAffected(options: UpdateOptions): Promise<void> {
  const { live, writer, pool, bytesPerThread, signal, progress } = options;
  const pace = pacer(BINDING_SLICE_MS);
  const paths = await live.bindings.takeFilesToBind();
  writer.unbind(paths);
  let done = 0;
  if (paths.length > 0) progress({ phase: LINKING, done, total: paths.length });
  for await (const record of live.bindings.bind(paths, { maxThreads: pool.threads, bytesPerThread, signal })) {
    signal.throwIfAborted();
    live.setBound(record);
    writer.add('bound', record, record.bound.length);
    if (++done < paths.length) progress({ phase: LINKING, done, total: paths.length });
    await writer.room();
    await pace();
  }
}
