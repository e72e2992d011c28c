// npm runs this after installing in a clone, before packing, and when installing from a git URL. It builds `dist`.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

function npm(...args) {
  // Standard output is left to npm, where `npm pack` prints the tarball's name.
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// The flags of the outer command arrive as variables, and would apply to the commands below too.
const HERE = ['--global=false', '--location=project', '--dry-run=false', '--prefix', '.'];

if (!existsSync('node_modules/typescript')) {
  // `npm ci --omit=dev` after a build has nothing to do. A global install and `npm pack` install nothing beforehand.
  if (existsSync('dist') && process.env.NODE_ENV === 'production') process.exit(0);
  npm('ci', ...HERE, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
npm('run', 'build', ...HERE);
