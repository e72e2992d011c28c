import { UNKNOWN } from '../../parse/links.js';
import { refer } from '../evaluate.js';
import { lookUp, namespaceMember } from '../names.js';
import type { Session } from '../session.js';
import type { SourceFile } from '../source-file.js';
import { externalPath, type Maybe } from '../values.js';
import { findInScope } from './relative.js';
import { type ModuleRule, moduleAt, under } from './rule.js';
import { endingWith, onLoadPath } from './scripts.js';

/** The prefix that the queries give to the paths of `using` and of namespace aliases. */
const USING = 'using ';

/** The header that an `#include` names. A bare name in angle brackets is the system's unless it is in `include/`. */
function findHeader(session: Session, file: SourceFile, specifier: string): Maybe {
  const path = specifier.replace(/^<|>$/g, '');
  const isSystemLike = specifier.startsWith('<') && !path.includes('/');
  if (isSystemLike) return onLoadPath(session, file.folder, ['include'], [path]);
  return (
    moduleAt(session, under(file.folder, path)) ??
    onLoadPath(session, file.folder, ['', 'include', 'src'], [path]) ??
    endingWith(session, file, path)
  );
}

/** The file being bound and all that it includes, directly or not. */
function translationUnit(session: Session): Set<SourceFile> {
  const files = new Set([session.file]);
  for (const file of files) {
    for (const { symbol } of session.membersNamed(session.entity(file, 0), '*')) {
      const term = session.term(file, symbol.value ?? UNKNOWN);
      const header =
        term?.[0] === 'import' && !term[2].startsWith(USING) ? findHeader(session, file, term[2]) : undefined;
      if (header?.kind === 'named') for (const entity of header.entities) files.add(entity.file);
    }
  }
  return files;
}

/** C and C++: the linker shares most names, and only `#include` shares macros and what is `static`. */
export const include: ModuleRule = {
  find(session, specifier, scope, want) {
    if (specifier === '::') return { kind: 'namespace', path: '' };
    if (specifier.startsWith(USING)) return findInScope(session, specifier.slice(USING.length), scope, want);
    return findHeader(session, scope.file, specifier) ?? externalPath(specifier);
  },
  // The body of `a::B::c` also sees what surrounds `a::B`.
  ambient(session, name, _scope, want, { file, symbol }) {
    const owner = refer(session, file, symbol.owner);
    if (owner?.kind === 'namespace') return namespaceMember(session, owner.path, name, want);
    const [type] = owner?.kind === 'named' ? owner.entities : [];
    return type && lookUp(session, session.parentOf(type), name, want);
  },
  includes: (session, file) => !!session.once(session, 'translation unit', () => translationUnit(session))?.has(file),
};
