import { Presets, SingleBar } from 'cli-progress';
import type { Progress } from '../common/progress.js';

const LINE_INTERVAL_MS = 3000;

/** Shows progress on standard error: a bar on a terminal, and a line now and then in a log. */
export class ProgressBar {
  private bar: SingleBar | undefined;
  private phase = '';
  private lastLineAt = 0;

  update({ phase, done, total }: Progress): void {
    const isNewPhase = phase !== this.phase;
    this.phase = phase;
    if (!process.stderr.isTTY) {
      if (!isNewPhase && performance.now() - this.lastLineAt < LINE_INTERVAL_MS) return;
      this.lastLineAt = performance.now();
      process.stderr.write(total ? `${phase}: ${done}/${total}\n` : `${phase}…\n`);
      return;
    }
    if (isNewPhase) {
      this.stop();
      const format = total ? `${phase} {bar} {value}/{total}, {eta_formatted} left` : `${phase}…`;
      this.bar = new SingleBar({ format, barsize: 24, clearOnComplete: true, etaBuffer: 40 }, Presets.shades_classic);
      this.bar.start(total ?? 1, done);
    }
    this.bar?.setTotal(total ?? 1);
    this.bar?.update(done);
  }

  stop(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
