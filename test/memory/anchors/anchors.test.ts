import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { git, Sandbox, writeFiles } from '../../support/sandbox.js';
import { BILLING, commit, placesOf, repository, toolsAt } from './support.js';

const sandbox = new Sandbox();
afterAll(() => sandbox.dispose());

const FILE = 'shop/billing.py';
const TOTAL = BILLING.slice(BILLING.indexOf('def invoice_total'), BILLING.indexOf('def bulk_discount'));
const CHANGED = BILLING.replace('> 1000', '> 2500');
const WITHOUT_TOTAL = BILLING.replace(TOTAL, '');

describe('anchoring', () => {
  test('takes symbols, paths, lines, IDs and folders', async () => {
    const { remember, call } = await repository(sandbox);
    const memory = await remember('Totals round up.', 'invoice_total', `${FILE}:18`, FILE, 'shop');
    expect(placesOf(memory)).toEqual([`${FILE}:invoice_total`, `${FILE}:Ledger.post`, FILE, 'shop']);
    expect(memory.freshness).toBe('fresh');
    const { drilldownID } = memory.anchors[0];
    expect((await call('drill_down', { drilldownID })).target.name).toBe('invoice_total');
    const updated = await call('memory_update', { memoryId: memory.id, anchors: [drilldownID] });
    expect(placesOf(updated)).toEqual([`${FILE}:invoice_total`]);
    const cleared = await call('memory_update', { memoryId: memory.id, anchors: [] });
    expect([cleared.anchors, cleared.freshness]).toEqual([[], undefined]);

    const repeated = await remember('Totals round up.', 'bulk_discount');
    expect([repeated.duplicate, placesOf(repeated)]).toEqual([true, [`${FILE}:bulk_discount`]]);
  });

  test('refuses a wrong, ambiguous or outside anchor, and stores nothing', async () => {
    const { remember, call } = await repository(sandbox);
    expect((await remember('One.', 'invoice_totl')).error.message).toMatch(/"anchors".*Did you mean.*invoice_total/s);
    expect((await remember('Two.', 'close')).error.message).toMatch(/2 matches.*Ledger\.close.*Journal\.close/s);
    expect((await remember('Three.', '../secret.py')).error.code).toBe('refused');
    expect((await call('memory_recall')).total).toBe(0);
  });

  test('infers anchors from the source and from names written as code, never from plain words', async () => {
    const { remember, call } = await repository(sandbox);
    const inferred = async (content) => placesOf(await remember(content));
    expect(await inferred('We post each Ledger entry, and close the Journal.')).toEqual([]);
    expect(await inferred('Call `close` twice; see https://example.com/invoice_total')).toEqual([]);
    expect(await inferred('Never cache invoice_total.')).toEqual([`${FILE}:invoice_total`]);
    expect(await inferred('post() and Journal.close in billing.py are slow')).toEqual([
      `${FILE}:Ledger.post`,
      `${FILE}:Journal.close`,
    ]);
    expect(await inferred('All money code lives in shop/billing.py.')).toEqual([FILE]);
    const sourced = await call('memory_capture', { content: 'Five per cent is in the terms.', source: `${FILE}:13` });
    expect(placesOf(sourced)).toEqual([`${FILE}:bulk_discount`]);
    const edited = await call('memory_update', { memoryId: sourced.id, content: 'The `Ledger` books it.' });
    expect(placesOf(edited)).toEqual([`${FILE}:bulk_discount`, `${FILE}:Ledger`]);
  });

  test('works from the command line, and indexes nothing outside a project', async () => {
    const { root } = await repository(sandbox);
    const args = ['remember', 'Both use cents.', '--anchor', 'invoice_total', '--anchor', 'Ledger.post'];
    expect((await sandbox.json(args, { cwd: root })).anchors).toHaveLength(2);
    expect((await sandbox.json(args, { cwd: '/' })).error.message).toContain('is not a project');
    expect((await sandbox.json(['remember', 'I like snake_case.'], { cwd: '/' })).anchors).toEqual([]);
  });
});

