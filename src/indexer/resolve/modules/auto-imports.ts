// Names that Nuxt, Nitro and the unplugin packages import for a file when they build it.

import { posix } from 'node:path';
import { pascalCase } from '../../../common/casing.js';
import type { NameMeaning } from '../../parse/links.js';
import { type FileSymbols, folderOf } from '../symbols/file-symbols.js';
import { doubted, type MaybeValue, named } from '../symbols/values.js';
import type { AutoImports, ScriptConfig } from './javascript-config.js';
import { foldersUpFrom, nearestTo } from './paths.js';
import type { ModuleHost, ProjectLookup } from './rule.js';

/** What the configuration files of the nearest folder that has any say, with that folder. */
function settingsFor(project: ProjectLookup, file: FileSymbols): (AutoImports & { home: string }) | undefined {
  return project.once(file, 'auto-imports', () => {
    const all = [...project.configs<ScriptConfig>('javascript')].filter(([, { autoImports }]) => autoImports);
    const home = foldersUpFrom(file.folder).find((folder) => all.some(([path]) => folderOf(path) === folder));
    if (home === undefined) return undefined;
    const own = all.flatMap(([path, { autoImports }]) => (autoImports && folderOf(path) === home ? autoImports : []));
    return {
      home,
      folders: own.flatMap(({ folders }) => folders),
      components: own.some(({ components }) => components),
    };
  });
}

/** The app and its server each have their own `utils`, and share only what is in `shared`. */
function isOnSameSide(a: FileSymbols, b: FileSymbols): boolean {
  const isServer = ({ path }: FileSymbols): boolean => /(?:^|\/)server\//.test(path);
  return isServer(a) === isServer(b) || /(?:^|\/)shared\//.test(b.path);
}

function isUnder(home: string, { path }: FileSymbols): boolean {
  return !home || path.startsWith(`${home}/`);
}

/** An export of one of the folders that are scanned. A default export goes by the name of its file. */
export function autoImported(host: ModuleHost, from: FileSymbols, name: string, meaning: NameMeaning): MaybeValue {
  const { project } = host;
  const settings = settingsFor(project, from);
  if (!settings) return undefined;
  const isScanned = (file: FileSymbols): boolean =>
    isUnder(settings.home, file) &&
    isOnSameSide(from, file) &&
    settings.folders.some((folder) => new RegExp(`(?:^|/)${folder}[/.]`).test(file.path));
  const exporting = [...project.globals('', name), ...project.callablesNamed(name)].filter(
    ({ symbol }) => symbol.exported,
  );
  const namedAfter = ['ts', 'js'].flatMap((ending) => project.filesIn('fileName', '', `${name}.${ending}`));
  const file = nearestTo(from, [...exporting.map((entity) => entity.file), ...namedAfter].filter(isScanned));
  const module = file && named([project.entity(file, 0)]);
  return doubted(host.memberOf(module, name, meaning) ?? host.memberOf(module, 'default', meaning));
}

function wordsIn(name: string): string[] {
  return pascalCase(name.replaceAll('_', '-')).match(/[A-Z]+(?![a-z])\d*|[A-Z][a-z\d]*/g) ?? [];
}

/** Nuxt puts the folders before a component's name, less those that the name starts with. */
function nuxtName(path: string): string {
  const [, folders = '', stem = ''] = /(?:^|\/)components\/(.*\/)?([^/.]+)[^/]*$/.exec(path) ?? [];
  const prefix = folders.split('/').flatMap(wordsIn);
  const own = stem === 'index' ? [] : wordsIn(stem);
  const repeated = prefix.findIndex((_, at) => prefix.slice(at).every((word, next) => word === own[next]));
  return [...prefix.slice(0, repeated < 0 ? undefined : repeated), ...own].join('');
}

/** The file under `components` that a tag stands for. */
export function autoComponent(project: ProjectLookup, from: FileSymbols, tag: string): MaybeValue {
  const settings = settingsFor(project, from);
  if (!settings?.components) return undefined;
  const name = tag.replace(/^Lazy(?=[A-Z])/, '');
  const words = wordsIn(name);
  const stems = words.flatMap((_, at) => [words.slice(at).join(''), words.slice(at).join('-').toLowerCase()]);
  const files = stems
    .flatMap((stem) => [
      ...['.vue', '.client.vue', '.server.vue', '.global.vue'].flatMap((ending) =>
        project.filesIn('fileName', '', stem + ending),
      ),
      ...project.filesIn('folderAndFile', stem, 'index.vue'),
    ])
    .filter((file) => isUnder(settings.home, file) && /(?:^|\/)components\//.test(file.path));
  const file =
    files.find(({ path }) => nuxtName(path) === name) ??
    files.find(
      ({ path }) => pascalCase(posix.basename(path.replace(/\/index\.vue$/, '')).split('.')[0] ?? '') === name,
    );
  return file && doubted(named([project.entity(file, 0)]));
}
