// Joins each program's modules and libraries into a few files, which are all that the package ships of them. Loading
// modules one by one would slow every start, and most of a library's folder is never loaded.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { packagePath } from '../common/package.js';
import { licencesOf } from './licences.js';
import { REQUIRE } from './vendor.js';

/** As deep as the programs' own files, which `packagePath` counts on. */
const PARTS_FOLDER = 'bundled';

/** Leaves out the MCP SDK's JSON Schema validator: that checks forms, and Fovea sends none. */
const withoutValidator: Plugin = {
  name: 'without-validator',
  setup(bundler) {
    bundler.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, ({ path }) => ({
      path,
      namespace: 'shims',
    }));
    bundler.onLoad({ filter: /./, namespace: 'shims' }, () => ({
      contents: 'export const { process } = globalThis; export class DefaultJsonSchemaValidator {}',
    }));
  },
};

/** Each replaces the compiler's file of the same name. It must lie one folder deep, and be among package.json's `files`. */
const PROGRAMS = [
  'cli/hook',
  'cli/mcp',
  'cli/program',
  'daemon/main',
  'indexer/parser-thread',
  'indexer/binder-thread',
  'store/embedded-worker',
  'embedding-server/main',
  'embedding-server/worker',
];

/** Once bundled, such a library has only a default export, and nothing would show that until it is used. */
function refuseDynamicCommonJs({ inputs }: Metafile): void {
  for (const [source, { imports }] of Object.entries(inputs)) {
    const library = imports.find(({ kind, path }) => kind === 'dynamic-import' && inputs[path]?.format === 'cjs');
    if (library && !source.includes('node_modules'))
      throw new Error(`${source} must import ${library.original} statically, from a module that is loaded on demand.`);
  }
}

export async function bundlePrograms(): Promise<void> {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const options = {
    outbase: packagePath('src'),
    outdir: packagePath('dist'),
    chunkNames: `${PARTS_FOLDER}/[name]-[hash]`,
    bundle: true,
    splitting: true,
    external: ['#*', 'pg-native', ...Object.keys({ ...dependencies, ...optionalDependencies })],
    platform: 'node',
    format: 'esm',
    target: 'node20',
    banner: { js: REQUIRE },
    // Without one, as on Node 20, pg loads all of `fetch` to find out whether it runs on Cloudflare.
    define: { navigator: '{"userAgent":"Node.js"}' },
    plugins: [withoutValidator],
    metafile: true,
  } satisfies BuildOptions;
  rmSync(packagePath(`dist/${PARTS_FOLDER}`), { recursive: true, force: true });
  // Each by itself, or what they share would be cut into many small files.
  const built = await Promise.all(
    PROGRAMS.map((name) => build({ ...options, entryPoints: [packagePath(`src/${name}.ts`)] })),
  );
  for (const { metafile } of built) refuseDynamicCommonJs(metafile);
  const inputs = built.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(packagePath(`dist/${PARTS_FOLDER}/LICENSES.txt`), licencesOf(inputs, '.'));
}
