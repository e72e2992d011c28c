import type { SourceFile } from '../source-file.js';
import { go } from './go.js';
import { javascript } from './javascript.js';
import { namespace } from './namespace.js';
import { python } from './python.js';
import type { ModuleRule } from './rule.js';
import { rust } from './rust.js';

/** By the name that a manifest gives in `modules`. */
export const MODULE_RULES: Record<string, ModuleRule> = {
  go,
  javascript,
  namespace,
  python,
  rust,
};

export function ruleFor(file: SourceFile): ModuleRule {
  return MODULE_RULES[file.grammar.modules ?? 'namespace'] ?? namespace;
}
