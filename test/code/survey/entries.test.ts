import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../../src/common/package.js';
import { filesOf } from '../../indexer/resolve/project.js';
import { useWorkbench } from '../../indexer/workbench.js';

const bench = useWorkbench();
const FIXTURES = packagePath('test/fixtures/entries');

test.each(readdirSync(FIXTURES).filter((name) => name.endsWith('.txt')))('entry points in %s', async (name) => {
  const root = bench.folder(filesOf(readFileSync(`${FIXTURES}/${name}`, 'utf8')));
  const { entries } = await bench.call(root, 'code_map', { view: 'entries' });
  const lines = entries.map(({ path, label, handlers, callers }) => {
    const runs = handlers.map(({ qualifiedName }) => ` -> ${qualifiedName}`).join('');
    return `${path}: ${label}${runs}${callers > 0 ? ` (called ${callers})` : ''}\n`;
  });
  await expect(lines.join('')).toMatchFileSnapshot(`${FIXTURES}/${name.replace('.txt', '.found')}`);
});
