// The ways in which code runs without being named: frameworks find it, libraries call it back, or its name is computed.

import { posix } from 'node:path';
import type { CodeIndex, DefinitionId, Edge, FileId, IndexedFile, Place } from '../../indexer/index/code-index.js';
import { type Conventions, entryDataOf, matchOf } from '../../indexer/parse/entries/rules.js';
import { grammarFor } from '../../indexer/parse/languages.js';
import type { Sources } from '../../indexer/reading.js';
import { isInheritance } from '../graph/directions.js';
import { supersOf } from '../graph/neighbours.js';
import { containerOf, familyOf, isType, membersOf, withContents } from '../graph/places.js';

/** With as many namesakes that nothing calls, a name is one that a loader looks for. */
const CONVENTION_SIZE = 3;
const DUCK_TYPED = /^(?:javascript|python|ruby|php)$/;
const ANNOTATION = /^\s*(?:@|#?\[)([\w.]+)/;
/** These change nothing about who calls the code. */
const INERT =
  /^(?:\w+\.)?(?:staticmethod|classmethod|property|cached_property|lru_cache|cache|dataclass|contextmanager|Deprecated|Obsolete|SuppressWarnings|Nullable|NonNull|Transactional|derive|inline|must_use|doc)$/;
/** Bases that call nothing back, and by which nothing is discovered. */
const INERT_BASE = /^(?:object|Object|ABC|Generic|Protocol|TypedDict|NamedTuple|Serializable|\w*(?:Error|Exception))$/;

export function conventionsOf({ path }: IndexedFile): Conventions | undefined {
  const grammar = grammarFor(path);
  return grammar && entryDataOf(grammar)?.conventions;
}

const has = (pattern: string | undefined, text: string): boolean => pattern !== undefined && !!matchOf(pattern, text);

export class UnseenUses {
  private readonly openTypes = new Map<DefinitionId, boolean>();
  private readonly dynamicFiles = new Map<FileId, boolean>();

  constructor(
    private readonly index: CodeIndex,
    private readonly sources: Sources,
  ) {}

  /** Whether the definition may well be in use although nothing names it. */
  mayReach(place: Place, conventions: Conventions): boolean {
    const { file, definition } = place;
    if (has(conventions.files, file.path) || has(conventions.names, definition.name)) return true;
    if (has(conventions.signatures, definition.signature) || this.isAnnotated(place)) return true;
    if (this.isReachedByComputedName(file, conventions) || this.isConvention(place)) return true;
    // It adds to another package's declarations.
    if (containerOf(this.index, place)?.definition.signature.startsWith('declare ')) return true;
    if (isType(place)) return this.isOpen(place) || this.isUsedThroughMembers(place);
    if (definition.kind !== 'method' && !definition.qualifiedName.includes('.')) return false;
    return this.isCalledBack(place, conventions);
  }

  /** Nothing need name the class of `main`, of an annotated or extension method, or one that Ruby only reopens. */
  private isUsedThroughMembers(type: Place): boolean {
    const { file, definition } = type;
    const isNamedAfterIt = posix.parse(file.path).name.replaceAll('_', '') === definition.name.toLowerCase();
    if (file.language === 'ruby' && definition.parent > 0 && !isNamedAfterIt) return true;
    return withContents(this.index, type).some(
      (part) => this.isAnnotated(part) || /\b[mM]ain\(|\(this /.test(part.definition.signature),
    );
  }

  private isAnnotated({ file, definition }: Place): boolean {
    const lines = this.sources.lines(file) ?? [];
    // A comment after a decorator parts it from its definition.
    const above = lines[definition.startLine - 2]?.match(/^\s*@.*\s(?:#|\/\/).*/) ?? [];
    const header = [...above, ...lines.slice(definition.startLine - 1, definition.nameLine)];
    return header.some((line) => !INERT.test(ANNOTATION.exec(line)?.[1] ?? 'doc'));
  }

  private isCalledBack(place: Place, conventions: Conventions): boolean {
    const { file, definition } = place;
    if (this.index.edges.from(place).some(isInheritance)) return true;
    const holder = containerOf(this.index, place);
    if (file.language === 'rust') {
      const above = this.sources.lines(file)?.slice(0, definition.nameLine) ?? [];
      return /\bfor\b/.test(above.findLast((line) => /^\s*(?:unsafe )?impl\b/.test(line)) ?? '');
    }
    // In JavaScript, a method outside a class was given to some object.
    if (!holder || holder.definition.kind === 'module')
      return familyOf(file) === 'javascript' && definition.kind === 'method';
    // The methods of an object are for whoever is handed it.
    if (!isType(holder)) return true;
    if (/\bprivate\b|^#/.test(definition.signature)) return false;
    if (DUCK_TYPED.test(familyOf(file)) && !this.isCalledHere(holder)) return true;
    const lineage = this.lineageOf(holder);
    return this.isOpen(holder) || lineage.some((each) => this.isReachedByComputedName(each.file, conventions));
  }

  /** If the project calls none of a class's methods, it is for a library that knows them by name. */
  private isCalledHere(type: Place): boolean {
    const { file, definition } = type;
    const isOutside = ({ from, line }: Edge): boolean =>
      from.file.path !== file.path || line < definition.startLine || line > definition.endLine;
    return membersOf(this.index, type).some(
      (member) =>
        member.definition.kind === 'method' &&
        this.index.edges
          .to(member)
          .some((edge) => !isInheritance(edge) && edge.confidence !== 'guess' && isOutside(edge)),
    );
  }

  private lineageOf(type: Place): Place[] {
    const types = new Map([[type.definition.id, type]]);
    for (const each of types.values())
      for (const base of supersOf(this.index, each)) types.set(base.definition.id, base);
    return [...types.values()];
  }

  /** Whether a type descends from one outside the project, which may find it or call its methods. */
  private isOpen(type: Place): boolean {
    const { id } = type.definition;
    if (!this.openTypes.has(id))
      this.openTypes.set(
        id,
        this.lineageOf(type).some((each) => this.hasOutsideBase(each)),
      );
    return this.openTypes.get(id) as boolean;
  }

  private hasOutsideBase(type: Place): boolean {
    const { file, definition } = type;
    if (definition.kind !== 'class' && !(definition.kind === 'interface' && familyOf(file) !== 'javascript'))
      return false;
    let rest = definition.signature.slice(definition.signature.indexOf(definition.name) + definition.name.length);
    const arguments_ = file.language === 'python' ? /\[[^[\]]*\]/ : /(?<! )<[^<>]*>|\([^()]*\)/;
    while (arguments_.test(rest)) rest = rest.replace(arguments_, '');
    const body = this.sources.lines(file)?.slice(definition.nameLine, definition.endLine) ?? [];
    const mixins = body.flatMap(
      (line) => /^\s*(?:include|extend|prepend|use) ([A-Z][\w:\\, ]*);?$/.exec(line)?.[1] ?? [],
    );
    const bound = new Set(
      this.index.edges.from(type).flatMap((edge) => (isInheritance(edge) ? edge.name.split(/\W/) : [])),
    );
    const bases = [rest, ...mixins].join(' ').match(/\w+(?![\w.:\\]*[.:\\]\w)/g) ?? [];
    return bases.some(
      (name) => !/^(?:extends|implements|struct|interface)$/.test(name) && !bound.has(name) && !INERT_BASE.test(name),
    );
  }

  /** By `getattr` or the like in the file itself, or by a file that takes it as a whole. */
  private isReachedByComputedName(file: IndexedFile, { computed }: Conventions): boolean {
    const known = this.dynamicFiles.get(file.id);
    if (known !== undefined) return known;
    const isTakenWhole = this.index.edges.importsOfFile(file.path).some(({ from, line }) => {
      const lines = this.sources.lines(from.file) ?? [];
      const [, alias] =
        /^\s*(?:import \* as|import|from \S+ import|(?:const|var|let)(?= \w+ = require)) (\w+)/.exec(
          lines[line - 1] ?? '',
        ) ?? [];
      const whole = new RegExp(
        `(?<![\\w.])${alias}\\[|(?:getattr|getmembers|vars|dir|values|entries|keys)\\(${alias}\\b`,
      );
      const isSpread =
        lines[line - 1]?.includes('* as') && lines.some((each) => new RegExp(`[(,:{.] ?${alias} ?[,)}]`).test(each));
      return (
        /^\s*export \* as|\bimport\(/.test(lines[line - 1] ?? '') ||
        (!!alias && (isSpread || lines.some((each) => whole.test(each))))
      );
    });
    const isDynamic = isTakenWhole || !!this.sources.lines(file)?.some((line) => has(computed, line));
    this.dynamicFiles.set(file.id, isDynamic);
    return isDynamic;
  }

  private isConvention({ file, definition }: Place): boolean {
    const silent = this.index
      .named(definition.name)
      .filter((each) => each.definition.name === definition.name && familyOf(each.file) === familyOf(file))
      .filter((each) => this.index.edges.to(each).length === 0);
    return new Set(silent.map((each) => each.file.id)).size >= CONVENTION_SIZE;
  }
}
