import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { deleteCache } from '../../src/indexer/index-cache.js';
import { LiveIndex } from '../../src/indexer/live-index.js';
import { chunkFile } from '../../src/indexer/read/chunks.js';
import { Binder } from '../../src/indexer/resolve/binder.js';
import { CodeFiles } from '../../src/store/code/code-files.js';
import { contentsOf } from '../support/index-contents.js';
import { describeOnBothStores } from '../support/postgres.js';
import { eventually, writeFiles } from '../support/sandbox.js';
import { callsOf, chain, remove, settle, useWorkbench } from './workbench.js';

const APP = chain(30);
const edited = (files, text) => Object.fromEntries(Object.entries(files).map(([path, old]) => [path, old + text]));

afterEach(() => void vi.restoreAllMocks());

/** A home of its own for each test, so that none reuses another's records. */
function useHome(bench) {
  const home = {
    open: (root) => bench.open(root, home.parts),
    reopen: (project) => project.close().then(() => home.open(project.root)),
    /** The paths of the cache's files that end so. */
    cached: (ending = '') =>
      readdirSync(home.parts.homeDir, { recursive: true })
        .map((name) => join(home.parts.homeDir, name))
        .filter((path) => path.endsWith(ending) && statSync(path).isFile()),
    /** What the store alone gives must be right too. */
    async expectLikeFresh(project) {
      await bench.expectLikeFresh(project);
      const expected = contentsOf(project);
      await project.close();
      deleteCache({ ...home.parts, embedder: bench.services.embedder }, project.root);
      const { bound, result: loaded } = await work(() => home.open(project.root));
      expect([loaded.filesParsed, bound]).toEqual([0, []]);
      expect(contentsOf(loaded)).toEqual(expected);
    },
  };
  beforeEach(() => {
    home.parts = { homeId: randomUUID(), homeDir: bench.folder() };
  });
  return home;
}

async function work(action) {
  const spies = [vi.spyOn(LiveIndex.prototype, 'put'), vi.spyOn(Binder.prototype, 'bindInSteps')];
  const result = await action();
  const [put, bound] = spies.map(({ mock }) => mock.calls.map(([first]) => first.path ?? first).sort());
  for (const spy of spies) spy.mockRestore();
  return { put, bound, result };
}

