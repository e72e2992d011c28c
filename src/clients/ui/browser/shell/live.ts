// Keeps the page current: one call to the daemon is always open, and is answered when something changes.
import type { Stamps } from '../../../../tools/internal/watch.js';
import { call, pause, refresh } from '../api.js';
import { Shared } from '../state.js';

/** The daemon answers every two seconds, even when nothing has changed. */
const SILENCE_MS = 4500;
const PAUSE_MS = { afterChange: 150, afterFailure: 1000 };

/** Why the page cannot tell whether it is current. */
export const outage: Shared<string | undefined> = new Shared<string | undefined>(undefined);
/** Changes with the daemon's progress and health. */
export const work: Shared<string> = new Shared('');

async function follow(signal: AbortSignal): Promise<void> {
  let seen: Stamps | undefined;
  while (!signal.aborted) {
    const silent = (): void => outage.set('The daemon is not answering. If that lasts, run "fovea daemon stop".');
    const timer = setTimeout(silent, SILENCE_MS);
    const now = await call('watch', { seen }, signal).catch((error: Error) => error);
    clearTimeout(timer);
    if (signal.aborted) return;
    if (now instanceof Error) {
      outage.set(now.message);
      seen = undefined;
      await pause(PAUSE_MS.afterFailure);
      continue;
    }
    // The first answer counts as a change, since anything may have happened before it.
    const hasChanged = now.code !== seen?.code || now.rest !== seen?.rest;
    seen = now;
    outage.set(undefined);
    if (!hasChanged) {
      if (now.work !== work.value) work.set(now.work);
      continue;
    }
    refresh();
    await pause(PAUSE_MS.afterChange);
  }
}

/** Follows the daemon while the tab is in view, until the returned function is called. */
export function stayLive(): () => void {
  let controller = new AbortController();
  const restart = (): void => {
    controller.abort();
    controller = new AbortController();
    if (!document.hidden) void follow(controller.signal);
  };
  restart();
  document.addEventListener('visibilitychange', restart);
  return () => {
    document.removeEventListener('visibilitychange', restart);
    controller.abort();
  };
}
