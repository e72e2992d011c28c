import { accessSync, constants, existsSync } from 'node:fs';
import which from 'which';
import { fullDiskError } from '../../common/disk.js';
import { messageOf } from '../../common/errors.js';
import { packagePath, VERSION } from '../../common/package.js';
import { shellCommand } from '../../common/shell.js';
import type { Check } from '../../protocol/check.js';
import { withShellPassword } from '../../settings/database-url.js';
import { homeDirOf, openHome } from '../../settings/home.js';
import { readCallSettings, readDaemonSettings } from '../../settings/settings.js';
import { saveSettings } from '../setup/saved-settings.js';

const isBefore = (version: string): boolean =>
  process.versions.node.localeCompare(version, 'en', { numeric: true }) < 0;

/** Installs what is missing from this copy's dependencies. Their install scripts fetch nothing that Fovea uses. */
function reinstallCommand(): string {
  const isClone = existsSync(packagePath('src'));
  const how = isClone ? ['ci'] : ['install', '--omit=dev', '--no-package-lock'];
  return `${shellCommand(['npm', ...how, '--ignore-scripts', '--prefix', packagePath('')])} && fovea daemon stop`;
}

export async function checkRuntime(): Promise<Check[]> {
  const name = 'runtime';
  const detail = `Fovea ${VERSION} on Node ${process.versions.node}, ${process.platform} ${process.arch}`;
  if (isBefore(isBefore('21') ? '20.19' : '22.2'))
    return [{ name, status: 'fail', detail, fix: 'Install Node 20.19, or 22.2 or later, then: fovea setup' }];
  try {
    await import('../../protocol/lock.js');
  } catch (error) {
    const cause = `The file lock's native module does not load, as on Linux without glibc: ${messageOf(error).split('\n')[0]}`;
    return [{ name, status: 'fail', detail: cause, fix: reinstallCommand() }];
  }
  if (which.sync('git', { nothrow: true })) return [{ name, status: 'ok', detail }];
  const loss = 'git is not on the PATH, so changes cannot be traced and memories know no branches.';
  return [
    { name, status: 'ok', detail },
    { name, status: 'warn', detail: loss, fix: 'Install git, then: fovea daemon stop' },
  ];
}

export function slowRuntimeWarning(): Check {
  const detail = 'onnxruntime-node is missing, so embedding is about three times slower.';
  if (process.platform === 'darwin' && process.arch === 'x64')
    return { name: 'model', status: 'warn', detail: `${detail} It has no build for Intel Macs.` };
  return { name: 'model', status: 'warn', detail, fix: reinstallCommand() };
}

export function checkSettings(): Check[] {
  const name = 'settings';
  let fix = `Make ${homeDirOf()} writable, or set FOVEA_HOME to a folder that is.`;
  try {
    const home = openHome();
    accessSync(home.dir, constants.W_OK);
    const fullDisk = fullDiskError(home.dir);
    if (fullDisk)
      return [{ name, status: 'fail', detail: fullDisk.message, fix: 'Free some space, then: fovea projects prune' }];
    fix = `Correct or remove that setting, in the environment or in ${home.config}.`;
    readCallSettings(home);
    const url = readDaemonSettings(home).pinned.FOVEA_DATABASE_URL;
    return [{ name, status: 'ok', detail: `data in ${home.dir}` }, ...onlyInThisShell(url)];
  } catch (error) {
    return [{ name, status: 'fail', detail: messageOf(error), fix }];
  }
}

/** What works here, but not once a host has started the daemon with its few variables. */
function onlyInThisShell(url: string | undefined): Check[] {
  const warning = (variables: string, fix: string): Check => ({
    name: 'settings',
    status: 'warn',
    detail: `Set here but not in config.toml, so a host may start the daemon without: ${variables}`,
    fix,
  });
  const unsaved = saveSettings(true)?.diff.flatMap((line) => line.match(/^\+ (\w+)/)?.[1] ?? []) ?? [];
  const variables = unsaved.map((key) => `FOVEA_${key.toUpperCase()}`).join(', ');
  const needsPassword = url !== undefined && withShellPassword(url) !== url;
  return [
    ...(variables ? [warning(variables, 'fovea setup')] : []),
    ...(needsPassword ? [warning('PGPASSWORD', 'Put the password in the URL, or in ~/.pgpass.')] : []),
  ];
}
