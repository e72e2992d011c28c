import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { packagePath } from '../common/package.js';

/** An empty database made at build time. Unpacking it is five times faster than running initdb. */
export const TEMPLATE_PATH: string = packagePath('dist/store/template.tar.gz');

const SETTINGS = [
  // The operating system's cache does the rest, and gives its memory back.
  'shared_buffers=16MB',
  // Bounds the replay after a crash, and the disk that the log takes.
  'max_wal_size=32MB',
  'wal_level=minimal',
  'max_wal_senders=0',
];

const OPTIONS = {
  extensions: { vector },
  startParams: [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ['-c', setting])],
};

export async function openPglite(folder: string): Promise<PGlite> {
  if (existsSync(folder)) return PGlite.create(folder, OPTIONS);
  // Unpacked under another name, so that a kill leaves either no store or a whole one.
  const staging = `${folder}.new`;
  rmSync(staging, { recursive: true, force: true });
  const loadDataDir = new Blob([readFileSync(TEMPLATE_PATH)]);
  await (await PGlite.create(staging, { ...OPTIONS, loadDataDir })).close();
  renameSync(staging, folder);
  return PGlite.create(folder, OPTIONS);
}

export async function buildTemplate(): Promise<Buffer> {
  const pglite = await PGlite.create({ ...OPTIONS, initDbStartParams: ['--wal-segsize=1'] });
  await pglite.exec('create extension vector; update pg_database set datistemplate = false');
  for (const unused of ['template0', 'template1']) await pglite.exec(`drop database ${unused}`);
  const dump = await pglite.dumpDataDir('gzip', true);
  await pglite.close();
  return Buffer.from(await dump.arrayBuffer());
}
