import { describe, expect, it } from 'vitest';
import { call, lacks, press, settled, shows, textOf, ui, visit, write } from './support.js';

const STOCK = `def count_stock(shelf):
    return len(shelf)


def audit(shelf):
    count_stock(shelf)
    shelf.sort()
    count_stock(shelf)
`;
const twin = (name) => `def ${name}(label):\n    return label.barcode.strip()\n`;
export const LIVE_FILES = {
  'stock.py': STOCK,
  'scan.py': twin('scan_barcode'),
  'old/scan.py': twin('scan_barcode_twice'),
};

export function describeLive() {
  describe('is live', () => {
    it('shows an edit that changes no count, and keeps the mark on its call', async () => {
      await visit('explore?open=audit&line=8&mark=count_stock');
      await shows('.marked[data-line="8"]', 'count_stock');
      // The other call comes to stand on the line that was marked.
      write({ 'stock.py': `# Stock\n\n${STOCK.replace('sort', 'reverse')}` });
      await shows('.detail .source', 'reverse');
      await shows('.marked[data-line="10"]', 'count_stock');
      write({ 'stock.py': STOCK.replace(/.*\n$/, '') });
      await shows('.notice', 'The use of count_stock that led here is gone');
      await lacks('.marked');
    });

    it('keeps the hit that is open, and names it once it is gone', async () => {
      await visit('explore?q=scan_barcode&only=code');
      await shows('h1', 'scan_barcode ');
      write({ 'scan.py': '' });
      await shows('.gone', 'scan_barcode is gone');
      await shows('.list .row:first-of-type', 'scan_barcode_twice');
      expect(await textOf('h1')).not.toContain('twice');
      await ui.page.reload();
      await shows('.gone', 'scan_barcode is gone');
      expect(await textOf('.detail')).not.toMatch(/c_[a-z2-7]{12}|find_code_pointers/);
    });

    it('lists new memories and entities, and keeps the memory that is being read', async () => {
      await call('memory_capture', { content: 'Shelves are counted on Mondays.' });
      await visit('memories');
      await shows('.lead', 'on Mondays');
      await call('memory_capture', { content: 'Labels come from the depot.' });
      await shows('.list .row', 'from the depot');
      expect(await textOf('.lead')).toContain('on Mondays');
      await press('4');
      await shows('.list .row', 'Ada');
      await call('memory_entities', { action: 'create', name: 'The depot' });
      await shows('.list .row', 'The depot');
    });

    it('asks nothing while nothing changes, and says when the daemon is frozen', async () => {
      const { page } = ui;
      const { pid } = (await call('status')).daemon;
      await visit('explore?q=audit');
      await shows('h1', 'audit');
      await settled();
      // A call that was held to its end shows that all has come to rest.
      await page.waitForResponse(
        async (response) =>
          response.url().endsWith('/watch') &&
          JSON.stringify({ seen: await response.json() }) === response.request().postData(),
      );
      const asked = new Set();
      page.on('request', (request) => asked.add(request.url().split('/').at(-1)));
      process.kill(pid, 'SIGSTOP');
      try {
        await shows('.outage', 'may be out of date');
        await shows('.pulse', 'Not connected');
      } finally {
        process.kill(pid, 'SIGCONT');
      }
      await lacks('.outage');
      expect([...asked].filter((tool) => tool !== 'watch')).toEqual([]);
    });
  });
}
