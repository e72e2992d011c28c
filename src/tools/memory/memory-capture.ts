import * as z from 'zod';
import { anchorLines } from '../../drilldown/anchor-text.js';
import { memoryLine } from '../../drilldown/memory/memory-text.js';
import { type Captured, capture } from '../../memory/write/capture.js';
import { memoryDrilldownId } from '../../model/ids.js';
import { DOMAINS, MEMORY_TYPES, ROLES } from '../../model/memory.js';
import { labelsOf } from '../../model/memory-labels.js';
import { requireTime, requireTtl } from '../../model/times.js';
import { defineTool } from '../framework/tool.js';
import { withAutoExtraction } from './auto-extraction.js';
import { anchors, importance, namespace, tags } from './memory-arguments.js';

const input = z.object({
  content: z.string().min(1).describe('One fact in a sentence or two that stand alone, with the reason'),
  namespace: namespace.optional().describe('Default: inferred from the wording'),
  tags: tags.optional(),
  source: z.string().optional().describe('The file, ticket or URL that it comes from'),
  domain: z.enum(DOMAINS).optional().describe('Who it holds for. Default: this project; "user" is all your projects'),
  memoryType: z.enum(MEMORY_TYPES).optional().describe('Default semantic. A working memory expires after a week'),
  importance: importance.optional(),
  role: z.enum(ROLES).optional().describe('Who said it'),
  ttl: z.string().optional().describe('Expire after "30s", "60m", "24h" or "7d"; "0" is never'),
  anchors: anchors.optional().describe('Symbols or paths that it is about. It is marked stale when they change'),
  supersedes: z.string().trim().min(1).optional().describe('Id of an outdated memory that this one replaces'),
  occurredAt: z.string().optional().describe('ISO date or time, if not now'),
});

export const memoryCapture = defineTool({
  name: 'memory_capture',
  subcogName: 'subcog_capture',
  description:
    'Save a decision, convention, fix or other fact worth knowing in a later conversation. Secrets are redacted, and a repeat returns the existing memory.',
  toolsets: ['core', 'subcog'],
  effect: 'writes',
  input,
  example: { content: 'We chose Postgres over MySQL because we need JSONB.', tags: ['database'] },
  hints: { text: 'Use "content".', memory: 'Use "content".', type: 'Use "memoryType" or "namespace".' },
  numericText: ['ttl', 'supersedes'],
  async run({ ttl, occurredAt, supersedes, anchors, ...fields }, call): Promise<Captured & { drilldownID: string }> {
    const draft = {
      ...fields,
      ttlMs: ttl === undefined ? undefined : requireTtl(ttl),
      occurredAt: occurredAt === undefined ? undefined : requireTime(occurredAt, 'occurredAt'),
    };
    const context = await call.services.memories.open(call);
    const saved = await capture(context, draft, { supersedes, anchors });
    const captured =
      saved.duplicate && saved.entities.length > 0
        ? saved
        : await withAutoExtraction(call.services.memories, context, saved);
    return { ...captured, drilldownID: memoryDrilldownId(captured.id) };
  },
  render(memory, { args, audience }): string {
    const { id, duplicate, similar } = memory;
    const replace = audience === 'agent' ? 'remove it with memory_delete' : 'remove it with "fovea forget ID"';
    return [
      duplicate ? `Already saved:\n${memoryLine(memory, 300)}` : `Saved ${id} ${labelsOf(memory)}`,
      ...anchorLines(memory.anchors),
      args.supersedes && `It replaces ${args.supersedes}.`,
      similar.length > 0 && `Similar memories. If one is now outdated, ${replace}:`,
      ...similar.map((other) => memoryLine(other, 300)),
    ]
      .filter(Boolean)
      .join('\n');
  },
});
