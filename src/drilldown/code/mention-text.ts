import { UnknownName } from '../../code/lookup/not-found.js';
import { type CodeMention, findMentions, type Mentions } from '../../code/mentions/mentions.js';
import { soughtName } from '../../code/mentions/sought.js';
import { counted } from '../../common/text.js';
import type { Project } from '../../indexer/project.js';
import { type Waiting, withCurrentSources } from '../../indexer/reading.js';
import { MASK_NOTE, showsMask } from '../../redaction/source.js';

/** A short list is filled up to this length with mentions that do not look like uses. */
const MIN_SHOWN = 3;
const SHOWN_ON_A_MISS = 10;

export function mentionTotal({ mentionCount, mentionsCut }: Mentions): string {
  return `${mentionsCut ? 'at least ' : ''}${mentionCount.toLocaleString('en-US')}`;
}

const isProse = ({ kind }: CodeMention): boolean => kind === 'comment' || kind === 'docs';

/** How many a list of at most `listed` shows, if it keeps to the likely uses. Beside edges, prose is only counted. */
export function worthShowing({ mentions }: Mentions, listed: number, hasEdges: boolean): number {
  const filling = mentions.slice(0, MIN_SHOWN).filter((mention) => !hasEdges || !isProse(mention));
  return Math.min(listed, Math.max(filling.length, mentions.filter(({ isLikely }) => isLikely).length));
}

export function mentionLines(title: string, found: Mentions, shown: number): string[] {
  const { mentions, mentionCount } = found;
  if (mentionCount === 0) return [];
  if (shown === 0) return [`${title} (${mentionTotal(found)}) are only in comments and docs.`];
  const lines = mentions.slice(0, shown).map((mention) => {
    return `  ${mention.path}:${mention.line}${isProse(mention) ? ` (${mention.kind})` : ''}  | ${mention.text}`;
  });
  const next = mentions[lines.length];
  const nature = next && isProse(next) ? ', in comments and docs' : '';
  if (mentionCount > shown) lines.push(`  … and ${counted(mentionCount - shown, 'more', 'more')}${nature}`);
  return [`${title}, likeliest uses first (${mentionTotal(found)}):`, ...lines];
}

/** A name that nothing defines may be a local, or live in a language without a grammar. Its error then says where. */
export async function withMentions(project: Project, error: unknown, waiting: Waiting): Promise<unknown> {
  if (!(error instanceof UnknownName)) return error;
  const search = { limit: SHOWN_ON_A_MISS + 1, includeTests: true, signal: waiting.signal };
  const found = await withCurrentSources(project, waiting, (sources) =>
    findMentions(project, sources, [soughtName(error.symbol)], search),
  );
  const title = 'Locals, names from libraries and code without a grammar are not definitions here. Mentions';
  const lines = [...mentionLines(title, found, SHOWN_ON_A_MISS), ...found.notes];
  if (found.mentionCount > SHOWN_ON_A_MISS)
    lines.push(`A search for "${error.symbol}", with the quotes, finds the rest.`);
  if (lines.some(showsMask)) lines.push(MASK_NOTE);
  error.message = [error.message, ...lines].join('\n');
  return error;
}
