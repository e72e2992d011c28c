import { appendFileSync, mkdirSync, renameSync, symlinkSync, utimesSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { isBehind, projectNotes } from '../../src/indexer/reading.js';
import { Binder } from '../../src/indexer/resolve/binder.js';
import { mountsOf } from '../../src/indexer/walk/mounts.js';
import { eventually, git, writeFiles } from '../support/sandbox.js';
import { callsOf, chain, pathsOf, remove, settle, useWorkbench } from './workbench.js';

const bench = useWorkbench();
const GREET = 'export function greet() {}\n';
const MAIN = "import { greet } from './lib/greet';\nexport function main() { greet(); }\n";
const APP = { 'main.ts': MAIN, 'lib/greet.ts': GREET };
const move = (root, from, to) => renameSync(join(root, from), join(root, to));
async function namesIn(project, path) {
  const { index } = await settle(project);
  return index
    .outline(index.file(path))
    .slice(1)
    .map(({ name }) => name);
}

function commit(root, files) {
  writeFiles(root, files);
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'change');
}

describe('a watched project', () => {
  it('takes in a save without being asked', async () => {
    const project = await bench.open(bench.folder(APP));
    writeFiles(project.root, { 'lib/greet.ts': 'export function wave() {}\n' });
    await eventually(() => expect(project.index.named('wave')).toHaveLength(1));
  });

  it('follows one atomic-rename save after another', async () => {
    const project = await bench.open(bench.folder(APP));
    for (const name of ['first', 'second', 'third']) {
      writeFiles(project.root, { 'lib/.greet.ts.tmp': `export function ${name}() {}\n` });
      move(project.root, 'lib/.greet.ts.tmp', 'lib/greet.ts');
      expect(await namesIn(project, 'lib/greet.ts')).toEqual([name]);
    }
    expect(await pathsOf(project)).toEqual(['lib/greet.ts', 'main.ts']);
  });

  it('follows moves and deletions of files and folders', async () => {
    const project = await bench.open(bench.folder({ ...APP, 'lib/deep/x.ts': '' }));
    const { root } = project;
    move(root, 'lib', 'util');
    expect(await callsOf(project)).toEqual([]);
    writeFiles(root, { 'util/deep/y.ts': '' });
    expect(await pathsOf(project)).toEqual(['main.ts', 'util/deep/x.ts', 'util/deep/y.ts', 'util/greet.ts']);
    mkdirSync(join(root, 'lib'));
    move(root, 'util/greet.ts', 'lib/greet.ts');
    remove(root, 'util');
    expect(await callsOf(project)).toEqual(['main.ts -> lib/greet.ts greet']);
    expect(await pathsOf(project)).toEqual(['lib/greet.ts', 'main.ts']);
    expect(project.feed.watcher.folders.sort()).toEqual(['', 'lib']);
  });

  it('notices two folders trading places, though no file in them changed', async () => {
    const root = bench.folder({ 'a/x.ts': 'function one() {}', 'b/x.ts': 'function two() {}' });
    for (const path of ['a/x.ts', 'b/x.ts']) utimesSync(join(root, path), 1e9, 1e9);
    // Only files at rest are judged by their stamps.
    await new Promise((resolve) => setTimeout(resolve, 2100));
    const project = await bench.open(root);
    move(root, 'a', 'c');
    move(root, 'b', 'a');
    move(root, 'c', 'b');
    expect(await namesIn(project, 'a/x.ts')).toEqual(['two']);
  });

  it.each(['lib', ''])('goes on watching "%s" after it is deleted and made again', async (folder) => {
    const project = await bench.open(bench.folder(APP));
    for (const looksInBetween of [false, true]) {
      remove(project.root, folder);
      if (looksInBetween) expect(await pathsOf(project)).toEqual(folder ? ['main.ts'] : []);
      writeFiles(project.root, APP);
      expect(await callsOf(project)).toEqual(['main.ts -> lib/greet.ts greet']);
      writeFiles(project.root, { 'lib/new.ts': '', 'new.ts': '' });
      expect(await pathsOf(project)).toEqual(['lib/greet.ts', 'lib/new.ts', 'main.ts', 'new.ts']);
      remove(project.root, 'new.ts');
    }
  });

  it('drops what was in a folder that becomes a file or a link', async () => {
    const project = await bench.open(bench.folder({ ...APP, 'docs/a.md': '# A' }));
    remove(project.root, 'lib');
    symlinkSync(bench.folder({ 'greet.ts': GREET }), join(project.root, 'lib'));
    remove(project.root, 'docs');
    writeFiles(project.root, { docs: 'see the wiki' });
    expect(await pathsOf(project)).toEqual(['docs', 'main.ts']);
  });

  it('follows branch switches and a rebase', async () => {
    const root = bench.folder();
    git(root, 'init');
    commit(root, APP);
    git(root, 'switch', '-c', 'topic');
    remove(root, 'lib');
    commit(root, { 'lib/greet/index.ts': GREET, '.gitignore': 'notes.md\n' });
    writeFiles(root, { 'notes.md': '# Notes' });
    const project = await bench.open(root);
    git(root, 'switch', 'main');
    expect(await pathsOf(project)).toEqual(['lib/greet.ts', 'main.ts', 'notes.md']);
    remove(root, 'notes.md');
    commit(root, { 'other.ts': MAIN });
    git(root, 'rebase', 'main', 'topic');
    expect(await callsOf(project)).toEqual([
      'main.ts -> lib/greet/index.ts greet',
      'other.ts -> lib/greet/index.ts greet',
    ]);
    await bench.expectLikeFresh(project);
  });

  it('takes in a burst of events larger than the kernel queues', async () => {
    const project = await bench.open(bench.folder({ ...APP, 'a.txt': '', 'b.txt': '' }));
    for (let n = 0; n < 17_000; n++) appendFileSync(join(project.root, n % 2 ? 'a.txt' : 'b.txt'), '\n');
    writeFiles(project.root, { 'lib/late.ts': GREET });
    expect(await pathsOf(project)).toContain('lib/late.ts');
  });

  it('scans instead when watches run out, and says so', async () => {
    let left = 1;
    const startWatch = (...args) => {
      if (left-- > 0) return watch(...args);
      throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
    };
    const project = await bench.open(bench.folder(APP), { startWatch });
    expect(project.feed.watcher.folders).toEqual([]);
    writeFiles(project.root, { 'lib/greet.ts': 'export function wave() {}\n' });
    expect(await namesIn(project, 'lib/greet.ts')).toEqual(['wave']);
    expect(projectNotes(project)).toEqual([expect.stringMatching(/max_user_watches.*scans/)]);
    expect(isBehind(project)).toBe(false);
  });
});

