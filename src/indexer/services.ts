import type { Activity } from '../common/activity.js';
import type { Log } from '../common/log.js';
import type { Embedder } from '../embedding-server/embedder.js';
import type { Store } from '../store/engine/store.js';
import type { ParserPool } from './read/pool.js';
import type { Claims } from './vector-filler.js';
import type { WatchFunction } from './walk/watcher.js';

/** What all projects share. */
export interface IndexerServices {
  homeDir: string;
  homeId: string;
  store: Store;
  embedder: Embedder;
  pool: ParserPool;
  claims: Claims;
  activity: Activity;
  log: Log;
  /** Told how many files an update replaced or removed. */
  onChurn(files: number): void;
  maxFiles: number;
  /** In chunks, if not the usual. */
  vectorBudget?: number;
  /** How much there must be to bind for each thread that binds, if not the usual. */
  bytesPerThread?: number;
  /** Whether teammates on a server may have the vectors of the code at a root. */
  isShared?(root: string): Promise<boolean>;
  /** Brings the cache of the project at a root up to date, if it is open. */
  saveCacheOf?(root: string): Promise<void>;
  startWatch?: WatchFunction;
}
