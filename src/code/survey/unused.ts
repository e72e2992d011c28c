// Code that nothing uses. Whatever there is any doubt about is left out.

import { pacer } from '../../common/async.js';
import { batches, compareText } from '../../common/collections.js';
import { counted, someOf } from '../../common/text.js';
import type { CodeIndex, IndexedFile, Place } from '../../indexer/index/code-index.js';
import { matchOf } from '../../indexer/parse/entries/rules.js';
import { grammarFor } from '../../indexer/parse/languages.js';
import type { Project } from '../../indexer/project.js';
import type { Sources } from '../../indexer/reading.js';
import { containerOf, isCallable, isTestCode, placesIn, withContents } from '../graph/places.js';
import { findMentions } from '../mentions/mentions.js';
import { soughtFor } from '../mentions/sought.js';
import { Libraries } from './libraries.js';
import { conventionsOf, UnseenUses } from './unseen-uses.js';

const JUDGED_KINDS = new Set(['function', 'method', 'class', 'interface', 'type', 'enum', 'constant']);
/** Mentions are sought for no more in one call. */
const MAX_SUSPECTS = 2000;
const NAMES_AT_ONCE = 100;

export interface Unused {
  places: Place[];
  notes: string[];
}

/** A type is in use if any of its members is, as a class of extension methods shows. */
function isUnreached(index: CodeIndex, place: Place): boolean {
  const isOwn = ({ file, definition }: Place): boolean =>
    file.path === place.file.path &&
    definition.startLine >= place.definition.startLine &&
    definition.endLine <= place.definition.endLine &&
    definition.position >= place.definition.position;
  if (!index.edges.to(place).every(({ from }) => isOwn(from))) return false;
  return withContents(index, place).every(
    (part) => part.definition.kind !== 'entry' && index.edges.to(part).every(({ from }) => isOwn(from)),
  );
}

/** Those of which the mentions find no trace, in a search that was complete. */
async function unmentioned(project: Project, sources: Sources, places: Place[], signal: AbortSignal): Promise<Place[]> {
  if (places.length === 0) return [];
  const sought = places.flatMap((place) => soughtFor(project.index, place));
  const { mentions, mentionsCut } = await findMentions(project, sources, sought, {
    limit: Infinity,
    includeTests: true,
    signal,
  });
  const named = new Set(mentions.map(({ name }) => name));
  const rest = places.filter(({ definition }) => !named.has(definition.name));
  // A line counts as a mention of only one name, so those that are left are sought again.
  if (rest.length < places.length) return unmentioned(project, sources, rest, signal);
  if (!mentionsCut) return places;
  if (places.length === 1) return [];
  const half = Math.ceil(places.length / 2);
  return [
    ...(await unmentioned(project, sources, places.slice(0, half), signal)),
    ...(await unmentioned(project, sources, places.slice(half), signal)),
  ];
}

export async function unusedIn(
  project: Project,
  sources: Sources,
  files: readonly IndexedFile[],
  signal: AbortSignal,
): Promise<Unused> {
  const { index } = project;
  const [unseen, libraries, pace] = [new UnseenUses(index, sources), new Libraries(project, sources), pacer()];
  const unjudged = new Set<string>();
  const suspects: Place[] = [];
  let publicCount = 0;
  for (const file of files.filter(({ role }) => role === 'source').sort((a, b) => compareText(a.path, b.path))) {
    signal.throwIfAborted();
    const conventions = conventionsOf(file);
    if (!conventions && grammarFor(file.path)) unjudged.add(file.language);
    // Where parsing failed, annotations and bases may have been lost.
    if (!conventions || file.remark?.includes('could not be parsed')) continue;
    for (const place of placesIn(index, file)) {
      await pace();
      const holder = containerOf(index, place);
      const isLocal = holder && (isCallable(holder) || holder.definition.kind === 'entry');
      if (!JUDGED_KINDS.has(place.definition.kind) || isLocal || isTestCode(place) || !isUnreached(index, place))
        continue;
      if (soughtFor(index, place).length === 0 || unseen.mayReach(place, conventions)) continue;
      const isPublic = !matchOf(conventions.private, `${place.definition.name} ${place.definition.signature}`);
      if (isPublic && libraries.holds(file)) publicCount++;
      else suspects.push(place);
    }
  }
  const called = index.edges.unresolvedCalls(new Set(suspects.map(({ definition }) => definition.name)));
  const unbound = new Set(called.map(({ name }) => name));
  const sought = suspects.filter(({ definition }) => !unbound.has(definition.name));
  const places: Place[] = [];
  for (const batch of batches(sought.slice(0, MAX_SUSPECTS), NAMES_AT_ONCE))
    places.push(...(await unmentioned(project, sources, batch, signal)));
  const listed = new Set(places.map(({ definition }) => definition.id));
  const notes = [
    sought.length > MAX_SUSPECTS &&
      `Only the files up to ${sought[MAX_SUSPECTS]?.file.path} were judged. Give a path for the rest.`,
    publicCount > 0 &&
      `Left out: ${counted(publicCount, 'public name')} of a library, which other repositories may use.`,
    unjudged.size > 0 && `Code in ${someOf([...unjudged].sort(), 8)} is not judged.`,
  ];
  return {
    places: places.filter((place) => !listed.has(containerOf(index, place)?.definition.id ?? -1)),
    notes: notes.filter((note) => note !== false),
  };
}
