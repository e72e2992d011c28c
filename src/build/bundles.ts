// Joins the modules of the hook, the MCP server and the daemon into a few files. Loading them one by one would slow
// every start.
import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { packagePath } from '../common/package.js';
import { licencesOf } from './licences.js';

const HOOK_FOLDER = packagePath('src/cli');
/** As deep as the programs' own files, which `packagePath` counts on. */
const PARTS_FOLDER = 'bundled';

const OPTIONS: BuildOptions = {
  outbase: packagePath('src'),
  outdir: packagePath('dist'),
  bundle: true,
  packages: 'external',
  external: ['#*'],
  platform: 'node',
  format: 'esm',
  target: 'node20',
};

const IN_PARTS: BuildOptions = { splitting: true, chunkNames: `${PARTS_FOLDER}/[name]-[hash]` };

/** What a hook loads only when it needs it stays in its own file. */
const keepLazyImports: Plugin = {
  name: 'keep-lazy-imports',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ kind, importer, path }) => {
      if (kind !== 'dynamic-import') return undefined;
      const fromBundle = relative(HOOK_FOLDER, join(dirname(importer), path)).replaceAll(sep, posix.sep);
      return { path: `./${fromBundle}`, external: true };
    }),
};

/** Takes in the MCP SDK and what it imports, but for its JSON Schema validator: that checks forms, and Fovea sends none. */
const withMcpSdk: Plugin = {
  name: 'with-mcp-sdk',
  setup(bundler) {
    bundler.onResolve({ filter: /^[@\w]/ }, ({ kind, path, importer }) => {
      if (path === '@modelcontextprotocol/server/_shims') return { path, namespace: 'shims' };
      const isTakenIn =
        kind === 'entry-point' || path.startsWith('@modelcontextprotocol/') || !importer.startsWith(packagePath('src'));
      return isTakenIn ? undefined : { path, external: true };
    });
    bundler.onLoad({ filter: /./, namespace: 'shims' }, () => ({
      contents: 'export const { process } = globalThis; export class DefaultJsonSchemaValidator {}',
    }));
  },
};

async function bundleMcpServer(): Promise<void> {
  const { metafile } = await build({
    ...OPTIONS,
    ...IN_PARTS,
    entryPoints: [packagePath('src/cli/mcp.ts')],
    packages: 'bundle',
    plugins: [withMcpSdk],
    minifyWhitespace: true,
    metafile: true,
  });
  writeFileSync(packagePath(`dist/${PARTS_FOLDER}/LICENSES.txt`), licencesOf(Object.keys(metafile.inputs), '.'));
}

/** It takes in its two libraries, since finding and loading their modules would be a third of a hook's time. */
async function bundleHook(): Promise<void> {
  const { metafile } = await build({
    ...OPTIONS,
    entryPoints: [join(HOOK_FOLDER, 'hook.ts')],
    packages: 'bundle',
    plugins: [keepLazyImports],
    metafile: true,
  });
  writeFileSync(join(packagePath('dist/cli'), 'LICENSES.txt'), licencesOf(Object.keys(metafile.inputs), '.'));
}

/** Each replaces the compiler's file of the same name. */
export async function bundlePrograms(): Promise<void> {
  rmSync(packagePath(`dist/${PARTS_FOLDER}`), { recursive: true, force: true });
  await Promise.all([
    bundleHook(),
    build({ ...OPTIONS, ...IN_PARTS, entryPoints: [packagePath('src/daemon/main.ts')] }),
    bundleMcpServer(),
  ]);
}
