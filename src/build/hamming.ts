import { readFileSync, writeFileSync } from 'node:fs';
import loadWabt from 'wabt';
import { HAMMING_WASM_PATH } from '../common/hamming.js';
import { packagePath } from '../common/package.js';

export async function assembleHamming(): Promise<void> {
  const path = packagePath('src/common/hamming.wat');
  const module = (await loadWabt()).parseWat(path, readFileSync(path, 'utf8'));
  module.validate();
  writeFileSync(HAMMING_WASM_PATH, module.toBinary({}).buffer);
}
