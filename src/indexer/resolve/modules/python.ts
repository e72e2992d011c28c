import { type FileSymbols, folderOf } from '../symbols/file-symbols.js';
import { externalPath, type MaybeValue } from '../symbols/values.js';
import { foldersUpFrom, moduleAt, pathOf } from './paths.js';
import type { ModuleRule, ProjectLookup } from './rule.js';

function moduleOrPackage(project: ProjectLookup, path: string): MaybeValue {
  return moduleAt(project, pathOf(path, '__init__.py'), `${path}.py`, pathOf(path, '__init__.pyi'), `${path}.pyi`);
}

/** Also a folder without `__init__.py`, which is a namespace package. */
function anythingAt(project: ProjectLookup, path: string): MaybeValue {
  return (
    moduleOrPackage(project, path) ??
    (path === '' || project.holds('folder', path) ? { kind: 'folder', path } : undefined)
  );
}

function isPackage(project: ProjectLookup, folder: string): boolean {
  return project.fileAt(pathOf(folder, '__init__.py')) !== undefined;
}

/** The folder on the import path that holds a top-level module, as seen from a file. */
function rootFor(project: ProjectLookup, file: FileSymbols, [top = '', second]: string[]): string | undefined {
  const near = foldersUpFrom(file.folder)
    .filter((folder) => !isPackage(project, folder))
    .flatMap((folder) => [folder, pathOf(folder, 'src')]);
  const elsewhere = (): string[] =>
    project
      .filesIn('folderAndFile', top, '__init__.py')
      .map(({ folder }) => folderOf(folder))
      .filter(
        (folder) => !isPackage(project, folder) && !/(^|\/)(tests?|fixtures|testdata|examples?)(\/|$)/.test(folder),
      );
  return (
    near.find((folder) => moduleOrPackage(project, pathOf(folder, top))) ??
    elsewhere()[0] ??
    near.find((folder) => second && anythingAt(project, pathOf(folder, top, second))) ??
    near.find((folder) => project.holds('folder', pathOf(folder, top)))
  );
}

export const python: ModuleRule = {
  find({ project }, specifier, { file }) {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const words = specifier.slice(dots).split('.').filter(Boolean);
    if (dots > 0) return anythingAt(project, pathOf(file.folder, '../'.repeat(dots - 1), ...words));
    if (isPackage(project, '') && words[0] === project.rootName) return anythingAt(project, pathOf(...words.slice(1)));
    const root = project.once(file, `root of ${words.slice(0, 2)}`, () => rootFor(project, file, words));
    return root === undefined
      ? externalPath(specifier)
      : (anythingAt(project, pathOf(root, ...words)) ?? externalPath(specifier));
  },

  submodule(project, { file }, name) {
    return /(^|\/)__init__\.pyi?$/.test(file.path) ? anythingAt(project, pathOf(file.folder, name)) : undefined;
  },

  inFolder(project, folder, name) {
    return anythingAt(project, pathOf(folder, name));
  },
};
