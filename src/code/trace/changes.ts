import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { batches, compareText } from '../../common/collections.js';
import { decodeText } from '../../common/decode.js';
import { counted, someOf } from '../../common/text.js';
import type { IndexedDefinition, IndexedFile, Place } from '../../indexer/index/code-index.js';
import { MAX_FILE_BYTES } from '../../indexer/index/limits.js';
import { grammarFor } from '../../indexer/parse/languages.js';
import type { Project } from '../../indexer/project.js';
import { linesOf } from '../../indexer/read/source-file.js';
import type { Sources, Waiting } from '../../indexer/reading.js';
import type { Definition } from '../../model/code.js';
import { roleOf } from '../../model/file-roles.js';
import { maskSource } from '../../redaction/source.js';
import { type ChangeKind, differences, type FileVersion } from '../graph/differences.js';
import { moduleOf, placesIn } from '../graph/places.js';
import { type ChangedFile, filesChangedSince, readBlobs } from './git-changes.js';

const FILES_AT_ONCE = 32;
const NOTHING: FileVersion = { definitions: [], lines: [] };

/** A deleted definition's place is the one that it had. */
export interface DefinitionChange extends Place {
  change: ChangeKind;
  /** It was deleted from inside a function, so nothing else could name it. */
  isLocal?: boolean;
}

export interface DefinitionChanges {
  changes: DefinitionChange[];
  notes: string[];
}

/** The definitions that differ between a git ref and the files on disk. */
export async function changesSince(
  project: Project,
  sources: Sources,
  ref: string,
  waiting: Waiting,
): Promise<DefinitionChanges> {
  const { root, index, feed } = project;
  const { signal } = waiting;
  // Git takes a file in a folder that it cannot read for deleted. The project's notes name such gaps.
  const nested = feed.tracked.nested.filter((folder) => !feed.rules.reasonToIgnore(folder, true));
  const changed = await filesChangedSince(root, nested, ref, signal);
  const files = changed.files
    .filter(({ path }) => index.file(path) || !feed.gaps.around(path))
    .sort((a, b) => compareText(a.path, b.path));
  const isCode = ({ path }: ChangedFile): boolean => {
    const file = index.file(path);
    if (file) return !file.skipReason && file.role !== 'prose' && file.role !== 'data';
    // Git tracked what has been deleted, so its own rules did not keep that out of the index.
    const wasIndexed = !feed.rules.reasonToIgnore(path, false) || feed.rules.isOnlyGitIgnored(path, false);
    return grammarFor(path) !== undefined && !existsSync(join(root, path)) && wasIndexed;
  };
  const code = files.filter(isCode);
  const changes: DefinitionChange[][] = [];
  const unparsed: string[] = [];
  for (const batch of batches(code, FILES_AT_ONCE)) {
    waiting.progress({ phase: 'Comparing', done: changes.length, total: code.length });
    const blobs = await readBlobs(root, batch, signal);
    const compared = batch.map(async ({ path, blob }) => {
      const before = await formerVersion(project, path, blobs.get(blob ?? ''));
      if (!before || project.unparsed.has(path)) unparsed.push(path);
      return changesIn(project, sources, path, before ?? NOTHING, blob !== undefined && blobs.has(blob));
    });
    changes.push(...(await Promise.all(compared)));
  }
  const others = files.filter((file) => !isCode(file)).map(({ path }) => path);
  const note = `${counted(others.length, 'changed file is', 'changed files are')} not indexed as code, so not traced: ${someOf(others, 5)}.`;
  const doubt = `The parser timed out or crashed on a version of ${someOf(unparsed.sort(), 5)}, so it is unknown which definitions changed there.`;
  return {
    changes: changes.flat(),
    notes: [changed.notes, others.length > 0 ? note : [], unparsed.length > 0 ? doubt : []].flat(),
  };
}

/** Undefined if it could not be parsed. */
async function formerVersion(project: Project, path: string, blob?: Buffer): Promise<FileVersion | undefined> {
  const text = blob && blob.length <= MAX_FILE_BYTES ? decodeText(blob, project.encoding) : undefined;
  if (text === undefined) return NOTHING;
  const definitions = await project.outline(path, maskSource(path, text));
  return definitions && { definitions, lines: linesOf(text) };
}

function changesIn(
  project: Project,
  sources: Sources,
  path: string,
  before: FileVersion,
  existed: boolean,
): DefinitionChange[] {
  const { index } = project;
  const file = index.file(path);
  // Lines are compared with their secrets, since a new key is a change too. Only definitions reach the reply.
  const lines = file && sources.unmaskedLines(file);
  if (file && !lines) return [];
  if (file && project.unparsed.has(path)) return [{ ...moduleOf(index, file), change: existed ? 'modified' : 'added' }];
  if (file && existed && before.definitions.length === 0) {
    // With nothing to compare them to, any of its definitions may have changed.
    const places = grammarFor(path) ? placesIn(index, file) : [moduleOf(index, file)];
    return places.map((place) => ({ ...place, change: 'modified' }));
  }
  const after = file && lines ? { definitions: [...index.outline(file), ...index.fields(file)], lines } : NOTHING;
  return [...differences(before, after)].map(([definition, change]) =>
    change === 'deleted'
      ? deletion(path, before, definition)
      : { file: file as IndexedFile, definition: definition as IndexedDefinition, change },
  );
}

/** What is not in the index has ids below zero. */
let lastFormerId = 0;

export const isFormer = ({ definition }: Place): boolean => definition.id < 0;

function deletion(path: string, { definitions }: FileVersion, definition: Definition): DefinitionChange {
  const language = grammarFor(path)?.language ?? '';
  const unstored = { modifiedAt: 0, contentHash: '', skipReason: null, remark: null };
  const counts = { definitionCount: 0, chunkCount: 0, embeddableCount: 0, termCount: 0 };
  const containerKind = definitions[definition.parent]?.kind;
  return {
    file: { ...unstored, ...counts, id: -1, path, language, role: roleOf(path, language, '') },
    definition: { ...definition, id: --lastFormerId, position: definitions.indexOf(definition) },
    change: 'deleted',
    isLocal: containerKind === 'function' || containerKind === 'method',
  };
}
