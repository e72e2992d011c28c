import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { abortable } from '../common/async.js';
import { FoveaError, systemCodeOf } from '../common/errors.js';
import { DAY_MS } from '../common/time.js';
import { ingestTranscript } from '../memory/transcripts/ingest.js';
import { hookFolder, namesIn, readJson } from '../protocol/hooks/files.js';
import type { Job } from '../protocol/hooks/spool.js';
import type { Background } from './background.js';
import type { SnapshotKeeper } from './snapshot-keeper.js';
import { suggestMemories } from './suggest.js';

/** By then the host has deleted the transcript. */
const KEPT_MS = 30 * DAY_MS;
const HOPELESS = ['not_found', 'invalid_argument', 'refused', 'too_large', 'ENOENT', 'EACCES'];

/** Does the spooled jobs, one at a time. A job stays on disk until it is done, and doing one twice adds nothing. */
export class SpoolWorker {
  private readonly folder: string;
  private readonly inTurn = pLimit(1);
  private readonly stopping = new AbortController();

  constructor(
    private readonly background: Background,
    private readonly keeper: SnapshotKeeper,
    private readonly store: string,
  ) {
    this.folder = hookFolder(background.home, 'spool');
  }

  /** Never rejects. With `resumes`, it also takes up what an earlier daemon left unfinished. */
  drain(resumes = false): Promise<void> {
    const { activity, log } = this.background;
    const work = async (): Promise<void> => {
      for (const name of namesIn(this.folder)) {
        if (this.stopping.signal.aborted) return;
        await this.takeJob(join(this.folder, name), resumes).catch((error) => {
          if (!this.stopping.signal.aborted) log.error('Cannot do what a hook asked for', error);
        });
      }
    };
    return activity.during(() => this.inTurn(work));
  }

  async close(): Promise<void> {
    this.stopping.abort(new FoveaError('unavailable', 'The daemon is shutting down.'));
    await this.inTurn(async () => undefined);
  }

  private async takeJob(path: string, resumes: boolean): Promise<void> {
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (written === undefined) return;
    if (written < Date.now() - KEPT_MS) return rmSync(path, { force: true });
    if (!path.endsWith('.json') && !(resumes && path.endsWith('.taken'))) return;
    const job = readJson<Job>(path);
    if (typeof job?.root !== 'string') return rmSync(path, { force: true });
    if ((job.store ?? this.store) !== this.store) return;
    // Renamed, so that a hook can spool the same job again while this one is under way.
    const taken = path.replace(/\.json$/, '.taken');
    renameSync(path, taken);
    try {
      await abortable(this.run(job), this.stopping.signal);
    } catch (error) {
      if (HOPELESS.includes(systemCodeOf(error) ?? '')) rmSync(taken, { force: true });
      throw error;
    }
    rmSync(taken, { force: true });
  }

  private async run({ root, transcript, sessionId, suggests }: Job): Promise<void> {
    // A host writes no transcript for a conversation in which nothing was said.
    if (!existsSync(root) || (transcript && !statSync(transcript, { throwIfNoEntry: false })?.isFile())) return;
    const { memories, log } = this.background;
    const caller = { ...this.background.callerAt(root), signal: this.stopping.signal };
    const context = await memories.open(caller, { patienceMs: 1 });
    if (!transcript) {
      // The model loads while the first prompt is being typed.
      if (context.index.size > 0) memories.embedder.warmUp();
      return this.keeper.renew(root);
    }
    const { turns, sessions, notes } = await ingestTranscript(context, transcript, { sessionId });
    if (sessions === 0) for (const note of notes) log.info(note);
    if (!suggests) return;
    await memories.sync();
    await suggestMemories(context, new Set([sessionId, ...turns.map((turn) => turn.sessionId)]));
  }
}
