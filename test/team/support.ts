import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { Activity } from '../../src/common/activity.js';
import { packagePath } from '../../src/common/package.js';
import { EmbeddingSupervisor } from '../../src/embedding-server/supervisor.js';
import { Projects } from '../../src/indexer/projects.js';
import { put } from '../../src/memory/journal/collections.js';
import { GraphEdit } from '../../src/memory/knowledge/graph-edit.js';
import { Memories } from '../../src/memory/memories.js';
import { openHome } from '../../src/settings/home.js';
import { homeIdOf } from '../../src/settings/home-id.js';
import { Store } from '../../src/store/engine/store.js';
import { PROMPTS, TEMPLATES } from '../../src/store/knowledge/saved-text-table.js';
import { READINGS } from '../../src/store/memory/reading-table.js';
import { migrateServer } from '../../src/team/migrate-server.js';
import { MemoryHarness } from '../memory/harness.js';
import { MODEL, MODEL_DIR } from '../support/model.js';
import { silentLog } from '../support/postgres.js';
import { git, tempFolder, writeFiles } from '../support/sandbox.js';

export async function queryAt(url, text, values = undefined) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

export function realEmbedder(dir) {
  return new EmbeddingSupervisor({
    model: MODEL,
    modelDir: MODEL_DIR,
    stopMarkerPath: join(dir, 'stopped'),
    log: silentLog,
  });
}

/** A database that was set up by the statements in docs/teams.md, under names of its own. */
export class Team {
  name = `fovea_test_${randomBytes(5).toString('hex')}`;
  password = randomBytes(8).toString('hex');
  dir = tempFolder();
  embedder = realEmbedder(this.dir);
  daemons = [];

  static async create(server = process.env.FOVEA_TEST_DATABASE_URL, createTables = migrateServer) {
    const team = Object.assign(new Team(), { server });
    const [, script] = /```sql\n(.*?)```/s.exec(readFileSync(packagePath('docs/teams.md'), 'utf8'));
    let url = server;
    for (const line of script.trim().split('\n')) {
      const renamed = line.replace(/\b(?:fovea(?:_(\w+))?|(alice|bob))\b/g, (_all, a, b) => team.role(a ?? b));
      if (line.startsWith('\\connect')) url = team.url();
      else await queryAt(url, renamed.replace('…', team.password));
    }
    await createTables(team.url('admin'), team);
    return team;
  }

  role(person) {
    return person ? `${this.name}_${person}` : this.name;
  }

  /** The superuser's, unless a person is named. */
  url(person = undefined) {
    const login = person ? { username: this.role(person), password: this.password } : {};
    return Object.assign(new URL(this.server), { pathname: `/${this.name}`, ...login }).href;
  }

  sql(person, text, values = undefined) {
    return queryAt(this.url(person), text, values);
  }

  /** What a daemon holds, in this process. */
  daemon(person, options = {}) {
    const daemon = new Daemon({
      dir: join(this.dir, `home-${this.daemons.length}`),
      url: this.url(person),
      embedder: this.embedder,
      ...options,
    });
    this.daemons.push(daemon);
    return daemon;
  }

  /** Every row of every table that a person can read, as text. */
  async everythingSeenBy(person) {
    const tables = await this.tables();
    const [{ text }] = await this.sql(
      person,
      `select concat(${tables.map((name) => `(select string_agg(t::text, ' ') from ${name} t)`)}) as text`,
    );
    return text;
  }

  async tables() {
    return (await this.sql(undefined, `select tablename from pg_tables where schemaname = 'public'`)).map(
      (row) => row.tablename,
    );
  }

  async dispose() {
    await Promise.all(this.daemons.map((daemon) => daemon.stop()));
    await this.embedder.close();
    await queryAt(this.server, `drop database ${this.name} with (force)`);
    await queryAt(this.server, `drop role ${['admin', 'alice', 'bob', 'team'].map((person) => this.role(person))}`);
    rmSync(this.dir, { recursive: true, force: true });
  }
}

export class Daemon extends MemoryHarness {
  constructor({ dir, url, embedder, shares = 'github.com/acme/*' }) {
    super();
    mkdirSync(dir, { recursive: true });
    Object.assign(this, { url, embedder, home: openHome({ FOVEA_HOME: dir }) });
    this.start(shares);
    this.newProject();
  }

  start(sharedProjects) {
    const { home, url, embedder } = this;
    const store = new Store({ folder: home.store, url, log: silentLog, onFatal: () => undefined });
    const parts = { homeDir: home.dir, store, embedder, activity: new Activity(1e9, () => undefined), log: silentLog };
    this.code = new Projects({
      ...parts,
      homeId: homeIdOf(home),
      isShared: (root) => this.memories.repositories.isShared(root),
    });
    this.memories = new Memories({ ...parts, projects: this.code, sharedProjects });
    this.handle = { store };
    this.memories.start();
  }

  caller(options = {}) {
    const call = super.caller({ ...options, env: { FOVEA_ORG: 'acme', ...options.env } });
    call.services.projects = this.code;
    return call;
  }

  /** Makes a checkout of a remote the root of the calls that follow. */
  checkOut(remote, files = {}) {
    git(this.newProject(), 'init', '-q');
    if (remote) git(this.root, 'remote', 'add', 'origin', remote);
    writeFiles(this.root, files);
    return this;
  }

  index(wait = 'vectors') {
    return this.call('index_project', { wait });
  }

  /** Two related entities, as extracted from a memory. */
  async know(name, memoryId) {
    const context = await this.open();
    await context.write(async (tx) => {
      const [edit, memoryIds] = [new GraphEdit(context, tx), [memoryId]];
      const [from, to] = await edit.upsert([
        { name, memoryIds },
        { name: `${name} too`, memoryIds },
      ]);
      await edit.relate([{ from, to, type: 'Uses', memoryIds }]);
      return { changes: edit.changes, result: null };
    });
  }

  async stop() {
    await this.code.close();
    await this.memories.close();
    await this.handle.store.close();
  }
}

/** A source file with `count` functions that no other name gives. */
export function functionsNamed(name, count) {
  return Array.from(
    { length: count },
    (_, i) => `export function ${name}${i}(order) {\n  return order.${name} * ${i};\n}\n`,
  ).join('\n');
}

/** Puts a row in every table that holds a person's data. */
export async function fillWithEverything(daemon, word) {
  // Removing this many at once leaves spare records.
  writeFiles(daemon.root, Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`notes/${n}/note.txt`, word])));
  await daemon.index();
  rmSync(join(daemon.root, 'notes'), { recursive: true });
  writeFiles(daemon.root, { 'a.js': `${functionsNamed(word, 3)}\n${word}0(1);\n` });
  await daemon.index();
  const { id } = await daemon.capture(`A ${word} decision with a NUL \0 in it`);
  await daemon.call('memory_update', { memoryId: id, tags: [word] });
  await daemon.call('memory_delete', { memoryId: (await daemon.capture(`An erased ${word}`)).id, hard: true });
  await daemon.know(`${word} thing`, id);
  const context = await daemon.open();
  const place = { domain: 'project', scope: context.workspace.repository.id };
  const text = { id: word, name: word, content: word, tags: [], variables: [], createdAt: 1, updatedAt: 1, ...place };
  const changes = [put(PROMPTS, text), put(TEMPLATES, { ...text, version: 1, outputFormat: 'markdown' })];
  changes.push(put(READINGS, { id: word, memoryIds: [id], isVerified: true }));
  await context.write(async () => ({ changes, result: null }));
  return id;
}
