import { readFileSync, statSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

let sandbox;
beforeAll(() => {
  sandbox = new Sandbox({ FOVEA_ORG: 'acme' });
});
afterAll(() => sandbox.dispose());

describe('the commands', () => {
  it('remember, recall by meaning and forget', async () => {
    const cwd = sandbox.project('commands');
    const { id } = await sandbox.json(['remember', '-', '--tags', 'a,b'], { cwd, input: 'Dumps go to S3 nightly.\n' });
    expect((await sandbox.run(['recall', 'where', 'are', 'backups', 'stored'], { cwd })).stdout).toContain(`m_${id}`);
    expect((await sandbox.json(['recall', '--filter', 'tag:b'], { cwd })).total).toBe(1);
    expect((await sandbox.run(['recall', '--filter', 'nope:1'], { cwd })).code).toBe(2);
    expect((await sandbox.run(['forget', id, '--hard'], { cwd })).code).toBe(0);
    expect((await sandbox.run(['forget', id], { cwd })).code).toBe(1);
  });
});

describe('a client written for Subcog', () => {
  let mcp;
  let saved;
  beforeAll(async () => {
    mcp = await sandbox.mcp(sandbox.project('subcog'), { toolset: 'subcog' });
    saved = await mcp.call('subcog_capture', { content: 'We chose gRPC for internal calls.', tags: ['RPC/v2'] });
    await mcp.call('subcog_capture', { content: 'Reviews need two approvals.', domain: 'org' });
  });
  const read = async (uri) => (await mcp.client.readResource({ uri })).contents[0].text;

  it('finds its tools under their names', async () => {
    const { tools } = await mcp.client.listTools();
    const names = [
      'init',
      'capture',
      'recall',
      'get',
      'update',
      'delete',
      'delete_all',
      'restore',
      'history',
      'namespaces',
      'gdpr_export',
    ];
    expect(tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining([...names.map((name) => `subcog_${name}`), 'prompt_understanding']),
    );
    expect(tools.find(({ name }) => name === 'subcog_get').inputSchema.required).toEqual(['memory_id']);
    expect((await mcp.call('subcog_list', { filter: 'ns:decisions' })).results).toMatchObject([{ id: saved.id }]);
    expect((await mcp.call('subcog_sync')).message).toMatch(/nothing to sync/);
    expect((await mcp.call('subcog_delete_all', { filter: ' ', dry_run: false })).error.code).toBe('invalid_argument');
    expect(Buffer.byteLength(mcp.client.getInstructions())).toBeLessThan(2000);
    expect(mcp.client.getInstructions()).toMatch(/with subcog_init.*ask subcog_recall.*call subcog_capture/s);
    const descriptions = JSON.stringify(tools).match(/"description":"(?:[^"\\]|\\.)*"/g);
    expect(descriptions.filter((text) => /\b(?:find_memory|memory_(?!id)\w+)/.test(text))).toEqual([]);
  });

  it('reads every listed resource, and every template under both schemes', async () => {
    for (const { uri } of (await mcp.client.listResources()).resources) expect(await read(uri)).not.toBe('');
    expect(
      (await mcp.client.listResourceTemplates()).resourceTemplates.map(({ uriTemplate }) => uriTemplate),
    ).toContain('subcog://memory/{id}');
    const { id } = saved;
    const paths = [
      '_',
      'project/_',
      '_/decisions',
      `memory/${id}`,
      `user/memory/${id}`,
      `org/x/apis/${id}`,
      'search/internal%20calls',
      'project/topics/rpc%2Fv2',
    ];
    for (const scheme of ['fovea', 'subcog'])
      for (const path of paths) expect(await read(`${scheme}://${path}`)).toContain(id);
    for (const path of ['user/_', 'project/apis', 'org/acme/_', 'user/search/gRPC'])
      expect(await read(`fovea://${path}`)).not.toContain(id);
    expect(await read('fovea://org/acme/context')).toContain('two approvals');
    expect(JSON.parse(await read('fovea://topics')).topics).toContainEqual({ name: 'rpc/v2', count: 1 });
    expect(await read('fovea://project/help/recall')).toMatch(/^# Fovea: recall/);
    for (const path of ['nothing', 'help/nothing', 'org/rival/_', 'memory/000000000000', `summaries/${id}`]) {
      await expect(read(`fovea://${path}`)).rejects.toThrow(/There is no|not yours|not a summary/);
    }
  });

  it('exports to a private file what is too big for a reply', async () => {
    await mcp.call('subcog_capture', { content: 'word '.repeat(12_000) });
    const inline = await mcp.call('subcog_gdpr_export');
    const { call } = await sandbox.mcp(sandbox.project('other'), { output: 'text' });
    const [, path] = /Exported 3 memories to (.*)/.exec(await call('memory_gdpr_export'));
    expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({
      memories: inline.memories,
      history: inline.history,
    });
    expect(statSync(path).mode & 0o077).toBe(0);
  });
});

it('loses and repeats no write when the daemon is killed among them', async () => {
  await sandbox.run(['embedding', 'stop']);
  const { call } = await sandbox.mcp(sandbox.project('killed'), { env: { FOVEA_DEDUP_ENABLED: 'false' } });
  const acknowledged = [];
  for (const killAt of [3, 12]) {
    await call('memory_recall');
    const { pid } = await sandbox.json(['daemon', 'status']);
    let done = 0;
    const write = async (_, i) => {
      acknowledged.push((await call('memory_capture', { content: `note ${killAt}.${i}` })).id);
      if (++done === killAt) process.kill(pid, 'SIGKILL');
    };
    await Promise.all(Array.from({ length: 25 }, write));
  }
  const { results } = await call('memory_recall', { filter: 'domain:project', limit: 1000 });
  expect(results.map(({ id }) => id).sort()).toEqual(acknowledged.sort());
  expect(results).toHaveLength(50);
});
