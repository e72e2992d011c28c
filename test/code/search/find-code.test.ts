import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parseCodeQuery } from '../../../src/code/search/query.js';
import { Sandbox } from '../../support/sandbox.js';
import { fitsOneReply, longFunction, shopProject } from '../../support/shop.js';

const sandbox = new Sandbox();
const handlers = Array.from(
  { length: 220 },
  (_, i) =>
    `/** Handles webhook event ${i}. */\nexport function onWebhookEvent${i}(event) {\n  return event.kind === ${i};\n}\n`,
);
const root = shopProject(sandbox, {
  'src/motto.js': `export const MOTTO = '${'la '.repeat(100)}far end';\n`,
  'src/pipeline.js': longFunction('runPipeline', 400, "return launchZeppelin('finally airborne');"),
  'src/app/[id]/webhooks.js': handlers.join('\n'),
});
let call;
let callForText;
const find = (query, args = {}) => call('find_code_pointers', { query, ...args });
const names = async (query, args) => (await find(query, args)).results.map(({ qualifiedName }) => qualifiedName);

beforeAll(async () => {
  await sandbox.json(['index', root, '--wait', 'vectors']);
  ({ call } = await sandbox.mcp(root));
  ({ call: callForText } = await sandbox.mcp(root, { output: 'text' }));
});
afterAll(() => sandbox.dispose());

describe('a query', () => {
  it.each([
    ['retry with exponential delay', 'withBackoff'],
    ['compute the price including VAT', 'invoiceTotal'],
    ['encrypt a secret before saving it', 'hash_password'],
    ['parse config', 'parseConfig'],
    ['用户', '验证用户身份'],
    ['healthz route', 'GET /healthz'],
    ['how often is the database dumped', 'Operations > Backups'],
    ['launch the zeppelin', 'runPipeline'],
  ])('%s finds %s first', async (query, name) => {
    expect((await names(query))[0]).toBe(name);
  });

  it.each(['invoiceTotal', 'Checkout.charge', 'Checkout::refund', 'hash_password()', 'MAX_ATTEMPTS', 'LineItem'])(
    'that is the name %s passes the closest preset',
    async (query) => {
      const [best] = (await find(query, { zoomLevel: 'macro', keywordFallback: false })).results;
      expect(best.qualifiedName).toBe(query.replace('::', '.').replace('()', ''));
      expect(best.score).toBeGreaterThanOrEqual(0.8);
    },
  );

  it.each(['operations.md', 'http/client.ts', './test/invoice.check.ts'])(
    'that is the file %s finds it',
    async (query) => {
      const [first] = (await find(query, { zoomLevel: 'macro', keywordFallback: false })).results;
      expect(`/${first.path}`.endsWith(query.replace(/^\./, ''))).toBe(true);
      expect(first.startLine).toBe(1);
    },
  );

  it('that is an operator is taken for a name', () => {
    for (const name of [':=', 'operator()', '<=>']) expect(parseCodeQuery(name).symbol).toEqual([name]);
  });

  it.each(['recipe for lemon pie', 'who painted the Mona Lisa'])(
    'that is off topic, like %s, finds nothing and says why',
    async (query) => {
      const { results, notes } = await find(query, { zoomLevel: 'normal' });
      expect(results).toEqual([]);
      expect(notes.join()).toMatch(/Nothing scored 0.4 or more. The best score was 0\.[0-3]/);
    },
  );

  it('in quotes must match literally, and the snippet shows the match', async () => {
    const { results } = await find('"ve up talking to the gate"');
    expect(results).toMatchObject([{ name: 'withBackoff', snippet: expect.stringContaining('gave up talking') }]);
    expect(results[0].score).toBeGreaterThanOrEqual(0.8);
    expect((await find(`"('finally airborne')"`)).results).toMatchObject([{ name: 'runPipeline', matchLine: 402 }]);
    expect(await find('"gave up speaking to the gateway"')).toMatchObject({
      results: [],
      notes: [expect.stringContaining('quoted text')],
    });
  });

  it('in quotes says where else the text is, and how many hits were left out', async () => {
    const { results, notes } = await find('"advance(input"', { limit: 1 });
    expect([results[0].literalLines.length, notes]).toEqual([400, []]);
    expect(await callForText('find_code_pointers', { query: '"advance(input"' })).toMatch(
      /also on lines (\d+, )+\d+ and 380 more/,
    );
    expect((await find('"event.kind"')).notes.join()).toContain(
      '220 hits hold the quoted text, and these are the best 10',
    );
  });

  it('in quotes shows the match on a very long line', async () => {
    expect(await callForText('find_code_pointers', { query: '"far end"' })).toMatch(/^1\| ….* far end/m);
  });

  it('with quoted text that no code has falls back on its other words, and says so', async () => {
    const query = 'retry with backoff "ECONNRESET by peer"';
    const { results, notes } = await find(query);
    expect(results[0]).toMatchObject({ name: 'withBackoff', fallback: true });
    expect(notes.join(' ')).toMatch(/No indexed code contains the quoted text.*without its quotes/);
    expect((await find(query, { keywordFallback: false })).results).toEqual([]);
  });

  it.each(['\0', '"', '(((', "'; drop table files; --", '\ud800 x', '__proto__', 'constructor'])(
    'of %j is harmless',
    async (query) => {
      expect(await find(query)).toMatchObject({ results: expect.any(Array), mode: 'hybrid' });
    },
  );
});

