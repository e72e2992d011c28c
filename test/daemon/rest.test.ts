import { expect, it, vi } from 'vitest';
import { useWorkbench } from '../indexer/workbench.js';
import { eventually, writeFiles } from '../support/sandbox.js';

const bench = useWorkbench();

it('the model, the parsers and the database come back after a rest', async () => {
  const root = bench.folder({ 'a.js': 'function one() {}' });
  await bench.services.embedder.start();
  await bench.call(root, 'index_project');
  await bench.call(root, 'memory_capture', { content: 'Carts live in Valkey.' });
  const { pid } = bench.services.embedder.status();
  await eventually(async () => {
    await bench.running.rest.now();
    expect(bench.services.embedder.status()).toMatchObject({ state: 'idle', pid: null });
  });
  expect(() => process.kill(pid, 0)).toThrow();
  writeFiles(root, { 'a.js': 'function two() {}' });
  const [memories, code] = await Promise.all([
    bench.call(root, 'find_memory', { query: 'which database holds the shopping carts' }),
    bench
      .call(root, 'open_project', { wait: true })
      .then(() => bench.call(root, 'find_code_pointers', { query: 'two' })),
  ]);
  expect(memories).toMatchObject({ mode: 'hybrid', results: [{ content: 'Carts live in Valkey.' }] });
  expect(code.results[0].name).toBe('two');
});

it('a hook that finds the model gone goes by keyword', async () => {
  const root = bench.folder();
  await bench.call(root, 'memory_capture', { content: 'Refunds need a ledger entry.' });
  await eventually(async () => {
    await bench.services.embedder.release();
    expect(bench.services.embedder.status().pid).toBeNull();
  });
  await bench.call(root, 'hook', { ask: 'briefing', timeoutMs: 50 });
  expect(bench.services.embedder.status().timeouts).toBe(0);
  const { entries } = await bench.call(root, 'hook', {
    ask: 'prompt',
    prompt: 'do refunds need a ledger entry',
    timeoutMs: 50,
  });
  expect(JSON.stringify(entries)).toContain('Refunds need a ledger entry.');
  expect(bench.services.embedder.status().timeouts).toBeGreaterThan(0);
});

it('after a hook the database stays, and the model for a quarter of an hour', async () => {
  const { store, embedder, projects } = bench.services;
  const released = [vi.spyOn(projects, 'releaseParsers'), vi.spyOn(embedder, 'release'), vi.spyOn(store, 'release')];
  const counts = () => released.map(({ mock }) => mock.calls.length);
  await bench.call(bench.folder(), 'hook', { ask: 'briefing', timeoutMs: 50 });
  await bench.running.rest.now();
  expect(counts()).toEqual([1, 0, 0]);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 16 * 60_000 });
  await bench.running.rest.now().finally(() => vi.useRealTimers());
  expect(counts()).toEqual([2, 1, 0]);
  vi.restoreAllMocks();
});
