// Parsing every version of every file would take hours, so a commit's definitions are worked out when they are asked for.
import { type ChangeKind, differences, type FileVersion } from '../../code/graph/differences.js';
import { decodeText } from '../../common/decode.js';
import type { Place } from '../../indexer/index/code-index.js';
import { MAX_FILE_BYTES } from '../../indexer/index/limits.js';
import type { Project } from '../../indexer/project.js';
import { linesOf } from '../../indexer/read/source-file.js';
import type { Definition } from '../../model/code.js';
import { maskSource } from '../../redaction/source.js';
import { askGit, readVersions } from './git-log.js';
import type { TouchedFile } from './touched-files.js';

export interface DefinitionChange extends Pick<Definition, 'qualifiedName' | 'kind' | 'key'> {
  change: ChangeKind;
}

export interface ChangedDefinition extends DefinitionChange {
  /** The file's name today. */
  path: string;
  /** Absent if the file has no definition of that name any more. */
  place?: Place;
}

/** What a commit did to the definitions of one file. Empty if git lacks a version, or one cannot be parsed. */
export async function changesIn(project: Project, commit: string, file: TouchedFile): Promise<DefinitionChange[]> {
  const { path, from = path } = file;
  const versionOf = async (blob: Buffer | undefined): Promise<FileVersion | undefined> => {
    if (!blob) return { definitions: [], lines: [] };
    const text = blob.length <= MAX_FILE_BYTES ? decodeText(blob, project.encoding) : undefined;
    const definitions = text === undefined ? undefined : await project.outline(path, maskSource(path, text));
    return definitions && { definitions, lines: linesOf(text ?? '') };
  };
  const blobs = await readVersions(project.root, [
    { commit: `${commit}^`, path: from },
    { commit, path },
  ]);
  // A partial clone may lack the former content of a file that is not new.
  const listing = ['--literal-pathspecs', 'ls-tree', `${commit}^`, '--', from];
  if (!blobs[1] || (!blobs[0] && (await askGit(project.root, listing))?.length)) return [];
  const [before, after] = await Promise.all(blobs.map(versionOf));
  if (!before || !after) return [];
  return [...differences(before, after)].flatMap(([{ qualifiedName, kind, key, parent }, change]) =>
    parent < 0 ? [] : { qualifiedName, kind, key, change },
  );
}

export function placeChanges(
  { index }: Project,
  path: string,
  changes: readonly DefinitionChange[],
): ChangedDefinition[] {
  const file = index.file(path);
  const current = file ? [...index.outline(file), ...index.fields(file)] : [];
  return changes.map((change) => {
    // An overload's key changes with its signature.
    const namesakes = current.filter(({ qualifiedName }) => qualifiedName === change.qualifiedName);
    const definition =
      current.find(({ key }) => key === change.key) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
    return { ...change, path, place: file && definition && { file, definition } };
  });
}
