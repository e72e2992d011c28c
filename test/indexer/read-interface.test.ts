import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/common/package.js';
import { git, writeFiles } from '../support/sandbox.js';
import { remove, settle, useWorkbench } from './workbench.js';

const bench = useWorkbench();

/** An index that keeps nothing that it hands out, as one that reads from disk would. */
function copying(reader) {
  return new Proxy(reader, {
    get(target, name) {
      const member = target[name];
      if (typeof member === 'object') return copying(member);
      return typeof member === 'function' ? (...args) => structuredClone(member.apply(target, args)) : member;
    },
  });
}

const SHAPES = `export interface Shape { area(): number }
export class Square implements Shape {
  constructor(private side: number) {}
  area() { return power(this.side, 2); }
}
export class Tile extends Square {}
export function power(base: number, times: number): number { return times ? base * power(base, times - 1) : 1; }
export function floor(shape: Shape) { return shape.area() + new Tile(1).area(); }
`;

it('gives the same replies when every value that the index returns is a copy', async () => {
  const root = bench.folder({ 'src/shapes.ts': SHAPES });
  cpSync(packagePath('test/fixtures/shop'), root, { recursive: true });
  git(root, 'init', '-q');
  git(root, 'add', '.');
  git(root, 'commit', '-qm', 'Start');
  await settle(bench.services.projects.open(root));
  await bench.call(root, 'memory_capture', {
    content: 'The area is the side to a power.',
    anchors: ['Square', 'src/shapes.ts'],
  });
  writeFiles(root, { 'src/shapes.ts': SHAPES.replace('side, 2', 'side, 3') });
  remove(root, 'src/http/retry.ts');

  const symbols = [
    'power',
    'Square',
    'Square.area',
    'Square.constructor',
    'Tile.area',
    'src/shapes.ts',
    'close',
    'powr',
  ];
  const directions = ['callers', 'callees', 'references', 'impact', 'importers', 'imports', 'implementations'];
  const queries = ['area of a square', 'Square', '"this.side"', 'shapes.ts', 'invoiceTotal tax'];
  const calls = [
    ...queries.map((query) => ['find_code_pointers', { query, galleryMode: true, includeRecent: 2, explain: true }]),
    ...symbols.flatMap((symbol) => directions.map((direction) => ['trace_code', { symbol, direction, depth: 3 }])),
    ...[...symbols, 'src/shapes.ts:4', 'shapes.ts:area'].flatMap((drilldownID) =>
      ['ultra-wide', 'wide', 'close'].map((zoomLevel) => ['drill_down', { drilldownID, zoomLevel }]),
    ),
    ['trace_code', { symbol: 'floor', to: 'power' }],
    ['trace_code', { since: 'HEAD' }],
    ['code_map', { query: 'area' }],
    ['graph_page', {}],
    ['memory_recall', {}],
  ];
  const repliesWith = async (wrap) => {
    await bench.restartServices();
    const project = await settle(bench.services.projects.open(root));
    project.index = wrap(project.index);
    const replies = [];
    for (const [tool, args] of calls) replies.push({ ...(await bench.call(root, tool, args)), revision: 0 });
    return replies;
  };

  await settle(bench.services.projects.open(root));
  const expected = await repliesWith((index) => index);
  expect(expected.filter(({ error }) => error && error.code !== 'not_found')).toEqual([]);
  expect(expected.at(-1).results).toMatchObject([{ freshness: 'stale' }]);
  expect(await repliesWith(copying)).toEqual(expected);
});
