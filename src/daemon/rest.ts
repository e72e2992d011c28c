import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { CallMessage } from '../protocol/messages.js';
import type { Services } from '../tools/framework/tool.js';

const CHECK_MS = 10_000;
const QUIET_MS = 80_000;
/** A hook cannot wait for the model to load, and a person often takes minutes over the next prompt. */
const QUIET_AFTER_HOOK_MS = 15 * 60_000;

/** Lets go of the model, the parser threads and the embedded database when nothing uses them. Each comes back on use. */
export class Rest {
  private readonly timer = setInterval(() => this.check(), CHECK_MS).unref();
  private due = Date.now() + QUIET_MS;
  private workSeen = '';

  constructor(private readonly services: Services) {}

  /** An open dashboard always has a watch under way, which is no use of any of them. */
  noteCall({ tool }: CallMessage): void {
    if (tool !== 'watch') this.postpone(tool === 'hook' ? QUIET_AFTER_HOOK_MS : QUIET_MS);
  }

  async now(): Promise<void> {
    const { embedder, projects, store } = this.services;
    this.due = Infinity;
    await Promise.all([embedder.release(), projects.releaseParsers(), store.release()]);
    this.workSeen = this.work();
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
  }

  close(): void {
    clearInterval(this.timer);
  }

  private postpone(ms: number): void {
    this.due = Math.max(this.due === Infinity ? 0 : this.due, Date.now() + ms);
  }

  /** Differs after any work that an edit or a background job has done. */
  private work(): string {
    const { embedder, store } = this.services;
    return `${embedder.status().completed} ${store.statements}`;
  }

  private check(): void {
    const work = this.work();
    if (work !== this.workSeen) this.postpone(QUIET_MS);
    this.workSeen = work;
    if (Date.now() >= this.due) this.now().catch((error) => this.services.log.error('Cannot rest', error));
  }
}
