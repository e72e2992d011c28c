// The embedded database never syncs its files, so every start checks it against the journal, which takes seconds when
// it is large. A seal shows instead that it was closed cleanly, reached the disk, and has not been touched since.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const sealPathOf = (folder: string): string => `${folder}.seal`;

function pathsIn(folder: string): string[] {
  return (readdirSync(folder, { recursive: true }) as string[]).sort().map((path) => join(folder, path));
}

function fingerprintOf(folder: string): string {
  const hash = createHash('sha256');
  for (const path of pathsIn(folder)) {
    const { size, mtimeMs, ctimeMs, ino } = statSync(path);
    hash.update(`${path} ${size} ${mtimeMs} ${ctimeMs} ${ino}\n`);
  }
  return hash.digest('hex');
}

/** Seals a closed database with a note for the next start. It gives up at `deadline`. */
export async function seal(folder: string, note: string, deadline: number): Promise<void> {
  for (const path of pathsIn(folder)) {
    if (performance.now() > deadline) return;
    const isFolder = statSync(path).isDirectory();
    // Windows cannot open a folder, and syncs only what is open for writing.
    if (isFolder && process.platform === 'win32') continue;
    const file = await open(path, isFolder ? 'r' : 'r+');
    await file.sync().finally(() => file.close());
  }
  await writeFile(sealPathOf(folder), JSON.stringify({ fingerprint: fingerprintOf(folder), note }), { mode: 0o600 });
}

/** Removes the seal, and returns its note if the folder is still as it was sealed. */
export function breakSeal(folder: string): string | undefined {
  try {
    const { fingerprint, note } = JSON.parse(readFileSync(sealPathOf(folder), 'utf8'));
    rmSync(sealPathOf(folder));
    return fingerprint === fingerprintOf(folder) ? note : undefined;
  } catch {
    return undefined;
  }
}
