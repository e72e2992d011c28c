import { FoveaError } from '../common/errors.js';
import { counted } from '../common/text.js';
import { UnusableAnswer } from './llm.js';

/** After so many in a row, it is the model and not the text. */
const MAX_UNUSABLE = 3;

/** Runs the steps of a long job, so that a failure costs neither the finished steps nor more calls that must fail. */
export class Setbacks {
  /** The steps that failed or were not tried. */
  undone = 0;
  private finished = 0;
  private unusableInARow = 0;
  private last: FoveaError | undefined;
  private hasGivenUp = false;

  constructor(private readonly signal: AbortSignal) {}

  async attempt(step: () => Promise<void>): Promise<void> {
    if (this.hasGivenUp) {
      this.undone++;
      return;
    }
    try {
      await step();
      this.finished++;
      this.unusableInARow = 0;
    } catch (error) {
      this.signal.throwIfAborted();
      if (!(error instanceof FoveaError)) throw error;
      this.undone++;
      this.last = error;
      this.hasGivenUp = !(error instanceof UnusableAnswer) || ++this.unusableInARow === MAX_UNUSABLE;
    }
  }

  throwIfNothingWorked(): void {
    if (this.last && this.finished === 0)
      throw new FoveaError(this.last.code, `${this.last.message.replace(/\.?$/, '.')} Nothing was saved.`);
  }

  notes(stepName: string): string[] {
    if (!this.last) return [];
    const left = counted(this.undone, `${stepName} is`, `${stepName}s are`);
    return [`${left} left for the next run, which does not repeat what is finished. ${this.last.message}`];
  }
}
