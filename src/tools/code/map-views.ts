// The views of code_map that are lists, a page at a time.

import { refOf } from '../../code/lookup/refs.js';
import { entriesIn, entryRefOf } from '../../code/survey/entries.js';
import { envVariables } from '../../code/survey/env.js';
import { unusedIn } from '../../code/survey/unused.js';
import { FoveaError } from '../../common/errors.js';
import type { Listing, Survey } from '../../drilldown/code/survey-text.js';
import type { IndexedFile } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { isBehind, projectNotes, type Sources, type Waiting, withCurrentSources } from '../../indexer/reading.js';
import { unsearchedNotes } from '../../indexer/unsearched.js';
import { ENTRY_TYPES, type EntryType } from '../../model/entries.js';

export interface SurveyRequest {
  view: Listing['view'];
  scope: string;
  isInScope(file: IndexedFile): boolean;
  query?: string;
  offset: number;
  limit: number;
}

type Listed = Listing & { total: number; notes?: string[] };

async function list(project: Project, sources: Sources, request: SurveyRequest, signal: AbortSignal): Promise<Listed> {
  const { view, isInScope, query = '', offset, limit } = request;
  const words = query.toLowerCase().split(/\s+/);
  const isWanted = (...texts: string[]): boolean => words.every((word) => texts.join(' ').toLowerCase().includes(word));
  const pageOf = <Item>(items: Item[]): Item[] => items.slice(offset, offset + limit);
  if (view === 'entries') {
    const all = entriesIn(project, isInScope).filter(({ label, entry }) => isWanted(label, entry.type));
    const counts = Object.fromEntries(
      ENTRY_TYPES.map((type) => [type, all.filter(({ entry }) => entry.type === type).length]),
    );
    const entries = pageOf(all).flatMap((each) => entryRefOf(project, each) ?? []);
    return { view, total: all.length, counts: counts as Record<EntryType, number>, entries };
  }
  const files = project.index.files().filter((file) => !file.skipReason && isInScope(file));
  if (view === 'env') {
    const all = (await envVariables(project, sources, files, signal)).filter(({ name }) => isWanted(name));
    return { view, total: all.length, variables: pageOf(all) };
  }
  // The uses in files that are not bound yet would be missed.
  if (isBehind(project))
    throw new FoveaError(
      'unavailable',
      `${project.root} is still being indexed, so nothing can be called unused yet. Try again shortly.`,
    );
  const { places, notes } = await unusedIn(project, sources, files, signal);
  const all = places.filter(({ definition }) => isWanted(definition.qualifiedName));
  const unused = pageOf(all).map((place) => ({ ...refOf(project.root, place), signature: place.definition.signature }));
  return { view, total: all.length, unused, notes: [...notes, ...unsearchedNotes(project)] };
}

export function surveyOf(project: Project, request: SurveyRequest, waiting: Waiting): Promise<Survey> {
  return withCurrentSources(project, waiting, async (sources) => {
    const { notes = [], ...listed } = await list(project, sources, request, waiting.signal);
    const next = request.offset + request.limit;
    const nextOffset = next < listed.total ? next : null;
    return {
      root: project.root,
      path: request.scope,
      ...listed,
      nextOffset,
      partial: isBehind(project),
      notes: [...projectNotes(project), ...notes],
    };
  });
}