describe('a hit', () => {
  it('has its span, signature, callers and importers', async () => {
    const [hit] = (await find('invoiceTotal')).results;
    expect(hit).toMatchObject({
      kind: 'function',
      path: 'src/billing/invoice.ts',
      startLine: 9,
      endLine: 12,
      language: 'typescript',
      signature: expect.stringContaining('invoiceTotal(items: LineItem[], taxRate: number): number'),
      callers: [{ qualifiedName: 'Checkout.charge' }, { name: 'checkTaxIsAdded' }],
      callerCount: 2,
      importedBy: ['test/invoice.check.ts'],
      memories: [],
      project: root,
    });
    expect((await find('invoiceTotal', { includeTracebacks: false })).results[0]).toMatchObject({
      callers: [],
      importedBy: [],
    });
  });

  it('shows more of its real lines as the zoom grows', async () => {
    const lines = readFileSync(join(root, 'src/pipeline.js'), 'utf8').split('\n');
    const sizes = [];
    for (const zoom of [0, 25, 50, 75, 100]) {
      const [{ snippet, snippetStartLine, snippetEndLine }] = (await find('zeppelin', { zoom })).results;
      expect(snippet).toBe(lines.slice(snippetStartLine - 1, snippetEndLine).join('\n'));
      expect(snippet.includes('launchZeppelin')).toBe(zoom > 0);
      sizes.push(snippetEndLine - snippetStartLine + 1);
    }
    expect(sizes).toEqual([1, 4, 8, 206, 403]);
  });

  it('has no ID anywhere without the camera roll', async () => {
    expect(JSON.stringify(await find('invoiceTotal', { cameraRollMode: false }))).not.toContain('drilldownID');
  });

  it('can explain its score, and its part among the others', async () => {
    const { results, overview } = await find('charge the card for the invoice total', {
      explain: true,
      galleryMode: true,
    });
    const charge = results.find(({ name }) => name === 'charge');
    expect(charge.explain.meaning).toBeGreaterThan(0);
    expect(charge.analysis).toMatch(/its name has "charge".*entry point/);
    expect(overview).toMatch(
      /from the index.*Checkout.charge calls invoiceTotal.*Reading order: .*Checkout.charge.*invoiceTotal/s,
    );
  });
});

describe('filters', () => {
  const paths = async (args) =>
    [
      ...new Set(
        (await find('webhook event handler', { threshold: 0, limit: 5, ...args })).results.map(({ path }) => path),
      ),
    ].sort();

  it.each([
    [{ language: 'python' }, ['src/auth/passwords.py']],
    [{ language: '.PY' }, ['src/auth/passwords.py']],
    [{ filePattern: 'http/r*.ts' }, ['src/http/retry.ts']],
    [{ filePattern: 'src/billing' }, ['src/billing/invoice.ts']],
    [{ filePattern: 'app/[id]/*.js' }, ['src/app/[id]/webhooks.js']],
    [{ filePattern: '*.{md,rst}' }, ['docs/operations.md']],
    [{ filePattern: './retry.ts' }, []],
    [{ filePattern: `${root}/src/**/retry.ts` }, ['src/http/retry.ts']],
    [{ filePattern: 'src/http, *.{md,rst}, !client.ts', limit: 50 }, ['docs/operations.md', 'src/http/retry.ts']],
    [{ language: 'python,md', limit: 50 }, ['docs/operations.md', 'src/auth/passwords.py']],
    [{ definitionTypes: ['interface'] }, ['src/billing/invoice.ts']],
  ])('%j apply before the limit', async (args, expected) => {
    expect(await paths(args)).toEqual(expected);
  });

  it.each([
    [{ filePattern: 'retry' }, 'No indexed file matches filePattern "retry". Try "*retry*".'],
    [{ filePattern: '*.py', language: 'ts' }, 'No indexed code passes the filters together'],
    [{ language: 'cobol' }, 'The languages here are'],
  ])('%j, which nothing can pass, are explained', async (args, note) => {
    expect((await find('webhook', args)).notes.join()).toContain(note);
  });

  it.each(['(\\w+)+\\.ts', '.*\\.ts', '^src/.+$', '!.*\\.md'])('say that %s is read as a glob', async (filePattern) => {
    expect((await find('webhook', { filePattern })).notes.join()).toMatch(/glob, not as a regular expression/);
  });
});