describe('freshness', () => {
  test('ignores formatting, turns stale and orphaned, and heals', async () => {
    const { root, remember, freshness, call } = await repository(sandbox);
    const memory = await remember('Totals round up.', 'invoice_total');
    const freshnessWith = (text) => {
      writeFiles(root, { [FILE]: text });
      return freshness(memory);
    };
    const reformatted = BILLING.replace('Adds up', 'Sums').replace(
      '(items, tax_rate)',
      '(\n  items,  # lines\n  tax_rate,\n)',
    );
    expect(await freshnessWith(`# Billing\n${reformatted.replace('0.05', '0.07')}`)).toBe('fresh');
    expect(await freshnessWith(BILLING.replace('    return math', '        return math'))).toBe('stale');
    expect((await call('status')).memories.stale).toBe(1);
    expect((await call('memory_recall', { filter: 'freshness:stale' })).total).toBe(1);
    expect(await freshnessWith(WITHOUT_TOTAL)).toBe('orphaned');
    expect((await call('memory_recall', { filter: 'freshness:stale' })).total).toBe(0);
    expect(await freshnessWith(BILLING)).toBe('fresh');
  });

  test('follows renames and moves of a definition and of its file', async () => {
    const { root, remember, get } = await repository(sandbox);
    const [total, file] = [
      await remember('Totals round up.', 'invoice_total'),
      await remember('It holds cents.', FILE),
    ];
    const now = async (memory) => {
      const found = await get(memory);
      return [found.freshness, ...placesOf(found)];
    };
    renameSync(join(root, FILE), join(root, 'shop/money.py'));
    expect(await now(total)).toEqual(['fresh', 'shop/money.py:invoice_total']);
    expect(await now(file)).toEqual(['fresh', 'shop/money.py']);
    writeFiles(root, { 'shop/money.py': CHANGED });
    expect(await now(file)).toEqual(['stale', 'shop/money.py']);
    const renamed = TOTAL.replace('invoice_total', 'amount_due');
    writeFiles(root, { 'shop/money.py': WITHOUT_TOTAL, 'core/sums.py': renamed });
    expect(await now(total)).toEqual(['fresh', 'core/sums.py:amount_due']);
    writeFiles(root, { 'core/sums.py': renamed.replace('1000', '50') });
    expect(await now(total)).toEqual(['stale', 'core/sums.py:amount_due']);
    expect((await get(total)).anchors[0].was).toBe(`${FILE}:invoice_total`);
    rmSync(join(root, 'shop'), { recursive: true });
    expect(await now(file)).toEqual(['orphaned', FILE]);
  });

  test('does not land on a twin that was always there, even if that has moved', async () => {
    const { root, remember, freshness } = await repository(sandbox, { [FILE]: BILLING, 'old/billing.py': BILLING });
    const memory = await remember('Closing is final.', `${FILE}:Journal.close`);
    writeFiles(root, { [FILE]: BILLING.slice(0, BILLING.indexOf('class Journal')) });
    expect(await freshness(memory)).toBe('orphaned');
    renameSync(join(root, FILE), join(root, 'shop/money.py'));
    expect(await freshness(memory)).toBe('orphaned');
  });

  test('is judged in each worktree, and confirming in one does not spoil another', async () => {
    const main = await repository(sandbox);
    const [total, discount] = [
      await main.remember('Rounds up.', 'invoice_total'),
      await main.remember('Five.', 'bulk_discount'),
    ];
    git(main.root, 'worktree', 'add', '-qb', 'feature', `${main.root}-feature`);
    const feature = await toolsAt(sandbox, `${main.root}-feature`);
    const refund = '\n\ndef refund(order):\n    return gateway.reverse(order.payment)\n';
    writeFiles(feature.root, { [FILE]: CHANGED.replace(/def bulk_discount.*\n.*\n/, '') + refund });
    expect([await main.freshness(total), await feature.freshness(total)]).toEqual(['fresh', 'stale']);
    expect([await main.freshness(discount), await feature.freshness(discount)]).toEqual(['fresh', 'orphaned']);
    expect((await feature.confirm(total)).freshness).toBe('fresh');
    expect((await feature.confirm(discount)).anchors).toEqual([]);
    expect([await main.freshness(total), await main.freshness(discount)]).toEqual(['fresh', 'fresh']);

    const uncommitted = await feature.remember('Refunds are whole.', 'refund');
    expect(await main.freshness(uncommitted)).toBe('elsewhere');
    commit(feature.root);
    git(main.root, 'worktree', 'remove', feature.root);
    expect(await main.freshness(uncommitted)).toBe('elsewhere');
    git(main.root, 'merge', '--squash', 'feature');
    commit(main.root);
    expect(await main.freshness(uncommitted)).toBe('fresh');
    commit(main.root, { [FILE]: BILLING });
    expect(await main.freshness(uncommitted)).toBe('orphaned');
  });

  test('calls code gone once the only branch that had it is deleted', async () => {
    const { root, remember, freshness } = await repository(sandbox);
    git(root, 'checkout', '-qb', 'try/queue');
    commit(root, { 'shop/queue.py': 'def drain(jobs):\n    jobs.clear()\n' });
    const memory = await remember('It drops jobs.', 'shop/queue.py');
    git(root, 'checkout', '-q', 'main');
    expect(await freshness(memory)).toBe('elsewhere');
    git(root, 'branch', '-D', 'try/queue');
    expect(await freshness(memory)).toBe('orphaned');
  });
});

