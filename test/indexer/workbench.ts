import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { Activity } from '../../src/common/activity.js';
import { startServices } from '../../src/daemon/services.js';
import { Project } from '../../src/indexer/project.js';
import { ParserPool } from '../../src/indexer/read/pool.js';
import { openHome } from '../../src/settings/home.js';
import { readCallSettings, readDaemonSettings } from '../../src/settings/settings.js';
import { contentsOf } from '../support/index-contents.js';
import { MODEL, MODEL_DIR } from '../support/model.js';
import { createStore, silentLog } from '../support/postgres.js';
import { writeFiles } from '../support/sandbox.js';

/** A daemon's parts in this process, shared by a file's tests. Embedding is stopped until a test starts it. */
export function useWorkbench(kind = 'embedded') {
  const bench = new Workbench();
  beforeAll(() => bench.start(kind));
  afterEach(() => bench.closeProjects());
  afterAll(() => bench.dispose());
  return bench;
}

class Workbench {
  pool = new ParserPool();
  opened = [];

  async start(kind) {
    this.handle = await createStore(kind);
    this.store = this.handle.store;
    this.db = await this.store.open();
    this.home = openHome({ FOVEA_HOME: join(this.handle.dir, 'home') });
    writeFileSync(join(this.home.dir, 'embedding.stopped'), '');
    this.startServices();
  }

  startServices(env = {}) {
    const settings = readDaemonSettings(this.home, {
      FOVEA_EMBEDDING_MODEL: MODEL,
      FOVEA_MODEL_DIR: MODEL_DIR,
      ...env,
    });
    this.activity = new Activity(1e9, () => undefined);
    const { home, store, activity } = this;
    this.running = startServices({ home, settings, store, activity, log: silentLog });
    this.services = this.running.services;
  }

  async restartServices(env) {
    await this.running.close();
    this.startServices(env);
  }

  /** Makes a project folder and returns its path. */
  folder(files = {}, name = 'app') {
    const root = join(this.handle.dir, randomUUID().slice(0, 8), name);
    mkdirSync(root, { recursive: true });
    writeFiles(root, files);
    return root;
  }

  /** Starts on a project beside the tools' own, with any of its parts replaced. */
  begin(root, parts = {}) {
    const { store, pool, activity } = this;
    const { embedder } = this.services;
    const shared = { store, pool, activity, embedder, log: silentLog, claims: new Map(), onChurn: () => undefined };
    const project = new Project(root, { ...shared, homeDir: this.home.dir, homeId: 'test', maxFiles: 1e5, ...parts });
    this.opened.push(project);
    return project;
  }

  async open(root, parts) {
    return settle(this.begin(root, parts));
  }

  /** Closes a project and loads it from the store, as a restart does. */
  async reopen(project) {
    await project.close();
    return this.open(project.root);
  }

  async expectLikeFresh(project) {
    await settle(project);
    const fresh = await this.open(project.root, { homeId: randomUUID() });
    await fresh.close();
    expect(contentsOf(project)).toEqual(contentsOf(fresh));
  }

  async call(root, tool, args = {}) {
    const request = { tool, args, root, format: 'json', audience: 'agent', allowInternal: true, actor: 'test' };
    const message = { ...request, settings: readCallSettings(this.home, {}), idempotencyKey: randomUUID() };
    return JSON.parse((await this.running.handle(message, new AbortController().signal, () => undefined)).text);
  }

  async closeProjects() {
    await Promise.all(this.opened.splice(0).map((project) => project.close()));
  }

  async dispose() {
    await this.running.close();
    await this.pool.close();
    await this.handle.dispose();
  }
}

export async function settle(project) {
  await project.settled();
  if (project.failure) throw project.failure.error;
  return project;
}

/** The indexed paths, once every change so far has been taken in. */
export async function pathsOf(project) {
  const files = (await settle(project)).index.files();
  return files.flatMap(({ path, skipReason }) => (skipReason ? [] : path)).sort();
}

export async function callsOf(project) {
  const { index } = await settle(project);
  const calls = index.files().flatMap(({ path }) => index.edges.fromFile(path));
  return calls
    .filter(({ kind, confidence }) => kind === 'call' && confidence !== 'guess')
    .map(({ from, toPath, name }) => `${from.file.path} -> ${toPath} ${name}`)
    .sort();
}

export function remove(root, path = '') {
  rmSync(join(root, path), { recursive: true, force: true });
}

/** Files that each define one function, and call the one before. */
export function chain(count, folderSize = 50) {
  const pathOf = (n) => `p${Math.floor(n / folderSize)}/step${n}.ts`;
  const source = (n) =>
    n === 0
      ? 'export function step0() {}\n'
      : `import { step${n - 1} } from '../${pathOf(n - 1)}';\nexport function step${n}() { step${n - 1}(); }\n`;
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [pathOf(n), source(n)]));
}
