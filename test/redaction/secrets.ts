// Every fake key is assembled from pieces, so that no scanner takes this repository for leaking one.
import { createHash } from 'node:crypto';

export function noise(length, seed = 'a') {
  const bytes = createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest('base64');
  return bytes.replace(/[^A-Za-z\d]/g, '').slice(0, length);
}

export const hex = (length) => createHash('sha512').update('hex').digest('hex').slice(0, length);
export const githubToken = (seed) => `gh${'p'}_${noise(36, seed)}`;
export const armour = (edge, kind = 'RSA ') => `-----${edge} ${kind}PRIVATE ${'KEY'}-----`;
