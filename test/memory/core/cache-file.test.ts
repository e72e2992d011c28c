import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { MemoryIndex } from '../../../src/memory/core/memory-index.js';
import { MemoryHarness } from '../harness.js';

const COUNT = 1100;
let fovea;
let cachePath;

beforeAll(async () => {
  fovea = await MemoryHarness.create('embedded', { embedding: false });
  cachePath = join(fovea.home.dir, 'memories.cache');
  const turn = (n) => ({ memoryType: 'episodic', sessionId: 's', speaker: 'Ada', role: 'user', order: n });
  await fovea.bulk(
    Array.from({ length: COUNT }, (_, n) => ({
      content: `Invoice number${n} is kept in shelf${n % 7}.`,
      tags: [`tag${n % 5}`],
      ...(n < 4 && turn(n)),
    })),
  );
  const { id } = await fovea.capture('It is edited, which leaves a hole.');
  await fovea.call('memory_update', { memoryId: id, importance: 'high' });
});
afterEach(() => void vi.restoreAllMocks());
afterAll(() => fovea.dispose());

async function answers() {
  const asked = [{ query: 'number77 shelf3' }, { query: 'invoice', filter: 'tag:tag2' }, { query: 'Ada number2' }, {}];
  const replies = [];
  for (const args of asked) replies.push(await fovea.call('memory_recall', args));
  return replies.map(({ total, results }) => [total, results.map(({ id }) => id)]);
}

/** Returns how many memories the new start read from the store. */
async function restart(meanwhile) {
  const reading = vi.spyOn(MemoryIndex.prototype, 'set');
  await fovea.memories.sync();
  reading.mockClear();
  await fovea.restart(meanwhile);
  await fovea.memories.sync();
  return reading.mock.calls.length;
}

it('a start after a clean stop reads no memory from the store, and answers as before', async () => {
  const before = await answers();
  expect(await restart(() => expect(statSync(cachePath).mode & 0o77).toBe(0))).toBe(0);
  expect(await answers()).toEqual(before);
  expect(fovea.memories.cache.index.sessionCount).toBe(1);
  expect(existsSync(cachePath)).toBe(false);
});

it('it takes in later writes, and keeps no word of an erased memory', async () => {
  await restart();
  const { id } = await fovea.capture('The word quokka is here.');
  expect((await fovea.call('memory_recall', { query: 'quokka' })).results).toMatchObject([{ id }]);
  await fovea.call('memory_delete', { memoryId: id, hard: true });
  const holdsIt = () => ['utf8', 'utf16le'].some((encoding) => readFileSync(cachePath).includes('quokka', 0, encoding));
  expect(await restart(() => expect(holdsIt()).toBe(false))).toBe(0);
  expect((await fovea.call('memory_recall', { query: 'quokka' })).total).toBe(0);
});

it('a damaged cache is passed over', async () => {
  const before = await answers();
  expect(await restart(() => writeFileSync(cachePath, readFileSync(cachePath).fill(7, 5000, 5010)))).toBe(COUNT + 1);
  expect(await answers()).toEqual(before);
});

it('a store that lost its rows after the stop is still mended', async () => {
  const [{ file }] = await (await fovea.handle.store.open()).query(`select pg_relation_filepath('memories') as file`);
  const table = join(fovea.handle.options.folder, file);
  expect(await restart(() => writeFileSync(table, Buffer.alloc(statSync(table).size)))).toBe(COUNT + 1);
  expect((await fovea.call('memory_recall', { query: 'number77' })).notes.join()).toContain('had lost');
});

it('a journal that was replaced after the stop is still checked', async () => {
  copyFileSync(fovea.journalPath, `${fovea.journalPath}.backup`);
  await fovea.capture('Written after the backup.');
  expect(await restart(() => copyFileSync(`${fovea.journalPath}.backup`, fovea.journalPath))).toBe(COUNT + 2);
  expect(readFileSync(fovea.journalPath, 'utf8')).toContain('Written after the backup.');
});
