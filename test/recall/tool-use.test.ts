import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { Repository } from '../history/repository.js';
import { useWorkbench } from '../indexer/workbench.js';

const bench = useWorkbench();
let repo;
const ids = {};

const source = (batch, label) => `def send_batch(rows):
    return post(rows[:${batch}])


def draw_label(parcel):
    return render(parcel, "${label}")


def weigh_parcel(parcel):
    return parcel.grams


def close_day():
    return flush()
`;

beforeAll(async () => {
  repo = new Repository(bench);
  repo.commit('Start', { 'post.py': source(500, 'a4') });
  ids.batch = repo.commit('Send 90 rows at most\n\nThe courier drops the rest, so send_batch must never send more.', {
    'post.py': source(90, 'a4'),
  });
  repo.commit('Use smaller paper\n\nAsked for by the warehouse, because it is cheaper there.', {
    'post.py': source(90, 'a6'),
  });
  ids.pin = repo.commit(
    'Pin the printer driver\n\nNewer ones fail with "spool handle already claimed", because they share one.',
    { 'requirements.txt': 'driver==1\n' },
  );
  repo.commit('Write things down', {
    'docs/adr/001-grams.md':
      '# Weigh in grams\n\nStatus: accepted\n\n`weigh_parcel` gives grams, because customs does.\n',
    'docs/troubleshooting.md':
      '# Trouble\n\n## Signing\n\nIf it fails with SIGNING_KEY_EXPIRED, renew the key in the vault.\n',
    'AGENTS.md': '# Agents\n\nIf it fails with QUOTA_EXCEEDED, wait an hour.\n',
  });
  const text = 'It says "tariff table checksum mismatch" because the download was cut short. Fetch it again.';
  writeFileSync(`${repo.root}.jsonl`, JSON.stringify({ session: 'old', role: 'assistant', text }));
  await repo.history();
  await repo.call('ingest', { paths: [`${repo.root}.jsonl`] });
  const memories = [
    ['closing', 'Run it after midnight.', ['close_day']],
    ['file', 'Ported from the mainframe.', ['post.py']],
    ['render', 'Labels are rendered by the old engine.', ['post.py']],
    ['database', 'ECONNREFUSED in the tests means that the database container is down.', []],
    ['flaky', 'test_close_of_day is flaky at the end of a month.', []],
  ];
  for (const [name, content, anchors] of memories)
    ids[name] = (await repo.call('memory_capture', { content, anchors })).id;
});

const ask = async (question) => (await repo.call('hook', { ...question, timeoutMs: 60_000 })).entries;
const idsOf = (entries) => entries.map(({ id }) => id);

describe('the lines that were read', () => {
  const read = (startLine, endLine, seen) =>
    ask({ ask: 'files', files: [{ path: join(repo.root, 'post.py'), lines: [{ startLine, endLine }] }], seen });

  test("bring their own memories before the file's, and none about other lines", async () => {
    expect(idsOf(await read(13, 14))).toEqual([ids.closing, ids.file]);
    expect(idsOf(await read(6, 6))).toEqual([ids.render, ids.file]);
  });

  test('bring the commit or decision that speaks of them, once', async () => {
    expect(idsOf(await read(2, 2, [ids.file]))).toEqual([ids.batch]);
    expect(await read(2, 2, [ids.file, ids.batch])).toEqual([]);
    expect(await read(10, 10, [ids.file])).toMatchObject([{ text: expect.stringContaining('because customs does') }]);
  });
});

describe('a failed command', () => {
  const failed = (line, sessionId) => ask({ ask: 'failure', errorLines: [line], sessionId });

  test('brings what is known about its error, from any origin', async () => {
    expect(idsOf(await failed('Error: connect ECONNREFUSED 127.0.0.1:5432'))).toEqual([ids.database]);
    expect(idsOf(await failed('FAILED tests/test_day.py::test_close_of_day - assert 1 == 2'))).toEqual([ids.flaky]);
    expect(idsOf(await failed('lib/print.py:12: OSError: spool handle already claimed'))).toEqual([ids.pin]);
    expect((await failed('fatal: SIGNING_KEY_EXPIRED'))[0].text).toContain('renew the key');
    expect((await failed('error: tariff table checksum mismatch'))[0].text).toContain('Fetch it again');
  });

  test.each([
    'TypeError: close_day() takes 0 positional arguments but 1 was given',
    "ls: cannot access 'printer': No such file or directory",
    'Error: 3 tests failed',
    'fatal: QUOTA_EXCEEDED',
  ])('brings nothing for %s', async (line) => expect(await failed(line)).toEqual([]));

  test('does not bring its own conversation back', async () => {
    expect(await failed('error: tariff table checksum mismatch', 'old')).toEqual([]);
  });
});
