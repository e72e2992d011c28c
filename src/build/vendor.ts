// Takes into dist the little that Fovea loads of some very large packages, so that users need not install those.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { packagePath } from '../common/package.js';
import { grammarPath } from '../indexer/parse/grammar-path.js';
import { licencesOf } from './licences.js';

const FOLDER = packagePath('dist/vendor');
const STAMP_PATH = join(FOLDER, 'stamp');
/** ONNX Runtime looks for these beside its own code. */
const RUNTIME_FILES = ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];
/** For the CommonJS inside a bundle. */
export const REQUIRE =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

const { resolve } = createRequire(import.meta.url);
const readJson = <T>(path: string): T => JSON.parse(readFileSync(packagePath(path), 'utf8'));

/** package.json's `imports` gives the compiler each package, and Node its bundle. */
function libraries(): { in: string; out: string }[] {
  const { imports } = readJson<{ imports: Record<string, { types: string; default: string }> }>('package.json');
  return Object.values(imports).map((entry) => ({ in: entry.types, out: basename(entry.default, '.js') }));
}

function grammars(): string[] {
  const manifests = readdirSync(packagePath('grammars')).map((name) => `grammars/${name}/manifest.json`);
  const present = manifests.filter((path) => existsSync(packagePath(path)));
  return [...new Set(present.flatMap((path) => readJson<{ wasm?: string }>(path).wasm ?? []))];
}

export async function vendorPackages(): Promise<void> {
  const inputs = [readFileSync(packagePath('package.json')), readFileSync(new URL(import.meta.url)), ...grammars()];
  const stamp = createHash('sha256').update(inputs.join()).digest('hex');
  if (existsSync(STAMP_PATH) && readFileSync(STAMP_PATH, 'utf8') === stamp) return;
  rmSync(FOLDER, { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: [...libraries(), { in: 'onnxruntime-web', out: 'onnxruntime-web' }],
    outdir: FOLDER,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    mainFields: ['module', 'main'],
    banner: { js: REQUIRE },
    minifyWhitespace: true,
    legalComments: 'eof',
    metafile: true,
  });
  for (const name of RUNTIME_FILES) cpSync(join(dirname(resolve('onnxruntime-web')), name), join(FOLDER, name));
  for (const wasm of grammars()) writeFileSync(grammarPath(wasm), gzipSync(readFileSync(resolve(wasm))));
  const sources = [...Object.keys(metafile.inputs), ...grammars().map((wasm) => resolve(wasm))];
  writeFileSync(join(FOLDER, 'LICENSES.txt'), licencesOf(sources, '.'));
  writeFileSync(STAMP_PATH, stamp);
}
