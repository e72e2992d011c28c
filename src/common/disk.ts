import { statfsSync } from 'node:fs';
import { FoveaError } from './errors.js';

/** About what a new store takes. */
const MIN_FREE_BYTES = 32e6;

/** For a failure that gave no cause. A full disk often does not, since nothing can be logged. */
export function fullDiskError(folder: string): FoveaError | undefined {
  const { bavail, bsize, blocks } = statfsSync(folder);
  // Some network file systems report no sizes at all.
  if (blocks === 0 || bavail * bsize >= MIN_FREE_BYTES) return undefined;
  return new FoveaError('storage', `The disk that holds ${folder} is full. Free some space and try again.`);
}
