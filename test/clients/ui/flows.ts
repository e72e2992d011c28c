import { describe, expect, it } from 'vitest';
import { call, commit, press, shows, textOf, ui, visit, write } from './support.js';

const tips = (share) =>
  `def tip_for(bill):\n    return bill * ${share}\n\n\ndef settle(bill):\n    return bill + tip_for(bill)\n`;
export const FLOW_FILES = {
  'tips.py': tips('0.1'),
  'tips.html': '<p>{{ tip_for(bill) }}</p>\n',
  'api.py': `from flask import Flask
from tips import settle

app = Flask(__name__)


class Tab:
    def __init__(self):
        self.owed = 0

    def owed_now(self):
        return self.owed


@app.post("/bills/<id>/settle")
def settle_bill(id):
    return settle(id)
`,
  'docs/adr/0001-tips.md':
    '# Tips are a share\n\nStatus: accepted\n\n`tip_for` takes a share, since a flat tip is unfair on small bills.\n',
  'pytest.ini': '[pytest]\n',
  'tests/test_tips.py': 'from tips import settle\n\n\ndef test_settle():\n    assert settle(10) > 10\n',
};

export const FLOW_ROWS = [
  {
    content: 'Keep tip_for out of the tax, as the auditor asked.',
    memoryType: 'episodic',
    sessionId: 'tips',
    role: 'user',
  },
];

export function describeFlows() {
  describe('follows the code', () => {
    it('shows what uncommitted changes affect, until they are committed', async () => {
      commit('Tidy up');
      await visit('changes');
      await shows('.empty', 'No uncommitted changes');
      write({ 'tips.py': tips('0.15') });
      await shows('.list .row', 'tip_for');
      await shows('[aria-label="Affected directly"]', 'settle');
      await shows('[aria-label="Named without an edge"]', 'tips.html:1');
      expect(await textOf('.command code')).toMatch(/pytest tests\/test_tips\.py/);
      commit('Raise the tip\n\nStaff left because a tenth was too little to live on.');
      await shows('.empty', 'No uncommitted changes');
    });

    it("tells a definition's story on one timeline, and opens a commit from it", async () => {
      await visit('explore?open=tip_for');
      await shows('.timeline', 'too little to live on');
      await call('memory_capture', { content: 'tip_for is never rounded.' });
      await shows('.timeline li:first-child', 'never rounded');
      const origins = await ui.page.locator('.timeline .kind').evaluateAll((all) => all.map(({ title }) => title));
      expect(new Set(origins)).toEqual(new Set(['memory', 'commit', 'document', 'conversation']));
      await ui.page.locator('.timeline a', { hasText: 'Raise the tip' }).click();
      await shows('[aria-label="Definitions that it changed"]', 'tip_for');
    });

    it('opens an entry point into its flow of calls, and a field into its writes and reads', async () => {
      await visit('entries');
      await shows('.row[aria-current]', '/bills/<id>/settle');
      await shows('.flow li li li', 'tip_for');
      await ui.page.locator('.flow li li li a').click();
      await shows('.detail .source', 'bill * 0.15');
      await visit('explore?open=Tab.owed');
      await shows('[aria-label="Written by"]', '__init__');
      await shows('[aria-label="Read by"]', 'owed_now');
    });

    it('takes a pasted trace with its lines', async () => {
      const trace =
        'Traceback (most recent call last):\n  File "/srv/till/tips.py", line 6, in settle\n  File "/srv/till/tips.py", line 2, in tip_for\nTypeError: bad operand';
      await ui.page.context().grantPermissions(['clipboard-write']);
      await ui.page.evaluate((text) => navigator.clipboard.writeText(text), trace);
      await press('/');
      await press('ControlOrMeta+v');
      await shows('.row[aria-current] .reason');
      await shows('h1', 'tip_for');
      expect(new URLSearchParams(ui.page.url().split('?')[1]).get('q')).toBe(trace);
    });
  });
}
