import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Activity } from '../../common/activity.js';
import type { Log } from '../../common/log.js';
import { counted } from '../../common/text.js';
import { DAY_MS } from '../../common/time.js';
import type { Caller, MemoryEmbedder, MemoryWriter } from '../core/roles.js';
import { consolidate } from './consolidate.js';
import { DEFAULT_GROUPING } from './groups.js';

const SCHEDULE_FILE = 'consolidation.json';
const AFTER_FAILURE_MS = 3_600_000;

interface ConsolidatedMemories {
  readonly log: Log;
  open(caller: Caller): Promise<MemoryWriter & MemoryEmbedder>;
}

/**
 * Consolidates each project once a day. The switch and the LLM travel with calls, and the daemon is often not running,
 * so a run is set off by the first call that finds one due.
 */
export class DailyConsolidation {
  /** By root. It spares most calls a look at the schedule. */
  private readonly quietUntil = new Map<string, number>();
  private readonly inTurn = pLimit(1);
  private readonly closing = new AbortController();
  private readonly path: string;

  constructor(
    homeDir: string,
    private readonly memories: ConsolidatedMemories,
    private readonly activity: Activity,
  ) {
    this.path = join(homeDir, SCHEDULE_FILE);
  }

  /** Never fails. A call does not wait for it. */
  async runIfDue({ root, settings }: Pick<Caller, 'root' | 'settings'>, now = Date.now()): Promise<void> {
    if (!settings.consolidation || now < (this.quietUntil.get(root) ?? 0)) return;
    this.quietUntil.set(root, now + AFTER_FAILURE_MS);
    const { signal } = this.closing;
    const caller = { root, settings, signal, actor: 'daily consolidation', idempotencyKey: randomUUID() };
    try {
      await this.activity.during(() => this.inTurn(() => this.run(caller, now)));
    } catch (error) {
      if (!signal.aborted) this.memories.log.error(`Cannot consolidate the memories of ${root}`, error);
    }
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.inTurn(async () => undefined);
  }

  private async run(caller: Caller, now: number): Promise<void> {
    const context = await this.memories.open(caller);
    const project = context.workspace.repository?.id ?? 'user';
    const dueAt = await this.readSchedule();
    // A time beyond tomorrow was written under a wrong clock.
    if (now < Number(dueAt[project]) && Number(dueAt[project]) <= now + DAY_MS) return;
    const postpone = (ms: number): Promise<void> =>
      writeFile(this.path, JSON.stringify({ ...dueAt, [project]: now + ms }), { mode: 0o600 });
    await postpone(AFTER_FAILURE_MS);
    const { groups, notes } = await consolidate(context, { ...DEFAULT_GROUPING, dryRun: false }, () => undefined);
    await postpone(DAY_MS);
    this.memories.log.info([`Consolidated ${counted(groups.length, 'group')} in ${caller.root}.`, ...notes].join(' '));
  }

  /** Losing the schedule costs one early run, which adds nothing twice. */
  private readSchedule(): Promise<Record<string, unknown>> {
    return readFile(this.path, 'utf8')
      .then((text) => ({ ...JSON.parse(text) }))
      .catch(() => ({}));
  }
}
