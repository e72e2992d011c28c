import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { ListedMemory } from '../../model/memory-labels.js';
import type { Recalled } from '../../protocol/hooks/messages.js';
import { briefing } from '../../recall/briefing.js';
import { withTemplate } from '../../recall/entries.js';
import { memoriesForFailure } from '../../recall/for-failure.js';
import { filesWithin, memoriesAtFiles } from '../../recall/for-files.js';
import { memoriesForPrompt } from '../../recall/for-prompt.js';
import { indexedHistory } from '../framework/history-of.js';
import { defineTool } from '../framework/tool.js';

/** Shares of the hook's time. What is left is for finding the memories. */
const SHARES = { deliveries: 0.25, anchors: 0.25, commits: 0.05, git: 0.3, model: 0.4, work: 0.8 };

export const hook = defineTool({
  name: 'hook',
  description: 'Answers a hook.',
  toolsets: 'internal',
  effect: 'writes',
  input: z.object({
    ask: z.enum(['briefing', 'prompt', 'files', 'failure', 'delivery']),
    prompt: z.string().default(''),
    sessionId: z.string().optional(),
    files: z
      .array(
        z.object({
          path: z.string(),
          lines: z.array(z.object({ startLine: z.number(), endLine: z.number() })).optional(),
        }),
      )
      .default([]),
    errorLines: z.array(z.string()).default([]),
    waits: z.boolean().default(false),
    seen: z.array(z.string()).default([]),
    template: z.string().optional(),
    timeoutMs: z.number().positive(),
  }),
  example: { ask: 'briefing', timeoutMs: 700 },
  async run(
    { ask, prompt, sessionId, files: used, errorLines, waits, seen: seenIds, template, timeoutMs },
    call,
  ): Promise<Recalled> {
    const startedAt = performance.now();
    const { hooks, memories, embedder } = call.services;
    const deliverFor = (share: number): Promise<void> =>
      Promise.race([hooks.deliver(), sleep(timeoutMs * share, undefined, { ref: false })]);
    if (ask === 'delivery') {
      await deliverFor(waits ? SHARES.work : 0);
      return { entries: [] };
    }
    // The conversation that has just ended may still be on its way in.
    if (ask === 'briefing') await deliverFor(SHARES.deliveries);
    const files = filesWithin(call.root, used);
    if (ask === 'files' && files.length === 0) return { entries: [] };

    // If the model has to load first, the hook goes by keyword.
    const settings = { ...call.settings, embeddingTimeoutMs: timeoutMs * SHARES.model };
    const context = await memories.open({ ...call, settings }, { patienceMs: timeoutMs * SHARES.anchors });
    const seen = new Set(seenIds);
    const unseen = (found: ListedMemory[]): ListedMemory[] => found.filter(({ id }) => !seen.has(id));
    const reply = (found: ListedMemory[]): Promise<Recalled> =>
      withTemplate(context, found, template ?? call.settings.hookTemplate);
    if (ask === 'briefing') {
      const { memories: key, leftOff, pending } = await briefing(context);
      return { ...(await reply(key)), leftOff, pending };
    }
    const history = await indexedHistory(call, call.root);
    const timeLeft = (): number => timeoutMs * SHARES.work - (performance.now() - startedAt);
    if (ask === 'prompt')
      return reply(
        unseen(await memoriesForPrompt(prompt, { context, embedder, history, sessionId, patienceMs: timeLeft() })),
      );
    await history?.catchUp(timeoutMs * SHARES.commits);
    if (ask === 'failure') return reply(unseen(await memoriesForFailure(errorLines, { context, history, sessionId })));
    const patienceMs = Math.min(timeLeft(), timeoutMs * SHARES.git);
    return reply(await memoriesAtFiles(files, { context, history, seen, patienceMs }));
  },
  render: (recalled): string => JSON.stringify(recalled),
});
