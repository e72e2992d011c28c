import { expect, it } from 'vitest';
import { git, writeFiles } from '../../support/sandbox.js';
import { names, sharedDaemon, sources } from './support.js';

const BASKET = `export class Basket {
  /** How often a failed payment is tried again. */
  retryLimit = 3;
  weight = 0;
  fill() { this.weight += 1; }
}
export class Hamper extends Basket {
  weight = 5;
}
export class Parcel { weight = 1; }
`;
const daemon = sharedDaemon({
  'src/basket.ts': BASKET,
  'src/use.ts': `import { Basket, Hamper, Parcel } from './basket';
export const limitOf = (basket: Basket) => basket.retryLimit;
export function lift(hamper: Hamper) { return hamper.weight; }
export function post(parcel: Parcel) { return parcel.weight; }
export function weight() {}
export function guess(thing) { return thing.retryLimit; }
`,
  'lib/jar.rb': 'class Jar\n  def initialize\n    @lid = nil\n  end\nend\n',
});
const trace = (symbol, args?) => daemon.json('trace_code', { symbol, ...args });
const find = async (query, args?) => (await daemon.json('find_code_pointers', { query, ...args })).results;

it('answers for the callers of a field with its reads and writes, and with what it could not bind', async () => {
  const text = await daemon.text('trace_code', { symbol: 'retryLimit' });
  expect(text).toMatch(/^References to field Basket.retryLimit src\/basket.ts:3 /);
  expect(text).toMatch(/limitOf src\/use.ts:2 \S+ \(reads\)/);
  expect(text).toContain('src/use.ts:6');
});

it('takes a field that a subclass sets again for the same field, but not a namesake', async () => {
  for (const symbol of ['Basket.weight', 'Hamper.weight']) {
    const { edges } = await trace(symbol);
    expect(edges.map(({ from, access }) => `${from.name} ${access}`)).toEqual(['fill write', 'lift read']);
  }
  expect(sources(await trace('Hamper.retryLimit'))).toEqual(['limitOf']);
});

it('gives a shared name to the function, and finds a field without its sign or by its ID', async () => {
  expect((await trace('weight')).target.kind).toBe('function');
  expect((await trace('field weight')).candidateCount).toBe(3);
  const { target } = await trace('Jar.lid');
  expect(target.qualifiedName).toBe('Jar.@lid');
  expect((await daemon.json('drill_down', { drilldownID: target.drilldownID })).content).toBe('    @lid = nil');
});

it('finds a field by its name, but after functions and never for a sentence', async () => {
  expect((await find('retryLimit'))[0]).toMatchObject({ qualifiedName: 'Basket.retryLimit', userCount: 1 });
  const kinds = (await find('weight')).map(({ kind }) => kind);
  expect([kinds[0], kinds.filter((kind) => kind === 'field').length]).toEqual(['function', 1]);
  expect((await find('limit of payment retries')).map(({ kind }) => kind)).not.toContain('field');
  expect(names(await find('failed payment tried again', { definitionTypes: ['field'] }))).toEqual([
    'Basket.retryLimit',
  ]);
  expect(await daemon.text('code_map', {})).not.toContain('retryLimit =');
});

it('follows a change to one field, in the impact of changes and in what is anchored to it', async () => {
  const { root, json } = daemon;
  git(root, 'init');
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'Start');
  await json('memory_capture', { content: 'Basket.retryLimit is three, since the bank locks a card at four.' });
  const states = async () => (await trace('Basket.retryLimit')).memories.map(({ freshness }) => freshness);
  // A capture just after `git init` may be anchored in the background.
  await expect.poll(states, { timeout: 10_000 }).toEqual(['fresh']);
  writeFiles(root, { 'src/basket.ts': BASKET.replace('weight = 0', 'weight = 2') });
  expect(await states()).toEqual(['fresh']);
  writeFiles(root, { 'src/basket.ts': BASKET.replace('= 3', '= 9') });
  expect(await states()).toEqual(['stale']);
  const impact = await json('trace_code', { since: 'HEAD' });
  expect(names(impact.changed)).toEqual(['Basket', 'Basket.retryLimit']);
  expect(sources(impact)).toContain('limitOf');
});
