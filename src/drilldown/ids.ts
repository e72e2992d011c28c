import { createHash } from 'node:crypto';

// A code ID is `c_` and four short hashes: of the project, the path, the name, and all of these with the definition's
// key. The parts find the file without a table of IDs, and still lead to suggestions once the definition is gone.
const CODE_ID = /^c_([a-z2-7]{2})([a-z2-7]{3})([a-z2-7]{2})[a-z2-7]{5}$/;
const MEMORY_ID = /^(?:m_|(?:fovea|subcog):\/\/.+\/)?([0-9a-f]{12})$/;
const ALPHABET = 'abcdefghijklmnopqrstuvwxyz234567';

function shortHash(text: string, length: number): string {
  const digest = createHash('sha256').update(text).digest();
  return Array.from(digest.subarray(0, length), (byte) => ALPHABET[byte & 31]).join('');
}

export const projectPart = (root: string): string => shortHash(root, 2);
export const pathPart = (path: string): string => shortHash(path, 3);
export const namePart = (name: string): string => shortHash(name, 2);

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

export function memoryDrilldownId(memoryId: string): string {
  return `m_${memoryId}`;
}

/** The memory id in a drilldownID, an id or a URN. */
export function parseMemoryId(text: string): string | undefined {
  return MEMORY_ID.exec(text.toLowerCase())?.[1];
}
