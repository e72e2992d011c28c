import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { packagePath } from '../common/package.js';
import { licencesOf } from './licences.js';

/** Bundles the dashboard's page with its libraries, whose licences go beside it. */
export async function buildDashboard(): Promise<void> {
  const [source, outdir] = [packagePath('src/clients/ui/browser'), packagePath('dist/clients/ui/browser')];
  const { metafile } = await build({
    absWorkingDir: source,
    entryPoints: ['app.tsx', 'styles/app.css', 'index.html', 'icon.svg'],
    entryNames: '[name]',
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
  });
  writeFileSync(join(outdir, 'LICENSES.txt'), licencesOf(Object.keys(metafile.inputs), source));
}
