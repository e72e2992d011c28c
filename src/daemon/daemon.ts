import { existsSync, fstatSync, statSync } from 'node:fs';
import { Activity } from '../common/activity.js';
import { redactSecrets } from '../memory/redaction/redact.js';
import type { Home } from '../settings/home.js';
import type { DaemonSettings } from '../settings/settings.js';
import { Store } from '../store/store.js';
import { errorReply } from '../tools/reply.js';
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
    startServices({ home, settings, log, store, activity }),
  );
  services.catch(crash);

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => shutDown(signal));
  process.on('uncaughtException', crash);
  process.on('unhandledRejection', (error) => log.error('Unhandled rejection', error));
  setInterval(() => {
    if (!isReachable(home, lockFd)) void shutDown('its home or socket was removed');
  }, HOME_CHECK_MS).unref();

  await server.listen();
  log.info(`Started, pid ${process.pid}, ${store.kind} store`);
}

/** Once its lock file or socket is deleted, no client can find this daemon, and another may start beside it. */
function isReachable(home: Home, lockFd: number): boolean {
  const ownsLock = statSync(home.lock, { throwIfNoEntry: false })?.ino === fstatSync(lockFd).ino;
  return ownsLock && (process.platform === 'win32' || existsSync(home.socket));
}
