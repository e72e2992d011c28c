import { afterAll, beforeAll, expect, it } from 'vitest';
import { readServerFacts } from '../../src/store/engine/server-facts.js';
import { describeWithServer } from '../support/postgres.js';
import { fillWithEverything, functionsNamed, Team } from './support.js';

describeWithServer('row-level security', () => {
  let team;
  let alice;
  let sharedId;
  const rowsOf = async (owner, reader) => {
    const counts = {};
    for (const table of await team.tables()) {
      if (table === 'fovea_migrations') continue;
      const column = table === 'embedding_jobs' ? 'audience' : 'owner';
      const rows = await team.sql(reader, `select from ${table} where ${column} = $1`, [team.role(owner)]);
      counts[table] = rows.length;
    }
    return counts;
  };
  beforeAll(async () => {
    team = await Team.create();
    alice = team.daemon('alice');
  });
  afterAll(() => team?.dispose());

  it('is forced on every table, each with a policy', async () => {
    const unguarded = await team.sql(
      undefined,
      `select relname from pg_class c where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'm')
       and not (relrowsecurity and (relforcerowsecurity or relname = 'fovea_migrations')
                and exists (select from pg_policy where polrelid = c.oid))`,
    );
    expect(unguarded).toEqual([]);
  });

  it('shows nobody a row of someone who shares nothing', async () => {
    await fillWithEverything(alice.checkOut('https://github.com/elsewhere/diary'), 'secret');
    await team.embedder.stop();
    await alice
      .checkOut('https://github.com/elsewhere/notes', { 'a.js': functionsNamed('secret', 9) })
      .index('keywords');
    await expect.poll(async () => (await rowsOf('alice', 'alice')).embedding_texts).toBeGreaterThan(0);

    const own = await rowsOf('alice', 'alice');
    expect(Object.keys(own).filter((table) => own[table] === 0)).toEqual(['shares']);
    for (const reader of ['bob', 'admin'])
      expect(new Set(Object.values(await rowsOf('alice', reader)))).toEqual(new Set([0]));
  });

  it('shows of a shared repository its memories and knowledge, and no conversation or code', async () => {
    await alice
      .checkOut('https://github.com/acme/shop', { 'secret.js': functionsNamed('secretly', 3) })
      .index('keywords');
    sharedId = (await alice.capture('Public decision')).id;
    await alice.capture('A secret of my own', { domain: 'user' });
    const [turn, , suggestion] = await alice.bulk([
      { content: 'A secret turn', memoryType: 'episodic', sessionId: 's', messageId: '1' },
      { content: 'A secret suggestion', status: 'pending' },
      { content: 'A secret suggestion that was turned down', status: 'pending' },
    ]);
    await alice.call('memory_delete', { memoryId: suggestion.id });
    await alice.know('Secretive', turn.id);
    await alice.know('Publicity', sharedId);

    const seen = await team.everythingSeenBy('bob');
    expect(seen).toMatch(/Public decision/);
    expect(seen).toMatch(/Publicity/);
    expect(seen).not.toMatch(/secret/i);
    expect(seen).not.toContain(alice.home.dir);
  });

  it('lets a teammate change no private row, and neither take, hide nor forge a shared one', async () => {
    const before = await team.everythingSeenBy('alice');
    const [owner, id] = [team.role('alice'), sharedId];
    for (const table of (await team.tables()).filter(
      (name) => !/^(fovea_migrations|embedding_jobs|memory_vectors)$/.test(name),
    )) {
      expect(await team.sql('bob', `delete from ${table} returning 1`), table).toEqual([]);
    }
    expect(await team.sql('bob', `update memories set content = 'x' where id <> $1 returning 1`, [id])).toEqual([]);
    for (const statement of [
      `update memories set owner = current_user`,
      `update memories set is_private = true`,
      `update memories set domain = 'user'`,
      `update memory_events set event = '{}'`,
      `insert into shares (owner, repository_id, remote) values ('${owner}', 'any', 'any')`,
      `insert into memory_events (memory_id, id, owner, author, revision, event) values ('${id}', 'e', '${owner}', '${owner}', 0, '{}')`,
      `insert into fovea_migrations values (99)`,
      `truncate memories cascade`,
    ]) {
      await expect(team.sql('bob', statement), statement).rejects.toMatchObject({ code: '42501' });
    }
    expect(await team.everythingSeenBy('alice')).toBe(before);
  });

  it('is reported when a role escapes it, and such a daemon still shows only what is shared', async () => {
    const [root, admin] = [team.daemon(undefined), team.daemon('admin')];
    const facts = async ({ handle }) => readServerFacts(await handle.store.open());
    expect(await facts(alice)).toMatchObject({ warnings: [], pgvectorVersion: expect.stringMatching(/^\d+\.\d+/) });
    expect((await facts(admin)).warnings).toEqual([expect.stringMatching(/owns the tables/)]);
    expect((await facts(root)).warnings).toEqual([expect.stringMatching(/bypasses row-level security/)]);
    const { results } = await root.call('find_memory', { query: 'secret decision', allProjects: true, threshold: 0 });
    expect(results.map(({ id }) => id)).toEqual([sharedId]);
  });
});
