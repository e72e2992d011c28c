import { type NameMeaning, wordsOf } from '../../parse/links.js';
import { type CodeEntity, type FileSymbols, folderOf } from '../symbols/file-symbols.js';
import { externalPath, firstOf, type MaybeValue } from '../symbols/values.js';
import { followPath } from './namespace.js';
import { foldersUpFrom } from './paths.js';
import type { ModuleHost, ModuleRule, ProjectLookup } from './rule.js';

/** A `<Using>` item of a project file, which is a `global using` that the build writes. */
interface UsingItem {
  path: string;
  alias?: string;
}

interface GlobalUsings {
  /** The top levels of the files that have a `global using`. */
  modules: CodeEntity[];
  items: UsingItem[];
}

/** What a `using` names. It may start at any namespace around it, but never at another `using`. */
function find(host: ModuleHost, specifier: string, scope: CodeEntity, meaning: NameMeaning): MaybeValue {
  const words = wordsOf(specifier.replace(/^global::|<.*/gs, ''));
  const around = wordsOf(scope.file.namespaceOf(scope.id) ?? '');
  const starts = ['', ...around.map((_, at) => around.slice(0, around.length - at).join('.'))];
  return (
    firstOf(starts, (path) => followPath(host, { kind: 'namespace', path }, words, meaning)) ??
    externalPath(words.join('.'))
  );
}

/** The global usings of the project that a file is in. A file outside every project may be linked to any. */
function globalUsings(project: ProjectLookup, user: FileSymbols): GlobalUsings {
  const configs = [...project.configs<UsingItem[]>('csharp')];
  const projects = new Set(configs.filter(([path]) => path.endsWith('.csproj')).map(([path]) => folderOf(path)));
  const homeOf = (folder: string): string | undefined => foldersUpFrom(folder).find((above) => projects.has(above));
  const around = foldersUpFrom(user.folder);
  const home = homeOf(user.folder);
  const applies = (path: string): boolean =>
    path.endsWith('.csproj') ? folderOf(path) === home : around.includes(folderOf(path));
  return {
    modules: project
      .filesIn('sharesImports', user.grammar.family, '')
      .filter(({ folder }) => home === undefined || (homeOf(folder) ?? home) === home)
      .map((file) => project.entity(file, 0)),
    items: configs.flatMap(([path, items]) => (applies(path) ? items : [])),
  };
}

export const csharp: ModuleRule = {
  find,
  configFiles: /\.csproj$|^Directory\.Build\.(?:props|targets)$/,

  readConfig: (_path, text): UsingItem[] =>
    [...text.matchAll(/<!--[\s\S]*?(?:-->|$)|<Using\s[^<>]*/g)].flatMap(([element]) => {
      const [, path] = /^<Using[^<>]*?\sInclude="([^"]+)"/.exec(element) ?? [];
      return path ? [{ path, alias: /\sAlias="(\w+)"/.exec(element)?.[1] }] : [];
    }),

  ambient(host, name, scope, meaning) {
    const { project } = host;
    const { modules = [], items = [] } =
      project.once(scope.file, 'global usings', () => globalUsings(project, scope.file)) ?? {};
    const imports = (bound: string): CodeEntity[] =>
      modules.flatMap((module) => project.membersNamed(module, bound)).filter(({ symbol }) => symbol.exported);
    const throughItem = ({ path, alias }: UsingItem): MaybeValue => {
      if (alias) return alias === name ? find(host, path, scope, meaning) : undefined;
      const source = find(host, path, scope, 'type');
      const found = source?.kind === 'external' ? undefined : host.memberOf(source, name, meaning);
      return found?.kind === 'named' ? found : undefined;
    };
    return (
      firstOf(imports(name), ({ file, symbol }) => host.refer(file, symbol.value, meaning)) ??
      host.throughWildcards(imports('*'), name, meaning) ??
      firstOf(items, throughItem)
    );
  },
};
