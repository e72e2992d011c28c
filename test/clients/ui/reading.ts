import { describe, expect, it } from 'vitest';
import { longFunction } from '../../support/shop.js';
import { call, fill, lacks, press, settled, shows, textOf, ui, until, visit } from './support.js';

const STEPS = ['method', 'headers', 'stream'].map((part) => `_build_redirect_request_${part}`);
export const READING_FILES = {
  'long.js': longFunction('closeYear', 1205, 'throw new Error("the books do not balance");'),
  'client.py': `class BaseClientWithRedirects:\n${STEPS.map((name) => `    def ${name}(self):\n        pass\n\n`).join('')}    def follow(self):\n${STEPS.map((name) => `        self.${name}()\n`).join('')}`,
};

const yesterday = new Date();
yesterday.setDate(yesterday.getDate() - 1);
export const READING_ROWS = [
  {
    id: 'bbbbbbbbbbb1',
    content: 'The printer is at localhost:8080.',
    tags: ['billing'],
    entities: ['Nobody'],
    createdAt: yesterday,
  },
  ...Array.from({ length: 70 }, (_, at) => ({
    content: `Shelf ${at} is full.`,
    tags: ['shelf'],
    createdAt: '2024-03-04',
  })),
];

const scrollOf = (pane) => ui.page.locator(pane).evaluate(({ scrollTop }) => scrollTop);
const isAt = (pane, top) => until(([pane, top]) => document.querySelector(pane)?.scrollTop === top, [pane, top]);
async function scroll(pane, top) {
  await ui.page.locator(pane).evaluate((element, top) => {
    element.dispatchEvent(new Event('wheel', { bubbles: true }));
    element.scrollTo(0, top);
    return new Promise((resolve) => element.addEventListener('scroll', () => resolve(null)));
  }, top);
}

export function describeReading() {
  describe('is easy to read', () => {
    it('opens a hit at its match, and comes back to where it was left', async () => {
      await visit(`explore?q=${encodeURIComponent('"do not balance"')}`);
      await shows('.marked[data-line="1207"]', 'do not balance');
      await until(() => document.querySelector('.marked').getBoundingClientRect().bottom < innerHeight);
      // Nothing above the source may still be coming or going.
      await lacks('.detail .notice:not(:has(button))');
      await scroll('.detail', 5000);
      await visit('explore?open=client.py:2-6');
      await shows('[aria-label=Source] h2', 'lines 2–6');
      await ui.page.goBack();
      await isAt('.detail', 5000);
      await ui.page.reload();
      await isAt('.detail', 5000);
    });

    it('offers a button where an agent is told to call a tool', async () => {
      await shows('.list .notice button', 'Start embedding');
      expect(await textOf('.list')).not.toContain('embedding_start');
    });

    it('starts the next page at its top', async () => {
      await visit('memories?q=tag:shelf');
      await shows('.pager', '1–50 of 70');
      await ui.page.getByRole('link', { name: 'Next' }).click();
      await shows('.pager', '51–70 of 70');
      expect(await scrollOf('.list')).toBe(0);
    });

    it('filters by a day, an address and a capitalised key, and has no chip that fails', async () => {
      for (const [q, count] of [
        ['2024-03-04', '70 memories'],
        ['yesterday', '1 memory'],
        ['localhost:8080', '1 memory'],
        ['Tag:billing', '1 memory'],
      ]) {
        await visit(`memories?q=${q}`);
        await until((q) => document.querySelector('.list input').value === q, q);
        await settled();
        expect(await textOf('.pager')).toContain(count);
      }
      await ui.page.locator('a.badge', { hasText: 'Nobody' }).click();
      await until(() => location.hash.includes('entity'));
      await settled();
      await shows('.list .row', 'The printer');
      await lacks('[role=alert]');
    });

    it('shows the words that changed at the end of a long text', async () => {
      const start = 'The till is counted by two people. '.repeat(20);
      const { id: memoryId } = await call('memory_capture', { content: `${start}Both sign.` });
      await call('memory_update', { memoryId, content: `${start}One signs.` });
      await visit(`memories?open=m_${memoryId}`);
      await shows('.history ins', 'signs');
      expect((await textOf('.history')).length).toBeLessThan(250);
    });

    it('keeps the keyboard in the list, and tells callees apart at half the width', async () => {
      const { page } = ui;
      await page.setViewportSize({ width: 720, height: 720 });
      await fill('Search code and memories', 'BaseClientWithRedirects.follow');
      await press('Enter');
      await shows('.row:focus', 'follow');
      await shows('[aria-label=Callees]', 'stream');
      const ends = page.locator('[aria-label=Callees] .qualified > :last-child');
      const whole = await ends.evaluateAll((all) =>
        all.map((end) => end.scrollWidth <= end.clientWidth && end.textContent),
      );
      expect(whole.sort()).toEqual(['headers', 'method', 'stream']);
      await page.locator('.source a').last().press('Enter');
      await shows('h1', '_stream');
      await press('Escape');
      await shows('.row:focus', 'follow');
      await page.setViewportSize({ width: 1280, height: 720 });
    });

    it("pages an entity's relationships, and prints no label over another", async () => {
      const content = Array.from({ length: 52 }, (_, at) => `Ada uses lib/a_long_module_${at}.py.`).join(' ');
      await call('memory_entities', { action: 'extract', content, store: true });
      await visit('entities?open=Ada');
      await shows('.pager', '1–50 of 53 relationships');
      await shows('svg .tie text');
      const boxes = await ui.page
        .locator('svg text')
        .evaluateAll((all) => all.map((text) => text.getBoundingClientRect().toJSON()));
      const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      expect(boxes.filter((a) => boxes.some((b) => meet(a, b)))).toEqual([]);
      await ui.page.locator('.detail').getByRole('link', { name: 'Next' }).click();
      await shows('[aria-label=Relationships] li', 'Ada uses Rust');
    });
  });
}
