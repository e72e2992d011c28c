import { randomBytes } from 'node:crypto';
import { realpathSync, rmSync, statSync } from 'node:fs';
import { open, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Writes a file that only its owner can read. Until it is whole, an earlier file of that name stays as it was. */
export async function writePrivately(path: string, pieces: AsyncIterable<string | Uint8Array>): Promise<void> {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A pipe or a device must be written to, not replaced.
  if (existing && !existing.isFile()) return writeFile(path, pieces);
  const target = existing ? realpathSync(path) : path;
  const draft = join(dirname(target), `.${basename(target).slice(0, 60)}.${randomBytes(4).toString('hex')}.part`);
  const file = await open(draft, 'wx', 0o600);
  const onSignal = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, onSignal);
  try {
    await writeFile(file, pieces);
    await file.sync();
    await file.close();
    await rename(draft, target);
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
    await file.close();
    rmSync(draft, { force: true });
  }
}