describe('an update', () => {
  it('parses only what changed, and binds only what that affects', async () => {
    const project = await bench.open(bench.folder(chain(20)));
    const bind = vi.spyOn(Binder.prototype, 'bindInSteps');
    const work = async (files) => {
      const before = project.filesParsed;
      bind.mockClear();
      writeFiles(project.root, files);
      await settle(project);
      return { parsed: project.filesParsed - before, bound: bind.mock.calls.map(([path]) => path).sort() };
    };
    const source = chain(20)['p0/step5.ts'];
    expect(await work(chain(20))).toEqual({ parsed: 0, bound: [] });
    expect(await work({ 'p0/step5.ts': `// A note.\n${source}` })).toEqual({ parsed: 1, bound: ['p0/step5.ts'] });
    expect(await callsOf(project)).toContain('p0/step6.ts -> p0/step5.ts step5');
    expect(await work({ 'p0/step5.ts': 'export const other = 1;' })).toEqual({
      parsed: 1,
      bound: ['p0/step5.ts', 'p0/step6.ts'],
    });
    await work({ 'p0/step5.ts': source });
    expect(await callsOf(project)).toContain('p0/step6.ts -> p0/step5.ts step5');
    bind.mockRestore();
  });

  it('binds again after an edit of tsconfig.json', async () => {
    const config = (folder) => ({
      'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { '@/*': [`./${folder}/*`] } } }),
    });
    const files = { 'main.ts': MAIN.replace('./lib', '@'), 'a/greet.ts': GREET, 'b/greet.ts': GREET };
    const project = await bench.open(bench.folder({ ...files, ...config('a') }));
    expect(await callsOf(project)).toEqual(['main.ts -> a/greet.ts greet']);
    writeFiles(project.root, config('b'));
    expect(await callsOf(project)).toEqual(['main.ts -> b/greet.ts greet']);
  });

  it('binds again after an edit of go.mod', async () => {
    const project = await bench.open(
      bench.folder({
        'go.mod': 'module example.com/old\n',
        'main.go': 'package main\nimport "example.com/app/lib"\nfunc main() { lib.Greet() }\n',
        'lib/lib.go': 'package lib\nfunc Greet() {}\n',
      }),
    );
    expect(await callsOf(project)).toEqual([]);
    writeFiles(project.root, { 'go.mod': 'module example.com/app\n' });
    expect(await callsOf(project)).toEqual(['main.go -> lib/lib.go Greet']);
  });

  it('knows a root folder that is itself a Python package', async () => {
    const files = { '__init__.py': '', 'a.py': 'from shop.b import pay\npay()\n', 'b.py': 'def pay(): pass\n' };
    expect(await callsOf(await bench.open(bench.folder(files, 'shop')))).toEqual(['a.py -> b.py pay']);
  });

  it('catches up with what changed while the project was closed', async () => {
    const closed = await bench.open(bench.folder(chain(10)));
    await closed.close();
    remove(closed.root, 'p0/step3.ts');
    writeFiles(closed.root, { 'p0/step7.ts': GREET, 'extra/new.ts': GREET });
    const project = await bench.open(closed.root);
    expect(project.filesParsed).toBe(2);
    await bench.expectLikeFresh(project);
  });

  it('parses everything again when the format has changed, whatever was stored', async () => {
    const old = await bench.open(bench.folder(APP), { homeId: 'upgraded' });
    await old.close();
    await bench.db.query(
      `update files set format = 'old', surface = '[1]' where project_id in (select id from projects where home_id = 'upgraded')`,
    );
    // Another build has no cache.
    const project = await bench.open(old.root, { homeId: 'upgraded', homeDir: bench.folder() });
    expect(project.filesParsed).toBe(2);
    await bench.expectLikeFresh(project);
  });
});

describe('a network mount', () => {
  const table = [
    '20 1 8:1 / / rw - ext4 /dev/sda1 rw',
    '21 20 0:40 / /srv/my\\040share rw shared:3 - nfs4 host:/export rw',
    '22 21 0:41 / /srv/my\\040share/scratch rw - tmpfs tmpfs rw',
  ].join('\n');

  it('is recognised around a project or inside it', () => {
    const roots = ['/srv/my share/app', '/srv', '/srv/my share/scratch/app', '/srv/my shared'];
    expect(roots.map((root) => mountsOf(root, table).hasRemote)).toEqual([true, true, false, false]);
  });

  it('is scanned for the files that no event announces', async () => {
    const project = await bench.open(bench.folder({ 'a.ts': '' }));
    project.feed.watcher.close();
    project.feed.scanned(0, mountsOf('/srv', table));
    writeFiles(project.root, { 'b.ts': '' });
    expect(await pathsOf(project)).toEqual(['a.ts', 'b.ts']);
  });
});

describe('a search right after an edit', () => {
  const version = (n) => `${'\n'.repeat(n)}export function answer() {\n  return ${1000 + n};\n}\n`;

  async function expectNewLines(root, rounds) {
    for (let n = 1; n <= rounds; n++) {
      writeFileSync(join(root, 'a.ts'), version(n));
      const { results } = await bench.call(root, 'find_code_pointers', { query: 'answer', zoom: 100 });
      expect(results[0]).toMatchObject({ startLine: n + 1, snippet: expect.stringContaining(`${1000 + n}`) });
    }
  }

  it('shows the new lines', async () => {
    const root = bench.folder({ 'a.ts': version(0) });
    await bench.call(root, 'index_project');
    await expectNewLines(root, 20);
  });

  it('shows the new lines even if no event came, as on a network drive', async () => {
    const root = bench.folder({ 'a.ts': version(0) });
    await bench.call(root, 'index_project');
    bench.services.projects.open(root).feed.watcher.close();
    await expectNewLines(root, 3);
  });
});
