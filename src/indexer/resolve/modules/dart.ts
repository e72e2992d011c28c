import { folderOf } from '../symbols/file-symbols.js';
import { entityOf, externalPath, firstOf } from '../symbols/values.js';
import { foldersUpFrom, moduleAt, pathOf } from './paths.js';
import type { ModuleRule } from './rule.js';

/** An import names a file, by a relative path or through the `lib` of a package. */
export const dart: ModuleRule = {
  configFiles: /^pubspec\.yaml$/,
  readConfig: (_path, text) => /^name: *['"]?(\w+)/m.exec(text)?.[1],

  find({ project }, written, { file }) {
    // A conditional import names its default first.
    const specifier = written.split(/['"]/)[0] ?? written;
    if (!specifier.includes(':')) return moduleAt(project, pathOf(file.folder, specifier));
    const [, name, path = ''] = /^package:(\w+)\/(.+)/.exec(specifier) ?? [];
    const homes = [...project.configs<string>('dart')].flatMap(([at, each]) => (each === name ? folderOf(at) : []));
    const home = foldersUpFrom(file.folder).find((folder) => homes.includes(folder)) ?? homes[0];
    return home === undefined ? externalPath(specifier) : moduleAt(project, pathOf(home, 'lib', path));
  },

  /** A part sees all that its library declares and imports. */
  ambient(host, name, module, meaning) {
    const { project } = host;
    const whole = firstOf(project.membersNamed(module, 'part of'), ({ file, symbol }) =>
      host.refer(file, symbol.value),
    );
    const library = entityOf(whole);
    if (library && project.membersNamed(library, 'part of').length === 0) return host.lookUp(library, name, meaning);
    // A file that exports a package from outside may hold any name, so it must not hide the imports after it.
    return firstOf(name.startsWith('_') ? [] : project.membersNamed(module, 'all of'), (imported) => {
      const found = host.throughWildcards([imported], name, meaning);
      return found?.kind === 'named' ? found : undefined;
    });
  },
};
