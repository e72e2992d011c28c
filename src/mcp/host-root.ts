import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/server';

const ROOTS_MS = 2000;

/** The first of the host's roots that is a local folder, if it offers any. */
export async function askHostRoot(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_MS });
    const folders = roots.filter(({ uri }) => uri.startsWith('file:')).map(({ uri }) => fileURLToPath(uri));
    return folders.find((folder) => existsSync(folder));
  } catch {
    // Newer protocol revisions have no such request, and some hosts never answer it.
    return undefined;
  }
}
