import * as z from 'zod';
import { type ErrorCode, FoveaError } from '../../common/errors.js';
import { clip } from '../../common/text.js';
import { remaining } from '../../drilldown/budget.js';
import { renderCandidates } from '../../drilldown/code/candidates.js';
import { renderCodeView } from '../../drilldown/code/view-text.js';
import { renderCommitView } from '../../drilldown/history/view.js';
import { renderMemoryView } from '../../drilldown/memory/view-text.js';
import { referencesIn, renderInShares } from '../../drilldown/several.js';
import { ZOOM_LEVELS } from '../../model/zoom.js';
import { jsonIn } from '../framework/arguments.js';
import { projectPath } from '../framework/search-arguments.js';
import { type Call, defineTool, type View } from '../framework/tool.js';
import { type Opened, openReference } from './open-reference.js';

/** The reply to a list of IDs, in their order. One that cannot be opened does not cost the others. */
interface Several {
  results: ({ drilldownID: string } & (Opened | { error: { code: ErrorCode; message: string } }))[];
  notes: string[];
}

const MAX_IDS = 10;

/** Some hosts refuse a schema that allows a text or a list, so it asks for a text. Models send lists all the same. */
function asLines(given: unknown): unknown {
  const list = typeof given === 'string' ? jsonIn(given, '[') : given;
  return Array.isArray(list) && list.every((item) => typeof item === 'string') ? list.join('\n') : given;
}

const input = z.object({
  drilldownID: z
    .preprocess(asLines, z.string().trim().min(1).max(2000))
    .describe(
      `An ID from a reply, a symbol name, a path, path:line, path:from-to or a memory id. Up to ${MAX_IDS}, with commas between`,
    ),
  zoomLevel: z.enum(ZOOM_LEVELS).default('normal'),
  offset: z.int().min(0).default(0).describe('Where to go on from, as a cut reply says'),
  projectPath,
});
type Args = z.output<typeof input>;

export const drillDown = defineTool({
  name: 'drill_down',
  description:
    "Open search hits, symbols, files, memories or commits. By default: a definition's numbered source with its callers, callees, memories and history. zoomLevel wide outlines its file, ultra-wide its folder, close adds call sites, and macro is the exact source alone.",
  toolsets: ['core'],
  effect: 'reads',
  input,
  example: { drilldownID: 'src/app.ts:42', zoomLevel: 'normal' },
  hints: Object.fromEntries(
    ['id', 'ids', 'drilldownIDs', 'symbol', 'path', 'name', 'memoryId'].map((wrong) => [
      wrong,
      'Pass it as "drilldownID".',
    ]),
  ),
  numericText: ['drilldownID'],

  async run(args, call): Promise<Opened | Several> {
    const references = referencesIn(args.drilldownID);
    if (references[0] === args.drilldownID) return openReference(args, call);
    return (await openNameWithComma(args, call)) ?? openEach(references, args, call);
  },

  render(result, view) {
    if (!('results' in result)) return renderOpened(result, view);
    const advice = 'To go on with one that is cut, open it alone.';
    const parts = result.results.map(
      ({ drilldownID, ...one }) =>
        (budget: View<Args>['budget']): string =>
          'error' in one
            ? `Cannot open ${clip(drilldownID, 200)}: ${one.error.message}`
            : renderOpened(one, { ...view, args: { ...view.args, drilldownID }, budget }),
    );
    const text = renderInShares(parts, remaining(view.budget, `${advice}\n`));
    return /^… /m.test(text) ? `${text}\n\n${advice}` : text;
  },
});

function renderOpened(
  view: Opened,
  { args: { drilldownID, zoomLevel, offset }, budget, audience }: View<Args>,
): string {
  if (view.type === 'memory') return renderMemoryView(view, { level: zoomLevel, offset }, budget);
  if (view.type === 'commit') return renderCommitView(view, budget);
  if (view.target === null) return renderCandidates(drilldownID, view, offset, budget);
  return renderCodeView(view, { offset, budget, audience });
}

/** What looks like a list may be one path or heading. */
async function openNameWithComma(args: Args, call: Call): Promise<Opened | undefined> {
  if (!args.drilldownID.includes(',')) return undefined;
  const view = await openReference(args, call).catch(() => undefined);
  if (view?.type !== 'code') return undefined;
  const { path = '', qualifiedName = '' } = view.target ?? view.candidates[0] ?? {};
  return (path + qualifiedName).includes(',') ? view : undefined;
}

async function openEach(references: readonly string[], args: Args, call: Call): Promise<Several> {
  if (references.length > MAX_IDS) {
    throw new FoveaError(
      'invalid_argument',
      `"drilldownID" lists ${references.length}. One call opens up to ${MAX_IDS}.`,
    );
  }
  if (args.offset > 0) throw new FoveaError('invalid_argument', '"offset" goes on with one ID. Open that one alone.');
  const results: Several['results'] = [];
  const failures: FoveaError[] = [];
  for (const drilldownID of references) {
    try {
      results.push({ drilldownID, ...(await openReference({ ...args, drilldownID }, call)) });
    } catch (error) {
      if (!(error instanceof FoveaError) || !['not_found', 'invalid_argument'].includes(error.code)) throw error;
      failures.push(error);
      results.push({ drilldownID, error: { code: error.code, message: error.message } });
    }
  }
  if (failures.length === results.length) {
    throw new FoveaError(
      failures[0]?.code ?? 'not_found',
      [...new Set(failures.map(({ message }) => message))].join('\n'),
    );
  }
  return { results, notes: [...new Set(results.flatMap((one) => ('notes' in one && one.notes) || []))] };
}
