// The graph has no edges to what was deleted, so the uses that were left behind are looked for in the text.

import { posix } from 'node:path';
import { pacer } from '../../common/async.js';
import { pushTo } from '../../common/collections.js';
import type {
  DefinitionId,
  Edge,
  FileId,
  IndexedDefinition,
  IndexedFile,
  Place,
} from '../../indexer/index/code-index.js';
import { lineOwners } from '../../indexer/index/line-owners.js';
import type { Project } from '../../indexer/project.js';
import type { Sources } from '../../indexer/reading.js';
import { COMMENT_LINE } from '../graph/differences.js';
import { familyOf, isFile } from '../graph/places.js';
import { isImportLine } from '../mentions/lines.js';
import { filesMentioning, qualifiersOf, stemOf } from '../mentions/sought.js';
import type { DefinitionChange } from './changes.js';

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const QUOTED = /"(?:[^"\\{]|\\.)*"|'(?:[^'\\{]|\\.)*'/g;

/** For each deleted definition, the lines that still name it and are bound to nothing else. */
export async function danglingUses(
  project: Project,
  sources: Sources,
  deleted: readonly DefinitionChange[],
): Promise<Map<DefinitionId, Edge[]>> {
  const { index } = project;
  const pace = pacer();
  const suspects = new Map<FileId, Place[]>();
  for (const place of deleted) {
    const { kind, name } = place.definition;
    // A field's name is too common for a bare match to count as an edge. Its mentions are listed instead.
    if (kind === 'constructor' || kind === 'field' || place.isLocal) continue;
    await pace();
    for (const id of filesMentioning(index, isFile(place) ? stemOf(place.file.path) : name)) {
      const file = index.fileById(id);
      if (file && familyOf(file) === familyOf(place.file)) pushTo(suspects, id, place);
    }
  }
  const uses = new Map<DefinitionId, Edge[]>();
  for (const [id, places] of suspects) {
    await pace();
    const file = index.fileById(id);
    if (!file) continue;
    for (const [place, edge] of usesIn(project, file, sources.lines(file) ?? [], places))
      pushTo(uses, place.definition.id, edge);
  }
  return uses;
}

function* usesIn(
  { index }: Project,
  file: IndexedFile,
  lines: readonly string[],
  deleted: readonly Place[],
): Generator<[Place, Edge]> {
  const outline = index.outline(file);
  const edges = index.edges.fromFile(file.path).filter(({ confidence }) => confidence !== 'guess');
  const imports = edges.filter(({ kind }) => kind === 'import');
  const bound = new Set([
    ...edges.filter(({ kind }) => kind !== 'import').map(({ line, name }) => `${line} ${name}`),
    ...outline.map(({ nameLine, name }) => `${nameLine} ${name}`),
  ]);
  const open = new Set(index.edges.unresolvedInFile(file.path).map(({ line, name }) => `${line} ${name}`));
  const text = lines.join('\n');
  const isRelated = ({ file: { path } }: Place): boolean =>
    posix.dirname(path) === posix.dirname(file.path) ||
    imports.some(({ toPath }) => toPath === path) ||
    qualifiersOf(path).some((qualifier) => text.includes(qualifier));
  const isUnique = ({ definition: { name } }: Place): boolean =>
    !index.named(name).some(({ definition }) => definition.name === name);

  const owners = lineOwners(outline);
  const edgeTo = (place: Place, kind: Edge['kind'], line: number, name: string): [Place, Edge] => {
    const from = { file, definition: outline[owners[line] ?? 0] as IndexedDefinition };
    const target = { toPath: place.file.path, toKey: place.definition.key };
    return [place, { kind, from, fromId: from.definition.id, ...target, line, name, confidence: 'likely' }];
  };
  const byName = new Map<string, Place[]>();
  for (const place of deleted)
    if (!isFile(place) && (isUnique(place) || isRelated(place))) pushTo(byName, place.definition.name, place);

  for (const [at, source] of lines.entries()) {
    const line = at + 1;
    if (COMMENT_LINE.test(source)) continue;
    const isImport = isImportLine(source);
    const imported = isImport ? imports.filter((edge) => edge.line === line) : [];
    for (const place of isImport && imported.length === 0 ? deleted.filter(isFile) : []) {
      const stem = stemOf(place.file.path);
      if (source.split(/[^\p{L}\p{N}_$-]+/u).includes(stem)) yield edgeTo(place, 'import', line, stem);
    }
    const code = source.replace(QUOTED, '""');
    for (const { 0: name, index: start } of code.matchAll(WORD)) {
      const site = `${line} ${name}`;
      for (const place of bound.has(site) ? [] : (byName.get(name) ?? [])) {
        const isMember = place.definition.qualifiedName !== name;
        const isCall = /^\s*(?:<[^()]*>)?\(/.test(code.slice(start + name.length));
        const qualifier = /([\w$]*)(?:\.|::)$/.exec(code.slice(Math.max(0, start - 80), start))?.[1];
        const isNamed =
          qualifier === undefined
            ? imported.length === 0 && (isCall || isImport || /^[A-Z]/.test(name))
            : qualifiersOf(place.file.path).includes(qualifier);
        // A name that lives on elsewhere, or that a field or local could have, needs more than its spelling.
        const isPlausible = isMember
          ? open.has(site) || (isCall && isUnique(place) && isRelated(place))
          : isUnique(place) || isNamed;
        if (isPlausible) yield edgeTo(place, isCall ? 'call' : 'reference', line, name);
      }
    }
  }
}
