import { posix } from 'node:path';
import { folderOf } from '../source-file.js';
import { doubted, externalPath, firstOf } from '../values.js';
import { type ModuleRule, moduleAt, under } from './rule.js';

interface Root {
  name: string;
  path: string;
  /** The build script gives it this name. Otherwise it is named after its file. */
  isNamed: boolean;
}

const ROOT = /(?:addModule\(\s*"([^"]+)",\s*\.\{[^{}]{0,400}?)?\.root_source_file\s*=\s*\w+\.path\("([^"]+)"\)/g;

/** `@import` takes a relative path, or the name of a module that build.zig sets up. */
export const zig: ModuleRule = {
  find(session, specifier, { file }) {
    if (specifier.endsWith('.zig')) return moduleAt(session, under(file.folder, specifier));
    if (['std', 'builtin', 'root'].includes(specifier)) return externalPath(specifier);
    const roots = [...session.configs<Root[]>('zig').values()].flat();
    const fitting = roots.filter(({ name, path }) => name === specifier && path !== file.path);
    const isCertain = fitting.some(({ isNamed }) => isNamed) && new Set(fitting.map(({ path }) => path)).size === 1;
    return (
      doubted(
        firstOf(fitting, ({ path }) => moduleAt(session, path)),
        !isCertain,
      ) ?? externalPath(specifier)
    );
  },

  configFiles: /^build\.zig$/,

  readConfig(path, text): Root[] {
    return [...text.matchAll(ROOT)].map(([, name, root = '']) => ({
      name: name ?? posix.basename(root, '.zig'),
      path: under(folderOf(path), root),
      isNamed: !!name,
    }));
  },
};
