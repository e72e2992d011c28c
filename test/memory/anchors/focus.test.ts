import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { isBugCause } from '../../../src/memory/anchors/claims.js';
import { factsOfAnchors } from '../../../src/memory/anchors/versions.js';
import { eventually, writeFiles } from '../../support/sandbox.js';
import { MemoryHarness } from '../harness.js';

const CLIENT = `TIMEOUT_SECONDS = 30
HOSTS = ["a.example", "b.example"]


class Client:
    def send(self, body):
        for attempt in range(3):
            sleep(backoff(attempt))
        return post(body)

    def close(self):
        self.socket.shutdown()


def register_commands(app):
    app.add("serve")
`;
const FILES = {
  'client.py': CLIENT,
  'NEWS.md': '# News\n\n- Paging\n',
  'package.json': '{\n  "version": "1.0.0"\n}\n',
};

let fovea;
beforeAll(async () => {
  fovea = await MemoryHarness.create('embedded', { embedding: false });
});
afterAll(() => fovea.dispose());
beforeEach(async () => {
  writeFiles(fovea.newProject(), FILES);
  await fovea.indexes[0].open(fovea.root).searchable();
});

const remember = (content, anchor) => fovea.capture(content, { anchors: [anchor] });
/** Once the index has this text, how the memories stand. */
async function after(files, memories) {
  writeFiles(fovea.root, files);
  return eventually(async () => {
    const { code } = await fovea.open();
    const { project } = code.worktree;
    for (const path of Object.keys(files)) expect(project.currentText(project.index.file(path))).toBeDefined();
    const { freshness, code: checked } = await fovea.open();
    expect(checked.isPartial).toBe(false);
    return memories.map(({ id }) => freshness.get(id));
  });
}
const edited = (from, to) => ({ 'client.py': CLIENT.replace(from, to) });

test('a memory about a file or class turns stale only with what it speaks of', async () => {
  const memories = [
    await remember('The timeout is 30 seconds, as the gateway allows no more.', 'client.py'),
    await remember('It makes three attempts with backoff.', 'Client'),
    await remember('It has no proxy support.', 'client.py'),
  ];
  expect(await after(edited('shutdown()', 'close()'), memories)).toEqual(['fresh', 'fresh', 'fresh']);
  expect(await after(edited('= 30', '= 30 * 60'), memories.slice(0, 2))).toEqual(['stale', 'fresh']);
  expect(await after(edited('range(3)', 'range(5)'), memories.slice(0, 2))).toEqual(['fresh', 'stale']);
  expect(await after({ 'client.py': `${CLIENT}RETRIES = 2\n` }, memories)).toEqual(['fresh', 'fresh', 'fresh']);
  expect(await after({ 'client.py': `${CLIENT}PROXY = None\n` }, memories)).toEqual(['fresh', 'fresh', 'stale']);
});

test('a rule does not turn stale by being obeyed, but does by being broken', async () => {
  const rules = [
    await remember('Every feature gets a line in the news.', 'NEWS.md'),
    await remember('Bump the version for each release.', 'package.json'),
    await remember('New commands are added in register_commands, and new hosts to the list.', 'client.py'),
    await remember('The timeout must stay at 30 seconds.', 'client.py'),
  ];
  const obeyed = {
    'NEWS.md': '# News\n\n- Sorting\n- Paging\n',
    'package.json': FILES['package.json'].replace('1.0', '1.1'),
    'client.py': `${CLIENT.replace('"b.example"', '\n    "b.example",\n    "c.example",\n')}    app.add("stop")\n`,
  };
  expect(await after(obeyed, rules)).toEqual(['fresh', 'fresh', 'fresh', 'fresh']);
  expect(await after(edited('= 30', '= 90'), rules)).toEqual(['fresh', 'fresh', 'fresh', 'stale']);
});

test('of long code, a memory that singles out nothing outlasts an edit but not a rewrite', async () => {
  const long = (changed) => Array.from({ length: 90 }, (_, at) => `v${at} = ${at < changed ? 'b' : 'a'}\n`).join('');
  writeFiles(fovea.root, { 'table.py': long(0) });
  const memory = await remember('Ported from the mainframe.', 'table.py');
  expect(await after({ 'table.py': long(4) }, [memory])).toEqual(['fresh']);
  expect(await after({ 'table.py': long(70) }, [memory])).toEqual(['stale']);
});

test('it is shown under the definitions that it speaks of', async () => {
  const backoff = await remember('It makes three attempts with backoff.', 'client.py');
  const each = await remember('Every function in this file runs as root.', 'client.py');
  const whole = await remember('Ported from the mainframe.', 'client.py');
  const services = { ...fovea.caller().services, projects: fovea.indexes[0] };
  const shown = async (drilldownID) =>
    (await fovea.call('drill_down', { drilldownID }, { services })).memories.map(({ id }) => id).sort();
  expect(await shown('Client.send')).toEqual([backoff.id, each.id].sort());
  expect(await shown('Client.close')).toEqual([each.id]);
  expect(await shown('client.py')).toEqual([backoff.id, each.id, whole.id].sort());
});

test('a reworded memory, or one from an earlier release, is judged by its present words', async () => {
  const memory = await remember('It makes three attempts with backoff.', 'client.py');
  const content = 'The timeout is 30 seconds.';
  await fovea.call('memory_update', { memoryId: memory.id, content });
  expect(await after(edited('range(3)', 'range(5)'), [memory])).toEqual(['fresh']);
  expect(await after(edited('= 30', '= 60'), [memory])).toEqual(['stale']);

  const [{ versions }] = (await (await fovea.open()).require(memory.id)).anchors;
  const [anchor] = await factsOfAnchors([{ versions: [{ ...versions[0], focus: undefined }] }], { content });
  expect(anchor.versions[0].focus.parts).toHaveLength(1);
});

test("a bug's cause becomes history with its fix", async () => {
  const memories = [
    await remember('Root cause of the double post: it sleeps but never checks the reply.', 'Client.send'),
    await remember('It makes three attempts.', 'Client.send'),
  ];
  expect(await after(edited('return post', 'return checked_post'), memories)).toEqual(['history', 'stale']);
  expect(await fovea.list('freshness:stale,orphaned')).toEqual(['It makes three attempts.']);
  expect(await fovea.text('drill_down', { drilldownID: memories[0].id, zoomLevel: 'close' })).toMatch(
    /may be fixed.*\+ +return checked_post/s,
  );
});

test.each([
  ['The bug was that the key left out the locale.', true],
  ['Exports crashed because the cursor was closed early.', true],
  ['The outage was caused by an unbounded queue.', true],
  ['The bug was a race, so never drop this lock.', false],
  ['Totals round up because the tax office does.', false],
])('%j explains a bug: %s', (content, expected) => expect(isBugCause(content)).toBe(expected));

test('a method is not mistaken for a function in a folder that is named like its class', async () => {
  await after({ 'client/helpers.py': 'def send(body):\n    pass\n' }, [await remember('Any.', 'client.py')]);
  expect((await fovea.capture('Client.send retries.')).anchors).toMatchObject([
    { path: 'client.py', name: 'Client.send' },
  ]);
});
