import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { FoveaError } from './errors.js';
import type { Steps } from './steps.js';

/** Settles like `work`, or rejects with the signal's reason as soon as it aborts. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}

/** Runs a step under a deadline. The step's signal aborts when the deadline passes or `parent` aborts. */
export async function withDeadline<T>(
  step: string,
  ms: number,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parent?.throwIfAborted();
  const controller = new AbortController();
  const onAbort = (): void => controller.abort(parent?.reason);
  parent?.addEventListener('abort', onAbort, { once: true });
  const timer = setTimeout(
    () => controller.abort(new FoveaError('timeout', `${step} timed out after ${Math.round(ms) / 1000} s`)),
    Math.min(ms, 2 ** 31 - 1),
  );
  try {
    return await abortable(work(controller.signal), controller.signal);
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener('abort', onAbort);
  }
}

const SLICE_MS = 10;

/** Await the returned function inside a long loop: it gives the event loop a turn every few milliseconds. */
export function pacer(sliceMs = SLICE_MS): () => Promise<void> | undefined {
  let sliceStart = performance.now();
  return () => {
    if (performance.now() - sliceStart < sliceMs) return undefined;
    return yieldToEventLoop().then(() => {
      sliceStart = performance.now();
    });
  };
}

/** Lets other work go on meanwhile. False if it was given up, as it is once it is no longer wanted. */
export async function runPaced(steps: Steps, isWanted: () => boolean): Promise<boolean> {
  const pace = pacer();
  while (isWanted()) {
    if (steps.next().done) return true;
    await pace();
  }
  return false;
}

/** Each item with what `read` gives for it. The next is being read while the caller works on this one. */
export async function* readingAhead<Item, Result>(
  items: Iterable<Item>,
  read: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  let reading: Promise<[Item, Result]> | undefined;
  for (const item of items) {
    const done = await reading;
    reading = read(item).then((result) => [item, result]);
    // A failure is thrown when its turn comes, unless the caller has stopped by then.
    reading.catch(() => undefined);
    // The request leaves only once this thread has been let go.
    if (done) yield await yieldToEventLoop(done);
  }
  if (reading) yield await reading;
}

const THROTTLE_MS = 500;

/** The returned function starts `work` in the background, unless it ran lately. It gets a tenth of the time at most. */
export function throttled(work: () => Promise<unknown>): () => void {
  let notBefore = 0;
  return () => {
    const startedAt = performance.now();
    if (startedAt < notBefore) return;
    notBefore = Infinity;
    // A failure is left for the next run to make good.
    void Promise.allSettled([work()]).then(() => {
      notBefore = startedAt + Math.max(THROTTLE_MS, 10 * (performance.now() - startedAt));
    });
  };
}

/** What `work` gives, or undefined if that takes longer than `ms`. It goes on all the same. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  if (ms === Infinity) return work;
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
