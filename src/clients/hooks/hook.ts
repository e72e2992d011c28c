// `fovea hook EVENT` runs at every step of a conversation, so nothing in this folder may import anything heavy.
import { parseArgs } from 'node:util';
import { complain, HookRun } from './events.js';
import { type HookInput, readInput } from './input.js';

const HANDLERS = {
  'session-start': (run) => run.start(),
  'user-prompt-submit': (run) => run.prompt(),
  'post-tool-use': (run) => run.toolUse(),
  'post-tool-use-failure': (run) => run.toolUse(),
  'pre-compact': (run) => run.compact(),
  stop: (run) => run.handOver(false),
  'session-end': (run) => run.handOver(true),
} satisfies Record<string, (run: HookRun) => Promise<string | undefined>>;

export type HookEventName = keyof typeof HANDLERS;

/** Waiting may use this share of the limit. The rest is for reading a snapshot, printing and exiting. */
const WAITING_SHARE = 0.75;
const MIN_WAIT_MS = 50;
const MAX_LIMIT_SECONDS = 3600;

/** Counted from the start of the process, as the host counts it. */
function timeLeft(): number {
  const seconds = Number(process.env.FOVEA_HOOK_TIMEOUT);
  const limitMs = (seconds > 0 ? Math.min(seconds, MAX_LIMIT_SECONDS) : 1) * 1000;
  return Math.max(MIN_WAIT_MS, Math.round(limitMs * WAITING_SHARE - performance.now()));
}

async function outputFor(args: string[]): Promise<string> {
  const { values, positionals } = parseArgs({
    args,
    options: { root: { type: 'string' }, template: { type: 'string' } },
    strict: false,
  });
  const [event = ''] = positionals;
  if (!Object.hasOwn(HANDLERS, event)) throw new Error(`The event must be one of ${Object.keys(HANDLERS).join(', ')}.`);
  const [root, template] = [values.root, values.template].map((value) =>
    typeof value === 'string' ? value : undefined,
  );
  const input = await readInput(timeLeft());
  const context = await HANDLERS[event as HookEventName](new HookRun(input, { root, template }, timeLeft));
  return context ? `${JSON.stringify(replyWith(context, event, input))}\n` : '';
}

/** Each host gets only its own fields, since Codex rejects any other. */
function replyWith(additionalContext: string, event: string, { dialect, eventName }: HookInput): object {
  if (dialect === 'copilot') return { additionalContext };
  if (dialect === 'cursor')
    return { ...(event === 'user-prompt-submit' && { continue: true }), additional_context: additionalContext };
  const hookEventName = eventName ?? event.replace(/(?:^|-)(.)/g, (_all, letter: string) => letter.toUpperCase());
  return { hookSpecificOutput: { hookEventName, additionalContext } };
}

/** Ends the process, always with 0: to a host, another code can mean "block this prompt". */
export async function runHook(args: string[]): Promise<void> {
  const exit = (): never => process.exit(0);
  process.on('uncaughtException', exit);
  process.stderr.on('error', () => undefined);
  const output = await outputFor(args).catch(complain);
  if (!output) exit();
  else process.stdout.write(output, exit);
  // For a host that does not read.
  setTimeout(exit, timeLeft());
}
