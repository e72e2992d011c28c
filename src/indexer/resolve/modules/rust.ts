import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { wordsOf } from '../../parse/links.js';
import { lookUp } from '../names.js';
import type { Session } from '../session.js';
import { type Entity, folderOf } from '../source-file.js';
import { externalPath, firstOf, type Maybe, named } from '../values.js';
import { walk } from './namespace.js';
import { type ModuleRule, moduleAt, under } from './rule.js';

interface Crate {
  name: string;
  root: string;
}

const OWNS_FOLDER = /(^|\/)(mod|lib|main)\.rs$/;

/** The module that a module is declared in, or undefined for a crate's root. */
function parentOf(session: Session, module: Entity): Entity | undefined {
  if (module.id !== 0) {
    let outer = session.parentOf(module);
    while (outer.symbol.kind !== 'module') outer = session.parentOf(outer);
    return outer;
  }
  const { path, folder } = module.file;
  if (/(^|\/)(lib|main)\.rs$/.test(path) || path === 'mod.rs') return undefined;
  const above = path.endsWith('/mod.rs') ? folderOf(folder) : folder;
  const found = moduleAt(
    session,
    under(above, 'mod.rs'),
    `${above}.rs`,
    under(above, 'lib.rs'),
    under(above, 'main.rs'),
  );
  return found?.kind === 'named' ? found.entities[0] : undefined;
}

function crateOf(session: Session, module: Entity): Entity {
  const parent = parentOf(session, module);
  return parent ? crateOf(session, parent) : module;
}

/** The file of `mod name;`. */
function declaredModule(session: Session, scope: Entity, name: string): Maybe {
  const inline: string[] = [];
  for (let module = scope; module.id !== 0; module = session.parentOf(module)) inline.unshift(module.symbol.name);
  const { path, folder } = scope.file;
  // A test, an example or a binary is a crate's root under any name.
  const homes = OWNS_FOLDER.test(path) ? [folder] : [path.slice(0, -'.rs'.length), folder];
  return firstOf(homes, (home) =>
    moduleAt(session, under(home, ...inline, `${name}.rs`), under(home, ...inline, name, 'mod.rs')),
  );
}

function crateNamed(session: Session, name: string): Maybe {
  const crate = [...session.configs<Crate>('rust').values()].find((candidate) => candidate.name === name);
  return crate && moduleAt(session, crate.root);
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
      return name ? { name, root: under(posix.dirname(path), lib?.path ?? 'src/lib.rs') } : undefined;
    } catch {
      return undefined;
    }
  },

  find(session, specifier, scope, want) {
    if (specifier.startsWith('mod ')) return declaredModule(session, scope, specifier.slice('mod '.length));
    const words = wordsOf(specifier).filter((word, at) => at === 0 || word !== 'self');
    let module: Entity | undefined = scope;
    let at = 0;
    for (; module && ['crate', 'self', 'super'].includes(words[at] ?? ''); at++) {
      if (words[at] !== 'self') module = words[at] === 'crate' ? crateOf(session, module) : parentOf(session, module);
    }
    if (at > 0) return module && walk(session, named([module]), words.slice(at), want);
    const [first = '', ...rest] = words;
    const start = lookUp(session, scope, first, 'type') ?? crateNamed(session, first) ?? externalPath(first);
    return walk(session, start, rest, want);
  },

  ambient(session, name, scope, want) {
    if (!name.endsWith('!')) return want === 'call' ? undefined : crateNamed(session, name);
    // A macro is in scope after its definition, whichever module of the crate that is in.
    const macros = session.filesIn('callable', 'rust', name).flatMap((file) => session.callablesIn(file, name));
    return named(macros.filter(({ file }) => crateOf(session, session.entity(file, 0)) === crateOf(session, scope)));
  },
};
