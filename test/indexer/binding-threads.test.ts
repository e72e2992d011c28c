import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { DamagedCache } from '../../src/indexer/index/damaged-cache.js';
import { RecordFile } from '../../src/indexer/index/record-file.js';
import { LiveIndex } from '../../src/indexer/live-index.js';
import read from '../../src/indexer/read/worker.js';
import { Binder } from '../../src/indexer/resolve/binder.js';
import { writeFiles } from '../support/sandbox.js';
import { readFixture } from './parse/fixtures.js';
import { chain, useWorkbench } from './workbench.js';

const bench = useWorkbench();
const FILES = { ...readFixture('go'), ...readFixture('ruby'), ...readFixture('typescript'), ...chain(30) };
const { signal } = new AbortController();

afterEach(() => void vi.restoreAllMocks());

async function indexOf(recordsPath) {
  const root = bench.folder(FILES);
  const live = new LiveIndex('app', new RecordFile(recordsPath(root), () => undefined), () => undefined);
  for (const path of Object.keys(FILES)) await live.put((await read({ root, path, format: '' })).record);
  return live;
}

async function bindAll({ bindings }, options) {
  const records = [];
  for await (const record of bindings.bind(await bindings.takeFilesToBind(), { signal, ...options }))
    records.push(record);
  return records;
}

it.each([
  ['on disk', (root) => `${root}.records`],
  ['that could not be written', (root) => join(root, 'p0/step0.ts/records')],
])('threads bind records %s as this one does', async (_, recordsPath) => {
  const live = await indexOf(recordsPath);
  const here = await bindAll(live, { maxThreads: 0 });
  const bindingHere = vi.spyOn(Binder.prototype, 'bindInSteps');
  expect(await bindAll(live, { maxThreads: 2, bytesPerThread: 1 })).toEqual(here);
  expect(here.length).toBeGreaterThan(30);
  expect(bindingHere).not.toHaveBeenCalled();
  live.records.close();
});

it('a damaged record that a thread meets is reported as damage', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'fovea-'));
  const live = await indexOf(() => join(folder, 'records'));
  const fd = openSync(join(folder, 'records'), 'r+');
  writeSync(fd, 'x', live.bindings.state.files.get('p0/step20.ts').uses.offset);
  closeSync(fd);
  await expect(bindAll(live, { maxThreads: 2, bytesPerThread: 1 })).rejects.toThrow(DamagedCache);
  live.records.close();
  rmSync(folder, { recursive: true });
});

it('a project that threads bind equals a fresh one, after edits too', async () => {
  const project = await bench.open(bench.folder(FILES), { bytesPerThread: 1 });
  await bench.expectLikeFresh(project);
  writeFiles(project.root, {
    'p0/step5.ts': 'export function other() {}\n',
    'p0/new.ts': 'export function step5() {}\n',
  });
  await bench.expectLikeFresh(project);
});
