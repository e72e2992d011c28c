import { useEffect, useState } from 'preact/hooks';
import { type ErrorCode, FoveaError, systemCodeOf } from '../../../common/errors.js';
import type { ArgumentsOf, ResultOf, ToolName } from '../tools.js';
import { token } from './route.js';
import { Shared } from './state.js';

/** These use the model or a parser. However fast the code changes, they rest for three times as long as they took. */
const COSTLY: readonly ToolName[] = ['find_code_pointers', 'find_memory', 'memory_recall', 'trace_code'];
const REST = { factor: 3, mostMs: 3000 };
const HISTORY_MS = 1000;
/** One answer may lead to the next question. */
const QUIET_MS = 200;

/** Grows whenever what is on the page may be out of date. */
export const revision: Shared<number> = new Shared(0);
export const isLockedOut: Shared<boolean> = new Shared(false);
const loading = { count: 0, endedAt: 0 };

export function refresh(): void {
  revision.set(revision.value + 1);
}
token.follow(() => isLockedOut.set(false));

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Whether all that the page has asked for since a time is drawn. */
export function hasLoaded(since: number): boolean {
  return loading.count === 0 && performance.now() - Math.max(since, loading.endedAt) > QUIET_MS;
}

export async function call<Name extends ToolName>(
  name: Name,
  args: ArgumentsOf<Name>,
  signal?: AbortSignal,
): Promise<ResultOf<Name>> {
  const sent = token.value;
  const headers = { authorization: `Bearer ${sent}`, 'content-type': 'application/json' };
  const response = await fetch(`/api/${name}`, { method: 'POST', headers, body: JSON.stringify(args), signal }).catch(
    () => {
      throw new FoveaError('unavailable', 'Fovea is not answering. Is "fovea ui" still running?');
    },
  );
  if (response.status === 401 && sent === token.value) isLockedOut.set(true);
  const result: ResultOf<Name> & { error?: { code: ErrorCode; message: string } } = await response.json();
  if (result.error) throw new FoveaError(result.error.code, result.error.message);
  return result;
}

export interface Query<Result> {
  /** The last answer. It stays while the next is awaited, and when a refresh fails, so that the page keeps still. */
  data?: Result;
  error?: Error;
  /** Whether that answer is to other arguments than the present ones. */
  isLoading: boolean;
}

export function isMissing({ error, isLoading }: Query<unknown>): boolean {
  return !isLoading && systemCodeOf(error) === 'not_found';
}

/** Git is read on demand, so the daemon has no news when that ends. */
function awaitsHistory(answer: object | undefined): boolean {
  return (
    (answer as { notes?: string[] }).notes?.some((note) => note.startsWith('The history is still being read')) === true
  );
}

interface Asking<Name extends ToolName> {
  /** The arguments that find the same thing a second time. */
  again?(data: ResultOf<Name>): ArgumentsOf<Name> | undefined;
  /** What else outdates the answer. */
  follows?: Shared<string>;
}

/** Calls a tool that reads, and again when the arguments or the revision change. Without arguments, it waits. */
export function useTool<Name extends ToolName>(
  name: Name,
  args: ArgumentsOf<Name> | undefined,
  { again, follows }: Asking<Name> = {},
): Query<ResultOf<Name>> {
  const key = args && JSON.stringify(args);
  const [answer, setAnswer] = useState<{ key?: string; data?: ResultOf<Name>; error?: Error }>({});
  useEffect(() => {
    if (!args) return setAnswer({});
    const controller = new AbortController();
    const { signal } = controller;
    let data: ResultOf<Name> | undefined;
    let [isRunning, isDue, patienceMs] = [false, false, HISTORY_MS];
    // A call that is under way is not given up for a newer one, or steady edits would let none finish.
    const ask = async (): Promise<void> => {
      isDue = true;
      if (isRunning) return;
      for (isRunning = true; isDue && !signal.aborted; ) {
        isDue = false;
        const start = performance.now();
        let error: Error | undefined;
        loading.count++;
        try {
          data = await call(name, (data && again?.(data)) || args, signal);
        } catch (failure) {
          error = failure as Error;
        }
        loading.count--;
        loading.endedAt = performance.now();
        if (!signal.aborted) setAnswer({ key, data, error });
        if (!error && awaitsHistory(data)) {
          isDue = true;
          await pause(patienceMs);
          patienceMs *= 2;
        } else if (COSTLY.includes(name)) await pause(Math.min(REST.mostMs, REST.factor * (loading.endedAt - start)));
      }
      isRunning = false;
    };
    void ask();
    for (const source of [revision, follows ?? []].flat()) signal.addEventListener('abort', source.follow(ask));
    return () => controller.abort();
  }, [name, key]);
  return args ? { data: answer.data, error: answer.error, isLoading: answer.key !== key } : { isLoading: false };
}
