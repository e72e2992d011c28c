import type { SourceFile } from '../source-file.js';
import { elixir } from './elixir.js';
import { go } from './go.js';
import { include } from './include.js';
import { javascript } from './javascript.js';
import { kotlin } from './kotlin.js';
import { lua } from './lua.js';
import { namespace } from './namespace.js';
import { php } from './php.js';
import { python } from './python.js';
import { relative } from './relative.js';
import { ruby } from './ruby.js';
import type { ModuleRule } from './rule.js';
import { rust } from './rust.js';
import { shell } from './shell.js';
import { zig } from './zig.js';

/** By the name that a manifest gives in `modules`. */
export const MODULE_RULES: Record<string, ModuleRule> = {
  elixir,
  go,
  include,
  javascript,
  kotlin,
  lua,
  namespace,
  php,
  python,
  relative,
  ruby,
  rust,
  shell,
  zig,
};

export function ruleFor(file: SourceFile): ModuleRule {
  return MODULE_RULES[file.grammar.modules ?? 'namespace'] ?? namespace;
}
