import { packagePath } from '../../common/package.js';

/** Where the build keeps the grammar that a manifest's `wasm` names, compressed. */
export function grammarPath(wasm: string): string {
  return packagePath(`dist/vendor/${wasm.replace(/[^\w.-]+/g, '_')}.gz`);
}
