import { writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { frame, idsFramedIn, listUnder } from '../../src/clients/hooks/frame.js';
import { useWorkbench } from '../indexer/workbench.js';
import { Repository } from './repository.js';

const bench = useWorkbench();
let repo;
const ids = {};

const source = (size, zone) =>
  `def resize_thumbnail(image):\n    return image.scale(${size})\n\n\ndef format_deadline(moment):\n    return moment.in_zone(${zone})\n`;
const CHATS = {
  first: [
    'Our password reset links keep working for days after the email is sent, which worries the auditors.',
    'Let me look at how the reset links are signed. Maybe a week would do?',
    'No. The rule is that a password reset link must expire after exactly 60 minutes.',
  ],
  lunch: [
    'Where should the team go for lunch on Friday?',
    'We decided that it must always be the noodle bar on Friday.',
  ],
  second: [
    'About the expiry of reset links: an hour was too long for the insurer.',
    'Settled, going forward: a password reset link must expire after only 15 minutes.',
  ],
};

beforeAll(async () => {
  repo = new Repository(bench);
  const old = '--date=2021-03-10T12:00:00';
  repo.commit(
    'Add the helpers',
    {
      'media.py': source(100, 'local'),
      'AGENTS.md': '# Agents\n\nNever let `format_deadline` print seconds, because users find them alarming.\n',
    },
    old,
  );
  ids.size = repo.commit(
    'Make thumbnails 144 pixels wide\n\nThe mobile app crops any wider thumbnail, because its grid is fixed.',
    { 'media.py': source(144, 'local') },
    old,
  );
  ids.zone = repo.commit('Show deadlines in UTC\n\nCustomers in other time zones missed their deadlines by a day.', {
    'media.py': source(144, 'utc'),
  });
  repo.commit('Revert "Show deadlines in UTC"', { 'media.py': source(144, 'local') });
  repo.commit('Record decisions', {
    'docs/decisions/001-png.md':
      '# Store thumbnails as PNG\n\nStatus: superseded by 002\n\n`resize_thumbnail` writes PNG files, because they are lossless.\n',
    'docs/decisions/002-webp.md':
      '# Store thumbnails as WebP\n\nStatus: accepted\n\n`resize_thumbnail` writes WebP files, because storage costs tripled.\n',
  });
  const turns = Object.entries(CHATS).flatMap(([session, texts], day) =>
    texts.map((text, at) =>
      JSON.stringify({ session, text, role: at % 2 ? 'assistant' : 'user', time: `2024-05-0${day + 1}T10:0${at}:00Z` }),
    ),
  );
  writeFileSync(`${repo.root}.jsonl`, turns.join('\n'));
  await bench.services.embedder.start();
  await repo.call('ingest', { paths: [`${repo.root}.jsonl`], wait: 'vectors' });
  await repo.call('index_project', { wait: 'vectors' });
});

const find = async (query, args) => (await repo.call('find_memory', { query, ...args })).results;
const prompt = async (text, sessionId) =>
  (await repo.call('hook', { ask: 'prompt', prompt: text, sessionId, timeoutMs: 60_000 })).entries;

describe('find_memory', () => {
  test('says where each hit is from, and filters by that and by time', async () => {
    const query = 'how wide should a thumbnail be';
    expect((await find(query))[0]).toMatchObject({
      origin: 'commit',
      drilldownID: ids.size,
      content: expect.stringContaining('grid is fixed'),
    });
    const originsOf = async (args) => [
      ...new Set((await find(query, { threshold: 0, ...args })).map(({ origin }) => origin)),
    ];
    expect(await originsOf({ origins: ['document'] })).toEqual(['document']);
    expect(await originsOf({ origins: ['conversation', 'memory'] })).toEqual(['conversation']);
    const old = await find(query, { threshold: 0, dateRange: { end: '2021-12-31' } });
    expect(new Set(old.map(({ occurredAt }) => occurredAt.slice(0, 4)))).toEqual(new Set(['2021']));
    expect(await originsOf({ tags: ['thumbnail'] })).toEqual([]);
    expect((await find('what happened in March 2021')).map(({ content }) => content.split('\n')[0]).sort()).toEqual([
      'Add the helpers',
      'Make thumbnails 144 pixels wide',
    ]);
    expect(await find('tuning a cello', { threshold: 0.4 })).toEqual([]);
  });

  test('marks what was replaced or reverted, and puts it after what holds', async () => {
    expect(await find('which file format do thumbnails use', { origins: ['document'], limit: 2 })).toMatchObject([
      { path: 'docs/decisions/002-webp.md', status: 'active' },
      { path: 'docs/decisions/001-png.md', status: 'superseded', outdated: 'superseded by 002' },
    ]);
    expect((await find('deadlines in other time zones')).find(({ id }) => id === ids.zone).outdated).toMatch(
      /^reverted by g_/,
    );
  });

  test('gives IDs that open but cannot be changed, and that no listing has', async () => {
    expect(await repo.call('drill_down', { drilldownID: ids.size })).toMatchObject({
      type: 'commit',
      content: expect.stringContaining('grid is fixed'),
      definitions: [{ qualifiedName: 'resize_thumbnail', change: 'modified', startLine: 1 }],
    });
    const [{ drilldownID }] = await find('thumbnails as PNG lossless', { origins: ['document'] });
    expect((await repo.call('drill_down', { drilldownID })).notes).toEqual([
      'This decision does not hold: it is superseded by 002.',
    ]);
    for (const memoryId of [ids.size, drilldownID]) {
      expect((await repo.call('memory_delete', { memoryId })).error.message).toContain('cannot edit or delete');
      expect((await repo.call('memory_update', { memoryId, content: 'x' })).error.message).toContain(
        'cannot edit or delete',
      );
    }
    expect((await repo.call('drill_down', { drilldownID: 'g_0123456789ab' })).error.code).toBe('not_found');
    expect((await repo.call('memory_recall', { query: 'thumbnail', mode: 'text' })).results).toEqual([]);
  });
});

test('a definition shows its own commits and documents, and a hit the reason that fits the query', async () => {
  const view = await repo.call('drill_down', { drilldownID: 'resize_thumbnail' });
  expect(view.history.map(({ subject }) => subject)).toEqual(['Make thumbnails 144 pixels wide', 'Add the helpers']);
  expect(view.documents.map(({ status }) => status)).toEqual([undefined, 'superseded by 002']);
  const reasons = async (query) => {
    const { results } = await repo.call('find_code_pointers', { query, threshold: 0, language: 'python' });
    return Object.fromEntries(results.flatMap(({ name, why }) => (why ? [[name, why.source ?? why.drilldownID]] : [])));
  };
  expect(await reasons('the mobile app crops the thumbnail and the deadline')).toEqual({ resize_thumbnail: ids.size });
  expect(await reasons('thumbnail storage costs')).toEqual({ resize_thumbnail: 'docs/decisions/002-webp.md:3' });
});

test('memory_init lists the decisions that hold while nothing is saved', async () => {
  expect((await repo.call('memory_init')).history).toMatchObject({
    commitCount: 5,
    documents: [{ title: 'Store thumbnails as WebP' }],
    commits: [{ drilldownID: ids.size }],
  });
});

describe('the prompt hook', () => {
  test('brings the commit and the decision about the code that a task names', async () => {
    const entries = await prompt('Make resize_thumbnail produce wider thumbnails, 300 pixels');
    expect(entries.map(({ labels }) => labels).sort()).toEqual([
      'commit · 2021-03-10',
      'document · docs/decisions/002-webp.md:3',
    ]);
    const text = frame(listUnder('Memories:'), { entries }, () => true);
    expect(text).toContain(`- ${ids.size} (commit`);
    expect(idsFramedIn(text)).toEqual(entries.map(({ id }) => id));
  });

  test('brings the deciding turns of other conversations, the later one first', async () => {
    const task = 'A password reset link from an old email still works. Fix that.';
    expect(await prompt(task)).toMatchObject([
      { text: CHATS.second[1] },
      { text: CHATS.first[2], labels: expect.stringContaining('may have changed this') },
    ]);
    expect(await prompt(task, 'second')).toMatchObject([{ text: CHATS.first[2] }]);
  });

  test.each([
    'Let format_deadline print seconds',
    'Make format_deadline show deadlines in UTC for other time zones',
    'Add a Dockerfile',
  ])('says nothing of host files, reverted commits or other topics to %j', async (task) =>
    expect(await prompt(task)).toEqual([]),
  );

  test("leaves the host's own files to be asked for", async () => {
    expect((await find('should format_deadline print seconds'))[0].path).toBe('AGENTS.md');
  });
});