describe('the results', () => {
  it('are ordered by score, and an explicit limit beats the preset', async () => {
    const scores = (await find('webhook event', { zoomLevel: 'ultra-wide' })).results.map(({ score }) => score);
    expect(scores).toHaveLength(50);
    expect(scores).toEqual([...scores].sort((a, b) => b - a));
    expect(await names('webhook event', { zoomLevel: 'ultra-wide', limit: 3 })).toHaveLength(3);
  });

  it('fall back to keywords when nothing passes, unless told not to', async () => {
    const { results, notes } = await find('gateway', { threshold: 1 });
    expect(results.length > 0 && results.every(({ fallback }) => fallback)).toBe(true);
    expect(notes.join()).toMatch(/zoomLevel "\w+" would show it/);
    expect(await names('gateway', { threshold: 1, keywordFallback: false })).toEqual([]);
  });

  it('can include the newest files whatever their score', async () => {
    for (const [step, path] of ['src/auth/passwords.py', 'src/server.js', 'src/auth/passwords.py'].entries()) {
      const later = new Date(Date.now() + 1000 + step * 100);
      utimesSync(join(root, path), later, later);
      const { results } = await find('invoiceTotal', { limit: 1, includeRecent: 1 });
      expect(results).toMatchObject([{ name: 'invoiceTotal' }, { path, recent: true }]);
    }
  });

  it('can come from other projects, and their IDs open from here', async () => {
    const other = sandbox.project('other', { 'geo.go': 'package geo\n\nfunc Haversine() float64 { return 0 }\n' });
    expect((await find('Haversine', { projectPath: '../other' })).results[0]).toMatchObject({
      name: 'Haversine',
      project: other,
    });
    expect(await names('Haversine')).not.toContain('Haversine');
    const [hit] = (await find('Haversine', { allProjects: true })).results;
    expect(await call('drill_down', { drilldownID: hit.drilldownID })).toMatchObject({
      root: other,
      target: { name: 'Haversine' },
    });
  });
});

describe('a text reply', () => {
  it('names the root and numbers its lines', async () => {
    const text = await callForText('find_code_pointers', { query: 'invoiceTotal', limit: 1 });
    expect(
      text
        .replace(/^0\.\d\d /m, '')
        .replace(/c_\w+/, 'ID')
        .replace(root, 'ROOT'),
    ).toMatchInlineSnapshot(`
      "1 hit in ROOT

      function invoiceTotal src/billing/invoice.ts:9-12 [ID]
        Adds up the items and puts value-added tax on top.
       9| export function invoiceTotal(items: LineItem[], taxRate: number): number {
      10|   const net = items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
      11|   return Math.round(net * (1 + taxRate));
      12| }
        called by Checkout.charge, checkTaxIsAdded (test/invoice.check.ts)"
    `);
  });

  it('shrinks detail before it drops hits, and says so', async () => {
    const wide = await callForText('find_code_pointers', {
      query: 'webhook event',
      limit: 60,
      threshold: 0,
      zoom: 100,
    });
    expect(fitsOneReply(wide)).toBe(true);
    expect(wide.match(/\[c_\w+\]/g)).toHaveLength(60);
    expect(wide).toMatch(/Detail was cut.*drill_down/);
    const tooMany = await callForText('find_code_pointers', { query: 'webhook event', limit: 200, threshold: 0 });
    expect(fitsOneReply(tooMany)).toBe(true);
    expect(tooMany).toMatch(/\d+ weaker hits did not fit/);
  });

  it('keeps the matching line of a body that is too long to show', async () => {
    const text = await callForText('find_code_pointers', { query: 'zeppelin', zoom: 100, limit: 1 });
    expect(fitsOneReply(text)).toBe(true);
    expect(text).toMatch(/^402\| +return launchZeppelin/m);
  });
});

describe('without vectors', () => {
  it('because the embedding server hangs, a search answers by keyword at its deadline', async () => {
    const { call: impatient } = await sandbox.mcp(root, { env: { SPECMEM_EMBEDDING_TIMEOUT: '0.3' } });
    const { pid } = await call('embedding_start');
    process.kill(pid, 'SIGSTOP');
    const reply = await impatient('find_code_pointers', { query: 'doubling the pause' }).finally(() =>
      process.kill(pid, 'SIGCONT'),
    );
    expect(reply).toMatchObject({
      mode: 'keyword',
      partial: true,
      notes: [expect.stringMatching(/keyword only.*timed out/)],
    });
    expect(reply.results[0]).toMatchObject({ name: 'withBackoff', fallback: true });
  });

  it('because the embedding server was killed, a search is retried and succeeds', async () => {
    process.kill((await call('embedding_start')).pid, 'SIGKILL');
    expect((await find('retry with exponential delay')).results[0].name).toBe('withBackoff');
  });

  it('because there is no model, a search answers by keyword and names the cause', async () => {
    const offline = new Sandbox({ FOVEA_EMBEDDING_MODEL: join(sandbox.dir, 'no-such-model') });
    const reply = await offline.json(['search', 'doubling the pause', '--root', root]);
    const { status } = await offline.json(['status', '--root', root]);
    await offline.dispose();
    expect(reply).toMatchObject({ mode: 'keyword', notes: [expect.stringContaining('no-such-model')] });
    expect([reply.results[0].name, status]).toEqual(['withBackoff', 'degraded']);
  });
});