describe('showing', () => {
  test('ranks a stale memory lower, labels it, and shows what changed', async () => {
    const { root, remember, call } = await repository(sandbox);
    const discount = await remember('Big orders get a discount at checkout.', 'bulk_discount');
    const total = await remember('A discount is given at checkout when orders are big.', 'invoice_total');
    const search = async () => (await call('find_memory', { query: total.content })).results;
    const [before] = await search();
    writeFiles(root, { [FILE]: CHANGED });
    expect(before.id).toBe(total.id);
    expect((await search()).map(({ id }) => id)).toEqual([discount.id, total.id]);

    const { call: text } = await sandbox.mcp(root, { output: 'text' });
    for (const [tool, args] of [
      ['find_memory', { query: 'discount' }],
      ['memory_recall', {}],
      ['memory_init', {}],
      ['memory_get', { memoryId: total.id }],
      ['find_code_pointers', { query: 'invoice_total' }],
      ['status', {}],
    ]) {
      expect(await text(tool, args), tool).toMatch(/· stale|memory \(stale\)|1 stale/);
    }
    expect(await text('find_memory', { query: 'discount' })).toContain('at zoomLevel "close" shows how');
    const drill = (zoomLevel) => text('drill_down', { drilldownID: total.id, zoomLevel });
    expect(await drill('normal')).toContain(`invoice_total ${FILE} [${total.anchors[0].drilldownID}] (stale`);
    expect(await drill('close')).toMatch(/- +if subtotal > 1000:\n +\+ +if subtotal > 2500:.*7\| +if subtotal > 2500/s);
    writeFiles(root, { [FILE]: WITHOUT_TOTAL });
    expect(await drill('close')).toMatch(/orphaned: the code is gone.*if subtotal > 1000/s);
  });

  test('puts the newer of two conflicting memories first, and hides neither', async () => {
    const { call } = await repository(sandbox);
    const older = await call('memory_capture', { content: 'We deploy on Tuesdays', importance: 'high' });
    const newer = await call('memory_capture', { content: 'We deploy on Thursdays' });
    for (const tool of ['find_memory', 'memory_recall']) {
      const { results, notes } = await call(tool, { query: 'do we deploy on Tuesdays' });
      expect(results.map(({ id, conflictsWith }) => [id, conflictsWith])).toEqual([
        [newer.id, [older.id]],
        [older.id, [newer.id]],
      ]);
      expect(notes.join()).toMatch(/conflict.*Thursdays.*Tuesdays/);
      expect((await call(tool, { query: 'deploy on Tuesdays', limit: 1 })).results[0].id).toBe(newer.id);
    }
    const { memories, notes } = await call('memory_init');
    expect(memories.filter(({ conflictsWith }) => conflictsWith).map(({ id }) => id)).toEqual([newer.id, older.id]);
    expect(notes.join()).toMatch(/conflict.*Thursdays.*Tuesdays/);
  });

  test('lists memories with the code that they are about', async () => {
    const { root, remember, call } = await repository(sandbox, { [FILE]: BILLING, 'shop/tax.py': 'RATE = 0.2\n' });
    const file = await remember('Amounts are in cents.', FILE);
    const total = await remember('Totals round up.', 'invoice_total');
    const rate = await remember('The rate is set by law.', 'RATE');
    writeFiles(root, { [FILE]: CHANGED });
    const hit = async (args) => (await call('find_code_pointers', { query: 'invoice_total', ...args })).results[0];
    expect((await hit({})).memories).toEqual([
      {
        id: total.id,
        drilldownID: total.drilldownID,
        preview: 'Totals round up.',
        date: expect.any(String),
        freshness: 'stale',
      },
    ]);
    const impact = await call('trace_code', { symbol: 'invoice_total', direction: 'impact' });
    expect(impact.memories.map(({ id }) => id)).toContain(total.id);
    expect((await hit({ includeMemoryLinks: false })).memories).toEqual([]);
    expect((await hit({ cameraRollMode: false })).memories[0].drilldownID).toBeUndefined();

    const around = async (drilldownID, zoomLevel) =>
      (await call('drill_down', { drilldownID, zoomLevel })).memories.map(({ id }) => id).sort();
    expect(await around('bulk_discount', 'normal')).toEqual([file.id]);
    expect(await around('bulk_discount', 'wide')).toEqual([file.id, total.id].sort());
    expect(await around('bulk_discount', 'ultra-wide')).toEqual([file.id, total.id, rate.id].sort());
    expect(await around('bulk_discount', 'macro')).toEqual([]);
    await call('memory_delete', { memoryId: file.id });
    expect(await around('bulk_discount', 'normal')).toEqual([]);
  });
});

describe('storing', () => {
  test('keeps redacted source through export and import, and erases it with the memory', async () => {
    const secret = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
    const source = `def sign_request(request):\n    request.headers.add("${secret}")\n    return peculiar_marker(request)\n`;
    const { root, remember, call, get } = await repository(sandbox, { 'sign.py': source });
    const memory = await remember('Requests are signed.', 'sign_request');
    const journal = () => readFileSync(join(sandbox.home, 'memories.journal'), 'utf8');
    expect(journal()).toContain('peculiar_marker');
    expect(journal()).not.toContain(secret.slice(4));

    for (const format of ['json', 'csv', 'yaml']) {
      const file = join(sandbox.dir, `anchored.${format}`);
      await sandbox.json(['export', file, '--domain', 'project'], { cwd: root });
      await call('memory_delete', { memoryId: memory.id, hard: true });
      expect(journal()).not.toContain('peculiar_marker');
      expect((await sandbox.json(['import', file], { cwd: root })).imported).toBe(1);
      expect((await get(memory)).anchors).toEqual(memory.anchors);
    }
    await sandbox.run(['daemon', 'stop']);
    writeFiles(root, { 'sign.py': source.replace('add', 'set') });
    expect((await get(memory)).freshness).toBe('stale');
  });
});
