import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pacer, readingAhead } from '../../common/async.js';
import { type Glance, glanceAt, statsOf } from '../../common/checkout.js';
import { batches } from '../../common/collections.js';
import { messageOf } from '../../common/errors.js';
import { forgetTokens } from '../../retrieval/tokens.js';
import { CommitLog } from './commit-log.js';
import { headOf, listCommits, type RawCommit, readCommits } from './git-log.js';

export const MAX_COMMITS = 50_000;
const BATCH_SIZE = 1000;
const RETRY_MS = 60_000;

/** Differs whenever the head may have moved. It takes a few small reads, where asking git would take a process. */
function signatureOf({ signature, gitDir = '', place, branch }: Glance): string {
  const files = [join(gitDir, 'HEAD'), join(place, 'refs/heads', branch ?? ''), join(place, 'packed-refs')];
  const stamps = [...files, join(place, 'shallow')].map(statsOf).map((stats) => `${stats?.ino} ${stats?.ctimeNs}`);
  return [signature, ...stamps].join();
}

/** The commits at which a shallow clone ends. Git shows them as adding every file. */
function boundaryOf({ place }: Glance): string {
  const path = join(place, 'shallow');
  return statsOf(path) ? readFileSync(path, 'utf8') : '';
}

/** Keeps a log of the checked-out branch. A commit, a rebase and a switch are all the same to it. */
export class BranchReader {
  log = new CommitLog();
  head: string | undefined;
  /** Whether older commits are missing, because of the limit or because the clone is shallow. */
  isCut = false;
  failure: string | undefined;
  private signature = '';
  private retryAt = Infinity;
  private boundary = '';
  private reading: Promise<void> | undefined;

  constructor(
    private readonly root: string,
    private readonly isClosed: () => boolean,
    private readonly limit: number = MAX_COMMITS,
  ) {}

  /** Resolves once the log has the commit that is checked out now, or the attempt has failed. */
  async catchUp(): Promise<void> {
    await this.reading;
    this.reading ??= this.read()
      .catch((error) => {
        this.failure = messageOf(error);
        this.retryAt = performance.now() + RETRY_MS;
      })
      .finally(() => {
        this.reading = undefined;
      });
    await this.reading;
  }

  private async read(): Promise<void> {
    const glance = glanceAt(this.root);
    const signature = signatureOf(glance);
    if (signature === this.signature && performance.now() < this.retryAt) return;
    Object.assign(this, { signature, retryAt: Infinity, failure: undefined });
    const head = glance.isGit ? await headOf(this.root) : undefined;
    const boundary = boundaryOf(glance);
    if (head === this.head && boundary === this.boundary) return;

    const hashes = head ? await listCommits(this.root, head, this.limit) : [];
    const log = boundary === this.boundary && this.log.size < this.limit * 1.5 ? this.log : new CommitLog();
    const ends = new Set(boundary.split('\n'));
    const pace = pacer();
    const read = (batch: string[]): Promise<RawCommit[]> => readCommits(this.root, batch);
    const lacking = log.lacking(hashes);
    for await (const [, commits] of readingAhead(batches(lacking, BATCH_SIZE), read)) {
      if (this.isClosed()) return;
      for (const commit of commits) {
        const files = ends.has(commit.hash) ? [] : commit.files;
        log.add({ ...commit, files }, files.length === 0 && glance.folder !== this.root);
        await pace();
      }
    }
    log.checkOut(hashes);
    if (lacking.length > BATCH_SIZE) forgetTokens();
    const isCut = hashes.length === this.limit || hashes.some((hash) => ends.has(hash));
    Object.assign(this, { log, head, boundary, isCut });
  }
}
