import { include } from './include.js';
import type { ModuleRule } from './rule.js';

/** Objective-C includes files as C does. The compiler gives each property `name` a variable `_name`. */
export const objc: ModuleRule = {
  ...include,
  ambient(host, name, _scope, meaning, user) {
    if (!name.startsWith('_') || meaning !== 'value' || user.id === 0) return undefined;
    const property = host.lookUp(user, name.slice(1), meaning);
    return property?.kind === 'named' ? property : undefined;
  },
};
