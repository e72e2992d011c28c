import { readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Sandbox, writeFiles } from '../support/sandbox.js';
import { fitsOneReply, longFunction, shopProject } from '../support/shop.js';

const sandbox = new Sandbox();
const callers = Array.from({ length: 300 }, (_, i) => `export function stage${i}() { return runPipeline(${i}); }`);
const root = shopProject(sandbox, {
  'src/pipeline.js': longFunction('runPipeline', 600, 'return input;'),
  'src/stages.js': ["import { runPipeline } from './pipeline.js';", ...callers].join('\n'),
  '.env': 'PASSWORD=hunter2',
  'lib/deep/er/session.py': `class Base:
    def load(self):
        pass
class Session(Base):
    pass
class Cookie:
    def load(self):
        pass
    def bake(self):
        pass
`,
  'lib/deep/er/Clock.java': 'class Clock {\n  void tick(int n) {}\n  void tick(String s) {}\n}\n',
  'at 12:30.py': `def noon():\n    return "${'bell '.repeat(800)}end"\n${'# quiet\n'.repeat(40)}CHIME = "${'dong '.repeat(2000)}"\n`,
  // More names than the two letters in an ID can tell apart, and more namesakes than one reply lists.
  'crowd.py': Array.from(
    { length: 5000 },
    (_, i) => `class C${i}:${i < 250 ? '\n    def again(self):' : ''} pass\n`,
  ).join(''),
});
let call;
let callForText;
const drill = (drilldownID, args = {}) => call('drill_down', { drilldownID, ...args });
const drillForText = async (drilldownID, args = {}) =>
  (await callForText('drill_down', { drilldownID, ...args })).replace(/c_\w{12}/g, 'ID').replaceAll(root, 'ROOT');
const idOf = async (reference) => (await drill(reference)).target.drilldownID;

beforeAll(async () => {
  await sandbox.json(['embedding', 'stop']);
  await sandbox.json(['index', root]);
  ({ call } = await sandbox.mcp(root));
  ({ call: callForText } = await sandbox.mcp(root, { output: 'text' }));
});
afterAll(() => sandbox.dispose());

