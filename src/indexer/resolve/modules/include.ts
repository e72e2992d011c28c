import { posix } from 'node:path';
import { UNKNOWN } from '../../parse/links.js';
import type { FileSymbols } from '../symbols/file-symbols.js';
import { doubted, externalPath, type MaybeValue } from '../symbols/values.js';
import { pathEndingWith } from './load-paths.js';
import { findInScope } from './namespace.js';
import { foldersUpFrom, moduleAt, pathOf } from './paths.js';
import type { ModuleRule, ProjectLookup } from './rule.js';

/** The prefix that the queries give to the paths of `using` and of namespace aliases. */
const USING = 'using ';

/** The headers of C and POSIX whose names a project may well give to its own, and those of C++, which have no extension. */
const SYSTEM_HEADER =
  /^<(?:\w+|(?:std\w+|assert|complex|ctype|dirent|dlfcn|endian|err|errno|error|fcntl|float|fnmatch|getopt|glob|iconv|inttypes|io|limits|link|locale|malloc|math|memory|netdb|paths|poll|process|pthread|regex|sched|search|semaphore|setjmp|signal|spawn|strings?|syslog|termios|threads|time|unistd|util|wait|wchar|windows)\.h)>$/;

interface Header {
  path: string;
  /** It is found by the end of its path alone. */
  isDoubtful: boolean;
}

/**
 * The header that an `#include` names. One with the name of a system header is the project's only in `include/`.
 * It goes by one list of paths, since a file may include a thousand headers and must note all that it relied on.
 */
function findHeader(project: ProjectLookup, file: FileSymbols, specifier: string): Header | undefined {
  const written = specifier.replace(/^<|>$/g, '');
  const namesakes = project.pathsIn('fileName', '', posix.basename(written));
  if (namesakes.length === 0) return undefined;
  const isSystem = SYSTEM_HEADER.test(specifier);
  const inLoadFolders = foldersUpFrom(file.folder).flatMap((folder) =>
    (isSystem ? ['include'] : ['', 'include', 'src']).map((inner) => pathOf(folder, inner, written)),
  );
  const near = inLoadFolders.find((path) => namesakes.includes(path));
  const path = near ?? (isSystem ? undefined : pathEndingWith(project, file, written));
  return path === undefined ? undefined : { path, isDoubtful: near === undefined };
}

function includedBy(project: ProjectLookup, file: FileSymbols): string[] {
  return project.membersNamed(project.entity(file, 0), '*').flatMap(({ symbol }) => {
    const term = project.term(file, symbol.value ?? UNKNOWN);
    const isHeader = term?.[0] === 'import' && !term[2].startsWith(USING);
    return (isHeader ? findHeader(project, file, term[2])?.path : undefined) ?? [];
  });
}

/** The paths of the file being bound and of all that it includes, directly or not. */
function translationUnit(project: ProjectLookup): ReadonlySet<string> {
  const gather = (): Set<string> => {
    const paths = new Set([project.file.path]);
    for (const path of paths) {
      const included =
        path === project.file.path
          ? includedBy(project, project.file)
          : project.lasting(path, () => includedBy(project, project.listed(path)));
      for (const each of included) paths.add(each);
    }
    return paths;
  };
  return project.once(project, 'translation unit', gather) ?? new Set();
}

/** A namespace that only a macro opens leaves its names at the top level. Its headers' folder is usually named after it. */
function openedByMacro(project: ProjectLookup, name: string): MaybeValue {
  const folders = project.once(project, 'included folders', () => {
    const names = [...translationUnit(project)].map((path) => /include\/([^/]+)\/[^/]+$/.exec(path)?.[1]);
    return new Set(names);
  });
  return folders?.has(name) ? { kind: 'namespace', path: '', doubt: true } : undefined;
}

/** C and C++: the linker shares most names, and only `#include` shares macros and what is `static`. */
export const include: ModuleRule = {
  find(host, specifier, scope, meaning) {
    if (specifier === '::') return { kind: 'namespace', path: '' };
    if (specifier.startsWith(USING)) return findInScope(host, specifier.slice(USING.length), scope, meaning);
    const header = findHeader(host.project, scope.file, specifier);
    return header ? doubted(moduleAt(host.project, header.path), header.isDoubtful) : externalPath(specifier);
  },
  // The body of `a::B::c` also sees what surrounds `a::B`.
  ambient(host, name, _scope, meaning, { file, symbol }) {
    const owner = host.refer(file, symbol.owner);
    if (owner?.kind === 'namespace') return host.namespaceMember(owner.path, name, meaning);
    const [type] = owner?.kind === 'named' ? owner.entities : [];
    if (type) return host.lookUp(host.project.parentOf(type), name, meaning);
    return meaning === 'type' ? openedByMacro(host.project, name) : undefined;
  },
  includes: (project, path) => translationUnit(project).has(path),
};
