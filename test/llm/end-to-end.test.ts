import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { faults, startLlmServer } from '../support/llm-server.js';
import { eventually, Sandbox } from '../support/sandbox.js';

const sandbox = new Sandbox();
const turn = { session: 's', role: 'user', text: 'We keep the session cache in Redis.' };
const root = sandbox.project('shop', {
  'cache.js': 'export function readSessionCache(key) {\n  return redis.get(key);\n}\n',
  'chat.jsonl': `${JSON.stringify(turn)}\n`,
});
const FACTS = ['is kept in Redis.', 'in Redis expires after an hour.', 'in Redis is flushed on deploys.'].map(
  (rest) => ({
    content: `The session cache ${rest}`,
    kind: 'decision',
  }),
);
let server;
let ingested;
const options = (env = {}) => ({ cwd: root, env: { ...server.env, ...env } });

beforeAll(async () => {
  server = await startLlmServer();
  // The daemon starts without an LLM: the settings travel with each call.
  await sandbox.json(['index', root]);
  server.script({ memories: FACTS }, { memories: [] });
  ingested = await sandbox.run(['ingest', join(root, 'chat.jsonl'), '--extract', '--wait', 'vectors'], options());
});
afterAll(() => Promise.all([sandbox.dispose(), server.close()]));

it('ingest --extract saves facts, consolidate shows their group, and the switch summarises it', async () => {
  expect(ingested.stdout).toContain('Extracted 3 new facts');
  expect((await sandbox.run(['consolidate', '--dry-run'], options())).stdout).toMatch(/^Would summarise 1 group/);
  server.script({ summary: 'Sessions live in Redis.' });
  const { call } = await sandbox.mcp(root, { env: { ...server.env, FOVEA_CONSOLIDATION_ENABLED: 'true' } });
  await eventually(async () => {
    expect((await call('memory_recall', { filter: 'type:consolidated' })).results).toHaveLength(1);
  });
});

describe.each([
  ['find_code_pointers', 'FOVEA_CODE_SEARCH_TIMEOUT', 'redis.get(key)'],
  ['find_memory', 'FOVEA_EMBEDDING_TIMEOUT', 'Redis'],
])('galleryMode on %s', (tool, deadline, shown) => {
  const search = (env) => sandbox.json(['call', tool, '{"query": "session cache", "galleryMode": true}'], options(env));

  it('is written by the LLM, with the index filling any gap', async () => {
    server.script({ hits: [{ number: 1, analysis: 'It is the cache.' }], overview: 'Start at the top.' });
    const { results, ...reply } = await search();
    expect(reply).toMatchObject({ overview: 'Start at the top.', gallerySource: 'llm' });
    expect(results[0].analysis).toBe('It is the cache.');
    expect(results.every(({ analysis }) => analysis)).toBe(true);
    expect(server.requests[0].data.hits.map(({ text }) => text).join()).toContain(shown);
  });

  it('waits past the usual deadline, and falls back on the index at twice that', async () => {
    server.script(faults.hang);
    const { results, gallerySource, notes } = await search({ [deadline]: '1' });
    expect([gallerySource, results[0].analysis]).toEqual(['index', expect.stringMatching(/\w/)]);
    expect(notes.at(-1)).toMatch(/derived from the index.*timed out after (?:1\.\d+|2) s/);
  });
});
