import { describe, expect, it } from 'vitest';
import { commit, press, shows, textOf, ui, visit, write } from './support.js';

const tips = (share) =>
  `def tip_for(bill):\n    return bill * ${share}\n\n\ndef settle(bill):\n    return bill + tip_for(bill)\n`;
export const FLOW_FILES = {
  'tips.py': tips('0.1'),
  'tips.html': '<p>{{ tip_for(bill) }}</p>\n',
  'pytest.ini': '[pytest]\n',
  'tests/test_tips.py': 'from tips import settle\n\n\ndef test_settle():\n    assert settle(10) > 10\n',
};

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
