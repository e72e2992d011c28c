import { createHash } from 'node:crypto';
import { packagePath } from '../../common/package.js';

/** Where the build keeps the grammar that a manifest's `wasm` names, compressed. */
export function grammarPath(wasm: string): string {
  return packagePath(`dist/vendor/${wasm.replace(/[^\w.-]+/g, '_')}.gz`);
}

/** It is beside the grammars, which are deleted whenever a package's version changes. */
export function queryImagePath(wasm: string, queries: string): string {
  return packagePath(
    `dist/vendor/queries/${createHash('sha256').update(wasm).update(queries).digest('hex').slice(0, 16)}`,
  );
}
