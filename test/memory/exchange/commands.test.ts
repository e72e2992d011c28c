import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parquetReadObjects } from 'hyparquet';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Sandbox } from '../../support/sandbox.js';

const box = new Sandbox({ TZ: 'UTC' });
let projects = 0;

beforeAll(() => box.run(['embedding', 'stop']));
afterAll(() => box.dispose());

/** A project of its own, so that each test starts without memories. */
function project(files = {}, sandbox = box) {
  const cwd = sandbox.project(`p${projects++}`, files);
  return {
    cwd,
    run: (args, input) => sandbox.run(args, { cwd, input }),
    json: (args, input) => sandbox.json(args, { cwd, input }),
    memories: (...args) => sandbox.json(['export', '-', ...args], { cwd }),
  };
}

const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n');

describe('fovea import', () => {
  test("loads a folder of Claude Code's memories, past a file that is not text", async () => {
    const { cwd, memories } = project({
      'memory/MEMORY.md': '- [Tags](tags.md) — how we deploy\n- Staging is on port 8443\n',
      'memory/tags.md': '---\nname: tags\ntype: feedback\n---\nDeploy from tags.\n',
      'memory/notes.txt': 'Not Markdown',
    });
    writeFileSync(join(cwd, 'memory/old.md'), Buffer.from([0x63, 0xe9, 0x20]));
    const report = JSON.parse((await box.run(['import', 'memory', '--json'], { cwd })).stdout);
    expect(report).toMatchObject({ imported: 2, rejected: [{ file: 'old.md' }], notes: [] });
    expect((await memories()).map(({ source, content }) => `${source}: ${content}`).sort()).toEqual([
      'MEMORY.md: Staging is on port 8443',
      'tags.md: Deploy from tags.',
    ]);
  });

  test("loads Subcog's export whole, and only once", async () => {
    const common = {
      namespace: 'tech-debt',
      status: 'active',
      created_at: 1700000000,
      updated_at: 1700000500,
      tags: [],
    };
    const memories = [
      {
        ...common,
        id: 'aaaaaaaaaaa1',
        content: 'Retries are a hack',
        domain: 'acme/shop',
        project_id: 'github.com/acme/shop',
        branch: 'main',
        file_path: 'src/a.rs',
        tags: ['net'],
        source: 'review',
      },
      { ...common, id: 'aaaaaaaaaaa2', content: 'Old advice', domain: 'project', status: 'tombstoned' },
      {
        ...common,
        id: 'note_3',
        content: 'How to ask',
        domain: 'project',
        namespace: 'prompts',
        status: 'consolidated',
        created_at: 1700000100,
      },
    ];
    const { json, memories: stored } = project({
      'subcog.json': JSON.stringify(
        { version: '1.0', exported_at: 1, memory_count: 3, memories, metadata: {} },
        null,
        2,
      ),
    });
    const first = await json(['import', 'subcog.json']);
    expect(first).toMatchObject({ imported: 3, duplicates: 0, rejected: [] });
    expect(first.notes.join('\n')).toContain('unknown namespaces as tags: "prompts" (1 row)');
    expect(await json(['import', '--skip-duplicates', 'subcog.json'])).toMatchObject({ imported: 0, duplicates: 3 });
    expect(await stored()).toMatchObject([
      {
        id: 'aaaaaaaaaaa1',
        namespace: 'tech-debt',
        domain: 'project',
        project: 'github.com/acme/shop',
        branch: 'main',
        path: 'src/a.rs',
        tags: ['net'],
        source: 'review',
        createdAt: '2023-11-14T22:13:20.000Z',
        updatedAt: '2023-11-14T22:21:40.000Z',
      },
      { content: 'How to ask', status: 'active', tags: ['prompts'] },
    ]);
    expect(await stored('--filter', 'status:deleted')).toMatchObject([{ id: 'aaaaaaaaaaa2' }]);
  });

  test('loads a sheet as Excel saves it, settling dates by the other rows', async () => {
    const sheet =
      'Team notes;;;;\r\n\r\nTEXT;Category;Labels;Date;Expiry\r\nCafé opens late;Decision;a|b;03/04/2025;7d\r\n;;;;\r\nSecond;;;13/04/2025;\r\n';
    const { json, memories } = project({ 'NOTES.CSV': Buffer.from(sheet, 'latin1') });
    expect(await json(['import', 'NOTES.CSV', '--encoding', 'CP1252', '--namespace', 'progress'])).toMatchObject({
      imported: 2,
      notes: [],
    });
    const [first, second] = await memories();
    expect(first).toMatchObject({
      content: 'Café opens late',
      namespace: 'decisions',
      tags: ['a', 'b'],
      createdAt: '2025-04-03T00:00:00.000Z',
      status: 'active',
    });
    expect(Math.round((Date.parse(first.expiresAt) - Date.now()) / 86_400_000)).toBe(7);
    expect(second).toMatchObject({ namespace: 'progress' });
  });

  test('stores nothing from a file or a pipe that is not valid in its encoding', async () => {
    const rows = Array.from({ length: 1200 }, (_, n) => `Fact ${n} ${'x'.repeat(100)}\n`).join('');
    const bytes = Buffer.from(`content\n${rows}\xcc\xfb\n`, 'latin1');
    const { run, json, memories } = project({ 'ru.csv': bytes });
    const refusal = { code: 1, stderr: expect.stringMatching(/Line 1202 of .* not valid UTF-8.*--encoding/) };
    expect(await run(['import', 'ru.csv'])).toMatchObject(refusal);
    expect(await run(['import', '-'], bytes)).toMatchObject(refusal);
    expect(await json(['import', '-', '--encoding', 'cp1251'], bytes)).toMatchObject({ imported: 1201 });
    expect((await memories()).map(({ content }) => content)).toContain('Мы');
  });

  test('reports bad rows by line, loads the rest and exits 1', async () => {
    const rows = lines(
      { content: 'Good' },
      { note: 'x' },
      { content: 'x'.repeat(500_001) },
      { content: 'When', date: '03/04/2025' },
      { content: 'Org', domain: 'org' },
      { content: 'Odd', importance: 'urgent' },
    );
    const { run, json, memories } = project({ 'rows.jsonl': `${rows}\n{oops\n{"content":"Also good"}` });
    const { code, stdout } = await run(['import', 'rows.jsonl']);
    expect(code).toBe(1);
    expect(stdout.split('\n')).toEqual([
      'Imported 2 memories, 6 rows rejected.',
      '  line 2: It has no content. Is it in one of "note"?',
      expect.stringMatching(/line 3: .*at most 500 KB/),
      expect.stringMatching(
        /line 4: date: "03\/04\/2025" is ambiguous: it is 3 April 2025 or 4 March 2025.*--date-order/,
      ),
      expect.stringMatching(/line 5: .*FOVEA_ORG/),
      expect.stringMatching(/line 6: importance: "urgent" is not one of critical/),
      expect.stringMatching(/line 7: Not valid JSON/),
      '',
    ]);
    expect(await json(['import', 'rows.jsonl', '--date-order', 'mdy'])).toMatchObject({ imported: 1, duplicates: 2 });
    expect((await memories())[0]).toMatchObject({ content: 'When', createdAt: '2025-03-04T00:00:00.000Z' });
  });

  test('ties the anchors that a row only names, and reports those that it cannot', async () => {
    const { json, memories } = project({ 'pay.ts': 'export function charge() {}\nexport function refund() {}\n' });
    const rows = lines(
      { content: 'One', created: 1, anchors: [{ path: 'pay.ts', name: 'charge', freshness: 'fresh' }] },
      { content: 'Two', created: 2, anchors: 'refund, vanished' },
      { content: 'Three', created: 3, anchors: [{ path: 'pay.ts', freshness: 'stale' }] },
    );
    expect(await json(['import', '-'], rows)).toMatchObject({
      imported: 3,
      notes: [expect.stringMatching(/no code here.*"vanished"/), expect.stringMatching(/out of date: "pay.ts"/)],
    });
    expect((await memories()).map(({ anchors }) => anchors)).toMatchObject([
      [{ name: 'charge', freshness: 'fresh' }],
      [{ name: 'refund', freshness: 'fresh' }],
      [],
    ]);
  });

  test('keeps the same words about another person, occasion or status, once', async () => {
    const rows = lines(
      { content: 'Prefers tabs', tags: 'user:ada' },
      { content: 'Prefers tabs', tags: 'user:bob' },
      { content: 'Prefers tabs', tags: 'User:Bob, style' },
      { content: 'Deploy failed', occurredAt: '2025-01-01' },
      { content: 'Deploy failed', occurredAt: '2025-02-01' },
      { content: 'Use Redis', status: 'superseded' },
      { content: 'Use Redis' },
    );
    const { json } = project();
    expect(await json(['import', '-'], rows)).toMatchObject({ imported: 6, duplicates: 1 });
    expect(await json(['import', '-'], rows)).toMatchObject({ imported: 0, duplicates: 7, notes: [] });
  });

  test('says when what it skips is deleted, or in another project', async () => {
    const rows = lines({ id: 'ddddddddddd1', content: 'Backed up' }, { content: 'Without an id' });
    const { json } = project();
    await json(['import', '-'], rows);
    expect((await project().json(['import', '-'], rows)).notes).toEqual([
      expect.stringMatching(/another project.*\(1 row\)/),
    ]);
    await json(['call', 'memory_delete_all', '{"filter": "domain:project", "dryRun": false}']);
    expect((await json(['import', '-'], rows)).notes).toEqual([expect.stringMatching(/memory_restore.*\(2 rows\)/)]);
  });

  test('a dry run foretells the import across batches, and stores nothing', async () => {
    const input = lines(...Array.from({ length: 1200 }, (_, n) => ({ content: `Fact ${n % 1100}` })));
    const { json, memories } = project();
    expect(await json(['import', '-', '--dry-run'], input)).toMatchObject({ imported: 1100, duplicates: 100 });
    expect(await memories()).toEqual([]);
    expect(await json(['import', '-'], input)).toMatchObject({ imported: 1100, duplicates: 100 });
    expect(await json(['import', '-', '--skip-duplicates=false'], lines({ content: 'Fact 1' }))).toMatchObject({
      imported: 1,
    });
    expect(await memories()).toHaveLength(1101);
  });

  test.each([
    [['import', 'missing.csv'], 1, 'Cannot read missing.csv: there is no such file'],
    [['import'], 2, "missing required argument 'file'"],
    [['import', '.'], 1, 'has no Markdown files'],
    [['import', 'a.csv', '--namespace', 'misc'], 2, '--namespace: "misc" is not one of decisions'],
    [['import', 'a.csv', '--format', 'xml'], 2, '--format must be'],
    [['import', 'a.csv', '--encoding', 'klingon'], 2, '--encoding must be a name such as'],
    [['export', 'out.txt'], 2, 'Pass --format'],
    [['export', 'out.csv', '--limit', '0'], 2, '--limit must be'],
    [['export', 'nowhere/out.csv'], 1, 'Cannot write nowhere/out.csv'],
  ])('%j is refused', async (args, code, message) => {
    expect(await project().run(args)).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
  });
});

