import * as z from 'zod';
import { messageOf } from '../common/errors.js';
import type { LlmSettings } from '../settings/settings.js';
import { Llm } from './llm.js';

const PROBE = { timeoutMs: 30_000, maxCalls: 3, maxTokens: 1024 };

export interface LlmProbeResult {
  state: 'off' | 'working' | 'failing';
  /** One line for a person. A failure names its cause and the setting to look at. */
  detail: string;
}

/** Asks the configured model one small question, the way every other question is asked. It sends no text of the user's. */
export async function probeLlm(settings: LlmSettings, signal = new AbortController().signal): Promise<LlmProbeResult> {
  if (!settings.provider) return { state: 'off', detail: 'No LLM is configured, so no text is sent to one.' };
  const timeoutMs = Math.min(settings.timeoutMs, PROBE.timeoutMs);
  const llm = new Llm({ ...settings, timeoutMs, maxCalls: PROBE.maxCalls }, signal);
  const started = performance.now();
  try {
    await llm.ask({
      instructions: 'This is a test of the connection. Set "ok" to true.',
      data: { test: 'connection' },
      schema: z.object({ ok: z.boolean() }),
      maxTokens: PROBE.maxTokens,
    });
    return { state: 'working', detail: `${llm.name} answered in ${Math.round(performance.now() - started)} ms.` };
  } catch (error) {
    signal.throwIfAborted();
    return { state: 'failing', detail: messageOf(error) };
  }
}
