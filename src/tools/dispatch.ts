import { FoveaError, messageOf, systemCodeOf } from '../common/errors.js';
import { clip, closestTo } from '../common/text.js';
import { cutToFit, REPLY_BUDGET, remaining } from '../drilldown/budget.js';
import { DamagedCache } from '../indexer/index/damaged-cache.js';
import type { ToolRequest } from '../protocol/messages.js';
import { errorReply, notesText, type Reply } from '../protocol/reply.js';
import { MASK_NOTE, showsMask } from '../redaction/source.js';
import { openProject } from './admin/indexing.js';
import { parseArguments } from './framework/arguments.js';
import { confine } from './framework/confinement.js';
import type { Call, Tool } from './framework/tool.js';
import { TOOLS } from './registry.js';

const MAX_NOTES = 8;

const TOOLS_BY_NAME = new Map(
  TOOLS.flatMap((tool) => [tool.name, tool.subcogName ?? [], tool.aliases ?? []].flat().map((name) => [name, tool])),
);

function findTool({ tool: name, allowInternal }: ToolRequest): Tool {
  const tool = TOOLS_BY_NAME.get(name);
  if (tool && (allowInternal || tool.toolsets !== 'internal')) return tool;
  const names = TOOLS.filter(({ toolsets }) => toolsets !== 'internal').map(({ name }) => name);
  const [closest] = closestTo(name, names);
  const advice = closest ? `Did you mean ${closest}?` : `The tools are ${names.join(', ')}.`;
  throw new FoveaError('invalid_argument', `There is no tool "${clip(name, 60)}". ${advice}`);
}

/** Runs one tool and renders its result. Every way in goes through here, and it never throws. */
export async function dispatch(request: ToolRequest, call: Call): Promise<Reply> {
  const { format, audience, served } = request;
  try {
    const tool = findTool(request);
    const given = parseArguments(tool, request.args);
    const { args, call: allowed } = served ? await confine(tool, given, call, served) : { args: given, call };
    if (request.needsFullIndex) await openProject.run({ wait: true }, allowed);
    const result: { notes?: string[] } = await runAgainIfDamaged(() => tool.run(args, allowed));
    const replyWith = (given: string[] | undefined): Reply => {
      if (format === 'json') return { text: JSON.stringify(given ? { ...result, notes: given } : result), notes: [] };
      const notes = (given ?? []).slice(0, MAX_NOTES).map((note) => clip(note, 500));
      // A terminal scrolls; only a model's context needs the cap.
      const budget =
        audience === 'agent' ? remaining(REPLY_BUDGET, notesText(notes)) : { bytes: Infinity, lines: Infinity };
      return { text: cutToFit(tool.render(result, { args, budget, audience }), budget), notes };
    };
    const reply = replyWith(result.notes);
    // JSON keeps its shape, so a result without notes gets none.
    const isNoted = showsMask(reply.text) && (format === 'text' || result.notes !== undefined);
    return isNoted ? replyWith([MASK_NOTE, ...(result.notes ?? [])]) : reply;
  } catch (error) {
    const reply = errorReply(explained(error, request, call), format);
    return format === 'json' ? reply : { ...reply, text: cutToFit(reply.text, REPLY_BUDGET) };
  }
}

/** A cache of the index that was changed while in use closes its project, which then opens from the store. */
async function runAgainIfDamaged<T>(run: () => Promise<T> | T): Promise<T> {
  try {
    return await run();
  } catch (error) {
    if (error instanceof DamagedCache) return run();
    throw error;
  }
}

function explained(error: unknown, request: ToolRequest, { services }: Call): FoveaError {
  if (error instanceof FoveaError) return error;
  if (systemCodeOf(error) === 'ENOSPC' || systemCodeOf(error) === 'EDQUOT') {
    return new FoveaError('storage', `The disk is full (${messageOf(error)}). Free some space and try again.`);
  }
  services.log.error(`${request.tool} failed`, error);
  return new FoveaError(
    'internal',
    `${request.tool} failed: ${messageOf(error)}. "fovea daemon logs" has the details.`,
  );
}
