import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readEntries } from '../../src/memory/exchange/read/entries.js';

async function read(input, format, chunkSize = Infinity) {
  const bytes = Buffer.from(input);
  const chunks = [];
  for (let start = 0; start < bytes.length; start += chunkSize) chunks.push(bytes.subarray(start, start + chunkSize));
  const entries = [];
  for await (const entry of readEntries(chunks, format)) entries.push(entry);
  return entries;
}

/** Each row as `line:content`, or `line!` when it is rejected. */
async function outline(input, format) {
  const entries = (await read(input, format)).filter((entry) => !entry.note);
  return entries.map(({ line, value, reason }) => (reason ? `${line}!` : `${line}:${value.content}`)).join(' ');
}

const CASES = [
  ['json', 'a list', '[\n  {"content": "a"},\n  {\n    "content": "b"\n  }\n]', '2:a 3:b'],
  ['json', 'one object a line', '{"content":"a"}\n\n{"content":"b ] } \\" ["}\n', '1:a 3:b ] } " ['],
  ['json', 'comments and trailing commas', '// mine\n[{"content":"a", /* } */ },\n{"content":"b"},]', '2:a 3:b'],
  [
    'json',
    'an export object',
    '{"version":"1.0","memories":[\n{"content":"a"}],"metadata":{"x":[{"content":"no"}]}}',
    '2:a',
  ],
  [
    'json',
    "Subcog's summary above it",
    'GDPR Data Export (Article 20)\n\n---\n\n{"memories":[{"content":"a"}]}',
    '5:a',
  ],
  [
    'json',
    'a cut-off line',
    '{"content":"a\n{"content":"b"}\n{"content":\n{"content":"c"}\n{"content":"d"}',
    '1! 2:b 3! 4:c 5:d',
  ],
  ['json', 'a line of prose', '{"content":"a"}\noops, sorry\n{"content":"b"}', '1:a 2! 3:b'],
  ['json', 'a broken item', '[{"content":"a"},{"content" "x"},{"content":"b"}]', '1:a 1! 1:b'],
  ['json', 'an unclosed item', '[\n  {\n    "content": "a\n  },\n  {\n    "content": "b"\n  }\n]', '2! 5:b'],
  ['json', 'a list that is cut off', '[{"content":"a"},\n', '1:a 2!'],
  ['json', 'endless nesting', `{"content":${'['.repeat(100_000)}\n{"content":"a"}`, '1! 2:a'],
  ['json', 'a code fence', '```json\n[{"content":"a"}]\n```\n', '2:a'],
  ['yaml', 'a code fence', '```yaml\n- content: a\n```\n', '2:a'],
  ['csv', 'a code fence and totals', '```\ncontent,ttl\na,5\nTotal,5\n```\n', '3:a'],
  ['yaml', 'endless nesting', `- content: ${'['.repeat(20_000)}${']'.repeat(20_000)}\n- content: a`, '1! 2:a'],
  ['yaml', 'a sequence', '# mine\n- content: a\n  tags:\n  - x\n\n- content: |\n    b\n    - c\n', '2:a 6:b\n- c\n'],
  ['yaml', 'documents', 'content: a\ntags:\n- x\n---\ncontent: b\n...\n---\n', '1:a 5:b'],
  [
    'yaml',
    'an export object',
    'version: 1\nmemories:\n  - content: a\n  - content: b\nhistory:\n  - content: no\n',
    '3:a 4:b',
  ],
  ['yaml', 'a flow sequence', '--- [\n {content: a},\n {content: b}\n]', '2:a 3:b'],
  ['yaml', 'anchors from earlier rows', '- &first\n  content: a\n- <<: *first\n  tags: [x]\n', '1:a 3:a'],
  ['yaml', 'text that looks like a number', '- content: 012345678e10\n- content: 1.10', '1:012345678e10 2:1.10'],
  ['yaml', 'a broken item', '- content: a\n- content: "x\n- content: b: c\n- content: d', '1:a 2! 3! 4:d'],
  ['csv', 'quoted line breaks', 'content,ns\r\n"a\r\n""b""",x\r\nc,y\r\n', '2:a\r\n"b" 4:c'],
  ['csv', 'a title, semicolons and blank rows', 'sep=;\nMemory\n;\nns;content\n;\nx;a, b\n\ny;c\n', '6:a, b 8:c'],
  ['csv', 'tabs', 'content\tns\na, b\tx\n', '2:a, b'],
  ['csv', 'one column', 'content\na, b; c\n"d, e"\n', '2:a, b; c 3:d, e'],
  ['csv', 'old Mac line ends', 'content,ns\ra,x\rb,y', '2:a 3:b'],
  ['csv', 'stray quotes', 'content,ns\n"Fast" is 20 ms,x\n5" disks,y\n', '2:"Fast" is 20 ms 3:5" disks'],
  ['csv', 'an unclosed quote', 'content,ns\n"a,x\nb,y\n"c",z\n"d,x\ne,y', '2! 3:b 4:c 5! 6:e'],
  ['csv', 'too many cells', 'content,ns\na, b,x\nc,y,,\ncontent,ns\nd', '2! 3:c 5:d'],
];

