// The other files of this folder hold more of its tests, which run here to share one daemon and one browser.
import { beforeAll, describe, expect, it } from 'vitest';
import { MAX_BODY_BYTES } from '../../../src/clients/http/guard.js';
import { describeWithBrowser } from '../../support/browser.js';
import { send } from '../../support/http.js';
import { eventually } from '../../support/sandbox.js';
import { describeEditing, EDITING_FILES, EDITING_ROWS } from './editing.js';
import { describeFlows, FLOW_FILES, FLOW_ROWS } from './flows.js';
import { describeLive, LIVE_FILES } from './live.js';
import { describeReading, READING_FILES, READING_ROWS } from './reading.js';
import { call, click, importRows, openPage, press, serve, settled, shows, ui, visit, write } from './support.js';

const MARKUP = `<img src=x onerror="document.title='ran'"><b>bold</b> &amp;`;
const pricing = (rate) => `def add_tax(amount):
    return round_cents(amount * ${rate})


def round_cents(amount):
    return round(amount, 2)
`;
const LONG_CLASS = 'MechanicalCashDrawerWithASpringAndABellAndALock';
serve({
  'shop/pricing.py': pricing('1.19'),
  'shop/checkout.py': 'from shop.pricing import add_tax\n\n\ndef checkout(cart):\n    return add_tax(sum(cart))\n',
  'shop/drawer.py': `class ${LONG_CLASS}:\n    def unlock(self):\n        pass\n\n    def open_up(self):\n        self.unlock()\n`,
  'banner.js': `export function banner() {\n  return \`${MARKUP}\`;\n}\n`,
});
let server, origin;
beforeAll(() => {
  ({ server, origin } = ui);
});

describe('the server', () => {
  const post = (tool, headers = {}, body = '{}') => {
    const authorization = `Bearer ${server.url.split('#token=')[1]}`;
    return send(`${origin}/api/${tool}`, { headers: { authorization, ...headers }, body });
  };

  it('serves the page on loopback under a strict policy', async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}$/);
    const policy = (await send(origin)).headers['content-security-policy'];
    expect(policy).toContain("default-src 'none'; script-src 'self'");
    expect(policy).not.toMatch(/unsafe|\*|http|data:/);
  });

  it('answers only with the token, at its own address, for the tools that the page uses', async () => {
    const replies = await Promise.all([
      post('status'),
      post('status', { 'transfer-encoding': 'chunked' }),
      post('status', { authorization: 'Bearer other' }),
      post('status', { host: 'other.test' }),
      post('status', { origin: 'http://127.0.0.1:1' }),
      post('status', { 'content-length': MAX_BODY_BYTES + 1 }),
      post('status', {}, '{'),
      post('memory_delete_all'),
      send(origin, { headers: { host: 'other.test' } }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 401, 403, 403, 413, 400, 404, 403]);
  });
});

