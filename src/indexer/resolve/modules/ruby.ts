import { externalPath } from '../values.js';
import { namespace } from './namespace.js';
import { type ModuleRule, moduleAt, under } from './rule.js';
import { endingWith, onLoadPath } from './scripts.js';

/** `require` names a file and `::Name` a top-level constant. Constants are global, whatever is required. */
export const ruby: ModuleRule = {
  find(session, specifier, scope, want) {
    if (specifier.startsWith('::')) return namespace.find(session, specifier, scope, want);
    const { file } = scope;
    const path = specifier.endsWith('.rb') ? specifier : `${specifier}.rb`;
    if (path.startsWith('.')) return moduleAt(session, under(file.folder, path));
    // Another gem of the same repository; a single word is more often the standard library's.
    const elsewhere = path.includes('/') ? endingWith(session, file, `lib/${path}`) : undefined;
    return onLoadPath(session, file.folder, ['lib', 'test', 'spec'], [path]) ?? elsewhere ?? externalPath(specifier);
  },
};
