import fc from 'fast-check';
import { expect, it } from 'vitest';
import { KeyLists } from '../../../src/indexer/resolve/symbols/key-lists.js';

it('lists what was added and not removed, also as it grows and keys share buckets', () => {
  const pairs = fc.sample(fc.tuple(fc.nat(40), fc.nat(3), fc.nat(30)), { seed: 3, numRuns: 6000 });
  const [lists, expected] = [new KeyLists(), new Map()];
  for (const [low, high, value] of pairs) {
    const key = low + (high << 20);
    const values = expected.get(key) ?? new Set();
    expected.set(key, values);
    if (values.delete(value)) lists.remove(key, value);
    else {
      values.add(value);
      lists.add(key, value);
    }
  }
  for (const [key, values] of expected) expect(lists.valuesOf(key).sort()).toEqual([...values].sort());
  expect([lists.has(7), lists.has(7 + (4 << 20))]).toEqual([true, false]);
});
