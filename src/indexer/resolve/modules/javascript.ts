import { kebabCase } from '../../../common/casing.js';
import { type FileSymbols, folderOf } from '../symbols/file-symbols.js';
import { externalPath, firstOf, type MaybeValue, named } from '../symbols/values.js';
import { autoComponent, autoImported } from './auto-imports.js';
import { expand, readScriptConfig, type ScriptConfig } from './javascript-config.js';
import { findForFramework, registered } from './javascript-frameworks.js';
import { foldersUpFrom, moduleAt, pathOf } from './paths.js';
import type { ModuleHost, ModuleRule, ProjectLookup } from './rule.js';

type Configs = Map<string, ScriptConfig>;

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.d.ts', '.mts', '.mjs', '.cts', '.cjs', '.vue'];
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|out|lib)(?:\/(?:esm|cjs|es|types|commonjs|src))?\//;

/** The module that a path means, whether it has no extension, its own, or that of its compiled form. */
function fileFor(project: ProjectLookup, path: string): MaybeValue {
  const [, stem, flavour = ''] = /^(.*?)(?:\.d)?\.([cm]?)[jt]sx?$/.exec(path) ?? [];
  const written = stem === undefined ? [path] : [`${stem}.${flavour}ts`, `${stem}.tsx`, path, `${stem}.d.${flavour}ts`];
  return (
    moduleAt(project, ...written) ??
    firstOf(EXTENSIONS, (extension) => moduleAt(project, (stem ?? path) + extension)) ??
    firstOf(EXTENSIONS, (extension) => moduleAt(project, pathOf(path, `index${extension}`)))
  );
}

function packageNamed(configs: Configs, specifier: string): { folder: string; subpath: string } | undefined {
  const name = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
  for (const [path, config] of configs) {
    const isSample = /(^|\/)(node_modules|fixtures?|__fixtures__|testdata)\//.test(path);
    if (config.name === name && !isSample)
      return { folder: folderOf(path), subpath: `.${specifier.slice(name.length)}` };
  }
  return undefined;
}

/** An entry of a package in the project. Where it points at build output, the sources are tried first. */
function packageEntry(project: ProjectLookup, configs: Configs, folder: string, subpath: string): MaybeValue {
  const targets = expand(configs.get(pathOf(folder, 'package.json'))?.entries, subpath);
  const sources = targets.map((target) => target.replace(BUILD_FOLDER, 'src/'));
  const usual = subpath.startsWith('#') ? [] : [pathOf('src', subpath), subpath];
  return firstOf([...sources, ...targets, ...usual], (target) => fileFor(project, pathOf(folder, target)));
}

/** A tsconfig file followed by those it extends, nearest first. */
function chainOf(configs: Configs, path: string, seen = new Set<string>()): [string, ScriptConfig][] {
  const found = [path, `${path}.json`, pathOf(path, 'tsconfig.json')].find((candidate) => configs.has(candidate));
  const config = found === undefined || seen.has(found) ? undefined : configs.get(found);
  if (!config || found === undefined) return [];
  seen.add(found);
  const bases = (config.extends ?? []).toReversed().flatMap((base) => {
    const owner = base.startsWith('.') ? { folder: folderOf(found), subpath: base } : packageNamed(configs, base);
    return owner ? chainOf(configs, pathOf(owner.folder, owner.subpath), seen) : [];
  });
  return [[found, config], ...bases];
}

/** Where `paths` and `baseUrl` send a specifier. */
function aliased(configs: Configs, file: FileSymbols, specifier: string): string[] {
  const nearest = foldersUpFrom(file.folder)
    .flatMap((folder) => [
      pathOf(folder, 'tsconfig.json'),
      pathOf(folder, 'jsconfig.json'),
      pathOf(folder, 'tsconfig.base.json'),
    ])
    .find((path) => configs.has(path));
  if (nearest === undefined) return [];
  const referenced = configs.get(nearest)?.references?.map((path) => pathOf(folderOf(nearest), path)) ?? [];
  return [nearest, ...referenced].flatMap((path) => {
    const chain = chainOf(configs, path);
    const baseUrl = chain.find(([, config]) => config.baseUrl !== undefined)?.[1].baseUrl;
    const [holder = '', config] = chain.find(([, { paths }]) => paths) ?? [];
    const targets = expand(config?.paths, specifier).map((target) => pathOf(baseUrl ?? folderOf(holder), target));
    return baseUrl === undefined ? targets : [...targets, pathOf(baseUrl, specifier)];
  });
}

/** A Vue component that the application registers, under either spelling of its name, or that the build imports. */
function unimportedComponent(host: ModuleHost, file: FileSymbols, name: string): MaybeValue {
  return (
    firstOf([name, kebabCase(name)], (spelling) => registered(host, file, `${spelling} component`)) ??
    autoComponent(host.project, file, name)
  );
}

/** Finds modules as TypeScript, Node and bundlers do. */
export const javascript: ModuleRule = {
  configFiles: /^(package|[jt]sconfig(\..+)?)\.json$|^(nuxt|nitro|vite)\.config\.m?[jt]s$/,
  readConfig: readScriptConfig,

  ambient(host, name, module, meaning) {
    const { file } = module;
    // CommonJS's `exports` and `module.exports` are the module itself.
    if (name === 'exports' || name === 'module') return named([host.project.entity(file, 0)]);
    // In Svelte, `$count` is the value of the store `count`.
    if (file.grammar.template === 'svelte' && /^\$\w/.test(name) && meaning === 'value')
      return host.lookUp(module, name.slice(1), meaning);
    const isTag = file.grammar.template === 'vue' && /^[A-Z]/.test(name) && meaning === 'call';
    return (isTag ? unimportedComponent(host, file, name) : undefined) ?? autoImported(host, file, name, meaning);
  },

  submodule(_session, module, name) {
    return name === 'exports' ? named([module]) : undefined;
  },

  find(host, written, module) {
    const special = findForFramework(host, written, module);
    if (special) return special.value;
    const [{ project }, { file }] = [host, module];
    const specifier = written.replace(/\?.*/, '');
    const configs = (): Configs => project.configs<ScriptConfig>('javascript');
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const path = pathOf(file.folder, specifier);
      if (/\.(json|s?css|svg|png|wasm)$/.test(path) && !fileFor(project, path)) return externalPath('');
      return fileFor(project, path) ?? packageEntry(project, configs(), path, '.');
    }
    const home = foldersUpFrom(file.folder).find((folder) => configs().has(pathOf(folder, 'package.json'))) ?? '';
    const owner = specifier.startsWith('#') ? { folder: home, subpath: specifier } : packageNamed(configs(), specifier);
    // Aliases that bundlers' templates set up in code, where they cannot be read.
    const [, alias, rest = ''] = /^(@@?|~~?|\$lib)(?:\/(.*))?$/.exec(specifier) ?? [];
    const customary = alias
      ? (alias === '$lib' ? ['src/lib'] : ['src', '', 'app']).map((folder) => pathOf(home, folder, rest))
      : [];
    return (
      firstOf([...aliased(configs(), file, specifier), ...customary], (path) => fileFor(project, path)) ??
      (owner && packageEntry(project, configs(), owner.folder, owner.subpath)) ??
      (alias ? undefined : externalPath(specifier))
    );
  },
};
