import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../../src/common/package.js';
import { filesOf } from '../../indexer/resolve/project.js';
import { remove, settle, useWorkbench } from '../../indexer/workbench.js';
import { writeFiles } from '../../support/sandbox.js';

const bench = useWorkbench();

/** A view or a trace waits only so long for indexing. */
async function indexed(files) {
  const root = bench.folder(files);
  await bench.call(root, 'index_project');
  return root;
}

const FIXTURES = packagePath('test/fixtures/entries');

test.each(readdirSync(FIXTURES).filter((name) => name.endsWith('.txt')))('entry points in %s', async (name) => {
  const root = await indexed(filesOf(readFileSync(`${FIXTURES}/${name}`, 'utf8')));
  const { entries } = await bench.call(root, 'code_map', { view: 'entries' });
  const lines = entries.map(({ path, label, handlers, callers }) => {
    const runs = handlers.map(({ qualifiedName }) => ` -> ${qualifiedName}`).join('');
    return `${path}: ${label}${runs}${callers > 0 ? ` (called ${callers})` : ''}\n`;
  });
  await expect(lines.join('')).toMatchFileSnapshot(`${FIXTURES}/${name.replace('.txt', '.found')}`);
});

const SHOP = filesOf(`
  --- app.ts
  import express from 'express';
  import { carts } from './carts.js';
  export const app = express();
  app.use('/api/carts', carts);
  --- carts.ts
  import { Router } from 'express';
  import { bus, EMPTIED } from './bus.js';
  export const carts = Router();
  export function empty(id: string) {}
  export function show() {}
  carts.get('/:id', show);
  carts.get('/latest', show);
  carts.post('/:id/empty', (req, res) => {
    empty(req.params.id);
    bus.emit(EMPTIED);
    res.emit('error');
  });
  --- bus.ts
  export const EMPTIED = 'cart.emptied';
  export const bus = new EventEmitter();
  function restock() {}
  bus.on('cart.emptied', () => restock());
  bus.on('error', () => restock());
  --- web/client.ts
  export const load = (id) => fetch(\`/api/carts/\${id}?full=1\`);
  export const latest = () => api.get('/carts/latest');
  export const clear = (id) => fetch(BASE + '/api/carts/' + id + '/empty', { method: 'POST' });
  export const wrongMethod = () => fetch('/api/carts/1/empty');
  export const otherHost = () => fetch('https://example.com/api/carts/1');
  --- test/carts.test.ts
  app.get('/only-in-a-test', () => {});
  it('empties', () => request(server).post('/api/carts/7/empty'));
`);

const callersOf = async (root, symbol, args = {}) => {
  const { edges } = await bench.call(root, 'trace_code', { symbol, ...args });
  return edges.map(({ from }) => from.qualifiedName);
};

test('entry points are callers, and are called by requests and emits', async () => {
  const root = await indexed(SHOP);
  expect(await callersOf(root, 'empty')).toEqual(['POST /api/carts/:id/empty']);
  expect(await callersOf(root, 'show', { direction: 'references' })).toEqual([
    'GET /api/carts/:id',
    'GET /api/carts/latest',
  ]);
  expect(await callersOf(root, 'on cart.emptied')).toEqual(['POST /api/carts/:id/empty']);
  expect(await callersOf(root, 'POST /api/carts/:id/empty')).toEqual(['clear', 'test/carts.test.ts']);
  expect(await callersOf(root, '/api/carts/42')).toEqual(['load']);
  expect(await callersOf(root, 'GET /api/carts/latest')).toEqual(['latest']);
  const { edges } = await bench.call(root, 'trace_code', { symbol: 'clear', to: 'restock' });
  expect(edges.map(({ to }) => to.qualifiedName)).toEqual(['POST /api/carts/:id/empty', 'on cart.emptied', 'restock']);

  const page = await bench.call(root, 'code_map', { view: 'entries', query: 'get', limit: 1 });
  expect(page).toMatchObject({ total: 2, nextOffset: 1, entries: [{ label: 'GET /api/carts/:id', callers: 1 }] });
});

test('names and links follow edits to other files, and survive a restart', async () => {
  const root = bench.folder(SHOP);
  let project = await bench.open(root);
  const labels = async () => (await settle(project)).entryPoints.all.flatMap(({ labels }) => labels);
  const edits = [
    [() => writeFiles(root, { 'app.ts': SHOP['app.ts'].replace('/api/carts', '/v2') }), 'GET /v2/:id'],
    [() => writeFiles(root, { 'bus.ts': SHOP['bus.ts'].replace("= 'cart.", "= 'basket.") }), 'GET /v2/:id'],
    [() => remove(root, 'app.ts'), 'GET /:id'],
    [() => writeFiles(root, SHOP), 'GET /api/carts/:id'],
  ];
  for (const [edit, label] of edits) {
    edit();
    expect(await labels()).toContain(label);
    await bench.expectLikeFresh(project);
  }
  project = await bench.reopen(project);
  await bench.expectLikeFresh(project);
});

test('a controller that a route names in a string is linked once it exists', async () => {
  const root = bench.folder({
    'config/routes.rb': 'get "cart" => "carts#show"\n',
    'app/carts.rb': 'class Cart; end\n',
  });
  const project = await bench.open(root);
  writeFiles(root, { 'app/carts.rb': 'class CartsController\n  def show; end\nend\n' });
  await bench.expectLikeFresh(project);
  expect(project.entryPoints.all[0].handlers).toEqual([{ path: 'app/carts.rb', key: 'method CartsController.show' }]);
});

test('a file with entry points keeps its fields', async () => {
  const root = await indexed({
    'app.py':
      '@app.get("/")\ndef home(): return Cart().items\nclass Cart:\n    owner = 1\n    items = 2\n    total = 3\n',
  });
  expect(await callersOf(root, 'Cart.items', { direction: 'references' })).toEqual(['home']);
});
