import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { writeFiles } from '../../support/sandbox.js';
import { BILLING, placesOf } from '../anchors/support.js';
import { MemoryHarness } from '../harness.js';

let fovea;
const edit = (from, to) => writeFiles(fovea.root, { 'billing.py': BILLING.replace(from, to) });
const get = ({ id }) => fovea.call('memory_get', { memoryId: id });
const update = ({ id }, args) => fovea.call('memory_update', { memoryId: id, ...args });
beforeAll(async () => {
  fovea = await MemoryHarness.create('embedded', { embedding: false });
});
beforeEach(async () => {
  writeFiles(fovea.newProject(), { 'billing.py': BILLING });
  await fovea.indexes[0].open(fovea.root).searchable();
});
afterAll(() => fovea.dispose());

describe('a version', () => {
  it('keeps an edit or a deletion from undoing a newer edit', async () => {
    const memory = await fovea.capture('The float is 100.');
    const { version } = await get(memory);
    await update(memory, { content: 'The float is 150.', version });
    expect((await update(memory, { content: 'The float is 90.', version })).error.code).toBe('conflict');
    expect((await fovea.call('memory_delete', { memoryId: memory.id, hard: true, version })).error.code).toBe(
      'conflict',
    );
    expect(await fovea.list()).toEqual(['The float is 150.']);
  });

  it('confirms only the code that was shown, whatever happens to its comments', async () => {
    const memory = await fovea.capture('bulk_discount gives a share back.');
    edit('0.05', '0.07');
    const shown = await fovea.text('drill_down', { drilldownID: memory.id, zoomLevel: 'close' });
    const [, version] = /version "(.+?)"/.exec(shown);
    edit('0.05', '0.5');
    for (const args of [{ confirm: true }, { anchors: ['bulk_discount'] }])
      expect((await update(memory, { ...args, version })).error.message).toContain('Its code was changed');
    expect((await get(memory)).freshness).toBe('stale');
    edit('0.05', '0.07  # agreed');
    expect((await update(memory, { confirm: true, version })).freshness).toBe('fresh');
  });
});

describe('a list of anchors with confirm: false', () => {
  it('keeps what is stale, gone or no longer named, and drops what was taken out', async () => {
    const memory = await fovea.capture(
      'invoice_total, bulk_discount and Ledger.post work in cents. So does Journal.close.',
    );
    writeFiles(fovea.root, { 'billing.py': BILLING.replace('0.05', '0.07').replace(/ {4}def post.*?amount\n/s, '') });
    const anchors = ['billing.py:bulk_discount', 'billing.py:Ledger.post', 'billing.py:Journal.close', 'Ledger.close'];
    const saved = await update(memory, { content: 'All is in cents, even invoice_total.', anchors, confirm: false });
    expect(saved.anchors.map(({ name, freshness }) => `${name} ${freshness}`)).toEqual([
      'bulk_discount stale',
      'Ledger.post orphaned',
      'Journal.close fresh',
      'Ledger.close fresh',
    ]);
  });

  it('is not needed to hear that a rewording drops an anchor', async () => {
    const saved = await update(await fovea.capture('bulk_discount is 5%.'), { content: 'The discount is 5%.' });
    expect(placesOf(saved)).toEqual([]);
    expect(saved.notes).toContain('Its new text does not name bulk_discount, so it is not anchored there.');
  });
});

it('names all that an erasure would take, and takes nothing', async () => {
  const turn = await fovea.capture('Ada says that we bill in cents.');
  await fovea.bulk([{ content: 'We bill in cents.', sourceIds: [turn.id] }]);
  await fovea.call('memory_entities', { action: 'extract', content: 'Ada uses Rust.', memoryId: turn.id, store: true });
  const preview = await fovea.text('memory_delete', { memoryId: turn.id, hard: true, dryRun: true });
  expect(preview).toMatch(/We bill in cents\.\nEntities: .*Rust/);
  expect(await fovea.list()).toHaveLength(2);
});
