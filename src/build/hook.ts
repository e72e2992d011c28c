import { dirname, join, posix, relative, sep } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { packagePath } from '../common/package.js';

const FOLDER = packagePath('src/hooks');

/** What a hook loads only when it needs it stays in its own file. */
const keepLazyImports: Plugin = {
  name: 'keep-lazy-imports',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ kind, importer, path }) => {
      if (kind !== 'dynamic-import') return undefined;
      const fromBundle = relative(FOLDER, join(dirname(importer), path)).replaceAll(sep, posix.sep);
      return { path: `./${fromBundle}`, external: true };
    }),
};

/** Joins the hook's modules into one file. Loading them one by one would hold up the agent at every step. */
export async function bundleHook(): Promise<void> {
  await build({
    entryPoints: [join(FOLDER, 'hook.ts')],
    outfile: packagePath('dist/hooks/hook.js'),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
    plugins: [keepLazyImports],
  });
}