describeOnBothStores('an index that exists already', (kind) => {
  const bench = useWorkbench(kind);
  const home = useHome(bench);
  const holding = async (text) => {
    const like = [`%${text}%`];
    const tables = ['files', 'file_edges', 'spare_files'].map(
      (name) => `select path from ${name} t where t::text ilike $1`,
    );
    const rows = await bench.db.query(tables.join(' union all '), like);
    const forms = [text, Buffer.from(text, 'utf16le')];
    return [...rows, ...home.cached().filter((path) => forms.some((form) => readFileSync(path).includes(form)))];
  };

  it('opens from its cache, and binds only what a later edit affects', async () => {
    const first = await home.open(bench.folder(APP));
    const { put, bound, result: project } = await work(() => home.reopen(first));
    expect([put, bound]).toEqual([[], []]);
    await project.rest();
    writeFiles(project.root, { 'p0/step5.ts': 'export const other = 1;' });
    expect((await work(() => settle(project))).bound).toEqual(['p0/step5.ts', 'p0/step6.ts']);
    await home.expectLikeFresh(project);
  });

  it('serves a second worktree, which parses and binds only what differs', async () => {
    const main = await home.open(bench.folder({ ...APP, 'draft.ts': 'function onlyinmain() {}' }));
    await main.saveCache();
    const root = bench.folder({ ...APP, 'p0/step5.ts': 'export const other = 1;' }, 'topic');
    remove(root, 'p0/step20.ts');
    const { put, bound, result: topic } = await work(() => home.open(root));
    expect([put, bound]).toEqual([['p0/step5.ts'], ['p0/step21.ts', 'p0/step5.ts', 'p0/step6.ts']]);
    expect(topic.index.named('onlyinmain')).toEqual([]);
    await home.expectLikeFresh(topic);
    await bench.expectLikeFresh(main);
  });

  it('serves a second worktree even if the first changes before its rows are copied', async () => {
    const main = await home.open(bench.folder(APP));
    await main.saveCache();
    const { apply } = CodeFiles.prototype;
    vi.spyOn(CodeFiles.prototype, 'apply').mockImplementationOnce(async function (...args) {
      writeFiles(main.root, { 'p0/step5.ts': 'export const other = 1;' });
      await settle(main);
      return apply.apply(this, args);
    });
    const topic = await settle(await home.open(bench.folder(APP)));
    expect(topic.filesParsed).toBe(2);
    await home.expectLikeFresh(topic);
  });

  it('spares a switch back to a branch, and a clone, the parsing', async () => {
    const project = await home.open(bench.folder(APP));
    for (const files of [edited(APP, '// topic'), APP]) {
      writeFiles(project.root, files);
      await settle(project);
    }
    expect(project.filesParsed).toBe(60);
    const clone = await home.open(bench.folder(edited(APP, '// topic')));
    expect(clone.filesParsed).toBe(0);
    for (const each of [project, clone]) await home.expectLikeFresh(each);
  });

  it.each([
    ['edited away', { 'p0/step3.ts': APP['p0/step3.ts'] }],
    ['ignored', { '.foveaignore': 'p0/' }],
  ])('keeps no text that was %s', async (_how, change) => {
    const word = `zq${kind}${Object.keys(change)[0].length}x`.replace(/\d/g, (digit) => 'abcdfghjkl'[digit]);
    const files = { ...APP, 'p0/step3.ts': `export function ${word}() { ${word}(); ${word}z(); }` };
    const project = await home.open(bench.folder(files));
    writeFiles(project.root, edited(files, '// topic'));
    await (await settle(project)).saveCache();
    expect(await holding(word)).toHaveLength(5);
    writeFiles(project.root, change);
    await settle(project);
    expect(await holding(word)).toEqual([]);
    await project.close();
    expect(await holding(word)).toEqual([]);
  });
});

