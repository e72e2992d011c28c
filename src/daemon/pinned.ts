import { FoveaError } from '../common/errors.js';
import type { PinnedSettings } from '../settings/settings.js';

/** Refuses a client that expects another database, model or sharing than the daemon was started with. */
export function checkPinned(client: PinnedSettings, daemon: PinnedSettings): void {
  for (const name of Object.keys(client) as (keyof PinnedSettings)[]) {
    if (client[name] === daemon[name]) continue;
    // A database URL may hold a password.
    const running = name === 'FOVEA_DATABASE_URL' ? 'another database' : (daemon[name] ?? 'no value');
    throw new FoveaError(
      'settings_mismatch',
      `${name} differs from the running daemon's, which uses ${running}. Run "fovea daemon stop" to restart it with your value, or give this client its own FOVEA_HOME.`,
    );
  }
}
