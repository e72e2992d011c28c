// Measures code_map's views on a real application:
//
//   npx tsx bench/entries.ts FOLDER [--routes FILE] [--sample 40]
//
// FILE has the framework's own list, one `METHOD /path` a line; docs/entry-points.md says how to get it. A route counts
// as found only with its method and its whole path. The sample of `unused` is spread evenly over the list, to be labelled.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Survey } from '../src/drilldown/code/survey-text.js';
import { BenchHome } from './support/daemon.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { routes: { type: 'string' }, sample: { type: 'string', default: '40' } },
});
const root = resolve(positionals[0] ?? '.');

/** Rails adds an optional format to every path. */
const plain = (route: string): string => route.trim().replace('(.:format)', '');

const home = new BenchHome();
try {
  await home.cli('embedding', 'stop');
  await home.cli('index', root);
  const session = await home.mcp(root);
  const view = <View extends Survey['view']>(name: View): Promise<Extract<Survey, { view: View }>> =>
    session.json('code_map', { view: name, limit: 10_000 });

  const { entries } = await view('entries');
  const found = new Set(entries.filter(({ type }) => type === 'route').map(({ label }) => plain(label)));
  if (values.routes) {
    const listed = new Set(readFileSync(values.routes, 'utf8').trim().split('\n').map(plain));
    const missed = [...listed].filter((route) => !found.has(route));
    const hasPages = [...listed].some((route) => route.startsWith('PAGE '));
    const extra = [...found].filter((route) => !listed.has(route) && (hasPages || !route.startsWith('PAGE ')));
    console.log(`Routes: ${listed.size - missed.length} of ${listed.size} found, and ${extra.length} not in the list.`);
    for (const route of missed) console.log(`  missed ${route}`);
    for (const route of extra) console.log(`  extra  ${route}`);
  }

  const { unused, notes } = await view('unused');
  const step = Math.max(1, unused.length / Number(values.sample));
  console.log(`Unused: ${unused.length}. ${notes.join(' ')}`);
  for (let at = 0; at < unused.length; at += step) {
    const { path, startLine, qualifiedName } = unused[Math.floor(at)] ?? {};
    console.log(`  ${path}:${startLine} ${qualifiedName}`);
  }
  await session.client.close();
} finally {
  await home.dispose();
}
