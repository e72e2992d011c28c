// Before many files are parsed, finds those whose records exist already: in this index, in a sibling's, or in the store.
import { pacer, readingAhead } from '../common/async.js';
import { batches } from '../common/collections.js';
import { UNPARSED_REMARK } from './index/limits.js';
import type { Intake, UpdateOptions } from './intake.js';
import { type Probed, skippedRecord } from './read/probe.js';

const FILES_PER_PROBE = 200;
const RECORDS_PER_QUERY = 100;

/** Returns the paths that are left to parse. */
export async function reuse(suspects: string[], intake: Intake, options: UpdateOptions): Promise<string[]> {
  const { root, live, format, encoding, pool, signal } = options;
  const pace = pacer();
  const probes = [...batches(suspects, FILES_PER_PROBE)].map((paths) =>
    pool.probe({ root, paths, format, encoding }, signal),
  );
  const probed = await Promise.all(probes).catch(() => undefined);
  if (!probed) return suspects;
  const versions = new Map(probed.flat().map((version) => [version.path, version]));
  const isIndexed = ({ path, contentHash }: Probed): boolean => {
    const known = live.index.file(path);
    return known?.contentHash === contentHash && known.format === format;
  };

  const donor = options.mayBorrow && (await options.backing?.borrow([...versions.values()], format));
  if (donor) {
    // What only the other project has must show in no answer, so it goes before anything is awaited.
    const foreign = [...live.index.tracked.keys()].filter((path) => {
      const version = versions.get(path);
      return !version || !isIndexed(version) || live.unparsed.has(path);
    });
    for (const path of foreign) live.hide(path);
    for (const path of foreign) if (!versions.has(path)) await live.remove(path).then(pace);
  }

  const differing: Probed[] = [];
  for (const path of suspects) {
    signal.throwIfAborted();
    const version = versions.get(path);
    if (!version) {
      if (live.index.file(path)) await intake.remove(path);
    } else if (isIndexed(version)) {
      if (donor) intake.keepBorrowed(version, donor);
      else intake.touch(path, version);
    } else if (version.skipReason) await intake.takeNew(skippedRecord(version, version.skipReason));
    else differing.push(version);
    await pace();
  }
  return takeFromStore(differing, intake, options);
}

async function takeFromStore(versions: Probed[], intake: Intake, options: UpdateOptions): Promise<string[]> {
  const { backing, signal, progress } = options;
  const left = new Set(versions.map(({ path }) => path));
  const files = (await backing?.stored())?.files;
  if (!files) return [...left];
  const pace = pacer();
  for await (const [, records] of readingAhead(batches(versions, RECORDS_PER_QUERY), (some) => files.recordsOf(some))) {
    for (const record of records) {
      signal.throwIfAborted();
      // A parse that timed out on a busy machine deserves another try.
      if (record.remark?.includes(UNPARSED_REMARK)) continue;
      await intake.takeStored(record);
      left.delete(record.path);
      progress({ phase: 'Loading', done: versions.length - left.size, total: versions.length });
      await pace();
    }
  }
  return [...left];
}
