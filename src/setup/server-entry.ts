import type { Host } from './hosts.js';
import { readJsonc, removeJsonc, setJsonc } from './jsonc.js';
import type { Launcher } from './launcher.js';
import { readToml, removeToml, setToml } from './toml.js';

/** Fovea's part of one config file. Both edits are pure, and leave alone a text that needs none. */
export interface Entry {
  add(text: string): string;
  strip(text: string): string;
}

export interface ServerConfig {
  url?: unknown;
  command?: unknown;
  args?: unknown;
  env?: Record<string, string>;
  startup_timeout_sec?: unknown;
}

const TABLE = ['mcp_servers', 'fovea'];
/** Codex's own limit can be 10 s, which a busy machine may need for Node alone. */
const STARTUP_SECONDS = 30;

export function readServer({ dialect }: Host, text: string): ServerConfig | undefined {
  const config = dialect === 'toml' ? readToml(text, TABLE) : readJsonc(text, [dialect, 'fovea']);
  return typeof config === 'object' && config !== null ? config : undefined;
}

/** An entry that is already there is pointed at this installation, and keeps its options and variables. */
export function serverEntry(host: Host, { words: [command, ...script], home }: Launcher): Entry {
  const { dialect } = host;
  const fieldsFor = (existing: ServerConfig | undefined): object => {
    const old = Array.isArray(existing?.args) ? existing.args : [];
    const options = old.includes('mcp') ? old.slice(old.indexOf('mcp') + 1) : [];
    return {
      ...(dialect === 'servers' && { type: 'stdio' }),
      command,
      args: [...script, 'mcp', ...options],
      ...(dialect === 'toml' && { startup_timeout_sec: existing?.startup_timeout_sec ?? STARTUP_SECONDS }),
    };
  };

  if (dialect === 'toml') {
    return {
      add(text) {
        const existing = readServer(host, text);
        const fields = Object.entries(fieldsFor(existing));
        const result = fields.reduce((edited, [key, value]) => setToml(edited, TABLE, key, value), text);
        if (!home) return result;
        // Codex writes variables as a table of their own.
        if (/^\s*\[mcp_servers\.fovea\.env\]/m.test(text))
          return setToml(result, [...TABLE, 'env'], 'FOVEA_HOME', home);
        return setToml(result, TABLE, 'env', { ...existing?.env, FOVEA_HOME: home });
      },
      strip: (text) => removeToml(text, TABLE),
    };
  }

  const path = [dialect, 'fovea'];
  return {
    add(text) {
      const existing = readServer(host, text);
      const fields = fieldsFor(existing);
      if (!existing) return setJsonc(text, path, { ...fields, ...(home && { env: { FOVEA_HOME: home } }) });
      const result = Object.entries(fields).reduce(
        (edited, [key, value]) => setJsonc(edited, [...path, key], value),
        text,
      );
      return home ? setJsonc(result, [...path, 'env', 'FOVEA_HOME'], home) : result;
    },
    strip: (text) => removeJsonc(text, path),
  };
}