describe('the cache', () => {
  const bench = useWorkbench();
  const home = useHome(bench);
  const halve = (path) => truncateSync(path, statSync(path).size >> 1);
  const scribble = (path) => writeFileSync(path, Buffer.alloc(statSync(path).size, 1));

  it.each([
    ['.tables', rmSync],
    ['.tables', halve],
    ['.tables', scribble],
    ['.records', rmSync],
    ['.records', halve],
  ])('costs no answer when its %s are spoilt (%#)', async (ending, spoil) => {
    const project = await home.open(bench.folder(chain(4)));
    const expected = contentsOf(project);
    await project.close();
    spoil(home.cached(ending)[0]);
    const reopened = await home.open(project.root);
    expect([reopened.filesParsed, contentsOf(reopened)]).toEqual([0, expected]);
  });

  it('gives every definition of a long file, each with its own vector key', async () => {
    const names = Array.from({ length: 300 }, (_, n) => `part${n}`);
    const text = names.map((name, n) => `export function ${name}() { part${299 - n}(); }`).join('\n');
    const { index } = await home.reopen(await home.open(bench.folder({ 'long.ts': text })));
    for (const [n, name] of names.entries()) {
      const [place] = index.named(name);
      expect(place.definition).toMatchObject({ name, startLine: n + 1 });
      expect(index.edges.to(place).map(({ from }) => from.definition.name)).toEqual([`part${299 - n}`]);
    }
    const file = index.file('long.ts');
    const { chunks } = chunkFile('long.ts', 'source', text.split('\n'), index.outline(file));
    expect(index.chunksOf(file).map(({ vectorKey }) => vectorKey)).toEqual(chunks.map(({ vectorKey }) => vectorKey));
  });

  it('still knows the routes', async () => {
    const routes = `import express from 'express';\nconst app = express();\napp.get('/orders/:id', (req, res) => res.end());`;
    const project = await home.reopen(await home.open(bench.folder({ 'server.ts': routes })));
    writeFiles(project.root, { 'client.ts': "export function load() { return fetch('/orders/7'); }" });
    const { index } = await settle(project);
    expect(index.edges.fromFile('client.ts').map(({ toPath }) => toPath)).toEqual(['server.ts']);
    await home.expectLikeFresh(project);
  });

  it('is passed over when the store has moved on', async () => {
    const project = await home.open(bench.folder(chain(4)));
    await project.saveCache();
    const old = home.cached().map((path) => [path, readFileSync(path)]);
    writeFiles(project.root, { 'p0/step1.ts': 'export const other = 1;' });
    await (await settle(project)).close();
    for (const [path, bytes] of old) writeFileSync(path, bytes);
    writeFiles(project.root, chain(4));
    await home.expectLikeFresh(await home.open(project.root));
  });

  it('is done without when it cannot be written', async () => {
    writeFiles(home.parts.homeDir, { 'index-cache': '' });
    await home.expectLikeFresh(await home.open(bench.folder(chain(4))));
  });

  it('is built again when it is cut short under a running daemon', async () => {
    const root = bench.folder(chain(4));
    await bench.call(root, 'index_project');
    await bench.services.projects.open(root).rest();
    home.parts.homeDir = bench.home.dir;
    for (const path of home.cached('.records')) truncateSync(path);
    const { results } = await bench.call(root, 'find_code_pointers', { query: 'step2' });
    expect(results[0].name).toBe('step2');
  });

  it('is handed on by an open project that has changed, and is deleted once its folder is gone', async () => {
    home.parts.homeDir = bench.home.dir;
    const before = home.cached('.records').length;
    const [gone, main] = [bench.folder(chain(1)), bench.folder(APP)];
    for (const root of [gone, main]) await bench.call(root, 'index_project');
    remove(gone);
    const files = { ...APP, 'late.ts': 'export const late = 1;' };
    writeFiles(main, { 'late.ts': files['late.ts'] });
    await bench.call(main, 'index_project');
    const { put, result } = await work(() => bench.call(bench.folder(files), 'index_project'));
    expect([put, result.files]).toEqual([[], 31]);
    await eventually(() => expect(home.cached('.records')).toHaveLength(before + 2));
  });

  it('is not trusted for imports by the name of a folder that differs', async () => {
    const files = { ...APP, '__init__.py': '', 'a.py': 'def f(): pass', 'b.py': 'from app.a import f\nf()' };
    const main = await home.open(bench.folder(files));
    await main.saveCache();
    expect(await callsOf(main)).toContain('b.py -> a.py f');
    await bench.expectLikeFresh(await home.open(bench.folder(files, 'topic')));
  });

  it('gives routes their paths and handlers anew', async () => {
    const routes = `import { Router } from 'express';\nexport const router = Router();\nrouter.get('/orders', list);\nfunction list() {}`;
    const server = `import express from 'express';\nimport { router } from './routes';\nexpress().use('/api', router);`;
    const files = { ...APP, 'routes.ts': routes, 'client.ts': `export const load = () => fetch('/api/orders');` };
    const main = await home.reopen(await home.open(bench.folder({ ...files, 'server.ts': server })));
    expect(main.index.edges.fromFile('client.ts')).toMatchObject([{ toPath: 'routes.ts' }]);
    await bench.expectLikeFresh(main);
    await bench.expectLikeFresh(await home.open(bench.folder(files)));
  });

  it('stays the same size through many changes of branch', async () => {
    const project = await home.open(bench.folder(APP));
    const sizes = [];
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3_600_000 });
    for (let round = 0; round < 8; round++) {
      writeFiles(project.root, edited(APP, `function extra${round}() {}`));
      await settle(project);
      vi.advanceTimersByTime(60_000);
      await project.saveCache();
      sizes.push(home.cached().reduce((sum, path) => sum + statSync(path).size, 0));
    }
    vi.useRealTimers();
    expect(sizes[7]).toBeLessThan(sizes[3] * 1.03);
    await bench.expectLikeFresh(project);
  });
});
