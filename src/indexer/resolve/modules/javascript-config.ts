import { parse } from 'jsonc-parser';
import { MAX_PATH_BYTES } from '../../index/limits.js';
import { folderOf } from '../symbols/file-symbols.js';
import { pathOf } from './paths.js';

export interface AutoImports {
  /** The ends of the paths of the folders, or files, whose exports need no import. */
  folders: string[];
  /** Whether the files under `components` need none either. */
  components: boolean;
}

/** What a tsconfig.json, a package.json or a build tool's configuration says about imports. */
export interface ScriptConfig {
  extends?: string[];
  baseUrl?: string;
  paths?: Record<string, string[]>;
  references?: string[];

  name?: string;
  /** Subpath patterns (`.`, `./x/*`, `#x`) and the files they may lead to, under any condition. */
  entries?: Record<string, string[]>;
  autoImports?: AutoImports;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}

function listsIn(value: unknown): Record<string, string[]> | undefined {
  if (!value || typeof value !== 'object') return undefined;
  return Object.fromEntries(Object.entries(value).map(([pattern, targets]) => [pattern, stringsIn(targets)]));
}

/** `tools` are the names of the packages in use, and `code` is a configuration that may list more folders. */
function autoImportsOf(tools: string[], code = ''): AutoImports | undefined {
  const uses = (...names: string[]): boolean => names.some((name) => tools.includes(name));
  const components = uses('nuxt', 'unplugin-vue-components');
  if (!uses('nuxt', 'nitro', 'nitropack', 'unplugin-auto-import'))
    return components ? { folders: [], components } : undefined;
  const lists = code.match(/\bdirs: *\[[^\]]{0,2000}/g) ?? [];
  const listed = lists.flatMap((list) => list.match(/(?<=['"][.~@/]{0,9})\w[\w/-]*/g) ?? []);
  return {
    folders: ['composables', 'utils', 'stores', 'shared/types', ...listed.map((path) => path.replace(/\/$/, ''))],
    components,
  };
}

export function readScriptConfig(path: string, text: string): ScriptConfig | undefined {
  const tool = /(\w+)\.config\.m?[jt]s$/.exec(path)?.[1];
  if (tool) {
    const autoImports = autoImportsOf([tool, ...(text.match(/unplugin-[\w-]+/g) ?? [])], text);
    return autoImports && { autoImports };
  }
  const json = parse(text, [], { allowTrailingComma: true });
  if (!json || typeof json !== 'object') return undefined;
  if (!path.endsWith('package.json')) {
    const [baseUrl] = stringsIn(json.compilerOptions?.baseUrl);
    return {
      extends: stringsIn(json.extends),
      baseUrl: baseUrl === undefined ? undefined : pathOf(folderOf(path), baseUrl),
      paths: listsIn(json.compilerOptions?.paths),
      references: stringsIn(json.references),
    };
  }
  const hasSubpaths = Object.keys(listsIn(json.exports) ?? {}).some((key) => key.startsWith('.'));
  const entries = { ...listsIn(json.imports), ...listsIn(hasSubpaths ? json.exports : { '.': json.exports }) };
  entries['.'] = [
    ...stringsIn(json.source),
    ...(entries['.'] ?? []),
    ...stringsIn([json.module, json.main, json.types]),
  ];
  const autoImports = autoImportsOf(Object.keys({ ...json.dependencies, ...json.devDependencies }));
  return { name: stringsIn(json.name)[0], entries, autoImports };
}

/** The targets that patterns such as `@/*` give a specifier, the most specific pattern's first. */
export function expand(patterns: Record<string, string[]> | undefined, specifier: string): string[] {
  return Object.entries(patterns ?? {})
    .sort(([a], [b]) => Number(a.includes('*')) - Number(b.includes('*')) || b.indexOf('*') - a.indexOf('*'))
    .flatMap(([pattern, targets]) => {
      const [prefix = '', suffix] = pattern.split('*');
      if (suffix === undefined) return pattern === specifier ? targets : [];
      if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
      const matched = specifier.slice(prefix.length, specifier.length - suffix.length);
      // Many stars would multiply a long specifier into something far longer than any path.
      const fitting = targets.filter((target) => (target.split('*').length - 1) * matched.length <= MAX_PATH_BYTES);
      return fitting.map((target) => target.replaceAll('*', () => matched));
    });
}
