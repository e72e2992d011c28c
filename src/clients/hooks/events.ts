import { messageOf } from '../../common/errors.js';
import { spokenText } from '../../memory/transcripts/clean.js';
import type { Question, Recalled } from '../../protocol/hooks/messages.js';
import { spool } from '../../protocol/hooks/spool.js';
import { type Home, openHome } from '../../settings/home.js';
import { askDaemon } from './ask.js';
import { type FrameLayout, frame, listUnder } from './frame.js';
import type { HookInput } from './input.js';
import { type HookRoots, rootsFor } from './roots.js';
import { Seen } from './seen.js';

/** Of a long prompt, this much of each end says what it is about. The middle is usually pasted. */
const PROMPT_END_LENGTH = 2000;

export function complain(error: unknown): undefined {
  process.stderr.write(`fovea hook: ${messageOf(error)}\n`);
}

/** For a step that the hook can do without. */
function attempt(step: () => void): void {
  try {
    step();
  } catch (error) {
    complain(error);
  }
}

async function templateIn({ template, notes = [] }: Recalled): Promise<FrameLayout | undefined> {
  notes.forEach(complain);
  return template && (await import('./templated.js')).layoutOf(template);
}

/** One event in one conversation. Each method returns the context to add, if there is any. */
export class HookRun {
  private readonly home: Home = openHome();
  private readonly roots: HookRoots;
  private readonly seen: Seen;
  private readonly template: string | undefined;

  constructor(
    private readonly input: HookInput,
    flags: { root?: string; template?: string },
    private readonly timeLeft: () => number,
  ) {
    this.roots = rootsFor(flags.root, input);
    this.template = flags.template;
    this.seen = new Seen(this.home, input);
  }

  async start(): Promise<string | undefined> {
    const { home, seen } = this;
    const root = this.roots.current;
    const { source, sessionId, transcript } = this.input;
    // After either of these, the model no longer has what it was shown.
    if (source === 'compact' || source === 'clear') attempt(() => seen.forget());
    if ((source === 'resume' || source === 'fork') && transcript) attempt(() => seen.inherit(transcript));
    attempt(() => spool(home, { root }));
    const recalled =
      (await this.ask({ ask: 'briefing' })) ??
      (await (await import('./from-snapshot.js')).recallFromSnapshots(home, root, this.timeLeft()));
    const isUnderway = source === 'compact' || recalled.leftOff?.sessionId === sessionId;
    // Cursor and VS Code run Claude Code's hooks as well as their own.
    const isNews = !isUnderway && recalled.leftOff && seen.claim('left-off');
    return this.show('Key memories:', isNews ? recalled : { ...recalled, leftOff: undefined });
  }

  async prompt(): Promise<string | undefined> {
    // Hosts also submit their own notifications as prompts, and wrap the editor's selection in one.
    const whole = spokenText(this.input.prompt ?? '');
    // Copilot CLI drops the reply, and the memories would count as shown.
    if (!whole || this.input.dialect === 'copilot') return undefined;
    const isLong = whole.length > 2 * PROMPT_END_LENGTH;
    const prompt = isLong ? `${whole.slice(0, PROMPT_END_LENGTH)}\n${whole.slice(-PROMPT_END_LENGTH)}` : whole;
    const recalled = await this.ask({ ask: 'prompt', prompt, sessionId: this.input.sessionId });
    return this.show('Memories that may bear on this request:', recalled);
  }

  async toolUse(): Promise<string | undefined> {
    const { files, errorLines, sessionId } = this.input;
    const known = errorLines.length > 0 ? await this.ask({ ask: 'failure', errorLines, sessionId }) : undefined;
    if (known?.entries.length) return this.show('Memories that may bear on this error:', known);
    if (files.length === 0) return undefined;
    return this.show('Memories about this code:', await this.ask({ ask: 'files', files }));
  }

  /** Not every host starts the conversation again afterwards. */
  compact(): Promise<undefined> {
    attempt(() => this.seen.forget());
    return this.handOver(true);
  }

  /** The job is spooled first, so that it is done whatever becomes of this hook or this daemon. */
  async handOver(suggests: boolean): Promise<undefined> {
    const { transcript, sessionId } = this.input;
    if (!transcript) return;
    spool(this.home, { root: this.roots.conversation, transcript, sessionId, suggests });
    await this.ask({ ask: 'delivery', waits: suggests });
  }

  private ask(question: Question): Promise<Recalled | undefined> {
    const { home, template } = this;
    const root = this.roots.current;
    return askDaemon(question, { home, root, template, seen: this.seen.ids(), timeoutMs: this.timeLeft() }).catch(
      complain,
    );
  }

  private async show(heading: string, recalled: Recalled | undefined): Promise<string | undefined> {
    if (!recalled) return undefined;
    const layout = (await templateIn(recalled).catch(complain)) ?? listUnder(heading);
    return frame(layout, recalled, ({ id }) => this.seen.claim(id));
  }
}
