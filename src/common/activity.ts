/** Counts what keeps the daemon awake: connected clients and background jobs. */
export class Activity {
  private holders = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly idleMs: number,
    private readonly onIdle: () => void,
  ) {
    this.hold()();
  }

  /** Keeps the daemon awake until the returned function is called, once. */
  hold(): () => void {
    this.holders++;
    clearTimeout(this.timer);
    return () => {
      if (--this.holders === 0) this.timer = setTimeout(this.onIdle, Math.min(this.idleMs, 2 ** 31 - 1)).unref();
    };
  }

  async during<T>(job: () => Promise<T>): Promise<T> {
    const release = this.hold();
    try {
      return await job();
    } finally {
      release();
    }
  }
}
