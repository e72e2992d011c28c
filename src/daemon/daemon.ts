import { existsSync, fstatSync, statSync, watch } from 'node:fs';
import { Activity } from '../common/activity.js';
import { errorReply } from '../protocol/reply.js';
import { redactSecrets } from '../redaction/redact.js';
import type { Home } from '../settings/home.js';
import type { DaemonSettings } from '../settings/settings.js';
import { Store } from '../store/engine/store.js';
import { fileLog } from './log-file.js';
import { checkPinned } from './pinned.js';
import { SocketServer } from './server.js';

const DRAIN_MS = 1500;
const FORCE_EXIT_MS = 8000;
const HOME_CHECK_MS = 3000;

/** Serves a home whose lock is held through `lockFd`, until a signal, a client, idleness or a fault ends it. */
export async function runDaemon(home: Home, settings: DaemonSettings, lockFd: number): Promise<void> {
  const log = fileLog(home.log, (text) => redactSecrets(text).text);
  let leaving = false;

  // The one way out: drain calls, stop background work, close the store, and force the exit if any of that hangs.
  const shutDown = async (reason: string, exitCode = 0): Promise<void> => {
    if (leaving) return;
    leaving = true;
    log.info(`Stopping: ${reason}`);
    setTimeout(() => process.exit(1), FORCE_EXIT_MS);
    const stages = [() => server.close(DRAIN_MS), async () => (await services).close(), () => store.close()];
    for (const stage of stages) await stage().catch((error) => log.error('While stopping', error));
    process.exit(exitCode);
  };
  const crash = (error: unknown): void => {
    log.error('Fatal error', error);
    void shutDown('a fatal error', 1);
  };

  const activity = new Activity(settings.idleMs, () => shutDown('idle'));
  const store = new Store({ folder: home.store, url: settings.pinned.FOVEA_DATABASE_URL, log, onFatal: crash });
  const server = new SocketServer({
    path: home.socket,
    activity,
    onShutdownRequest: () => shutDown('a client asked'),
    handle: async (message, signal, progress) => {
      try {
        checkPinned(message.pinned, settings.pinned);
        return await (await services).handle(message, signal, progress);
      } catch (error) {
        return errorReply(error, message.format);
      }
    },
  });

  // The database starts on its own thread while this one loads the tools.
  store.open().catch((error) => log.error('Cannot open the store', error));
  const services = import('./services.js').then(({ startServices }) =>
    startServices({ home, settings, log, store, activity, restart: shutDown }),
  );
  services.catch(crash);

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => shutDown(signal));
  process.on('uncaughtException', crash);
  process.on('unhandledRejection', (error) => log.error('Unhandled rejection', error));
  guardLock(home, lockFd);

  await server.listen();
  setInterval(() => {
    if (process.platform !== 'win32' && !existsSync(home.socket)) void shutDown('its socket was removed');
  }, HOME_CHECK_MS).unref();
  log.info(`Started, pid ${process.pid}, ${store.backend.kind} store`);
}

/**
 * Once the lock file is deleted, as with the whole home, another daemon may own the same paths. An orderly shutdown would
 * write into its store and unlink its socket, so this one ends as if killed.
 */
function guardLock(home: Home, lockFd: number): void {
  const check = (): void => {
    if (statSync(home.lock, { throwIfNoEntry: false })?.ino !== fstatSync(lockFd).ino) process.exit(1);
  };
  setInterval(check, HOME_CHECK_MS).unref();
  try {
    watch(home.lock, { persistent: false }, check).on('error', check);
  } catch {
    // Out of watches: the timer is left.
  }
}
