import type { FileSymbols } from '../symbols/file-symbols.js';
import { csharp } from './csharp.js';
import { dart } from './dart.js';
import { elixir } from './elixir.js';
import { go } from './go.js';
import { include } from './include.js';
import { javascript } from './javascript.js';
import { lua } from './lua.js';
import { kotlin, namespace, relative } from './namespace.js';
import { objc } from './objc.js';
import { php } from './php.js';
import { python } from './python.js';
import { razor } from './razor.js';
import { ruby } from './ruby.js';
import type { ModuleRule } from './rule.js';
import { rust } from './rust.js';
import { shell } from './shell.js';
import { terraform } from './terraform.js';
import { zig } from './zig.js';

/** By the name that a manifest gives in `modules`. */
export const MODULE_RULES: Record<string, ModuleRule> = {
  csharp,
  dart,
  elixir,
  go,
  include,
  javascript,
  kotlin,
  lua,
  namespace,
  objc,
  php,
  python,
  razor,
  relative,
  ruby,
  rust,
  shell,
  terraform,
  zig,
};

export function ruleFor(file: FileSymbols): ModuleRule {
  return MODULE_RULES[file.grammar.modules ?? 'namespace'] ?? namespace;
}
