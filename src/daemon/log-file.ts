import { appendFileSync, copyFileSync, statSync, truncateSync } from 'node:fs';
import { FoveaError } from '../common/errors.js';
import type { Log } from '../common/log.js';

const MAX_LOG_BYTES = 2_000_000;

/** Logs to one file, keeping one older generation. `redact` sees every line first. */
export function fileLog(path: string, redact: (text: string) => string): Log {
  const write = (level: string, message: string): void => {
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) {
        // Copied rather than renamed: the daemon's standard error stays attached to this file.
        copyFileSync(path, `${path}.1`);
        truncateSync(path);
      }
      appendFileSync(path, `${new Date().toISOString()} ${level} ${redact(message)}\n`, { mode: 0o600 });
    } catch {
      // A full disk must not turn logging into a second failure.
    }
  };
  return {
    info: (message) => write('info', message),
    error: (message, cause) => {
      const detail = cause instanceof FoveaError ? cause.message : cause instanceof Error ? cause.stack : cause;
      write('error', detail === undefined ? message : `${message}: ${detail}`);
    },
  };
}
