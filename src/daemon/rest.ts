import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { CallMessage } from '../protocol/messages.js';
import type { Services } from '../tools/framework/tool.js';

const CHECK_MS = 10_000;
const QUIET_MS = 80_000;
/** A hook goes by keyword while the model loads, and a person often takes minutes over the next prompt. */
const MODEL_AFTER_HOOK_MS = 15 * 60_000;

/** Lets go of the model, the parser threads and the embedded database when nothing uses them. Each comes back on use. */
export class Rest {
  private readonly timer = setInterval(() => this.check(), CHECK_MS).unref();
  private due = Date.now() + QUIET_MS;
  private lastHookAt: number | undefined;
  private workSeen = '';

  constructor(private readonly services: Services) {}

  /** An open dashboard always has a watch under way, which is no use of any of them. */
  noteCall({ tool }: CallMessage): void {
    if (tool === 'hook') this.lastHookAt = Date.now();
    if (tool !== 'watch') this.due = Date.now() + QUIET_MS;
  }

  async now(): Promise<void> {
    const { lastHookAt, services } = this;
    const modelDue = (lastHookAt ?? -Infinity) + MODEL_AFTER_HOOK_MS;
    const keepsModel = Date.now() < modelDue;
    this.due = keepsModel ? modelDue : Infinity;
    await Promise.all([
      services.projects.releaseParsers(),
      keepsModel || services.embedder.release(),
      // No hook could answer in the time that the database takes to come back.
      lastHookAt !== undefined || services.store.release(),
    ]);
    this.workSeen = this.work();
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** Differs after any work that an edit or a background job has done. */
  private work(): string {
    const { embedder, store } = this.services;
    return `${embedder.status().completed} ${store.statements}`;
  }

  private check(): void {
    const work = this.work();
    if (work !== this.workSeen) this.due = Date.now() + QUIET_MS;
    this.workSeen = work;
    if (Date.now() >= this.due) this.now().catch((error) => this.services.log.error('Cannot rest', error));
  }
}
