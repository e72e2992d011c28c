import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { wordsOf } from '../../parse/links.js';
import { type CodeEntity, folderOf } from '../symbols/file-symbols.js';
import { entityOf, externalPath, firstOf, type MaybeValue, named } from '../symbols/values.js';
import { followPath } from './namespace.js';
import { moduleAt, pathOf } from './paths.js';
import type { ModuleRule, ProjectLookup } from './rule.js';

interface Crate {
  name: string;
  root: string;
}

const OWNS_FOLDER = /(^|\/)(mod|lib|main)\.rs$/;

/** The module that a module is declared in, or undefined for a crate's root. */
function parentOf(project: ProjectLookup, module: CodeEntity): CodeEntity | undefined {
  if (module.id !== 0) {
    let outer = project.parentOf(module);
    while (outer.symbol.kind !== 'module') outer = project.parentOf(outer);
    return outer;
  }
  const { path, folder } = module.file;
  if (/(^|\/)(lib|main)\.rs$/.test(path) || path === 'mod.rs') return undefined;
  const above = path.endsWith('/mod.rs') ? folderOf(folder) : folder;
  const found = moduleAt(
    project,
    pathOf(above, 'mod.rs'),
    `${above}.rs`,
    pathOf(above, 'lib.rs'),
    pathOf(above, 'main.rs'),
  );
  return entityOf(found);
}

function crateOf(project: ProjectLookup, module: CodeEntity): CodeEntity {
  const parent = parentOf(project, module);
  return parent ? crateOf(project, parent) : module;
}

/** The file of `mod name;`. With a `#[path]`, the specifier is that path and then the name. */
function declaredModule(project: ProjectLookup, scope: CodeEntity, specifier: string): MaybeValue {
  const [name = '', aliasOfPath] = specifier.split('::');
  const inline: string[] = [];
  for (let module = scope; module.id !== 0; module = project.parentOf(module)) inline.unshift(module.symbol.name);
  const { path, folder } = scope.file;
  if (aliasOfPath) return moduleAt(project, pathOf(folder, ...inline, name));
  // A test, an example or a binary is a crate's root under any name.
  const homes = OWNS_FOLDER.test(path) ? [folder] : [path.slice(0, -'.rs'.length), folder];
  return firstOf(homes, (home) =>
    moduleAt(project, pathOf(home, ...inline, `${name}.rs`), pathOf(home, ...inline, name, 'mod.rs')),
  );
}

function crateNamed(project: ProjectLookup, name: string): MaybeValue {
  const crate = [...project.configs<Crate>('rust').values()].find((candidate) => candidate.name === name);
  return crate && moduleAt(project, crate.root);
}

export const rust: ModuleRule = {
  configFiles: /^Cargo\.toml$/,

  readConfig(path, text): Crate | undefined {
    try {
      const { package: own, lib } = parse(text) as {
        package?: { name?: string };
        lib?: { name?: string; path?: string };
      };
      const name = (lib?.name ?? own?.name)?.replaceAll('-', '_');
      return name ? { name, root: pathOf(posix.dirname(path), lib?.path ?? 'src/lib.rs') } : undefined;
    } catch {
      return undefined;
    }
  },

  find(host, specifier, scope, meaning) {
    if (specifier.startsWith('mod ')) return declaredModule(host.project, scope, specifier.slice('mod '.length));
    const words = wordsOf(specifier).filter((word, at) => at === 0 || word !== 'self');
    let module: CodeEntity | undefined = scope;
    let at = 0;
    for (; module && ['crate', 'self', 'super'].includes(words[at] ?? ''); at++) {
      if (words[at] !== 'self')
        module = words[at] === 'crate' ? crateOf(host.project, module) : parentOf(host.project, module);
    }
    if (at > 0) return module && followPath(host, named([module]), words.slice(at), meaning);
    const [first = '', ...rest] = words;
    const start = host.lookUp(scope, first, 'type') ?? crateNamed(host.project, first) ?? externalPath(first);
    return followPath(host, start, rest, meaning);
  },

  declarationsOf(project, file) {
    const parent = parentOf(project, project.entity(file, 0));
    const name = posix.basename(file.path.replace(/(?:\/mod)?\.rs$/, ''));
    return parent ? project.membersNamed(parent, name).filter(({ symbol }) => symbol.kind === 'import') : [];
  },

  ambient({ project }, name, scope, meaning) {
    if (!name.endsWith('!')) return meaning === 'call' ? undefined : crateNamed(project, name);
    // A macro is in scope after its definition, whichever module of the crate that is in.
    const macros = project.callablesNamed(name, 'rust');
    return named(macros.filter(({ file }) => crateOf(project, project.entity(file, 0)) === crateOf(project, scope)));
  },
};
