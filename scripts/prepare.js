// npm runs this after installing in a clone, before packing, and when installing from a git URL. It builds `dist`.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { env } = process;
const isGlobal = env.npm_config_global === 'true';

function npm(...args) {
  // The outer command's flags arrive as variables, and would apply here too.
  const here = ['--global=false', '--location=project', '--dry-run=false', '--json=false', '--prefix', '.'];
  // Standard output is left to npm, where `npm pack` prints the tarball's name.
  const { status } = spawnSync(process.execPath, [env.npm_execpath, ...args, ...here], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// In `npm install -g GIT_URL`, npm prepares its temporary clone with an install that is global too, which replaces the
// package's folder with a link to the clone (npm/cli#8440). This puts the folder back. It is still empty then, because
// npm unpacks a package that has `bundleDependencies` before its other dependencies: that field is there for this.
if (isGlobal && env._PACOTE_NO_PREPARE_) {
  const lib = process.platform === 'win32' ? '' : 'lib';
  const folder = join(env.npm_config_global_prefix, lib, 'node_modules', env.npm_package_name);
  if (existsSync(folder) && realpathSync(folder) === realpathSync('.')) {
    unlinkSync(folder);
    mkdirSync(folder);
  }
}

// A global install and `npm pack` install nothing here beforehand.
if (!existsSync('node_modules/typescript')) {
  // This is `npm ci --omit=dev`, after a build or before one is copied in.
  if (env.NODE_ENV === 'production' && /^(ci|install)$/.test(env.npm_command) && !isGlobal) process.exit(0);
  npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
npm('run', 'build');
