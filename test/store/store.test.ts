import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { migrate } from '../../src/store/migrate.js';
import { MIGRATIONS } from '../../src/store/migrations/index.js';
import { vectorParameter } from '../../src/store/parameters.js';
import { POSTGRES_MAJOR, Store } from '../../src/store/store.js';
import { createStore, describeOnBothStores, describeWithServer } from '../support/postgres.js';

let handle;
afterEach(() => handle?.dispose());

describeOnBothStores('the store', (kind) => {
  let db;
  beforeEach(async () => {
    handle = await createStore(kind);
    db = await handle.store.open();
  });

  it('rolls back a failed transaction and goes on', async () => {
    await db.query('create table t (n int primary key)');
    const failing = db.transaction(async (tx) => {
      await tx.query('insert into t values ($1)', [1]);
      await tx.query('insert into t values ($1)', [1]);
    });
    await expect(failing).rejects.toThrow(/duplicate key/);
    await Promise.all([2, 3, 4].map((n) => db.transaction((tx) => tx.query('insert into t values ($1)', [n]))));
    expect(await db.query('select n from t order by n')).toEqual([{ n: 2 }, { n: 3 }, { n: 4 }]);
  });

  it('carries large values and binary vectors both ways', async () => {
    const text = 'é😀x'.repeat(1_000_000);
    const vector = vectorParameter(new Float32Array([0, 0.5, -2]).subarray(1));
    const [row] = await db.query('select $1::text as text, $2::vector::text as vector', [text, vector]);
    expect(row.text === text).toBe(true);
    expect(row.vector).toBe('[0.5,-2]');
  });

  it('applies a new migration once, and is then refused by older code', async () => {
    const newer = [...MIGRATIONS, 'create table added (n int); insert into added values (1)'];
    await Promise.all([migrate(db, newer), migrate(db, newer)]);
    expect(await db.query('select * from added')).toHaveLength(1);
    await expect((await handle.reopen()).open()).rejects.toThrow(/newer Fovea/);
    expect(readdirSync(handle.dir).filter((name) => name.includes('set-aside'))).toEqual([]);
  });
});

describe('the embedded store', () => {
  beforeEach(async () => {
    handle = await createStore('embedded');
    await handle.store.open();
    await handle.reopen();
  });

  it('runs the Postgres version that its folder is checked against', async () => {
    const [row] = await (await handle.store.open()).query('show server_version');
    expect(Number.parseInt(row.server_version, 10)).toBe(POSTGRES_MAJOR);
  });

  it.each([
    ['damaged', 'global/pg_control', 'garbage'],
    ['from an older Postgres', 'PG_VERSION', '17'],
  ])('is set aside, never deleted, when %s', async (_why, file, content) => {
    writeFileSync(join(handle.options.folder, file), content);
    const db = await handle.store.open();
    expect(await db.query('select * from projects')).toEqual([]);
    expect(handle.store.notes.join()).toMatch(/moved to .*set-aside/);
    expect(readdirSync(handle.dir).filter((name) => name.includes('set-aside'))).toHaveLength(1);
  });

  it('reports a panic instead of hanging, as when its log cannot be written', async () => {
    const onFatal = vi.fn();
    handle.store = new Store({ ...handle.options, onFatal });
    const db = await handle.store.open();
    rmSync(join(handle.options.folder, 'pg_wal'), { recursive: true });
    const writing = db.query(`select pg_logical_emit_message(true, 'filler', repeat('x', 3000000))`);
    await expect(writing).rejects.toMatchObject({ code: 'unavailable' });
    await expect(db.query('select 1')).rejects.toMatchObject({ code: 'unavailable' });
    expect(onFatal).toHaveBeenCalledOnce();
  });

  it('is left alone when a newer Postgres wrote it', async () => {
    writeFileSync(join(handle.options.folder, 'PG_VERSION'), String(POSTGRES_MAJOR + 1));
    await expect(handle.store.open()).rejects.toThrow(/Upgrade Fovea/);
    expect(readdirSync(handle.dir)).toEqual(['store']);
  });
});

describeWithServer('a store on a server', () => {
  it('can be opened by several daemons at once', async () => {
    handle = await createStore('server');
    const stores = [1, 2, 3, 4].map(() => new Store(handle.options));
    const [db] = await Promise.all(stores.map((store) => store.open()));
    expect(await db.query('select * from fovea_migrations')).toHaveLength(MIGRATIONS.length);
    await Promise.all(stores.map((store) => store.close()));
  });

  it('names the setting to check, and never the password', async () => {
    handle = await createStore('server');
    const url = Object.assign(new URL(handle.options.url), { username: 'nobody', password: 'hunter2' }).href;
    const error = await new Store({ ...handle.options, url }).open().catch((failure) => failure);
    expect(error.message).toMatch(/FOVEA_DATABASE_URL/);
    expect(error.message).not.toMatch(/hunter2/);
  });
});
