import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/common/package.js';
import { tempFolder } from '../support/sandbox.js';

const READER = `
  (async () => {
    const { Store } = await import(${JSON.stringify(pathToFileURL(packagePath('dist/store/engine/store.js')))});
    const onFatal = (error) => { throw error; };
    const store = new Store({ folder: process.argv[1], log: { info() {}, error: console.error }, onFatal });
    const db = await store.open();
    let length = 0;
    for (let page = 0; page < 200; page++)
      for (const { text } of await db.query("select repeat('x', 10000) as text from generate_series(1, 100)"))
        length += text.length;
    await store.close();
    console.log(length);
  })()`;

it('reads more from the embedded store than its heap can hold', async () => {
  const folder = tempFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const args = ['--max-old-space-size=100', '-e', READER, join(folder, 'store')];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  expect(Number(stdout)).toBe(200_000_000);
});