describe('zooming on code', () => {
  it('ultra-wide shows the folder', async () => {
    expect(await drillForText('GatewayClient.post', { zoomLevel: 'ultra-wide' })).toMatchInlineSnapshot(`
      "Folder src/http/ in ROOT
      client.ts (13 lines) [ID]: GatewayClient
      retry.ts (17 lines) [ID]: withBackoff, MAX_ATTEMPTS, sleep

      Imported by: src/billing/invoice.ts [ID]"
    `);
  });

  it('wide shows the file', async () => {
    expect(await drillForText('GatewayClient.post', { zoomLevel: 'wide' })).toMatchInlineSnapshot(`
      "Outline of src/http/client.ts in ROOT
      4-13 export class GatewayClient [ID]
        5 constructor(private readonly baseUrl: string) [ID]
        7-10 async post(path: string, body: unknown): Promise<unknown> [ID] <- here
        12 close(): void [ID]

      Imports: src/http/retry.ts [ID]
      Imported by: src/billing/invoice.ts [ID]"
    `);
  });

  it('normal shows the body, callers and callees', async () => {
    expect(await drillForText('GatewayClient.post')).toMatchInlineSnapshot(`
      "method GatewayClient.post src/http/client.ts:7-10 [ID] in ROOT
       7|   async post(path: string, body: unknown): Promise<unknown> {
       8|     const response = await withBackoff(() => fetch(this.baseUrl + path, { method: 'POST', body: JSON.stringify(body) }));
       9|     return response.json();
      10|   }

      Called by (2):
        Checkout.charge src/billing/invoice.ts:19 [ID]
        Checkout.refund src/billing/invoice.ts:23 [ID]
      Calls (1):
        withBackoff src/http/retry.ts:6-17 [ID]
      Part of class GatewayClient src/http/client.ts:4-13 [ID]"
    `);
  });

  it('close adds call sites and signatures', async () => {
    expect(await drillForText('GatewayClient.post', { zoomLevel: 'close' })).toMatchInlineSnapshot(`
      "method GatewayClient.post src/http/client.ts:7-10 [ID] in ROOT
       7|   async post(path: string, body: unknown): Promise<unknown> {
       8|     const response = await withBackoff(() => fetch(this.baseUrl + path, { method: 'POST', body: JSON.stringify(body) }));
       9|     return response.json();
      10|   }

      Called by (2):
        Checkout.charge src/billing/invoice.ts:19 [ID]
          await this.gateway.post('/charges', { card, amount: invoiceTotal(items, 0.2) });
        Checkout.refund src/billing/invoice.ts:23 [ID]
          await this.gateway.post('/refunds', { chargeId });
      Calls (1):
        withBackoff src/http/retry.ts:6-17 [ID]
          export async function withBackoff<T>(operation: () => Promise<T>): Promise<T>
      Part of class GatewayClient src/http/client.ts:4-13 [ID]"
    `);
  });

  it('macro is the exact source and nothing else', async () => {
    const source = readFileSync(join(root, 'src/http/client.ts'), 'utf8').split('\n').slice(6, 10).join('\n');
    const view = await drill('GatewayClient.post', { zoomLevel: 'macro' });
    expect(view).toMatchObject({ type: 'code', content: source, callers: [], callees: [], memories: [], related: [] });
  });

  it.each(['ultra-wide', 'wide', 'normal', 'close'])(
    'at %s, every ID shown opens what it was shown for',
    async (zoomLevel) => {
      const { callers, callees, related } = await drill('GatewayClient.post', { zoomLevel });
      const shown = [...callers, ...callees, ...related];
      expect(shown.length).toBeGreaterThan(2);
      for (const { drilldownID, qualifiedName, path } of shown)
        expect((await drill(drilldownID)).target).toMatchObject({ qualifiedName, path });
    },
  );

  it('pages a long body without losing a line, and still shows its callers', async () => {
    const first = await drillForText('runPipeline');
    expect(first).toMatch(/Called by \(300\):.*and \d+ more/s);
    const seen = [];
    for (let text = first; ; ) {
      expect(fitsOneReply(text)).toBe(true);
      seen.push(...[...text.matchAll(/^ *(\d+)\|/gm)].map((match) => Number(match[1])));
      const offset = /again with offset (\d+)/.exec(text)?.[1];
      if (!offset) break;
      text = await drillForText('runPipeline', { offset });
    }
    expect(seen).toEqual(Array.from({ length: 603 }, (_, i) => i + 1));
  });
});

