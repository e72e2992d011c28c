import { cpSync } from 'node:fs';
import { packagePath } from '../../src/common/package.js';
import { writeFiles } from './sandbox.js';

/** Copies a small project in several languages into a sandbox, and returns its root. */
export function shopProject(sandbox, extraFiles = {}) {
  const root = sandbox.project('shop');
  cpSync(packagePath('test/fixtures/shop'), root, { recursive: true });
  writeFiles(root, extraFiles);
  return root;
}

/** A function whose lines are all different, too long for one reply. */
export function longFunction(name, lines, lastLine) {
  const body = Array.from({ length: lines }, (_, i) => `  const step${i} = advance(input, ${i});`);
  return [`export function ${name}(input) {`, ...body, `  ${lastLine}`, '}', ''].join('\n');
}

export function fitsOneReply(text) {
  return Buffer.byteLength(text) <= 10_000 && text.split('\n').length <= 250;
}
