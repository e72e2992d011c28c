import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openHome } from '../../src/settings/home.js';
import { Sandbox } from '../support/sandbox.js';
import { githubToken, noise } from './secrets.js';

const box = new Sandbox();
afterAll(() => box.dispose());

const isPrivate = (path) => (statSync(path).mode & 0o077) === 0;

function filesHolding(text) {
  const paths = readdirSync(box.home, { recursive: true }).map((name) => join(box.home, name));
  return paths.filter((path) => statSync(path).isFile() && readFileSync(path).includes(text));
}

test('a key given by any way in is nowhere in the data folder, which only its user can open', async () => {
  mkdirSync(box.home);
  chmodSync(box.home, 0o755);
  const key = githubToken('leak');
  const password = noise(14, 'leak');
  const symbol = { name: 'deploy', qualifiedName: 'deploy', kind: 'function', key: 'deploy', header: key };
  const print = { format: 1, hash: 'a', size: 1, sketch: '' };
  const version = {
    path: 'a.ts',
    language: 'typescript',
    fileHash: 'a',
    lookalikes: [],
    confirmedAt: 0,
    symbol,
    print,
  };
  const everyText = {
    content: `Imported ${key}`,
    namespace: key,
    tags: [key],
    source: key,
    author: key,
    branch: key,
    reasoning: key,
    entities: [key],
    id: key,
    anchors: [{ mention: key, versions: [{ ...version, terms: [key], branch: key, text: key, textIs: 'exact' }] }],
  };
  const cwd = box.project('shop', {
    'rows.jsonl': [
      JSON.stringify(everyText),
      JSON.stringify({ content: 'Bad', status: key }),
      `{"content": ${key}}`,
    ].join('\n'),
    'rows.csv': `content,${key}\nDB_PASSWORD=${password},x\n`,
  });
  const { call } = await box.mcp(cwd);

  const captured = await call('memory_capture', {
    content: `The canary deploys with ${key}`,
    tags: [key],
    source: `https://ci:${password}@ci.example.com`,
  });
  const updated = await call('memory_update', {
    memoryId: captured.id,
    content: `The canary now uses ${key}`,
    tags: [`token=${key}`],
  });
  const imports = [await box.json(['import', 'rows.jsonl'], { cwd }), await box.json(['import', 'rows.csv'], { cwd })];
  await call('find_memory', { query: `who uses ${key}` });
  await box.run(['remember', `Remembered ${key}`], { cwd });
  const stored = await box.json(['export', '-'], { cwd });
  await box.run(['daemon', 'stop']);

  expect(updated).toMatchObject({
    content: 'The canary now uses [REDACTED]',
    source: 'https://ci:[REDACTED]@ci.example.com',
  });
  expect(imports).toMatchObject([
    { imported: 1, redacted: 1 },
    { imported: 1, redacted: 1 },
  ]);
  expect(stored).toHaveLength(4);
  // The search does see into the store: it finds the words around the key.
  expect(filesHolding('The canary now uses').length).toBeGreaterThan(1);
  for (const secret of [key.slice(4), password].flatMap((text) => [text, text.toLowerCase()])) {
    expect(filesHolding(secret)).toEqual([]);
    expect(JSON.stringify([captured, updated, imports, stored])).not.toContain(secret);
  }
  const entries = [box.home, ...readdirSync(box.home).map((name) => join(box.home, name))];
  expect(entries.filter((path) => !isPrivate(path))).toEqual([]);
});

test('a folder that holds other things keeps its permissions', () => {
  const shared = box.project('shared', { 'notes.txt': 'mine' });
  chmodSync(shared, 0o755);
  openHome({ FOVEA_HOME: shared });
  expect(isPrivate(shared)).toBe(false);
});
