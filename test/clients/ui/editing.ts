import { describe, expect, it } from 'vitest';
import {
  button,
  call,
  click,
  fill,
  lacks,
  press,
  settled,
  shows,
  textOf,
  ui,
  unawares,
  visit,
  write,
} from './support.js';

const fees = (rate) => `def card_fee(amount):\n    return amount * ${rate}\n`;
const VOUCHER = 'def void_voucher(voucher):\n    voucher.state = "void"\n';
const RESET = 'def reset_totals():\n    pass\n';
export const EDITING_FILES = { 'fees.py': fees('0.02'), 'vouchers.py': VOUCHER, 'day.py': RESET, 'week.py': RESET };

const SAID = { memoryType: 'episodic', sessionId: 'chat', role: 'user' };
export const EDITING_ROWS = [
  { id: 'aaaaaaaaaaa1', content: 'Never round tips, please.', ...SAID, status: 'deleted' },
  { id: 'aaaaaaaaaaa2', content: 'Tips are never rounded.', role: 'user', sourceIds: ['aaaaaaaaaaa1'] },
  ...['Gift cards never expire.', 'Coupons do not stack.'].map((content) => ({ content, status: 'pending' })),
];

const get = (memoryId) => call('memory_get', { memoryId });
const anchorsOf = async (id) =>
  (await get(id)).anchors.map(({ path, name, freshness }) => `${path}:${name} ${freshness}`);

export function describeEditing() {
  describe('loses nothing', () => {
    it('counts suggestions for review, and accepts only one on a double click', async () => {
      await visit('review');
      await shows('.count', '2');
      await shows('.lead');
      await settled();
      await button('Accept').dblclick({ delay: 80 });
      await shows('.count', '1');
      await settled();
      expect((await call('memory_recall', { filter: 'status:pending' })).total).toBe(1);
      await press('d');
      await shows('.empty', 'Nothing to review');
    });

    it('names all that an erasure takes, and is not passed by a double click', async () => {
      await visit('memories?open=m_aaaaaaaaaaa1');
      await shows('h1', 'user said');
      await button('Erase…').dblclick();
      await shows('.erasure', 'This also erases 1 memory');
      expect(await textOf('.erasure .answer')).toContain('Tips are never rounded.');
      const icons = await ui.page.locator('.erasure .kind').evaluateAll((all) => all.map(({ title }) => title));
      expect(icons).toEqual(['conversation', 'memory']);
      expect((await get('aaaaaaaaaaa2')).status).toBe('active');
      await click('Erase both for good');
      await shows('.detail', 'This memory was erased');
      expect((await get('aaaaaaaaaaa2')).error.code).toBe('not_found');
    });

    it('does not confirm code that changed after its diff was drawn', async () => {
      const { id } = await call('memory_capture', { content: 'card_fee is a share of the amount.' });
      write({ 'fees.py': fees('0.03') });
      await visit(`memories?open=m_${id}`);
      await shows('.diff ins', '0.03');
      await settled();
      await unawares(async () => {
        write({ 'fees.py': fees('0.3') });
        await click('Still true');
        await shows('.toast', 'Its code was changed after you read it');
      });
      expect(await textOf('.toast')).not.toContain('drill_down');
      await shows('.diff ins', '* 0.3');
      expect((await get(id)).freshness).toBe('stale');
    });

    it("does not save over an agent's newer edit until that was seen, and announces a draft", async () => {
      const { id: memoryId } = await call('memory_capture', { content: 'The drawer opens at eight.' });
      await visit(`memories?open=m_${memoryId}`);
      await shows('.lead', 'at eight');
      await press('e');
      await fill('Text', 'The drawer opens at nine.');
      await ui.page.reload();
      await shows('.notice', 'You have an unsaved edit');
      await click('Continue');
      await unawares(async () => {
        await call('memory_update', { memoryId, content: 'The drawer opens at seven.' });
        await click('Save');
        await shows('.notice ins', 'seven');
      });
      await press('Control+Enter');
      expect((await get(memoryId)).content).toContain('seven');
      await click('Keep mine');
      await click('Save');
      await shows('.lead', 'at nine');
    });

    it('keeps the anchors that the form lists, even those that are gone or no longer named', async () => {
      const { id } = await call('memory_capture', { content: 'void_voucher refunds no card_fee.' });
      write({ 'vouchers.py': '' });
      await visit(`memories?open=m_${id}`);
      await shows('h1', 'orphaned');
      await press('e');
      await fill('Text', 'A void refunds no fee.');
      await fill('Anchors', 'reset_totals');
      await click('Save');
      await ui.page.getByRole('button', { name: 'week.py' }).click();
      await click('Save');
      await shows('.lead', 'A void refunds');
      expect(await anchorsOf(id)).toEqual([
        'vouchers.py:void_voucher orphaned',
        'fees.py:card_fee fresh',
        'week.py:reset_totals fresh',
      ]);
    });

    it('keeps a new memory through a reload, and says what it could not be tied to', async () => {
      await visit('memories?open=new');
      await fill('Text', 'reset_totals runs before print_report.');
      await ui.page.reload();
      await shows('.notice', 'your unsaved draft');
      await click('Save');
      await shows('.notice', 'not tied to print_report, which this project does not define');
      await ui.page.getByRole('button', { name: 'day.py' }).click();
      await shows('.anchor', 'day.py');
      await lacks('.notice button');
    });
  });
}