describeWithBrowser('the page', () => {
  let page;
  openPage();
  beforeAll(() => {
    ({ page } = ui);
  });

  it('asks for its token, and then takes it out of the address', async () => {
    await page.goto(origin);
    await shows('.empty', 'needs its token');
    await page.goto(server.url);
    await shows('.pulse', 'Up to date');
    await shows('.list .row', 'round_cents');
    expect(page.url()).toBe(`${origin}/`);
    await press('3');
    await shows('.empty', 'Nothing to review');
  });

  it('searches code and memories in one list, zooms, and survives a reload', async () => {
    await call('memory_capture', { content: 'We add tax last, at the standard rate.', anchors: ['add_tax'] });
    await press('/');
    await page.keyboard.type('add tax');
    await page.waitForURL(/q=add\+tax$/);
    await settled();
    await shows('.list .row', 'standard rate');
    await shows('.list .source', 'amount * 1.19');
    await press('Enter');
    await shows('.row:focus', '');
    const first = await page.locator('.row:focus').getAttribute('href');
    await press('j');
    expect(await page.locator('.row:focus').getAttribute('href')).not.toBe(first);
    await page.getByRole('slider').fill('0');
    const address = page.url();
    await page.reload();
    await shows('.list .row', 'shop/pricing.py:1');
    expect(page.url()).toBe(address);
    expect(await page.getByRole('searchbox').inputValue()).toBe('add tax');
    expect(await page.locator('.list .source').count()).toBe(0);
  });

  it('walks the call graph, the source and the folders', async () => {
    await visit('explore?open=add_tax');
    await shows('.detail [data-scope=keyword]', 'def');
    await shows('.timeline', 'standard rate');
    await page.getByRole('list', { name: 'Callers' }).getByRole('link').click();
    await shows('.marked', 'add_tax(sum(cart))');
    await page.goBack();
    await page.locator('.source a', { hasText: 'round_cents' }).click();
    await shows('h1', 'round_cents');
    await page.locator('.crumbs').getByText('pricing.py').click();
    await shows('[aria-label="Imported by"]', 'checkout.py');
    await page.locator('.crumbs').getByText('till').click();
    await shows('h1', 'folder');
    await page.locator('.detail .row', { hasText: 'shop/' }).click();
    await shows('.detail .row', 'checkout.py');
    await visit('explore?open=add_taxx');
    await shows('[role=alert]', 'Did you mean');
  });

  it('marks the line that the address names, and clips a long class rather than its method', async () => {
    await visit('explore?open=shop/drawer.py:3');
    await shows('.marked', 'pass');
    const caller = page.getByRole('list', { name: 'Callers' }).getByRole('link');
    const [node, name] = [await caller.boundingBox(), await caller.getByText('open_up').boundingBox()];
    expect(name.x + name.width).toBeLessThan(node.x + node.width);
    expect(await caller.getByText('open_up').evaluate((span) => span.scrollWidth <= span.clientWidth)).toBe(true);
  });

  it('opens no hit of the last search on Enter, while the next is awaited', async () => {
    await visit('explore?q=add_tax');
    await shows('.list .row', 'add_tax');
    await settled();
    await page.route('**/api/find_code_pointers', () => undefined);
    await page.getByRole('searchbox').fill('unlock');
    await shows('output', 'Searching');
    await press('Enter');
    expect(page.url()).toMatch(/q=unlock$/);
    await page.unroute('**/api/find_code_pointers');
    await page.reload();
    await shows('h1', 'unlock');
  });

  it('shows markup in code and memories as text', async () => {
    await visit('explore?open=banner');
    await shows('.detail .source', MARKUP);
    const { id } = await call('memory_capture', { content: MARKUP, tags: ['<b>'], source: 'javascript:void(0)' });
    await visit(`memories?open=m_${id}`);
    await shows('.lead', MARKUP);
    expect(await page.locator('main img, main b, main a:not([href^="#/"])').count()).toBe(0);
    await page.locator('a.badge').click();
    await shows('footer', '1 memory');
  });

  it('writes, edits, deletes, restores and erases a memory', async () => {
    await visit('memories');
    await page.getByRole('link', { name: 'New' }).press('n');
    await page.getByLabel('Text').fill('Receipts are printed twice.');
    await page.getByLabel('Anchors').fill('no_such_function');
    await click('Save');
    await shows('[role=alert]', 'Nothing was saved');
    await page.getByLabel('Anchors').fill('');
    await press('Control+Enter');
    await shows('.lead', 'printed twice');
    const memoryId = new URLSearchParams(page.url().split('?')[1]).get('open');
    await press('e');
    await page.getByLabel('Text').fill('Receipts are printed once.');
    await page.getByLabel('Tags').fill('paper, till');
    await click('Save');
    await shows('.history', 'by dashboard');
    await shows('.lead', 'printed once');
    expect(await call('memory_get', { memoryId })).toMatchObject({ tags: ['paper', 'till'] });

    await settled();
    await press('d');
    await shows('h1', 'deleted');
    await press('u');
    await click('Delete');
    await page.getByLabel('Status', { exact: true }).selectOption('deleted');
    await shows('footer', '1 memory');
    await click('Erase…');
    await click('Erase for good');
    await shows('.empty', 'No memory matches');
    expect((await call('memory_get', { memoryId })).error.code).toBe('not_found');
  });

  it('saves only what was edited, however long the edit was left, and keeps a comma in a tag', async () => {
    const { id: memoryId } = await call('memory_capture', { content: 'The float is 100.', tags: ['Smith, Ann'] });
    await visit(`memories?open=m_${memoryId}`);
    await shows('.lead', 'float is 100');
    await press('e');
    await page.getByLabel('Tags').fill(`${await page.getByLabel('Tags').inputValue()}, cash`);
    await press('Escape');
    await call('memory_update', { memoryId, content: 'The float is 150.' });
    await shows('.lead', 'float is 150');
    await press('e');
    await click('Save');
    await shows('a.badge', 'cash');
    const { content, tags } = await call('memory_get', { memoryId });
    expect([content, tags.sort()]).toEqual(['The float is 150.', ['Smith, Ann', 'cash']]);
  });

  it('queues a memory beside its changed code, until it is confirmed', async () => {
    await visit('review');
    await shows('.empty', 'Nothing to review');
    write({ 'shop/pricing.py': pricing('1.07') });
    await shows('.diff del', '1.19');
    await shows('.diff ins', '1.07');
    await settled();
    // An edit alone must not accept the code.
    await press('e');
    await page.getByLabel('Tags').fill('tax');
    await click('Save');
    await shows('a.badge', 'tax');
    expect((await call('status')).memories.stale).toBe(1);
    await click('Still true');
    await shows('.empty', 'Nothing to review');
    expect((await call('status')).memories.stale).toBe(0);
  });

  it('draws the entity graph, and walks it', async () => {
    await visit('entities');
    await shows('.empty', 'No entities yet');
    for (const [name, entityType] of [
      ['Ada', 'Person'],
      ['Rust', 'Technology'],
      [MARKUP, 'Concept'],
    ])
      await call('memory_entities', { action: 'create', name, entityType });
    await call('memory_relationships', {
      action: 'create',
      fromEntity: 'Ada',
      toEntity: 'Rust',
      relationshipType: 'Uses',
    });
    await shows('svg .tie', 'uses');
    await shows('svg a', MARKUP);
    await page.locator('svg').getByLabel('Rust').press('Enter');
    await shows('h1', 'Rust');
    await shows('[aria-label=Relationships]', 'Ada uses Rust');
  });

  it('stops and starts embedding, and shows what is left to do', async () => {
    await visit('status');
    await click('Stop embedding');
    await shows('.pulse', 'Keywords only');
    write({ 'shop/refunds.py': 'def refund(order):\n    return -order.total\n' });
    await page.getByRole('progressbar', { name: 'Embedding' }).waitFor();
    await click('Start embedding');
    await shows('.pulse', 'Up to date');
    expect((await call('embedding_status')).pid).toBeGreaterThan(0);
  });

  it('follows the system into the dark, and remembers another choice', async () => {
    const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 99);
    expect(await isDark()).toBe(false);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await isDark()).toBe(true);
    await press('t');
    await page.reload();
    await eventually(async () => expect(await isDark()).toBe(false));
  });

  it('says when the server is away, and recovers', async () => {
    await page.route('**/api/*', (route) => route.abort());
    await press('2');
    await shows('[role=alert]', 'Is "fovea ui" still running?');
    await page.unroute('**/api/*');
    await click('Try again');
    await shows('.list .row', 'standard rate');
  });

  describe('with more in the project', () => {
    beforeAll(async () => {
      // Keywords are enough for these, and quicker.
      await call('embedding_stop');
      write({ ...EDITING_FILES, ...LIVE_FILES, ...READING_FILES, ...FLOW_FILES });
      await importRows([...EDITING_ROWS, ...READING_ROWS, ...FLOW_ROWS]);
    });
    describeEditing();
    describeLive();
    describeReading();
    describeFlows();
  });
});
