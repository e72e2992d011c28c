// npm runs this after installing in a clone, before packing, and when installing from a git URL. It builds `dist`.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { env } = process;
const QUIETLY = ['--ignore-scripts', '--no-audit', '--no-fund'];

function npm(folder, ...args) {
  // The outer command's flags arrive as variables, and would apply here too.
  const here = ['--global=false', '--location=project', '--dry-run=false', '--json=false', '--prefix', folder];
  // Standard output is left to npm, where `npm pack` prints the tarball's name.
  const { status } = spawnSync(process.execPath, [env.npm_execpath, ...args, ...here], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * In `npm install -g GIT_URL`, npm prepares its temporary clone with an install that is global too. That replaces the
 * package's folder, and the dependencies being unpacked there, with a link to the clone (npm/cli#8440).
 */
function displacedFolder() {
  if (!env._PACOTE_NO_PREPARE_ || env.npm_config_global !== 'true') return undefined;
  const lib = process.platform === 'win32' ? '' : 'lib';
  const folder = join(env.npm_config_global_prefix, lib, 'node_modules', env.npm_package_name);
  return existsSync(folder) && realpathSync(folder) === realpathSync('.') ? folder : undefined;
}

const displaced = displacedFolder();
if (displaced) {
  unlinkSync(displaced);
  mkdirSync(displaced, { recursive: true });
}

// A global install and `npm pack` install nothing here beforehand.
if (!existsSync('node_modules/typescript')) {
  // This is `npm ci --omit=dev`, after a build or before one is copied in.
  if (env.NODE_ENV === 'production' && /^(ci|install)$/.test(env.npm_command) && env.npm_config_global !== 'true')
    process.exit(0);
  npm('.', 'ci', '--include=dev', ...QUIETLY);
}
npm('.', 'run', 'build');

if (displaced) {
  rmSync(join(displaced, 'node_modules'), { recursive: true, force: true, maxRetries: 10 });
  copyFileSync('package.json', join(displaced, 'package.json'));
  npm(displaced, 'install', '--omit=dev', '--no-package-lock', ...QUIETLY);
}
