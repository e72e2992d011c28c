import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Shortlist } from '../../src/search/shortlist.js';

it('shortlists the best accepted documents, however few pass and whatever the width', () => {
  const bytes = (length) => fc.uint8Array({ minLength: length, maxLength: length });
  const scene = fc.integer({ min: 1, max: 9 }).chain((width) =>
    fc.record({
      docs: fc.array(bytes(width), { maxLength: 400, size: 'max' }),
      query: bytes(width * 8).map((values) => Float32Array.from(values, (value) => value - 128)),
      count: fc.integer({ min: 1, max: 90 }),
      every: fc.integer({ min: 1, max: 30 }),
    }),
  );
  const check = ({ docs, query, count, every }) => {
    const shortlist = new Shortlist();
    for (const [doc, signs] of docs.entries()) shortlist.set(doc, signs);
    shortlist.delete(0);
    const scores = docs.map((signs) =>
      query.reduce((sum, value, i) => sum + value * ((signs[i >> 3] >> (i & 7)) & 1), 0),
    );
    const accept = (doc) => doc % every === 0;
    const expected = [...docs.keys()]
      .slice(1)
      .filter(accept)
      .sort((a, b) => scores[b] - scores[a] || a - b);
    expect(shortlist.nearest(query, count, accept)).toEqual(expected.slice(0, count));
  };
  fc.assert(fc.property(scene, check), { seed: 1, numRuns: 100 });
});
