import { expect, test } from 'vitest';
import { headOf } from '../../src/history/documents/kinds.js';
import { useWorkbench } from '../indexer/workbench.js';
import { Repository } from './repository.js';

const bench = useWorkbench();

test('a document is tied to the code that it surely names, and one that was replaced says so', async () => {
  const repo = new Repository(bench);
  repo.commit('Start', {
    'cache.py': 'def evict_oldest(cache):\n    pass\n\ndef load(key):\n    pass\n',
    'disk.py': 'def load(key):\n    pass\n',
    'doc/adr/0001-lru.md':
      '# 1. Evict by age\n\n## Status\n\nAccepted\n\n## Decision\n\n`evict_oldest` drops one entry.\n',
    'doc/adr/0002-batches.md':
      '# 2. Evict in batches\n\nSupersedes [1. Evict by age](0001-lru.md)\n\nevict_oldest() drops a tenth. `load` is slow.\n',
    'CONTRIBUTING.rst': 'Contributing\n============\n\nKeep ``cache.py`` free of imports. We evict the oldest.\n',
    'CHANGELOG.md': '# 1.0\n\n- Added `evict_oldest` to cache.py.\n',
  });
  const { documents } = await repo.history();
  expect(documents.about(repo.place('evict_oldest'), 5)).toMatchObject([
    { path: 'doc/adr/0002-batches.md', title: '2. Evict in batches', status: undefined },
    { path: 'doc/adr/0001-lru.md', text: '`evict_oldest` drops one entry.', status: 'superseded by 0002-batches.md' },
  ]);
  expect(documents.about(repo.place('load'), 5)).toEqual([]);
  const { index } = repo.project;
  const file = index.file('cache.py');
  expect(documents.about({ file, definition: index.outline(file)[0] }, 5)).toMatchObject([
    { drilldownID: 'CONTRIBUTING.rst:1-4', kind: 'guide' },
  ]);
});

test.each([
  ['# 3. Queues\n\n## Status\n\nSuperseded by [9. Streams](0009-streams.md)', 'superseded by 9. Streams'],
  ['---\nstatus: "superseded by ADR-0009"\n---\n# Queues', 'superseded by ADR-0009'],
  ['# Queues\n\n* **Status:** Deprecated', 'deprecated'],
  ['# Queues\n\n| Status | Rejected |', 'rejected'],
  ['PEP: 3\nStatus: Final\nSuperseded-By: 9', 'superseded-By: 9'],
  ['# Queues\n\nStatus: accepted\n\nCron was replaced by queues. Rejected options follow.', undefined],
  ['# Queues\n\nWe looked at cron, which was\nreplaced by queues last year.', undefined],
])('the status of %j is %s', (text, status) => {
  expect(headOf(text.split('\n')).status).toBe(status);
});
