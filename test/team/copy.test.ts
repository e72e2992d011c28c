import { cpSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { withShellPassword } from '../../src/settings/database-url.js';
import { explained } from '../../src/store/engine/database-errors.js';
import { describeWithServer } from '../support/postgres.js';
import { fillWithEverything, Team } from './support.js';

/** Bookkeeping that each store keeps for itself. */
const NOT_COPIED = [
  'fovea_migrations',
  'ledger',
  'receipts',
  'shares',
  'embedding_jobs',
  'embedding_texts',
  'spare_files',
];

describeWithServer('copy-to', () => {
  let team;
  let laptop;
  let moved;
  let id;
  const copy = () => laptop.call('copy_to', { url: team.url('alice') });
  const copiedBy = ({ records }) => Object.values(records).reduce((sum, { copied }) => sum + copied, 0);
  const entitiesOf = async (person) =>
    (await team.sql(person, `select record->>'name' as name from entities`)).map(({ name }) => name);
  beforeAll(async () => {
    team = await Team.create();
    laptop = team.daemon('alice', { url: undefined }).checkOut('https://github.com/acme/shop');
    id = await fillWithEverything(laptop, 'coupon');
    await laptop.bulk(Array.from({ length: 260 }, (_, i) => ({ content: `Note ${i}`, domain: 'user' })));
    await laptop.vectorsFilled();
  });
  afterAll(() => team?.dispose());

  it('fails rather than vouch for a copy that differs', async () => {
    await team.sql(
      'admin',
      `create function spoil() returns trigger language plpgsql as 'begin new.signs = new.signs || new.signs; return new; end';
       create trigger spoil before insert on code_vectors for each row execute function spoil()`,
    );
    expect((await copy()).error.message).toMatch(/code_vectors does not match/);
    await team.sql('admin', 'drop function spoil cascade');
  });

  it('finishes an interrupted copy, leaves out no table, and then has nothing more to write', async () => {
    expect(await copy()).toMatchObject({ verified: true, records: { memory: { total: 261, copied: 0 } } });
    const embedded = await laptop.handle.store.open();
    for (const table of (await team.tables()).filter((name) => !NOT_COPIED.includes(name))) {
      const count = `select count(*)::int from ${table}`;
      const [original] = await embedded.query(count);
      expect(original.count, table).toBeGreaterThan(0);
      expect(await team.sql('alice', count), table).toEqual([original]);
    }
    expect(copiedBy(await copy())).toBe(0);
  });

  it('leaves a daemon on the server nothing to parse or embed, and the team its shared memories', async () => {
    const embedded = team.embedder.status().completed;
    // The same home to the server, but apart from the embedded store, which stays open here.
    const dir = join(team.dir, 'moved');
    cpSync(join(laptop.home.dir, 'id'), join(dir, 'id'));
    moved = Object.assign(team.daemon('alice', { dir }), { root: laptop.root });
    expect(await moved.index()).toMatchObject({ parsed: 0, files: 1, edges: 1 });
    expect(await moved.call('memory_get', { memoryId: id })).toEqual(await laptop.call('memory_get', { memoryId: id }));
    await moved.vectorsFilled();
    expect(team.embedder.status().completed).toBe(embedded);
    expect(await team.daemon('bob').checkOut('git@github.com:acme/shop').list()).toEqual([
      expect.stringMatching(/coupon decision/),
    ]);
    expect((await moved.call('copy_to', { url: team.url('bob') })).error.message).toMatch(/on a server already/);
  });

  it('brings over later changes, and undoes none that were made on the server', async () => {
    const [here, there, goneHere, goneThere] = (await laptop.call('memory_recall', { filter: 'domain:user' })).results;
    await laptop.call('memory_update', { memoryId: here.id, content: 'Edited on the laptop' });
    await moved.call('memory_update', { memoryId: there.id, content: 'Edited on the server' });
    await laptop.call('memory_delete', { memoryId: goneHere.id, hard: true });
    await moved.call('memory_delete', { memoryId: goneThere.id, hard: true });
    expect(await copy()).toMatchObject({ verified: true, records: { memory: { copied: 1 } } });
    const texts = await moved.list('domain:user');
    expect(texts).toEqual(expect.arrayContaining(['Edited on the laptop', 'Edited on the server']));
    expect(texts).toHaveLength(258);
    expect(
      await team.sql('alice', 'select from memory_events where memory_id = any($1)', [[goneHere.id, goneThere.id]]),
    ).toEqual([]);
  });

  it('brings back no entity, relationship, prompt or template that was deleted on the server', async () => {
    await moved.call('memory_entities', { action: 'delete', entityId: 'coupon thing' });
    await moved.call('memory_prompts', { action: 'delete', name: 'coupon' });
    await moved.call('memory_templates', { action: 'delete', name: 'coupon' });
    const ends = { fromEntity: 'coupon thing too', toEntity: 'coupon thing' };
    await laptop.call('memory_relationships', { action: 'create', relationshipType: 'Uses', ...ends });
    expect(copiedBy(await copy())).toBe(0);
    expect(await entitiesOf('alice')).toEqual(['coupon thing too']);
    for (const table of ['relationships', 'prompts', 'templates'])
      expect(await team.sql('alice', `select id from ${table}`), table).toEqual([]);
  });

  it('deletes what was deleted here, but not what the server has of its own', async () => {
    const create = (side, name) => side.call('memory_entities', { action: 'create', name });
    const relation = { relationshipType: 'Uses', fromEntity: 'Kiwi', toEntity: 'Lime' };
    for (const name of ['Kiwi', 'Lime', 'Papaya']) await create(laptop, name);
    await laptop.call('memory_relationships', { action: 'create', ...relation });
    for (const tool of ['memory_prompts', 'memory_templates'])
      await laptop.call(tool, { action: 'save', name: 'papaya', content: 'Papaya' });
    await copy();
    await moved.call('memory_prompts', { action: 'save', name: 'papaya', content: 'Papaya, edited there' });
    await moved.call('memory_relationships', { action: 'create', ...relation, toEntity: 'Papaya' });
    for (const side of [moved, laptop]) await create(side, 'Namesake');

    await laptop.call('memory_relationships', { action: 'delete', ...relation });
    for (const entityId of ['Papaya', 'Namesake']) await laptop.call('memory_entities', { action: 'delete', entityId });
    for (const tool of ['memory_prompts', 'memory_templates'])
      await laptop.call(tool, { action: 'delete', name: 'papaya' });
    expect(await copy()).toMatchObject({ verified: true, deletedOnServer: 4 });
    expect(await team.everythingSeenBy('alice')).not.toMatch(/papaya/i);
    expect(await team.sql('alice', 'select from relationships')).toEqual([]);
    expect(await entitiesOf('alice')).toEqual(expect.arrayContaining(['Kiwi', 'Lime', 'Namesake']));

    await create(moved, 'Papaya');
    expect(await copy()).toMatchObject({ deletedOnServer: 0 });
  });

  it('erases a memory again that was imported and copied after its first erasure', async () => {
    const draft = { id: 'bbbbbbbbbbb1', content: 'A guava' };
    for (let round = 0; round < 2; round++) {
      await laptop.bulk([draft]);
      await copy();
      await laptop.call('memory_delete', { memoryId: draft.id, hard: true });
    }
    await copy();
    expect(await team.everythingSeenBy('alice')).not.toContain('guava');
  });

  it('erases what was drawn from a memory that either side erased', async () => {
    // Unconfirmed, so that they and their entities are private, though the repository is shared.
    const suggestions = ['I am leaving in May', 'My rent went up'].map((content) => ({ content, status: 'pending' }));
    await laptop.bulk(suggestions);
    const [goneHere, goneThere] = (await laptop.call('memory_recall', { filter: 'status:pending' })).results.map(
      ({ id }) => id,
    );
    await laptop.know('resignation', goneHere);
    await copy();
    expect(await entitiesOf('alice')).toContain('resignation');
    expect(await entitiesOf('bob')).not.toContain('resignation');
    await laptop.know('landlord', goneThere);
    await laptop.call('memory_delete', { memoryId: goneHere, hard: true });
    await moved.call('memory_delete', { memoryId: goneThere, hard: true });
    expect(await copy()).toMatchObject({ verified: true });
    for (const person of ['bob', 'alice']) expect(String(await entitiesOf(person))).not.toMatch(/resignation|landlord/);
  });

  it('erases a summary that only one side has, when the other erased its source', async () => {
    const summaryOf = (sourceId, topic) => ({
      content: `In short: ${topic}`,
      memoryType: 'consolidated',
      sourceIds: [sourceId],
    });
    const [here, there, kept] = ['aaaaaaaaaaa1', 'aaaaaaaaaaa2', 'aaaaaaaaaaa3'];
    await laptop.bulk([here, there, kept].map((id) => ({ id, content: `Source ${id}` })));
    await copy();
    await moved.bulk([summaryOf(here, 'quokka'), summaryOf(kept, 'numbat')]);
    await laptop.bulk([{ ...summaryOf(there, 'wombat'), id: 'aaaaaaaaaaa4' }, summaryOf('aaaaaaaaaaa4', 'wombats')]);
    await laptop.know('wombat', 'aaaaaaaaaaa4');
    await laptop.call('memory_delete', { memoryId: here, hard: true });
    await moved.call('memory_delete', { memoryId: there, hard: true });
    expect(await copy()).toMatchObject({ verified: true });
    expect((await team.everythingSeenBy('alice')).match(/quokka|wombat|numbat/g)).toEqual(['numbat']);
    expect(copiedBy(await copy())).toBe(0);
  });

  it("takes the password from the shell's PGPASSWORD, unless the URL has one", async () => {
    const bare = Object.assign(new URL(team.url('alice')), { password: '' }).href;
    const env = { PGPASSWORD: team.password };
    for (const url of [bare, `${bare}?sslmode=prefer`])
      expect(await laptop.call('copy_to', { url: withShellPassword(url, env) })).toMatchObject({ verified: true });
    expect(withShellPassword(team.url('alice'), { PGPASSWORD: 'other' })).toBe(team.url('alice'));
  });

  it('says so when the server asks for a password and there is none', async () => {
    const client = new pg.Client(Object.assign(new URL(team.url('alice')), { password: '' }).href);
    const error = await client.connect().catch(explained);
    client.connection.stream.destroy();
    expect(error.message).toMatch(/^Cannot connect to Postgres: it asks for a password/);
  });

  it('writes again what did not arrive intact', async () => {
    await laptop.call('memory_prompts', { action: 'save', name: 'lost', content: 'Review this.' });
    await team.sql(
      'admin',
      `create function lose() returns trigger language plpgsql as 'begin return null; end';
       create trigger lose before insert on prompts for each row execute function lose()`,
    );
    expect((await copy()).error.message).toMatch(/does not match/);
    await team.sql('admin', 'drop function lose cascade');
    expect(await copy()).toMatchObject({ records: { prompt: { copied: 1 } } });
  });
});
