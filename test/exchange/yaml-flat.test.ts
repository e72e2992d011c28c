import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readEntries } from '../../src/memory/exchange/read/entries.js';
import { readFlatRow } from '../../src/memory/exchange/read/yaml-flat.js';

const piece = fc.constantFrom(
  ...'\'"#:-|>&*![]{},\\~%@`?. \n\x85\xa0\u2028é7',
  ...['word', 'two words', 'null', 'True', '1.10', '0x1f', '1e3', '12', ': ', ' #', "''", '\n\n', '\n  ', '\n  - '],
);
const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
const key = fc.constantFrom('content', 'tags', 'id', 'constructor');

/** The full reader's rows: it alone takes a row that ends in a comment. */
async function parsed(row) {
  const values = [];
  for await (const entry of readEntries([Buffer.from(`${row}# end\n`)], 'yaml')) values.push(entry.value ?? entry);
  return values;
}

async function compare(rows) {
  let taken = 0;
  const agrees = fc.asyncProperty(rows, async (row) => {
    const flat = readFlatRow(row);
    if (!flat) return;
    taken++;
    expect(readFlatRow(`${row}# end\n`)).toBeUndefined();
    expect([flat]).toEqual(await parsed(row));
  });
  await fc.assert(agrees, { seed: 5, numRuns: 2500 });
  expect(taken).toBeGreaterThan(100);
}

test('rows that a YAML library wrote are read as the full parser reads them', async () => {
  const row = fc.dictionary(key, fc.oneof(text, fc.nat(), fc.array(text, { maxLength: 2 })), { minKeys: 1 });
  await compare(
    fc
      .tuple(row, fc.boolean(), fc.boolean(), fc.boolean())
      .map(([value, isItem, indentSeq, singleQuote]) =>
        stringify(isItem ? [value] : value, { indentSeq, singleQuote }),
      ),
  );
});

test('so is whatever else is taken for a flat row', async () => {
  const opening = fc.constantFrom('', 'word', '|\n    word', '|-\n ', '\n  - word', '\n- ');
  const quote = fc.constantFrom('', '', '"', "'");
  const pair = fc.tuple(key, opening, quote, text).map(([name, start, mark, rest]) => {
    return `${name}:${start.startsWith('\n') ? '' : ' '}${start}${mark}${rest}${mark}\n`;
  });
  const pairs = fc.array(pair, { minLength: 1, maxLength: 2 });
  await compare(
    fc.oneof(
      pairs.map((lines) => lines.join('')),
      pairs.map((lines) => `- ${lines.join('  ')}`),
    ),
  );
});