describe('reading rows', () => {
  test.each(CASES)('%s with %s', async (format, _name, input, expected) => {
    expect(await outline(input, format)).toBe(expected);
  });

  test.each(CASES)('%s with %s is recognised without its name', async (_format, _name, input, expected) => {
    expect(await outline(input, undefined)).toBe(expected);
  });

  test('says when a YAML comment cuts the content short', async () => {
    const entries = await read('- content: "PR #11" # fine\n- content: Fixed in PR #12\n  ns: apis # fine\n', 'yaml');
    expect(entries.at(-1).note).toMatch(/comment.* 1 row, the first on line 2/);
  });

  test('gives the same rows wherever the chunks end', async () => {
    const small = CASES.filter(([, , input]) => input.length < 1000);
    const same = fc.asyncProperty(
      fc.constantFrom(...small),
      fc.integer({ min: 1, max: 40 }),
      async ([format, , input], size) => {
        // Long enough that most of it lies beyond the first look at the file.
        const long = `${input}\n`
          .replaceAll('a', 'é')
          .repeat(format === 'csv' ? 2500 : 150)
          .replace(/\bGDPR.*/g, '');
        expect(await read(long, format, size)).toEqual(await read(long, format));
      },
    );
    await fc.assert(same, { seed: 3, numRuns: 15 });
  });

  test('gets to the end of any text', async () => {
    const marks = fc.constantFrom(...'{}[]",:\n\r\\ -#&*/a\t', 'content', '"memories":[', '---\n', 'memories:\n');
    const ends = fc.asyncProperty(fc.array(marks, { size: 'medium' }), async (pieces) => {
      for (const format of ['json', 'yaml', 'csv']) {
        const text = `${format === 'csv' ? 'content,ns\n' : ''}${pieces.join('')}`;
        expect((await read(text, format)).length).toBeLessThanOrEqual(text.length + 1);
      }
    });
    await fc.assert(ends, { seed: 4, numRuns: 1000 });
  });
});

describe('encodings', () => {
  const text = 'content\nCafé – “5 €”\n';
  const windows = Buffer.from('content\nCaf\xe9 \x96 \x935 \x80\x94\n', 'latin1');
  test.each([
    ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16 LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['UTF-16 without a mark', Buffer.from(text, 'utf16le')],
    ['Windows-1252', windows],
  ])('%s', async (_name, bytes) => {
    expect(await outline(bytes, 'csv')).toBe('2:Café – “5 €”');
  });

  test('a file that mixes two', async () => {
    expect(await outline(Buffer.concat([windows, Buffer.from('用户\n')]), 'csv')).toBe('2:Café – “5 €” 3:用户');
  });
});

describe('refusals', () => {
  test.each([
    ['json', '{"content":"a"}\n{"content":"'],
    ['yaml', '- content: a\n- content: b\n  source: '],
    ['yaml', '- content: a\n- content: '],
    ['csv', 'content,ns\na,x\n'],
  ])('an endless line of %s is given up on, and the rows above it are kept', async (format, start) => {
    let megabytes = 0;
    function* endless() {
      yield Buffer.from(start);
      for (; ; megabytes++) yield Buffer.alloc(1e6, 'x');
    }
    const entries = [];
    for await (const entry of readEntries(endless(), format)) entries.push(entry);
    expect(entries).toMatchObject([
      { value: { content: 'a' } },
      { reason: expect.stringContaining('more than 16 MB') },
    ]);
    expect(megabytes).toBeLessThan(20);
  });

  test.each([
    ['- content: a\n\tsource: b', 'tabs'],
    ['- content: a\n  source:\u00a0b\n  tags: c', 'no-break space'],
  ])('an invisible fault in %j is named', async (input, cause) => {
    expect((await read(input, 'yaml'))[0].reason).toContain(cause);
  });

  const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`);
  const bomb = ['k0: &k0 [x, x]', ...levels];
  test.each([
    ['in one row', `content: a\n${bomb.join('\n')}`],
    ['across rows', bomb.map((line) => `- ${line}`).join('\n')],
    ['above the list', `${bomb.join('\n')}\nmemories:\n- content: a\n  tags: *k12`],
    [
      'of merges',
      `content: a\nm0: &m0 {x: 1}\n${levels.map((_, n) => `m${n + 1}: &m${n + 1} {<<: [${Array(9).fill(`*m${n}`)}]}`).join('\n')}`,
    ],
  ])('an alias bomb %s', async (_name, input) => {
    expect((await read(input, 'yaml')).at(-1).reason).toContain('alias bomb');
  });

  test.each([
    ['PK\x03\x04rest', 'Save the sheet as CSV'],
    ['PAR1rest', 'Parquet'],
    ['title,notes\na,b', 'No header names a "content" column'],
  ])('%j is explained', async (input, message) => {
    await expect(read(input, 'csv')).rejects.toThrow(message);
  });
});
