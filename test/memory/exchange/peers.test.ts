import { describe, expect, test } from 'vitest';
import { readEntries } from '../../../src/memory/exchange/read/entries.js';
import { checkRows } from '../../../src/memory/exchange/rows.js';

async function read(text, format) {
  const entries = [];
  for await (const entry of checkRows(readEntries([text], format))) entries.push(entry.memory ?? entry);
  return entries;
}
const contents = async (text) => (await read(text, 'markdown')).map(({ content, note }) => content ?? note);

describe('Markdown', () => {
  const body = 'Deploy from tags.\n\n**Why:** a branch moved once.\n\n- staging\n- production';

  test.each([
    ['type: feedback', { namespace: 'patterns' }],
    ['metadata:\n  type: user', { domain: 'user' }],
    [
      'type: project\nstatus: accepted\ntags: [ops]\ndate: 2025-03-04T10:00Z',
      { tags: ['ops'], createdAt: 1741082400000 },
    ],
  ])('a file with front matter is one memory: %s', async (fields, expected) => {
    const text = `---\nname: deploys\ndescription: Releases\n${fields}\n---\n\n${body}\n`;
    for (const saved of [text, `\ufeff${text.replaceAll('\n', ' \r\n')}`, text.replaceAll(' ', '\u00a0')])
      expect(await read(saved, 'markdown')).toEqual([{ content: `Releases\n\n${body}`, ...expected }]);
  });

  test.each(['Rule: tags only', 'See PR #12'])('a description that YAML would misread is kept: %s', async (summary) => {
    expect(await contents(`---\nname: a\ndescription: ${summary}\n---\nText.`)).toEqual([`${summary}\n\nText.`]);
  });

  test('notes are divided at headings and bullet points, and keep their heading', async () => {
    const text = [
      '# Shop\n<!-- kept by hand -->\n## Testing\n- Use the real database\n  - never a mock\n* Seed with `make seed`',
      '## Release\nRun these:\n\n- bump\n- tag\n\n```sh\n# not a heading\n\n- not an item\n```\n\n---',
      'Memories\n--------\n- Sam reviews SQL\n- [Deploys](deploys.md) — from tags',
    ].join('\n\n');
    expect(await contents(text)).toEqual([
      'Testing: Use the real database\n  - never a mock',
      'Testing: Seed with `make seed`',
      'Release: Run these:\n\n- bump\n- tag\n\n```sh\n# not a heading\n\n- not an item\n```',
      'Sam reviews SQL',
      expect.stringContaining('only point to other files'),
    ]);
  });

  test('a file that is only a table or JSON is read as that', async () => {
    expect(await contents('content|tags\nFirst|a\n')).toEqual(['First']);
    expect(await contents('```json\n[{"content": "First"}]\n```\n')).toEqual(['First']);
  });
});

test.each(['results', 'data'])("mem0's list under %s", async (key) => {
  const row = {
    memory: 'Likes tea',
    hash: 'ab',
    user_id: 'kim',
    categories: ['food'],
    expiration_date: '2099-01-01',
    metadata: null,
  };
  expect(await read(JSON.stringify({ count: 9, next: '/page/2', [key]: [row] }))).toEqual([
    { content: 'Likes tea', tags: ['food', 'user:kim'], expiresAt: Date.parse('2099-01-01T23:59:59Z') },
    { note: expect.stringContaining('one page') },
  ]);
  expect((await read(JSON.stringify({ text: 'Mine', [key]: [1] })))[0]).toEqual({ content: 'Mine' });
});

test("the MCP memory server's file, and its graph as one object", async () => {
  const entities = [{ type: 'entity', name: 'Kim', entityType: 'person', observations: ['Likes tea', 'Owns billing'] }];
  const relations = [{ type: 'relation', from: 'Kim', to: 'Acme', relationType: 'works_at' }];
  const lines = [...entities, ...relations].map((row) => JSON.stringify(row)).join('\n');
  for (const text of [lines, JSON.stringify({ entities, relations })])
    expect(await read(text, 'json')).toEqual([
      { content: 'Kim: Likes tea', entities: ['Kim'], tags: ['person'] },
      { content: 'Kim: Owns billing', entities: ['Kim'], tags: ['person'] },
      { content: 'Kim works at Acme', entities: ['Kim', 'Acme'] },
    ]);
});
