import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import glob from 'fast-glob';
import { packagePath } from '../src/common/package.js';
import type { BoundFile } from '../src/indexer/resolve/binder.js';
import type { Definition } from '../src/model/code.js';

// From the build, since tsx wraps every closure to name it, which adds a third to the times.
const built = (path: string) => import(pathToFileURL(packagePath(`dist/indexer/${path}.js`)).href);
const { grammarFor }: typeof import('../src/indexer/parse/languages.js') = await built('parse/languages');
const { parseSource }: typeof import('../src/indexer/parse/parse-source.js') = await built('parse/parse-source');
const { Binder, isConfigFile }: typeof import('../src/indexer/resolve/binder.js') = await built('resolve/binder');

const MAX_FILE_LENGTH = 1_000_000;

export interface BoundFolder {
  files: Map<string, BoundFile & { definitions: Definition[] }>;
  megabytes: number;
  /** CPU time. That of parsing includes loading the grammar and the engine's compiling in the background. */
  parseSeconds: number;
  bindSeconds: number;
  /** The best of the repeats, by when the engine has compiled the binder. No answer is kept between them. */
  warmBindSeconds: number;
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Parses and binds a folder on this thread, without a daemon or a store. */
export async function bindFolder(root: string, repeats = 0): Promise<BoundFolder> {
  const paths = await glob('**', { cwd: root, ignore: ['**/node_modules', '**/testdata'] });
  const binder = new Binder(basename(resolve(root)));
  const parsed = [];
  let megabytes = 0;
  let parseSeconds = 0;
  for (const path of paths.sort()) {
    if (!grammarFor(path) && !isConfigFile(path)) continue;
    const text = readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n');
    if (isConfigFile(path)) binder.setConfig(path, text);
    const start = cpuSeconds();
    const file = text.length > MAX_FILE_LENGTH ? undefined : await parseSource(path, text);
    parseSeconds += cpuSeconds() - start;
    if (!file?.links) continue;
    megabytes += Buffer.byteLength(text) / 1e6;
    parsed.push({ path, definitions: file.definitions, ...file.links });
  }
  const bindAll = (): [BoundFolder['files'], number] => {
    const start = cpuSeconds();
    for (const file of parsed) binder.setFile(file.path, file);
    const bound = new Map(
      parsed.map(({ path, definitions, uses }) => [path, { definitions, ...binder.bind(path, uses) }]),
    );
    const seconds = cpuSeconds() - start;
    for (const { path } of parsed) binder.removeFile(path);
    return [bound, seconds];
  };
  const [files, bindSeconds] = bindAll();
  return {
    files,
    megabytes,
    parseSeconds,
    bindSeconds,
    warmBindSeconds: Math.min(...Array.from({ length: repeats }, () => bindAll()[1])),
  };
}
