import type { Session } from '../session.js';
import { folderOf, type SourceFile } from '../source-file.js';
import { externalPath, type Maybe } from '../values.js';
import { foldersUpFrom, type ModuleRule, moduleAt, under } from './rule.js';

function moduleOrPackage(session: Session, path: string): Maybe {
  return moduleAt(session, under(path, '__init__.py'), `${path}.py`, under(path, '__init__.pyi'), `${path}.pyi`);
}

/** Also a folder without `__init__.py`, which is a namespace package. */
function anythingAt(session: Session, path: string): Maybe {
  return (
    moduleOrPackage(session, path) ??
    (path === '' || session.holds('folder', path) ? { kind: 'folder', path } : undefined)
  );
}

function isPackage(session: Session, folder: string): boolean {
  return session.fileAt(under(folder, '__init__.py')) !== undefined;
}

/** The folder on the import path that holds a top-level module, as seen from a file. */
function rootFor(session: Session, file: SourceFile, [top = '', second]: string[]): string | undefined {
  const near = foldersUpFrom(file.folder)
    .filter((folder) => !isPackage(session, folder))
    .flatMap((folder) => [folder, under(folder, 'src')]);
  const elsewhere = (): string[] =>
    session
      .filesIn('folderAndFile', top, '__init__.py')
      .map(({ folder }) => folderOf(folder))
      .filter(
        (folder) => !isPackage(session, folder) && !/(^|\/)(tests?|fixtures|testdata|examples?)(\/|$)/.test(folder),
      );
  return (
    near.find((folder) => moduleOrPackage(session, under(folder, top))) ??
    elsewhere()[0] ??
    near.find((folder) => second && anythingAt(session, under(folder, top, second))) ??
    near.find((folder) => session.holds('folder', under(folder, top)))
  );
}

export const python: ModuleRule = {
  find(session, specifier, { file }) {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const words = specifier.slice(dots).split('.').filter(Boolean);
    if (dots > 0) return anythingAt(session, under(file.folder, '../'.repeat(dots - 1), ...words));
    if (words[0] === session.rootName && isPackage(session, '')) return anythingAt(session, under(...words.slice(1)));
    const root = session.once(file, `root of ${words.slice(0, 2)}`, () => rootFor(session, file, words));
    return root === undefined
      ? externalPath(specifier)
      : (anythingAt(session, under(root, ...words)) ?? externalPath(specifier));
  },

  submodule(session, { file }, name) {
    return /(^|\/)__init__\.pyi?$/.test(file.path) ? anythingAt(session, under(file.folder, name)) : undefined;
  },

  inFolder(session, folder, name) {
    return anythingAt(session, under(folder, name));
  },
};
