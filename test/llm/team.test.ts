import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeWithServer } from '../support/postgres.js';
import { Team } from '../team/support.js';

describeWithServer('in a shared project', () => {
  let team;
  let alice;
  let bob;
  beforeAll(async () => {
    team = await Team.create();
    [alice, bob] = ['alice', 'bob'].map((name) => team.daemon(name).checkOut('https://github.com/acme/shop.git'));
  });
  afterAll(() => team.dispose());

  it('what is extracted from a stored conversation stays private until it is confirmed', async () => {
    const path = join(alice.root, 'chat.jsonl');
    writeFileSync(path, `${JSON.stringify({ session: 's', text: 'We decided to leave Stripe next year.' })}\n`);
    await alice.call('ingest', { paths: [path], extract: true });
    const { memories } = await alice.call('memory_extract', { sessionId: 's' });
    expect(memories).toMatchObject([{ status: 'pending', entities: ['Stripe'] }]);
    expect(await team.everythingSeenBy('bob')).not.toContain('Stripe');
    await alice.call('memory_update', { memoryId: memories[0].id, confirm: true });
    expect(await team.everythingSeenBy('bob')).toContain('leave Stripe');
  });

  it('only their owner groups memories, and so can erase their summaries', async () => {
    for (const rest of ['is kept in Redis.', 'in Redis expires after an hour.', 'in Redis is flushed on deploys.']) {
      await alice.capture(`The session cache ${rest}`, { namespace: 'config' });
    }
    expect(await bob.list('ns:config')).toHaveLength(3);
    expect((await bob.call('memory_consolidate')).groups).toEqual([]);
    expect((await alice.call('memory_consolidate')).groups).toHaveLength(1);
  });
});
