import { posix } from 'node:path';
import { follow } from '../evaluate.js';
import type { Session } from '../session.js';
import { folderOf } from '../source-file.js';
import { externalPath, firstOf, type Maybe } from '../values.js';
import { foldersUpFrom, type ModuleRule, under } from './rule.js';

interface GoModule {
  path: string;
  /** Module paths that `replace` points at folders. */
  replaced: [module: string, folder: string][];
}

function packageIn(session: Session, folder: string): Maybe {
  return session.holds('namespace', `/${folder}`) ? { kind: 'namespace', path: `/${folder}` } : undefined;
}

/** A package is a folder, found through the module paths of go.mod files. */
export const go: ModuleRule = {
  configFiles: /^go\.mod$/,

  readConfig(_path, text): GoModule | undefined {
    const path = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
    const replaced = [...text.matchAll(/(\S+)(?: v\S+)? => (\.\S*)/g)].map(
      ([, module = '', folder = '']): [string, string] => [module, folder],
    );
    return path ? { path, replaced } : undefined;
  },

  find(session, specifier, { file }) {
    const modules = session.configs<GoModule>('go');
    const home = foldersUpFrom(file.folder).find((folder) => modules.has(under(folder, 'go.mod')));
    const roots = [...modules].flatMap(([path, module]) =>
      [[module.path, '.'], ...module.replaced].map(([prefix = '', folder = '']) => ({
        prefix,
        folder: under(folderOf(path), folder),
      })),
    );
    const folders = roots
      .filter(({ prefix }) => specifier === prefix || specifier.startsWith(`${prefix}/`))
      .sort((a, b) => b.prefix.length - a.prefix.length || Number(b.folder === home) - Number(a.folder === home))
      .map(({ prefix, folder }) => under(folder, specifier.slice(prefix.length + 1)));
    if (specifier.startsWith('.')) folders.push(under(file.folder, specifier));
    // The standard library's own packages are imported without its module's name.
    for (const { prefix, folder } of roots) if (prefix === 'std') folders.push(under(folder, specifier));
    if (home !== undefined) folders.push(under(home, 'vendor', specifier));
    // Without a go.mod, as when a folder inside a module is indexed, the end of a path with a host name must do.
    else if (/^[^/]+\./.test(specifier))
      folders.push(
        ...specifier
          .split('/')
          .map((_, at, words) => words.slice(at).join('/'))
          .slice(2),
      );
    return firstOf(folders, (folder) => packageIn(session, folder)) ?? externalPath(posix.basename(specifier));
  },

  /** An imported package whose name is not its folder's. */
  ambient(session, name, scope) {
    const imports = (scope.symbol.members ?? [])
      .map((id) => scope.file.entity(id))
      .filter((entity) => entity?.symbol.kind === 'import');
    return firstOf(scope.file === session.file ? imports : [], (entity) => {
      const imported = entity && follow(session, entity, 'value');
      return imported?.kind === 'namespace' && session.holds('packageName', name, imported.path) ? imported : undefined;
    });
  },
};