describe("in an ID's place", () => {
  it.each([
    ['src/http/retry.ts', 'src/http/retry.ts'],
    ['./src/http/retry.ts:12', 'withBackoff'],
    ['retry.ts:6-17', 'withBackoff'],
    ['src/server.js:4', 'GET /healthz'],
    ['src/server.js:5', 'src/server.js'],
    ['GatewayClient.baseUrl', 'GatewayClient.baseUrl'],
    ['invoice.ts:close', 'Checkout.close'],
    ['GatewayClient#close', 'GatewayClient.close'],
    ['passwords.check_login', 'check_login'],
    ['Operations > Releasing', 'Operations > Releasing'],
    ['src/http', 'src/http'],
    ['http/', 'src/http'],
    ['Session.load', 'Base.load'],
    ['auth.passwords', 'src/auth/passwords.py'],
    ['src/http/retry.js', 'src/http/retry.ts'],
    ['async function withBackoff', 'withBackoff'],
    ['self.bake', 'Cookie.bake'],
    ['Clock.tick(String s)', 'Clock.tick'],
    ['invoice.ts#refund', 'Checkout.refund'],
    ['Checkout.charge src/billing/invoice.ts:19,23', 'Checkout.charge'],
    ['`retry.ts:12:5`', 'withBackoff'],
    ['at 12:30.py:1', 'noon'],
  ])('%s opens %s', async (reference, qualifiedName) => {
    expect((await drill(reference)).target.qualifiedName).toBe(qualifiedName);
    if (reference.startsWith('src/'))
      expect((await drill(join(root, reference))).target.qualifiedName).toBe(qualifiedName);
  });

  it('a path may be a URL, or lead through a link to the root', async () => {
    symlinkSync(root, join(sandbox.dir, 'shortcut'));
    for (const path of [
      `${pathToFileURL(root)}/src/http/retry.ts#L12`,
      join(sandbox.dir, 'shortcut/src/http/retry.ts:12'),
    ])
      expect((await drill(path)).target.name).toBe('withBackoff');
  });

  it('a folder shows what lies under a chain of single folders', async () => {
    expect((await drill('.')).content).toContain('lib/deep/er/ (2 files)');
    expect((await call('code_map', { path: 'er' })).path).toBe('lib/deep/er');
    expect((await call('code_map', { path: 'session.py' })).path).toBe('lib/deep/er/session.py');
  });

  it('a long line is shown whole if it can be, and else says what is missing', async () => {
    expect(await drillForText('noon', { zoomLevel: 'macro' })).toContain('bell end"');
    expect(await drillForText('CHIME', { zoomLevel: 'macro' })).toMatch(/… \[8,0\d\d more characters/);
  });

  it.each([
    ['drill_down', 'drilldownID'],
    ['trace_code', 'symbol'],
  ])('%s counts and pages very many candidates', async (tool, argument) => {
    const seen = [];
    for (let offset = 0; offset !== undefined; ) {
      const text = await callForText(tool, { [argument]: 'again', offset });
      expect(text).toContain('has 250 matches');
      seen.push(...text.match(/C\d+(?=\.again)/g));
      offset = /from offset (\d+)/.exec(text)?.[1];
    }
    expect(seen).toEqual(Array.from({ length: 250 }, (_, i) => `C${i}`));
  });

  it('a range that spans definitions is shown as asked, and a deep line on the first page', async () => {
    const numbersIn = (text) => [...text.matchAll(/^ *(\d+)\|/gm)].map((match) => Number(match[1]));
    expect(numbersIn(await drillForText('retry.ts:1-6'))).toEqual([1, 2, 3, 4, 5, 6]);
    expect(numbersIn(await drillForText('retry.ts:8-9'))).toHaveLength(12);
    expect(numbersIn(await drillForText('retry.ts:8-9', { zoomLevel: 'macro' }))).toEqual([8, 9]);
    expect(numbersIn(await drillForText('client.ts:6-8'))).toEqual([6, 7, 8]);
    expect(numbersIn(await drillForText('pipeline.js:500'))).toContain(500);
  });

  it('a use that is not a call shows in a search hit and beside the callers', async () => {
    expect(await callForText('find_code_pointers', { query: 'MAX_ATTEMPTS', limit: 1 })).toContain(
      'used by withBackoff',
    );
    expect(await callForText('trace_code', { symbol: 'MAX_ATTEMPTS' })).toContain('1 use other than calls');
  });

  it('an ambiguous name gives candidates', async () => {
    const { candidates, content } = await drill('close');
    expect([content, ...candidates.map(({ qualifiedName }) => qualifiedName)]).toEqual([
      '',
      'Checkout.close',
      'GatewayClient.close',
    ]);
  });

  it.each([
    ['invoiceTotl', /Did you mean:\s+function invoiceTotal/],
    ['fetch', /Locals, .* are not definitions here[\s\S]*src\/http\/client.ts:8/],
    ['Session.bake', /not found.*Did you mean:\s+method Cookie.bake/],
    ['X217.again', /Did you mean:\s+method C217.again/],
    ['passwords', /Did you mean:\s+src\/auth\/passwords.py/],
    ['retri.ts:sleep', /Did you mean:\s+src\/http\/retry.ts\S* \S+$/],
    ['passwords.js', /was not found/],
    ['src/http/retri.ts', /Did you mean:\s+src\/http\/retry.ts/],
    ['src/http/retry.ts:999', /has 17 lines/],
    ['.env', /not indexed: it may hold secrets/],
    ['../home/daemon.log', /outside/],
    ['escape/daemon.log', /behind the symbolic link/],
  ])('%s fails with the reason', async (reference, reason) => {
    if (reference.startsWith('escape')) symlinkSync(sandbox.home, join(root, 'escape'));
    expect((await drill(reference)).error.message).toMatch(reason);
  });
});

describe('an ID', () => {
  it('survives edits, reindexing and a restart', async () => {
    writeFiles(root, { 'ids.py': 'def first():\n    return 1\n\ndef second():\n    return 2\n' });
    const id = await idOf('second');
    writeFiles(root, { 'ids.py': 'import os\n\n\ndef second(extra):\n    return os.sep\n' });
    expect(await drill(id)).toMatchObject({
      target: { name: 'second', startLine: 4 },
      content: expect.stringContaining('os.sep'),
    });
    await call('reindex', { force: true });
    await sandbox.run(['daemon', 'stop']);
    expect((await drill(id)).target.name).toBe('second');
  });

  it('whose target is gone fails with suggestions', async () => {
    writeFiles(root, { 'gone.py': 'def doomed():\n    pass\n\ndef mover():\n    pass\n' });
    const [doomed, mover] = [await idOf('doomed'), await idOf('mover')];
    writeFiles(root, { 'gone.py': 'def renamed():\n    pass\n\ndef mover():\n    pass\n' });
    expect((await drill(doomed)).error).toMatchObject({
      code: 'not_found',
      message: expect.stringContaining('function renamed gone.py'),
    });
    renameSync(join(root, 'gone.py'), join(root, 'moved.py'));
    expect((await drill(mover)).error.message).toContain('function mover moved.py');
  });

  it('of one overload never lands on another', async () => {
    const withMethods = (...parameters) => ({
      'Log.java': `class Log {\n${parameters.map((p) => `  void write(${p}) {}\n`).join('')}}\n`,
    });
    writeFiles(root, withMethods('int n', 'String s'));
    const [ofInt, ofString] = (await drill('Log.write')).candidates.map(({ drilldownID }) => drilldownID);
    writeFiles(root, withMethods('String s'));
    expect((await drill(ofInt)).error.code).toBe('not_found');
    expect((await drill(ofString)).content).toContain('String s');
  });
});

describe('several IDs', () => {
  const namesIn = ({ results }) => results.map(({ target, error }) => target?.qualifiedName ?? error.code);

  it('open in one call, in their order, however they are listed', async () => {
    const [post, bake] = [await idOf('GatewayClient.post'), await idOf('bake')];
    const lists = [
      `${post},${bake}`,
      `${post} ${bake}`,
      [post, bake, post],
      JSON.stringify([post, bake]),
      `[${post}], [${bake}]`,
      `GatewayClient.post, [${bake}]`,
      'GatewayClient.post, bake',
      'src/http/client.ts:8,9, lib/deep/er/session.py:9',
      'src/http/client.ts:8\nsession.py:bake',
    ];
    for (const list of lists) expect(namesIn(await drill(list)), list).toEqual(['GatewayClient.post', 'Cookie.bake']);
    expect((await drill([post])).target.name).toBe('post');
  });

  it('may mix code and memories, and one that is missing costs only itself', async () => {
    const { id } = await call('memory_capture', { content: 'Cookies last a day.' });
    const text = await drillForText(`bake, nowhereAtAll, m_${id}`, { zoomLevel: 'macro' });
    expect(text).toMatch(/def bake.*\n\nCannot open nowhereAtAll: .*\n\n.*Cookies last a day/s);
    expect((await drill('nowhereAtAll, norThis')).error.message).toMatch(/nowhereAtAll.*norThis/s);
  });

  it('share one reply, in which the short ones are whole', async () => {
    const text = await callForText('drill_down', { drilldownID: 'runPipeline, bake, src/stages.js' });
    expect(fitsOneReply(text)).toBe(true);
    expect(text.split('\n').length).toBeGreaterThan(180);
    expect(text).toMatch(/^function runPipeline.*more lines.*def bake\(self\):\n.*pass\n.*stage0.*open it alone/s);
    expect((await drill('runPipeline, bake', { offset: 5 })).error.message).toContain('Open that one alone');
    expect((await drill(Array.from({ length: 11 }, (_, i) => `stage${i}`))).error.message).toContain('up to 10');
  });

  it('are not read into one reference that has a comma', async () => {
    writeFiles(root, { 'one, two.py': 'def both():\n    pass\n' });
    expect((await drill('one, two.py')).target.path).toBe('one, two.py');
    expect((await drill('src/http/client.ts:8,9')).target.name).toBe('post');
    expect((await drill(`async post(path: string, body: unknown) [${await idOf('post')}]`)).target.name).toBe('post');
  });
});
