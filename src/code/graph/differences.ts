import { lineOwners } from '../../indexer/index/line-owners.js';
import { type Definition, isField } from '../../model/code.js';

export type ChangeKind = 'added' | 'modified' | 'deleted';

export interface FileVersion {
  definitions: readonly Definition[];
  lines: readonly string[];
}

export const COMMENT_LINE = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s)/;
/** Whole imports, and the lines of one that is spread over several. */
const IMPORT_LINE =
  /^\s*(?:import|from|use|using|#include|\} from)\b|\brequire\b|^\s*(?:(?:type )?[\w$]+(?: as \w+)?,|(?:\w+ )?"[^"]*"|[)}];?)$/;

/** Each definition's own lines: not its members', nor the comment above it, nor blank ones. */
function ownLines({ definitions, lines }: FileVersion): Map<string, string[]> {
  const owners = lineOwners(definitions);
  // A line that starts a definition is its own even if another starts there too.
  const own = definitions.map(({ parent, startLine }, position) =>
    parent >= 0 && owners[startLine] !== position ? [lines[startLine - 1] ?? ''] : [],
  );
  lines.forEach((line, at) => {
    const position = owners[at + 1] ?? 0;
    if (line.trim() && at + 1 >= (definitions[position]?.startLine ?? 0)) own[position]?.push(line.trimEnd());
  });
  return new Map(definitions.map(({ key }, position) => [key, own[position] as string[]]));
}

function onlyImportsDiffer(before: readonly string[], after: readonly string[]): boolean {
  const code = (lines: readonly string[]): string =>
    lines.filter((line) => !IMPORT_LINE.test(line) && !COMMENT_LINE.test(line)).join('\n');
  return code(before) === code(after);
}

/** The definitions whose own text differs between two versions of a file. One that only moved within it is unchanged. */
export function differences(before: FileVersion, after: FileVersion): Map<Definition, ChangeKind> {
  const [old, current] = [ownLines(before), ownLines(after)];
  const changes = new Map<Definition, ChangeKind>();
  const namesOf = (definitions: readonly Definition[]): Set<string> =>
    new Set(definitions.map(({ qualifiedName }) => qualifiedName));
  const gone = before.definitions.filter(({ key }) => !current.has(key));
  const [goneNames, names] = [namesOf(gone), namesOf(after.definitions)];
  const newNames = namesOf(after.definitions.filter(({ key }) => !old.has(key)));
  for (const definition of after.definitions) {
    const { key, qualifiedName } = definition;
    // An overload's key changes with its signature, and the calls of a deleted one fall to those that remain.
    const lostNamesake = goneNames.has(qualifiedName);
    if (!old.has(key)) changes.set(definition, lostNamesake ? 'modified' : 'added');
    else if (
      old.get(key)?.join('\n') !== current.get(key)?.join('\n') ||
      (lostNamesake && !newNames.has(qualifiedName))
    )
      changes.set(definition, 'modified');
  }
  for (const definition of gone) if (!names.has(definition.qualifiedName)) changes.set(definition, 'deleted');
  // A class that lost a constructor is still built by the same calls, but differently.
  const rebuilt = new Set(gone.map(({ kind, parent }) => kind === 'constructor' && before.definitions[parent]?.key));
  for (const definition of after.definitions) if (rebuilt.has(definition.key)) changes.set(definition, 'modified');

  // A type that came or went says all there is to say of its fields.
  for (const [definition, change] of changes) {
    const type = (change === 'deleted' ? before : after).definitions[definition.parent];
    if (isField(definition) && change !== 'modified' && type && changes.get(type) === change)
      changes.delete(definition);
  }

  // Imports change along with the code that needs them, which says more exactly who is affected.
  const [top] = after.definitions;
  const isExplained = top && changes.size > 1 && changes.get(top) === 'modified';
  if (isExplained && onlyImportsDiffer(old.get(top.key) ?? [], current.get(top.key) ?? [])) changes.delete(top);
  return changes;
}
