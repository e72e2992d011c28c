import type { Session } from '../session.js';
import { folderOf, type SourceFile } from '../source-file.js';
import { externalPath, firstOf, type Maybe, named } from '../values.js';
import { expand, readScriptConfig, type ScriptConfig } from './javascript-config.js';
import { foldersUpFrom, type ModuleRule, moduleAt, under } from './rule.js';

type Configs = Map<string, ScriptConfig>;

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.d.ts', '.mts', '.mjs', '.cts', '.cjs', '.vue'];
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|out|lib)(?:\/(?:esm|cjs|es|types|commonjs|src))?\//;

/** The module that a path means, whether it has no extension, its own, or that of its compiled form. */
function fileFor(session: Session, path: string): Maybe {
  const [, stem, flavour = ''] = /^(.*?)(?:\.d)?\.([cm]?)[jt]sx?$/.exec(path) ?? [];
  const written = stem === undefined ? [path] : [`${stem}.${flavour}ts`, `${stem}.tsx`, path, `${stem}.d.${flavour}ts`];
  return (
    moduleAt(session, ...written) ??
    firstOf(EXTENSIONS, (extension) => moduleAt(session, (stem ?? path) + extension)) ??
    firstOf(EXTENSIONS, (extension) => moduleAt(session, under(path, `index${extension}`)))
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
function packageEntry(session: Session, configs: Configs, folder: string, subpath: string): Maybe {
  const targets = expand(configs.get(under(folder, 'package.json'))?.entries, subpath);
  const sources = targets.map((target) => target.replace(BUILD_FOLDER, 'src/'));
  const usual = subpath.startsWith('#') ? [] : [under('src', subpath), subpath];
  return firstOf([...sources, ...targets, ...usual], (target) => fileFor(session, under(folder, target)));
}

/** A tsconfig file followed by those it extends, nearest first. */
function chainOf(configs: Configs, path: string, seen = new Set<string>()): [string, ScriptConfig][] {
  const found = [path, `${path}.json`, under(path, 'tsconfig.json')].find((candidate) => configs.has(candidate));
  const config = found === undefined || seen.has(found) ? undefined : configs.get(found);
  if (!config || found === undefined) return [];
  seen.add(found);
  const bases = (config.extends ?? []).toReversed().flatMap((base) => {
    const owner = base.startsWith('.') ? { folder: folderOf(found), subpath: base } : packageNamed(configs, base);
    return owner ? chainOf(configs, under(owner.folder, owner.subpath), seen) : [];
  });
  return [[found, config], ...bases];
}

/** Where `paths` and `baseUrl` send a specifier. */
function aliased(configs: Configs, file: SourceFile, specifier: string): string[] {
  const nearest = foldersUpFrom(file.folder)
    .flatMap((folder) => [
      under(folder, 'tsconfig.json'),
      under(folder, 'jsconfig.json'),
      under(folder, 'tsconfig.base.json'),
    ])
    .find((path) => configs.has(path));
  if (nearest === undefined) return [];
  const referenced = configs.get(nearest)?.references?.map((path) => under(folderOf(nearest), path)) ?? [];
  return [nearest, ...referenced].flatMap((path) => {
    const chain = chainOf(configs, path);
    const baseUrl = chain.find(([, config]) => config.baseUrl !== undefined)?.[1].baseUrl;
    const [holder = '', config] = chain.find(([, { paths }]) => paths) ?? [];
    const targets = expand(config?.paths, specifier).map((target) => under(baseUrl ?? folderOf(holder), target));
    return baseUrl === undefined ? targets : [...targets, under(baseUrl, specifier)];
  });
}

/** Finds modules as TypeScript, Node and bundlers do. */
export const javascript: ModuleRule = {
  configFiles: /^(package|[jt]sconfig(\..+)?)\.json$/,
  readConfig: readScriptConfig,

  /** CommonJS's `exports` and `module.exports` are the module itself. */
  ambient(session, name, { file }) {
    return name === 'exports' || name === 'module' ? named([session.entity(file, 0)]) : undefined;
  },

  submodule(_session, module, name) {
    return name === 'exports' ? named([module]) : undefined;
  },

  find(session, written, { file }) {
    const specifier = written.replace(/\?.*/, '');
    const configs = (): Configs => session.configs<ScriptConfig>('javascript');
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const path = under(file.folder, specifier);
      if (/\.(json|s?css|svg|png|wasm)$/.test(path) && !fileFor(session, path)) return externalPath('');
      return fileFor(session, path) ?? packageEntry(session, configs(), path, '.');
    }
    const home = foldersUpFrom(file.folder).find((folder) => configs().has(under(folder, 'package.json'))) ?? '';
    const owner = specifier.startsWith('#') ? { folder: home, subpath: specifier } : packageNamed(configs(), specifier);
    // Aliases that bundlers' templates set up in code, where they cannot be read.
    const [, alias, rest = ''] = /^([@~]|\$lib)(?:\/(.*))?$/.exec(specifier) ?? [];
    const customary = alias ? [under(home, alias === '$lib' ? 'src/lib' : 'src', rest), under(home, rest)] : [];
    return (
      firstOf([...aliased(configs(), file, specifier), ...customary], (path) => fileFor(session, path)) ??
      (owner && packageEntry(session, configs(), owner.folder, owner.subpath)) ??
      (alias ? undefined : externalPath(specifier))
    );
  },
};
