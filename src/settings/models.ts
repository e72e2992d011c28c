import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from './home.js';
import { homeIdPath } from './home-id.js';

export const DEFAULT_MODEL = 'ibm-granite/granite-embedding-small-english-r2';
/** A third of the work, and the default of earlier releases. */
export const SMALL_MODEL = 'Xenova/all-MiniLM-L6-v2';

/** A home that has this file has been started with today's default model, or with one of the user's. */
const markerOf = ({ dir }: Pick<Home, 'dir'>): string => join(dir, 'model.settled');

/** Whether a home has vectors of the earlier default and still has that model, which then answers until it has moved. */
export function hasFormerDefault(home: Pick<Home, 'dir'>, modelDir: string): boolean {
  return existsSync(homeIdPath(home)) && !existsSync(markerOf(home)) && existsSync(join(modelDir, SMALL_MODEL));
}

export function settleModel(home: Pick<Home, 'dir'>): void {
  writeFileSync(markerOf(home), '', { flag: 'a' });
}
