// How many of the test files that execute a function are in the list that its impact ends with, and how long that is.
//
//   npm run build && npx tsx bench/test-lists.ts PROJECT COVERAGE [--every N] [--misses]
//
// COVERAGE holds an LCOV report for each test file, at that file's path with `.lcov` added. docs/performance.md shows
// how to record them. Test files without a report are left out of both sides. --every traces each Nth function.

import { readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import glob from 'fast-glob';
import type { Trace } from '../src/code/trace/result.js';
import { pushTo } from '../src/common/collections.js';
import { parseSource } from '../src/indexer/parse/parse-source.js';
import type { Definition } from '../src/model/code.js';
import { isTestPath } from '../src/model/file-roles.js';
import { BenchHome } from './support/daemon.js';
import { mean, percentile } from './support/statistics.js';

type Ran = (definition: Definition) => boolean;

/** The functions that a report shows to have run. Istanbul gives the line of each name, and coverage.py its body's lines. */
function* executedIn(report: string): Generator<[path: string, ran: Ran]> {
  for (const record of report.split('end_of_record')) {
    const path = /^SF:(.+)$/m.exec(record)?.[1] ?? '';
    const counts = [...record.matchAll(/^FNDA:(\d+),/gm)];
    for (const [at, [, first, last, name]] of [...record.matchAll(/^FN:(\d+),(\d+,)?(.*)/gm)].entries()) {
      const line = Number(first);
      const ran: Ran = ({ qualifiedName, nameLine, endLine }) =>
        last ? qualifiedName === name && nameLine <= line && line <= endLine : nameLine === line;
      if (Number(counts[at]?.[1]) > 0) yield [path, ran];
    }
  }
}

/** By `path:line`, the test files that execute each named function outside the tests. */
async function executorsOf(root: string, folder: string, tests: string[]): Promise<Map<string, string[]>> {
  const outlines = new Map<string, Awaited<ReturnType<typeof parseSource>>>();
  const executors = new Map<string, string[]>();
  for (const test of tests) {
    for (const [written, ran] of executedIn(readFileSync(join(folder, `${test}.lcov`), 'utf8'))) {
      const path = relative(root, resolve(root, written));
      if (isTestPath(path)) continue;
      if (!outlines.has(path)) outlines.set(path, await parseSource(path, readFileSync(join(root, path), 'utf8')));
      const definition = outlines
        .get(path)
        ?.definitions.find((each) => /function|method|constructor/.test(each.kind) && ran(each));
      const place = definition && `${path}:${definition.nameLine}`;
      if (place && !executors.get(place)?.includes(test)) pushTo(executors, place, test);
    }
  }
  return executors;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'boolean' }, every: { type: 'string' } },
});
const [root, folder] = positionals.map((path) => resolve(path));
if (!root || !folder) throw new Error('Usage: test-lists.ts PROJECT COVERAGE [--every N] [--misses]');
const tests = glob.sync('**/*.lcov', { cwd: folder }).map((path) => path.slice(0, -'.lcov'.length));
const all = [...(await executorsOf(root, folder, tests))].sort();
const executors = all.filter((_, at) => at % Number(values.every ?? 1) === 0);

const lists: Record<string, { wanted: number; found: number; early: number; length: number }[]> = {};
const home = new BenchHome();
try {
  await home.cli('embedding', 'stop');
  await home.cli('index', root);
  const session = await home.mcp(root);
  for (const [symbol, wanted] of executors) {
    const trace = await session.json<Trace>('trace_code', { symbol, direction: 'impact' });
    const whole = trace.testFiles.filter((path) => tests.includes(path));
    const parts = { whole, 'bound part': whole.filter((path) => !trace.possibleTestFiles.includes(path)) };
    for (const [name, list] of Object.entries(parts)) {
      const found = wanted.filter((path) => list.includes(path)).length;
      const early = list.slice(0, wanted.length).filter((path) => wanted.includes(path)).length;
      lists[name] = [...(lists[name] ?? []), { wanted: wanted.length, found, early, length: list.length }];
    }
    const missed = wanted.filter((path) => !whole.includes(path));
    if (values.misses && missed.length > 0)
      console.log(`${missed.length} of ${wanted.length} | ${trace.target?.qualifiedName} ${symbol} | ${missed[0]}`);
  }
  await session.client.close();
} finally {
  await home.dispose();
}

const rounded = (value: number): number => Number(value.toFixed(3));
const summaries = Object.entries(lists).map(([name, rows]) => {
  const column = (key: keyof (typeof rows)[number]): number[] => rows.map((row) => row[key]);
  const summary = {
    recall: rounded(mean(column('found')) / mean(column('wanted'))),
    'mean by function': rounded(mean(rows.map(({ found, wanted }) => found / wanted))),
    // Among as many of the first files as execute the function.
    'R-precision': rounded(mean(rows.map(({ early, wanted }) => early / wanted))),
    precision: rounded(mean(column('found')) / mean(column('length'))),
    'mean length': rounded(mean(column('length'))),
    'median length': percentile(column('length'), 0.5),
    'mean executing': rounded(mean(column('wanted'))),
  };
  return [name, summary];
});
console.log(`${executors.length} of ${all.length} functions, ${tests.length} test files`);
console.table(Object.fromEntries(summaries));
