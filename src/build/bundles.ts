// Joins the modules of each program into a few files. Loading them one by one would slow every start.
import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { packagePath } from '../common/package.js';
import { licencesOf } from './licences.js';
import { REQUIRE } from './vendor.js';

const HOOK_FOLDER = packagePath('src/cli');
/** As deep as the programs' own files, which `packagePath` counts on. */
const PARTS_FOLDER = 'bundled';

const OPTIONS: BuildOptions = {
  outbase: packagePath('src'),
  outdir: packagePath('dist'),
  bundle: true,
  packages: 'bundle',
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

/** Those that every start loads. The others stay packages: they load files beside their own, or are loaded only on use. */
const STARTING_LIBRARIES =
  /^(?:@exodus\/bytes|commander|diff|fast-glob|fastest-levenshtein|fzstd|p-limit|p-retry|pg|picocolors|smol-toml|stemmer|zod)(?:\/|$)/;

const withStartingLibraries: Plugin = {
  name: 'with-starting-libraries',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[@\w]/ }, ({ kind, path, importer }) => {
      const isOurs = importer.startsWith(packagePath('src'));
      const isTakenIn = kind === 'entry-point' || (isOurs ? STARTING_LIBRARIES.test(path) : path !== 'pg-native');
      return isTakenIn ? undefined : { path, external: true };
    }),
};

/** Returns the files that it took in. */
async function bundle(entry: string, options: BuildOptions): Promise<string[]> {
  const entryPoints = [packagePath(entry)];
  const { metafile } = await build({ ...OPTIONS, entryPoints, ...options, metafile: true });
  return Object.keys(metafile.inputs);
}

/** Each replaces the compiler's file of the same name. */
export async function bundlePrograms(): Promise<void> {
  rmSync(packagePath(`dist/${PARTS_FOLDER}`), { recursive: true, force: true });
  const whole: BuildOptions = {
    ...IN_PARTS,
    plugins: [withStartingLibraries],
    banner: { js: REQUIRE },
    // Without one, as on Node 20, pg loads all of `fetch` to find out whether it runs on Cloudflare.
    define: { navigator: '{"userAgent":"Node.js"}' },
  };
  const inputs = await Promise.all([
    bundle('src/cli/hook.ts', { plugins: [keepLazyImports] }),
    bundle('src/cli/mcp.ts', { ...IN_PARTS, plugins: [withMcpSdk], minifyWhitespace: true }),
    bundle('src/cli/program.ts', whole),
    bundle('src/indexer/parser-thread.ts', whole),
    bundle('src/indexer/binder-thread.ts', whole),
    bundle('src/daemon/main.ts', whole),
  ]);
  writeFileSync(packagePath(`dist/${PARTS_FOLDER}/LICENSES.txt`), licencesOf(inputs.flat(), '.'));
}
