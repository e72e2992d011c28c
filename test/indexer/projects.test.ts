import { execFileSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { FoveaError } from '../../src/common/errors.js';
import { Bindings } from '../../src/indexer/bind/bindings.js';
import { DIGEST_MAX_TOKENS } from '../../src/indexer/read/digest.js';
import { ParserPool } from '../../src/indexer/read/pool.js';
import { catchUp, catchUpOnWords, isBehind } from '../../src/indexer/reading.js';
import { Binder } from '../../src/indexer/resolve/binder.js';
import { CodeFiles } from '../../src/store/code/code-files.js';
import { CodeVectors } from '../../src/store/code/code-vectors.js';
import { ProjectRows } from '../../src/store/code/projects.js';
import { keepUp } from '../../src/store/engine/upkeep.js';
import { modelFolder } from '../support/model.js';
import { eventually, writeFiles } from '../support/sandbox.js';
import { chain, remove, settle, useWorkbench } from './workbench.js';

const bench = useWorkbench();
const search = (root, query, args = {}) => bench.call(root, 'find_code_pointers', { query, ...args });
const listed = async (root) => (await bench.call(root, 'projects_list')).projects.find((each) => each.root === root);

describe('projects', () => {
  it('keep apart under the same name, and are reached by projectPath and allProjects', async () => {
    const a = bench.folder({ 'x.ts': 'function invoiceTotal() {}' });
    const b = bench.folder({ 'y.ts': 'function invoiceTotal() {}' });
    for (const root of [a, b]) await bench.call(root, 'index_project');
    const paths = async (args) => (await search(a, 'invoiceTotal', args)).results.map(({ path }) => path).sort();
    expect(await paths()).toEqual(['x.ts']);
    expect(await paths({ projectPath: b })).toEqual(['y.ts']);
    expect(await paths({ allProjects: true })).toEqual(['x.ts', 'y.ts']);
  });

  it('that could not be indexed stay out of allProjects', async () => {
    const [refused, root] = [bench.folder(chain(2)), bench.folder(chain(1))];
    const failing = vi
      .spyOn(ParserPool.prototype, 'read')
      .mockRejectedValue(new FoveaError('too_large', 'Too many files.'));
    const reply = await bench.call(refused, 'index_project');
    failing.mockRestore();
    expect(reply.error.code).toBe('too_large');
    await bench.call(root, 'index_project');
    expect((await search(root, 'step0', { allProjects: true })).results[0]).toMatchObject({
      name: 'step0',
      project: root,
    });
    await bench.services.projects.prune([refused]);
  });

  it('are unloaded when idle, watches and all, and come back without parsing', async () => {
    const root = bench.folder(chain(3));
    const { projects } = bench.services;
    const first = await settle(projects.open(root));
    projects.unloadIdle(60_000);
    expect(await listed(root)).toMatchObject({ loaded: true, files: 3 });
    projects.unloadIdle(0);
    expect(await listed(root)).toMatchObject({ loaded: false, files: 3 });
    expect(first.feed.watcher.folders).toEqual([]);
    expect(await bench.call(root, 'index_project')).toMatchObject({ files: 3, parsed: 0 });
  });

  it('lose their index to a prune once their folder is gone, and never their memories', async () => {
    const [gone, kept] = [bench.folder(chain(3)), bench.folder(chain(3))];
    for (const root of [gone, kept]) await bench.call(root, 'index_project');
    const { id } = await bench.call(gone, 'memory_capture', { content: 'We round invoices half up.' });
    remove(gone);
    expect(await bench.call(kept, 'projects_prune', { dryRun: true })).toMatchObject({ removed: [gone] });
    expect(await listed(gone)).toMatchObject({ exists: false });
    expect(await bench.call(kept, 'projects_prune')).toMatchObject({ removed: [gone] });
    expect([await listed(gone), await listed(kept)]).toEqual([undefined, expect.objectContaining({ files: 3 })]);
    const { results } = await bench.call(kept, 'find_memory', { query: 'round invoices', allProjects: true });
    expect(results.map((memory) => memory.id)).toEqual([id]);
  });

  it('can be opened in the middle of being pruned', async () => {
    const root = bench.folder(chain(3));
    const { projects } = bench.services;
    const first = await settle(projects.open(root));
    const pruning = projects.prune([root]);
    while (!first.failure) await Promise.resolve();
    await Promise.all([settle(projects.open(root)), pruning]);
    expect(await listed(root)).toMatchObject({ files: 3 });
  });

  it('answer from the old index all through a forced reindex', async () => {
    const root = bench.folder(chain(60));
    const before = await bench.call(root, 'index_project');
    const project = bench.services.projects.open(root);
    const seen = new Set();
    const look = setInterval(
      () =>
        seen.add(`${project.index.named('step30').length} ${project.index.counts.files} ${project.index.edges.size}`),
      1,
    );
    const [after, found] = await Promise.all([bench.call(root, 'reindex', { force: true }), search(root, 'step30')]);
    clearInterval(look);
    expect(after).toMatchObject({ parsed: 60, edges: before.edges, state: 'ready' });
    expect([...seen]).toEqual([`1 60 ${before.edges}`]);
    expect(found.results[0].name).toBe('step30');
  });
});

it('answers by keyword while many files are still being bound, and says that callers are to come', async () => {
  // Under a folder of its own, or it would take over the index of another test's chain.
  const root = bench.folder(
    Object.fromEntries(Object.entries(chain(110)).map(([path, text]) => [`early/${path}`, text])),
  );
  const { bind } = Bindings.prototype;
  const events = new EventEmitter();
  const slow = vi.spyOn(Bindings.prototype, 'bind').mockImplementationOnce(async function* (...args) {
    events.emit('begun');
    await once(events, 'released');
    yield* bind.apply(this, args);
  });
  const project = bench.services.projects.open(root);
  await once(events, 'begun');
  await catchUpOnWords(project, { signal: new AbortController().signal, progress: () => undefined }, Infinity);
  const early = await search(root, 'step109');
  events.emit('released');
  slow.mockRestore();
  expect([early.partial, early.results[0].name]).toEqual([true, 'step109']);
  expect(early.notes).toContainEqual(
    expect.stringMatching(/names .* are complete, but callers .* \(110 files to go\)/),
  );
  await settle(project);
  expect((await search(root, 'step109')).notes.join()).not.toContain('callers');
});

describe('a store that fails or stalls', () => {
  it.each([1, 2])('leaves an index that resumes rightly after write %i of an update', async (writes) => {
    const project = await bench.open(bench.folder(chain(3)));
    const { apply } = CodeFiles.prototype;
    let left = writes;
    const failing = vi.spyOn(CodeFiles.prototype, 'apply').mockImplementation(function (...args) {
      return left-- > 0 ? apply.apply(this, args) : Promise.reject(new Error('no space'));
    });
    // The deletion is stored, but the new edges of the file that relied on it are not.
    remove(project.root, 'p0/step1.ts');
    writeFiles(
      project.root,
      Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`notes/${n}.txt`, `note ${writes}`])),
    );
    await expect(settle(project)).rejects.toThrow('no space');
    failing.mockRestore();
    const resumed = await bench.reopen(project);
    expect(resumed.filesParsed).toBe(401 - writes * 200);
    await bench.expectLikeFresh(resumed);
  });

  it('keeps the edges that it stored before the failure', async () => {
    const { apply } = CodeFiles.prototype;
    let bound = 0;
    const failing = vi.spyOn(CodeFiles.prototype, 'apply').mockImplementation(function (changes, options) {
      if (bound > 0) return Promise.reject(new Error('no space'));
      bound = changes.bound.length;
      return apply.call(this, changes, options);
    });
    const project = bench.begin(bench.folder(chain(80)), { homeId: 'cut short' });
    await expect(settle(project)).rejects.toThrow('no space');
    failing.mockRestore();
    await project.close();
    const bind = vi.spyOn(Binder.prototype, 'bindInSteps');
    const resumed = await bench.open(project.root, { homeId: 'cut short' });
    expect([resumed.filesParsed, bind.mock.calls.length]).toEqual([0, 80 - bound]);
    bind.mockRestore();
    await bench.expectLikeFresh(resumed);
    await new ProjectRows(bench.db, 'cut short').remove(project.root);
  });

  it('is tried again at once when someone asks for indexing', async () => {
    const root = bench.folder(chain(2));
    const failing = vi
      .spyOn(CodeFiles.prototype, 'apply')
      .mockRejectedValue(new FoveaError('storage', 'The disk is full.'));
    const refused = await bench.call(root, 'index_project');
    const found = await search(root, 'step1');
    failing.mockRestore();
    expect(refused.error).toEqual({ code: 'storage', message: 'The disk is full.' });
    expect(found).toMatchObject({
      partial: true,
      results: expect.arrayContaining([expect.objectContaining({ name: 'step1' })]),
    });
    expect(await bench.call(root, 'index_project')).toMatchObject({ state: 'ready', files: 2 });
  });

  it('makes an answer partial while a change waits behind it', async () => {
    const project = await bench.open(bench.folder(chain(1)));
    // The embedded database has one connection, which this transaction keeps until it is released.
    const release = await new Promise((hand) => void bench.db.transaction(() => new Promise(hand)));
    writeFiles(project.root, { 'a.txt': 'one' });
    await project.searchable();
    writeFiles(project.root, { 'b.txt': 'two' });
    await catchUp(project, { signal: new AbortController().signal, progress: () => undefined }, 100);
    const wasBehind = isBehind(project);
    release();
    expect([wasBehind, isBehind(await settle(project))]).toEqual([true, false]);
  });
});

