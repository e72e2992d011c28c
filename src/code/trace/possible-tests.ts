// A test list that stops where the bound edges do leaves out most tests that run the code through a framework. This walk
// goes on from there. It only adds files to the end of the list, so it can afford to guess.
import type { CodeIndex, DefinitionId, Place } from '../../indexer/index/code-index.js';
import { impact, overriddenBy, usesOf } from '../graph/directions.js';
import { containerOf, familyOf, isCallable, isFile, isTestCode, isType } from '../graph/places.js';
import { MAX_STEPS } from '../graph/walk.js';

/** A guess counts as this many steps, so that what it leads to comes later. */
const GUESS_COST = 3;

/** Whether something other than the project's own calls must be what runs a function. */
function isRunFromOutside(index: CodeIndex, place: Place): boolean {
  if (!isCallable(place) || place.definition.kind === 'constructor') return false;
  if (/^__\w+__$|^\[/.test(place.definition.name)) return true;
  const isUsed = (each: Place): boolean =>
    usesOf(index, each).some(
      ({ kind, from }) => kind !== 'implements' && from.definition.id !== place.definition.id && !isTestCode(from),
    );
  return ![place, ...overriddenBy(index, place)].some(isUsed);
}

/** The test files that may run some code, the likeliest first: at any depth, by guesses, and by what calls back into it. */
export function possibleTests(index: CodeIndex, starts: readonly Place[]): string[] {
  const follow = impact(index, starts);
  const queue: Place[][] = [[...starts]];
  const seen = new Set<DefinitionId>();
  const files = new Set<string>();
  let steps = 0;
  for (let depth = 0; depth < queue.length && steps < MAX_STEPS; depth++) {
    const reach = (place: Place, cost: number): void => {
      steps++;
      queue[depth + cost] ??= [];
      queue[depth + cost]?.push(place);
    };
    const level = (queue[depth] ?? []).filter(({ definition }) => !seen.has(definition.id) && seen.add(definition.id));
    for (const path of level
      .filter(isTestCode)
      .map(({ file }) => file.path)
      .sort())
      files.add(path);
    for (const near of level) {
      // To name a type in a signature is not to run its methods.
      const isMade = isType(near) && depth > 0 && usesOf(index, near).some(({ kind }) => kind === 'call');
      follow(near, ({ kind, confidence }, far, onward) => {
        if (isMade && kind === 'reference' && !isTestCode(far) && isCallable(far)) return;
        if (onward !== 'stop' || isTestCode(far)) reach(far, confidence === 'guess' ? GUESS_COST : 1);
      });
      const container = isRunFromOutside(index, near) ? containerOf(index, near) : undefined;
      if (container && !isFile(container)) reach(container, GUESS_COST);
    }
    const called = level.filter(isCallable);
    const wanted = new Set(called.map(({ file, definition }) => `${familyOf(file)} ${definition.name}`));
    for (const { from, name } of index.edges.unresolvedCalls(new Set(called.map(({ definition }) => definition.name))))
      if (wanted.has(`${familyOf(from.file)} ${name}`)) reach(from, GUESS_COST);
  }
  return [...files];
}
