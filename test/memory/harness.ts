import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Activity } from '../../src/common/activity.js';
import { EmbeddingSupervisor } from '../../src/embedding-server/supervisor.js';
import { Projects } from '../../src/indexer/projects.js';
import { JOURNAL_FILE, Memories } from '../../src/memory/memories.js';
import { BulkWriter } from '../../src/memory/write/bulk.js';
import { openHome } from '../../src/settings/home.js';
import { readCallSettings } from '../../src/settings/settings.js';
import { dispatch } from '../../src/tools/dispatch.js';
import { MODEL, MODEL_DIR } from '../support/model.js';
import { createStore, silentLog } from '../support/postgres.js';
import { eventually } from '../support/sandbox.js';

/** The memory tools on a real store and the real model, without the daemon's socket in between. */
export class MemoryHarness {
  projects = 0;
  indexes = [];

  static async create(kind = 'embedded', { embedding = true } = {}) {
    const harness = new MemoryHarness();
    harness.handle = await createStore(kind);
    harness.home = openHome({ FOVEA_HOME: harness.handle.dir });
    harness.journalPath = join(harness.home.dir, JOURNAL_FILE);
    const stopMarkerPath = join(harness.home.dir, 'stopped');
    harness.embedder = new EmbeddingSupervisor({ model: MODEL, modelDir: MODEL_DIR, stopMarkerPath, log: silentLog });
    if (!embedding) await harness.embedder.stop();
    harness.memories = harness.memoriesOn(harness.handle.store);
    harness.newProject();
    return harness;
  }

  memoriesOn(store, embedder = this.embedder) {
    const activity = new Activity(1e9, () => undefined);
    const shared = { homeDir: this.home.dir, store, embedder, activity, log: silentLog };
    const projects = new Projects({ ...shared, homeId: 'test' });
    this.indexes.push(projects);
    return new Memories({ ...shared, projects });
  }

  /** Makes an empty folder the root of the calls that follow. */
  newProject(name = `project-${++this.projects}`) {
    this.root = join(this.home.dir, name);
    mkdirSync(this.root, { recursive: true });
    return this.root;
  }

  /** Stops, lets `meanwhile` tamper with the files, and starts again. */
  async restart(meanwhile = () => undefined, embedder = this.embedder) {
    await this.closeIndexes();
    await this.memories.close();
    const store = await this.handle.reopen();
    meanwhile();
    this.memories = this.memoriesOn(store, embedder);
  }

  caller({ env = {}, memories = this.memories, ...overrides } = {}) {
    return {
      services: {
        home: this.home,
        log: console,
        store: this.handle.store,
        embedder: this.embedder,
        memories,
        projects: this.indexes.at(-1),
      },
      root: this.root,
      settings: readCallSettings(this.home, env),
      idempotencyKey: randomUUID(),
      actor: 'test',
      format: 'json',
      signal: new AbortController().signal,
      progress: () => undefined,
      ...overrides,
    };
  }

  reply(tool, args, options) {
    const call = this.caller(options);
    return dispatch({ tool, args, format: call.format, audience: 'agent', allowInternal: true }, call);
  }

  async call(tool, args = {}, options = {}) {
    return JSON.parse((await this.reply(tool, args, options)).text);
  }

  async text(tool, args = {}, options = {}) {
    return (await this.reply(tool, args, { ...options, format: 'text' })).text;
  }

  async capture(content, args = {}, options = {}) {
    const result = await this.call('memory_capture', { content, ...args }, options);
    if (result.error) throw new Error(result.error.message);
    return result;
  }

  /** The texts that a listing returns. */
  async list(filter = undefined, options = {}) {
    const result = await this.call('memory_recall', { filter, detail: 'everything', limit: 1000 }, options);
    if (result.error) throw new Error(result.error.message);
    return result.results.map(({ content }) => content);
  }

  open(options = {}) {
    return this.memories.open(this.caller(options));
  }

  async bulk(drafts, options = {}) {
    return new BulkWriter(await this.open(), options).write(drafts);
  }

  vectorsFilled() {
    return eventually(async () => {
      await this.memories.sync();
      if (this.memories.cache.index.unembedded.size > 0) throw new Error('Vectors are still missing');
    });
  }

  async closeIndexes() {
    for (const projects of this.indexes.splice(0)) await projects.close();
  }

  async dispose() {
    await this.closeIndexes();
    await this.memories.close();
    await this.embedder.close();
    await this.handle.dispose();
  }
}