it('keeps disk use flat over 200 edits of a file', async () => {
  const words = (edit) =>
    Array.from({ length: 1500 }, (_, n) => `w${((n + 1) * (edit + 7) * 2654435761) % 1e9}`).join('\n');
  const project = await bench.open(bench.folder());
  const sizes = [];
  for (let edit = 1; edit <= 200; edit++) {
    writeFiles(project.root, { 'words.txt': words(edit) });
    await settle(project);
    // Stands in for the timer, since people save less often than this loop.
    if (edit % 5 === 0) await keepUp(bench.db);
    if (edit % 100 > 0) continue;
    const [size] = await bench.db.query(
      `select pg_total_relation_size('files')::float8 as table, (pg_current_wal_insert_lsn() - '0/0')::float8 as written`,
    );
    sizes.push({
      ...size,
      folder: 1024 * Number.parseInt(execFileSync('du', ['-sk', bench.handle.options.folder]), 10),
    });
  }
  const growth = (name) => sizes[1][name] - sizes[0][name];
  // Without a vacuum the table grows by about what is written, and without checkpoints the log does too.
  expect(growth('table')).toBeLessThan(growth('written') / 4);
  expect(growth('folder')).toBeLessThan(growth('written') / 2);
});

describe('vectors', () => {
  const SHOP = {
    'pay.ts':
      'export function chargeCard(amount) { return gateway.bill(amount); }\nexport function refund(order) { return order.undo(); }\n',
    'mail.ts': 'export function sendReceipt(customer) { smtp.deliver(customer.address); }\n',
  };
  const embedded = async (...roots) => {
    const embed = vi.spyOn(bench.services.embedder, 'embed').mockClear();
    for (const reply of await Promise.all(
      roots.map((root) => bench.call(root, 'index_project', { wait: 'vectors' })),
    )) {
      expect(reply).toMatchObject({ vectorsPending: 0 });
    }
    return embed.mock.calls.flatMap(([texts, { maxTokens }]) => (maxTokens === DIGEST_MAX_TOKENS ? texts : [])).length;
  };
  const codeModels = async () => (await bench.db.query('select distinct model from code_vectors')).length;

  it('are made once for each text, whichever file or worktree has it', async () => {
    await bench.call('/', 'projects_prune', { days: 0 });
    await bench.services.embedder.start();
    const [main, topic] = [bench.folder(SHOP), bench.folder(SHOP)];
    expect(await embedded(main, topic)).toBe(3);
    writeFiles(topic, { 'pay.ts': `\n\n${SHOP['pay.ts'].replace('undo', 'reverse')}` });
    expect(await embedded(topic)).toBe(1);
    remove(main, 'mail.ts');
    writeFiles(main, { 'notify/email.ts': SHOP['mail.ts'] });
    expect(await embedded(main)).toBe(0);
    remove(topic);
    expect(await bench.call(main, 'projects_prune')).toMatchObject({ vectors: 1 });
    await bench.restartServices();
    expect(await embedded(main)).toBe(0);
  });

  it('stop being tried while they cannot be stored, until the project is used again', async () => {
    await bench.services.embedder.start();
    const failing = vi
      .spyOn(CodeVectors.prototype, 'add')
      .mockRejectedValue(new FoveaError('storage', 'The disk is full.'));
    const project = await bench.open(bench.folder({ 'a.ts': 'function unstorable() {}' }), { homeId: 'full' });
    await eventually(() =>
      expect(project.vectors).toMatchObject({ loop: { isRunning: false }, lastError: 'The disk is full.' }),
    );
    failing.mockRestore();
    await project.searchable();
    await eventually(() => expect(project.index.vectorsPending).toBe(0));
    await new ProjectRows(bench.db, 'full').remove(project.root);
  });

  it('go to the most used source within the budget, and then to whatever is edited', async () => {
    const root = bench.folder({
      'a.ts': 'import { used } from "./used";\nexport function first() { used(); }',
      'a.test.ts': 'function checksIt() {}',
      'used.ts': 'export function used() {}',
    });
    await bench.services.embedder.start();
    const project = await bench.open(root, { vectorBudget: 1 });
    const hasVector = (name) => project.index.hasVector(project.index.named(name)[0].id);
    await eventually(() => expect(project.vectors.pending).toBe(0));
    expect(['used', 'first', 'checksIt'].map(hasVector)).toEqual([true, false, false]);
    expect(project.vectors.leftToKeywords).toBe(3);
    writeFiles(root, { 'a.test.ts': 'function checksMore() {}' });
    await eventually(() => expect(hasVector('checksMore')).toBe(true));
    expect(project.vectors).toMatchObject({ pending: 0, leftToKeywords: 2 });
    await project.close();
    await new ProjectRows(bench.db, 'test').remove(root);
  });

  it('spend none of the budget on a table of constants', async () => {
    const constants = Array.from({ length: 60 }, (_, n) => `export const CODE_${n} = ${n};`).join('\n');
    const root = bench.folder({ 'codes.ts': `${constants}\nexport function lookUp() {}` });
    await bench.services.embedder.start();
    const project = await bench.open(root, { vectorBudget: 2 });
    await eventually(() => expect(project.index.hasVector(project.index.named('lookUp')[0].id)).toBe(true));
    expect(project.vectors.leftToKeywords).toBe(0);
    await project.close();
    await new ProjectRows(bench.db, 'test').remove(root);
  });

  it('are made again for another model, and never mixed', async () => {
    const root = bench.folder(SHOP);
    await bench.services.embedder.start();
    await embedded(root);
    await bench.services.embedder.stop();
    // The same weights with other pooling give other vectors.
    const other = bench.folder({ '1_Pooling/config.json': '{"pooling_mode_cls_token":true}' }, 'other-model');
    const original = await modelFolder();
    cpSync(join(original, 'tokenizer.json'), join(other, 'tokenizer.json'));
    symlinkSync(join(original, 'onnx'), join(other, 'onnx'));
    await bench.restartServices({ FOVEA_EMBEDDING_MODEL: other });
    expect(await bench.call(root, 'index_project')).toMatchObject({ parsed: 0, vectorsPending: 3 });
    await bench.services.embedder.start();
    await embedded(root);
    const project = bench.services.projects.open(root);
    const key = project.index.named('refund')[0].vectorKey;
    const rows = await bench.db.query('select embedding::text from code_vectors where key = $1 order by created_at', [
      key,
    ]);
    const cosineWith = async ({ embedding }) =>
      (await project.similarities(Float32Array.from(JSON.parse(embedding)), [key])).get(key);
    expect(await cosineWith(rows[0])).toBeLessThan(0.95);
    expect(await cosineWith(rows[1])).toBeCloseTo(1);
    expect(await codeModels()).toBe(2);
    await bench.call(root, 'projects_prune');
    expect(await codeModels()).toBe(1);
  });
});