describe('fovea export', () => {
  const rows = [
    {
      content: '=SUM(A1)\r\n"quoted", 用户',
      namespace: 'security',
      tags: ['a,b', '+c'],
      source: 'x; y',
      importance: 'high',
      created_at: 1700000000123,
    },
    {
      content: 'ok',
      id: '0000000000e1',
      memoryType: 'episodic',
      role: 'user',
      speaker: 'Ada',
      sessionId: 's',
      messageId: '1',
      order: 0,
      created_at: 1700000001,
    },
    {
      content: 'ok',
      id: '0000000000e2',
      memoryType: 'episodic',
      role: 'assistant',
      sessionId: 's',
      messageId: '2',
      order: 1,
      created_at: 1700000001,
    },
    {
      content: 'Port 5432',
      status: 'superseded',
      supersededBy: '0000000000e2',
      kind: 'fact',
      confidence: 0.75,
      entities: ['Postgres'],
      context: ['db'],
      reasoning: 'Said twice',
      created_at: 1700000002,
    },
    { content: 'Scratch that stays', memoryType: 'working', ttl: 0, created_at: 1700000003 },
    { content: 'Expired', expiresAt: '2024-01-01T00:00:00Z', created_at: 1700000004 },
    ...[1, 2, 3].map((n) => ({ content: `${n} ${'long\n'.repeat(90_000)}.`, created_at: 1700000004 + n })),
  ];
  let source;
  let original;
  beforeAll(async () => {
    source = project();
    await source.json(['import', '-'], lines(...rows));
    original = await source.memories();
  });

  test.each(['a.json', 'a.yml'])('%s is recognised as the memories that it was made from', async (name) => {
    const { path } = await source.json(['export', name]);
    expect(await source.json(['import', path])).toMatchObject({ imported: 0, duplicates: rows.length });
  });

  test('a.csv gives an empty store the same memories', async () => {
    expect(original.map(({ content }) => content)).toEqual(rows.map(({ content }) => content));
    await expectSameAfterImport((await source.json(['export', 'a.csv'])).path);
  });

  test("memory_gdpr_export's file does too", async () => {
    const first = new Sandbox();
    try {
      await first.run(['embedding', 'stop']);
      const { json } = project({}, first);
      await json(['import', '-'], JSON.stringify(original));
      await expectSameAfterImport((await json(['call', 'memory_gdpr_export'])).path);
    } finally {
      await first.dispose();
    }
  });

  async function expectSameAfterImport(path) {
    const other = new Sandbox();
    try {
      await other.run(['embedding', 'stop']);
      const target = project({}, other);
      expect(await target.json(['import', path])).toMatchObject({ rejected: [], duplicates: 0 });
      expect(await target.memories()).toEqual(original);
    } finally {
      await other.dispose();
    }
  }

  test('writes Parquet, filtered and limited', async () => {
    const { path } = await source.json(['export', 'a.pq', '--filter', 'type:episodic', '--limit', '1']);
    const file = new Uint8Array(readFileSync(path)).buffer;
    expect(await parquetReadObjects({ file })).toMatchObject([
      { id: '0000000000e2', createdAt: new Date(1700000001000) },
    ]);
  });

  test('replaces a file privately, and only with a whole export that holds something', async () => {
    const { cwd, run } = project();
    const path = join(cwd, 'out.json');
    writeFileSync(path, 'earlier', { mode: 0o644 });
    expect((await run(['export', 'out.json', '--filter', 'colour:red'])).code).toBe(2);
    expect(readFileSync(path, 'utf8')).toBe('earlier');
    expect(await run(['export', 'out.json'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no memories'),
    });
    expect(readFileSync(path, 'utf8')).toBe('earlier');
    await run(['import', '-'], lines({ content: 'Later' }));
    await run(['export', 'out.json']);
    expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777, readdirSync(cwd)]).toEqual([
      expect.stringContaining('Later'),
      0o600,
      ['out.json'],
    ]);
  });
});
