import { UNKNOWN } from '../../parse/links.js';
import type { FileSymbols } from '../symbols/file-symbols.js';
import { externalPath, type MaybeValue } from '../symbols/values.js';
import { endingWith, onLoadPath } from './load-paths.js';
import { findInScope } from './namespace.js';
import { moduleAt, pathOf } from './paths.js';
import type { ModuleRule, ProjectLookup } from './rule.js';

/** The prefix that the queries give to the paths of `using` and of namespace aliases. */
const USING = 'using ';

/** The headers of C and POSIX whose names a project may well give to its own, and those of C++, which have no extension. */
const SYSTEM_HEADER =
  /^<(?:\w+|(?:std\w+|assert|complex|ctype|dirent|dlfcn|endian|err|errno|error|fcntl|float|fnmatch|getopt|glob|iconv|inttypes|io|limits|link|locale|malloc|math|memory|netdb|paths|poll|process|pthread|regex|sched|search|semaphore|setjmp|signal|spawn|strings?|syslog|termios|threads|time|unistd|util|wait|wchar|windows)\.h)>$/;

/** The header that an `#include` names. One with the name of a system header is the project's only in `include/`. */
function findHeader(project: ProjectLookup, file: FileSymbols, specifier: string): MaybeValue {
  const path = specifier.replace(/^<|>$/g, '');
  if (SYSTEM_HEADER.test(specifier)) return onLoadPath(project, file.folder, ['include'], [path]);
  return (
    moduleAt(project, pathOf(file.folder, path)) ??
    onLoadPath(project, file.folder, ['', 'include', 'src'], [path]) ??
    endingWith(project, file, path)
  );
}

/** The file being bound and all that it includes, directly or not. */
function translationUnit(project: ProjectLookup): Set<FileSymbols> {
  const files = new Set([project.file]);
  for (const file of files) {
    for (const { symbol } of project.membersNamed(project.entity(file, 0), '*')) {
      const term = project.term(file, symbol.value ?? UNKNOWN);
      const header =
        term?.[0] === 'import' && !term[2].startsWith(USING) ? findHeader(project, file, term[2]) : undefined;
      if (header?.kind === 'named') for (const entity of header.entities) files.add(entity.file);
    }
  }
  return files;
}

function includedFiles(project: ProjectLookup): Set<FileSymbols> | undefined {
  return project.once(project, 'translation unit', () => translationUnit(project));
}

/** A namespace that only a macro opens leaves its names at the top level. Its headers' folder is usually named after it. */
function openedByMacro(project: ProjectLookup, name: string): MaybeValue {
  const isFolder = [...(includedFiles(project) ?? [])].some(({ folder }) => `/${folder}`.endsWith(`include/${name}`));
  return isFolder ? { kind: 'namespace', path: '', doubt: true } : undefined;
}

/** C and C++: the linker shares most names, and only `#include` shares macros and what is `static`. */
export const include: ModuleRule = {
  find(host, specifier, scope, meaning) {
    if (specifier === '::') return { kind: 'namespace', path: '' };
    if (specifier.startsWith(USING)) return findInScope(host, specifier.slice(USING.length), scope, meaning);
    return findHeader(host.project, scope.file, specifier) ?? externalPath(specifier);
  },
  // The body of `a::B::c` also sees what surrounds `a::B`.
  ambient(host, name, _scope, meaning, { file, symbol }) {
    const owner = host.refer(file, symbol.owner);
    if (owner?.kind === 'namespace') return host.namespaceMember(owner.path, name, meaning);
    const [type] = owner?.kind === 'named' ? owner.entities : [];
    if (type) return host.lookUp(host.project.parentOf(type), name, meaning);
    return meaning === 'type' ? openedByMacro(host.project, name) : undefined;
  },
  includes: (project, file) => !!includedFiles(project)?.has(file),
};
