import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Activity } from '../common/activity.js';
import { keepTrying } from '../common/retry.js';
import { EmbeddingSupervisor, type SupervisorOptions } from '../embedding-server/supervisor.js';
import type { CallMessage } from '../protocol/messages.js';
import { DEFAULT_MODEL, settleModel } from '../settings/models.js';
import { moveToModel } from '../team/model-move.js';
import type { Services } from '../tools/framework/tool.js';

const STOP_CHECK_MS = 1000;
const QUIET_MS = 3000;
const BACKOFF = { retries: Infinity, minTimeout: 5000, maxTimeout: 300_000, unref: true };

/** Prepares the default model behind the one in use, and then restarts the daemon with it in a pause between calls. */
export class ModelMove {
  private readonly closing = new AbortController();
  private readonly calls: Activity;
  private readonly ended: Promise<void>;

  constructor(
    private readonly services: Services,
    private readonly current: SupervisorOptions,
    private readonly activity: Activity,
    restart?: (reason: string) => void,
  ) {
    this.calls = new Activity(QUIET_MS, () => restart?.(`it has moved to ${DEFAULT_MODEL}`));
    const release = this.calls.hold();
    this.ended = this.run().then((isDone) => (isDone ? release() : undefined));
  }

  /** An open dashboard always has a watch under way, and only asks again if that is cut short. */
  waitFor({ tool }: CallMessage, answer: Promise<unknown>): void {
    if (tool === 'watch') return;
    const release = this.calls.hold();
    answer.then(release, release);
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.ended;
  }

  private run(): Promise<boolean> {
    const { current, activity } = this;
    const { home, log, memories, projects } = this.services;
    const { signal } = this.closing;
    // It obeys the user's stop batch by batch, so it has no marker of its own.
    const next = new EmbeddingSupervisor({ ...current, model: DEFAULT_MODEL, stopMarkerPath: '' });
    const inTurn = async (batch: () => Promise<unknown>): Promise<void> => {
      while (existsSync(current.stopMarkerPath)) await sleep(STOP_CHECK_MS, undefined, { signal, ref: false });
      await activity.during(batch);
    };
    const move = async (): Promise<void> => {
      await moveToModel({ next, memories, projects, inTurn, signal });
      settleModel(home);
    };
    log.info(`Moving from ${current.model} to ${DEFAULT_MODEL} in the background`);
    const onFailure = (error: unknown): void => log.error('Cannot move to the new model yet', error);
    return keepTrying(move, { ...BACKOFF, signal, onFailure }).finally(() => next.close());
  }
}
