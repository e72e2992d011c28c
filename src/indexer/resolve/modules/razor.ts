import { posix } from 'node:path';
import type { NameMeaning } from '../../parse/links.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import { doubted, external, firstOf, instance, type MaybeValue, named } from '../symbols/values.js';
import { csharp } from './csharp.js';
import { foldersUpFrom, nearestTo, pathOf } from './paths.js';
import type { ModuleHost, ModuleRule, ProjectLookup } from './rule.js';

/** What a view inherits, by the types that projects write extension methods for. */
const INHERITED = new Map([
  ['Html', 'IHtmlHelper'],
  ['Url', 'IUrlHelper'],
  ['User', 'ClaimsPrincipal'],
  ['Context', 'HttpContext'],
  ['ViewData', 'ViewDataDictionary'],
]);

function symbolsIn(project: ProjectLookup, file: FileSymbols | undefined, kinds: string[]): CodeEntity[] {
  if (!file) return [];
  return file.surface.symbols.flatMap(({ kind }, id) => (kinds.includes(kind) ? project.entity(file, id) : []));
}

/** The class that is named after its file. */
function classOf(project: ProjectLookup, file: FileSymbols | undefined): CodeEntity | undefined {
  const name = posix.basename(file?.path ?? '').split('.')[0] ?? '';
  return symbolsIn(project, file, ['module']).flatMap((scope) => project.membersNamed(scope, name))[0];
}

/** The classes and namespaces that hold the directives which apply to a file: its own, then those of the folders above. */
function directivesFor(project: ProjectLookup, file: FileSymbols): CodeEntity[] {
  const name = file.path.endsWith('.razor') ? '_Imports.razor' : '_ViewImports.cshtml';
  const files = [file, ...foldersUpFrom(file.folder).map((folder) => project.fileAt(pathOf(folder, name)))];
  return files.flatMap((each) => symbolsIn(project, each, ['module', 'class']));
}

/** A name that the file gets from its code-behind, its base class or the directives of the folders above it. */
function inherited(host: ModuleHost, file: FileSymbols, name: string, meaning: NameMeaning): MaybeValue {
  const { project } = host;
  const behind = project.fileAt(`${file.path}.cs`);
  const partial = classOf(project, behind);
  const scopes = directivesFor(project, file);
  const declared = (scope: CodeEntity): MaybeValue =>
    named(project.membersNamed(scope, name).filter(({ symbol }) => symbol.kind === 'variable'));
  const inBase = (scope: CodeEntity): MaybeValue =>
    firstOf(project.membersNamed(scope, 'Inherited'), (base) =>
      host.memberOf(host.refer(base.file, base.symbol.value, 'type'), name, meaning),
    );
  const inProject = (value: MaybeValue): MaybeValue => (value?.kind === 'external' ? undefined : value);
  return (
    inProject(partial && host.memberOf(instance(partial), name, meaning)) ??
    firstOf(scopes, (scope) => (meaning === 'type' ? undefined : (declared(scope) ?? inProject(inBase(scope))))) ??
    firstOf(scopes, (scope) => host.throughWildcards(project.membersNamed(scope, '*'), name, meaning)) ??
    firstOf(symbolsIn(project, behind, ['module']), (scope) =>
      host.namespaceMember(scope.file.namespaceOf(scope.id) ?? '', name, meaning),
    )
  );
}

/** A name in the namespace that the file's folders most likely give it, or in one around that. */
function besideFile(host: ModuleHost, file: FileSymbols, name: string, meaning: NameMeaning): MaybeValue {
  const namespaces = foldersUpFrom(file.folder).flatMap((folder) => {
    const words = [host.project.rootName, ...folder.split('/')].filter(Boolean);
    return words.map((_, at) => words.slice(at).join('.'));
  });
  return doubted(firstOf(namespaces, (path) => host.namespaceMember(path, name, meaning)));
}

/** Razor views and components, whose namespaces and imports are mostly written in other files. */
export const razor: ModuleRule = {
  find: csharp.find,

  ambient(host, name, scope, meaning, user) {
    const [{ project }, { file }] = [host, scope];
    const component = meaning === 'type' && nearestTo(file, project.filesIn('fileName', '', `${name}.razor`));
    const type = component ? classOf(project, component) : undefined;
    const found = type
      ? named([type])
      : (inherited(host, file, name, meaning) ??
        csharp.ambient?.(host, name, scope, meaning, user) ??
        besideFile(host, file, name, meaning));
    return found ?? (meaning === 'value' && INHERITED.has(name) ? external(INHERITED.get(name)) : undefined);
  },
};
