import * as z from 'zod';
import { withDeadline } from '../common/async.js';
import { messageOf } from '../common/errors.js';
import { clip, oneLine } from '../common/text.js';
import { excerptOf } from '../llm/excerpt.js';
import { Llm } from '../llm/llm.js';
import { isProse, prose } from '../llm/prose.js';
import type { Caller } from '../memory/core/roles.js';

/** Gallery mode gets twice the usual time. */
export const GALLERY_TIME_SCALE = 2;
const MAX_SHOWN_TO_LLM = { hits: 12, characters: 1500 };
const MAX_LENGTH = { analysis: 400, overview: 1200 };

const INSTRUCTIONS = `Someone searched a software project's code or notes for "query", and got "hits". Help them read the \
results.

For each hit, give its number and an analysis of one or two sentences: why it answers the query, and what part it plays. \
If it does not answer the query, say so. "known" is what the index knows about the hit, and is reliable.

Then give an overview of two to four sentences: how the hits relate, and the order to read them in. Call a hit by its \
"name", never by its number.

Say only what the material shows.`;

const schema = z.object({
  hits: z.array(z.object({ number: z.number(), analysis: z.string() })),
  overview: prose,
});

export interface GalleryHit {
  /** What the overview should call it. */
  name: string;
  text: string;
  /** The analysis that was derived from the index. */
  known: string;
}

export interface Gallery {
  /** One for each hit, in order. */
  analyses: string[];
  overview: string;
  gallerySource: 'llm' | 'index';
  notes: string[];
}

/** Has the LLM explain a search's hits. Without one, or if it fails or is late, what the index says stands. */
export async function galleryFor(
  { settings, signal }: Pick<Caller, 'settings' | 'signal'>,
  { query, hits, overview }: { query: string; hits: readonly GalleryHit[]; overview: string },
  timeoutMs: number,
): Promise<Gallery> {
  const derived = (why = ''): Gallery => ({
    analyses: hits.map(({ known }) => known),
    overview,
    gallerySource: 'index',
    notes: [`The analysis and overview are derived from the index, not written by an LLM. ${why}`.trim()],
  });
  if (!settings.llm.provider || hits.length === 0) return derived();
  const shown = hits
    .slice(0, MAX_SHOWN_TO_LLM.hits)
    .map((hit, position) => ({ number: position + 1, ...hit, text: excerptOf(hit.text, MAX_SHOWN_TO_LLM.characters) }));
  try {
    return await withDeadline('Waiting for the LLM', Math.max(1, timeoutMs), signal, async (inTime) => {
      const llm = new Llm(settings.llm, inTime);
      const answer = await llm.ask({
        instructions: INSTRUCTIONS,
        data: { query, hits: shown, known: overview },
        schema,
      });
      const usable = answer.hits.filter(({ analysis }) => isProse(analysis));
      const written = shown.map(({ number }) => usable.find((hit) => hit.number === number)?.analysis);
      const rest = hits.length - written.filter(Boolean).length;
      const except = rest > 0 ? `, except for ${rest} of the analyses, which are derived from the index` : '';
      return {
        analyses: hits.map(({ known }, position) => clip(oneLine(written[position] || known), MAX_LENGTH.analysis)),
        overview: clip(oneLine(answer.overview), MAX_LENGTH.overview),
        gallerySource: 'llm',
        notes: [`An LLM, ${llm.name}, wrote the analysis and overview${except}.`],
      };
    });
  } catch (error) {
    signal.throwIfAborted();
    return derived(messageOf(error));
  }
}
