import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { FoveaError, messageOf } from '../common/errors.js';
import { expandHome } from '../common/roots.js';

/** Where one installation keeps everything. Two homes share nothing. */
export interface Home {
  dir: string;
  config: string;
  socket: string;
  lock: string;
  log: string;
  store: string;
}

/** `sun_path` holds 104 bytes on macOS and 108 on Linux. */
const MAX_SOCKET_PATH_BYTES = 100;

export function defaultHomeDir(): string {
  return join(homedir(), '.fovea');
}

export function homeDirOf(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(expandHome(env.FOVEA_HOME || defaultHomeDir()));
}

/** Creates the home if needed, private to its user. */
export function openHome(env: NodeJS.ProcessEnv = process.env): Home {
  const wanted = homeDirOf(env);
  try {
    mkdirSync(wanted, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new FoveaError(
      'storage',
      `Cannot create ${wanted} (${messageOf(error)}). Set FOVEA_HOME to a writable folder.`,
    );
  }
  const dir = realpathSync.native(wanted);
  closeToOthers(dir);
  return {
    dir,
    config: join(dir, 'config.toml'),
    socket: socketPath(dir),
    lock: join(dir, 'daemon.lock'),
    log: join(dir, 'daemon.log'),
    store: join(dir, 'store'),
  };
}

/** A home made by hand is open to all. One that also holds other things, such as /tmp, is not ours to close. */
function closeToOthers(dir: string): void {
  const { mode, uid } = lstatSync(dir);
  if ((mode & 0o077) === 0 || uid !== process.getuid?.()) return;
  if (basename(dir) !== '.fovea' && readdirSync(dir).some((name) => name !== 'config.toml')) return;
  try {
    chmodSync(dir, 0o700);
  } catch {
    // Some file systems have no permissions. What is created inside is private wherever it can be.
  }
}

// Hosts pass different variables, so the path depends on the home alone: not on TMPDIR or XDG_RUNTIME_DIR.
function socketPath(dir: string): string {
  const name = createHash('sha256').update(dir).digest('hex').slice(0, 24);
  if (process.platform === 'win32') return `\\\\.\\pipe\\fovea-${name}`;
  const inHome = join(dir, 'daemon.sock');
  if (Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome;
  const inTemp = `/tmp/fovea-${process.getuid?.()}/${name}.sock`;
  ensurePrivateFolder(dirname(inTemp));
  return inTemp;
}

function ensurePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.() || (stats.mode & 0o077) !== 0) {
    throw new FoveaError('refused', `${folder} is not private to you. Remove it, or choose a shorter FOVEA_HOME.`);
  }
}
