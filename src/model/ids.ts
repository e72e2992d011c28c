import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';

// A code ID is `c_` and four short hashes: of the project, the path, the name, and all of these with the definition's
// key. The parts find the file without a table of IDs, and still lead to suggestions once the definition is gone.
const CODE_ID = /^c_([a-z2-7]{2})([a-z2-7]{3})([a-z2-7]{2})[a-z2-7]{5}$/;
const MEMORY_ID = /^(?:m_|(?:fovea|subcog):\/\/.+\/)?([0-9a-f]{12})$/;
const COMMIT_ID = /^(?:g_(?=.{12}$)|(?=.{40}$|.{64}$))([0-9a-f]+)$/;
const ALPHABET = 'abcdefghijklmnopqrstuvwxyz234567';

function shortHash(text: string, length: number): string {
  const digest = createHash('sha256').update(text).digest();
  return Array.from(digest.subarray(0, length), (byte) => ALPHABET[byte & 31]).join('');
}

export const projectPart = (root: string): string => shortHash(root, 2);
export const namePart = (name: string): string => shortHash(name, 2);

const MAX_PATHS_KEPT = 250_000;
const pathParts = new Map<string, string>();

export function pathPart(path: string): string {
  if (pathParts.size > MAX_PATHS_KEPT) pathParts.clear();
  if (!pathParts.has(path)) pathParts.set(path, shortHash(path, 3));
  return pathParts.get(path) as string;
}

/** The paths that this process has made IDs for. They tell where an ID pointed before its file was moved. */
export function pathsSeenWith(part: string): string[] {
  const paths: string[] = [];
  for (const [path, each] of pathParts) if (each === part) paths.push(path);
  return paths;
}

export function codeId(root: string, path: string, { name, key }: { name: string; key: string }): string {
  return `c_${projectPart(root)}${pathPart(path)}${namePart(name)}${shortHash(`${root}\0${path}\0${key}`, 5)}`;
}

export interface CodeIdParts {
  project: string;
  path: string;
  name: string;
}

export function parseCodeId(text: string): CodeIdParts | undefined {
  const [, project, path, name] = CODE_ID.exec(text) ?? [];
  return project && path && name ? { project, path, name } : undefined;
}

/** A reference without what gets copied along with it: an ID's brackets and the line before them, backticks, a URL's scheme. */
export function bareReference(text: string): string {
  const bare = /\[(c_[a-z2-7]{12}|[mg]_[0-9a-f]{12})\]$/.exec(text)?.[1] ?? text.replace(/^`(.+)`$/, '$1');
  try {
    return bare.startsWith('file://') ? fileURLToPath(bare) + new URL(bare).hash : bare;
  } catch {
    return bare;
  }
}

export function memoryDrilldownId(memoryId: string): string {
  return `m_${memoryId}`;
}

/** The memory id in a drilldownID, an id or a URN. */
export function parseMemoryId(text: string): string | undefined {
  return MEMORY_ID.exec(text.toLowerCase())?.[1];
}

export function commitId(hash: string): string {
  return `g_${hash.slice(0, 12)}`;
}

/** The digits in a commit's ID, or its whole hash. */
export function parseCommitId(text: string): string | undefined {
  return COMMIT_ID.exec(text)?.[1];
}
