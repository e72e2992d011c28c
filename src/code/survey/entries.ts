// A project's entry points, each with the code that it runs.

import type { CodeIndex, IndexedFile, Place } from '../../indexer/index/code-index.js';
import type { EntryPoint } from '../../indexer/link/links.js';
import type { Project } from '../../indexer/project.js';
import type { Ref } from '../../model/code.js';
import { ENTRY_TYPES, type EntryType } from '../../model/entries.js';
import { placeWithKey } from '../lookup/entries.js';
import { refOf } from '../lookup/refs.js';

export interface EntryRef extends Ref {
  type: EntryType;
  label: string;
  /** Empty if the handler is written in place, or is a library's. */
  handlers: Ref[];
  /** How many requests or emits in the project lead to it. */
  callers: number;
}

export interface Labelled {
  entry: EntryPoint;
  label: string;
}

/** One for each path that an entry has. They go by type and file, with examples last. A handler's file counts too. */
export function entriesIn({ index, entryPoints }: Project, isInScope: (file: IndexedFile) => boolean): Labelled[] {
  const isIn = ({ path }: { path: string }): boolean => [index.file(path) ?? []].flat().some(isInScope);
  const rankOf = ({ type, path }: EntryPoint): number =>
    ENTRY_TYPES.indexOf(type) * 2 + Number(index.file(path)?.role !== 'source');
  return entryPoints.all
    .filter((entry) => isIn(entry) || entry.handlers.some(isIn))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .flatMap((entry) => entry.labels.map((label) => ({ entry, label })));
}

function callCount(index: CodeIndex, place: Place): number {
  return index.edges
    .to(place)
    .filter(({ kind, from }) => kind === 'call' && from.definition.startLine !== place.definition.startLine).length;
}

export function entryRefOf({ root, index }: Project, { entry, label }: Labelled): EntryRef | undefined {
  const place = placeWithKey(index, entry);
  if (!place) return undefined;
  const handlers = entry.handlers.flatMap((each) => placeWithKey(index, each) ?? []);
  return {
    ...refOf(root, place),
    type: entry.type,
    label,
    handlers: handlers.filter(({ definition }) => definition.kind !== 'entry').map((each) => refOf(root, each)),
    callers: callCount(index, place),
  };
}
