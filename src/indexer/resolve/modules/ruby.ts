import { externalPath } from '../symbols/values.js';
import { endingWith, onLoadPath } from './load-paths.js';
import { namespace } from './namespace.js';
import { moduleAt, pathOf } from './paths.js';
import type { ModuleRule } from './rule.js';
import { erbView, VIEW, viewHelper } from './views.js';

/** `require` names a file and `::Name` a top-level constant. Constants are global, whatever is required. */
export const ruby: ModuleRule = {
  ambient(host, name, { file }, meaning) {
    return file.grammar.template && meaning === 'call' ? viewHelper(host, file, name) : undefined;
  },

  find(host, specifier, scope, meaning) {
    if (specifier.startsWith('::')) return namespace.find(host, specifier, scope, meaning);
    const { file } = scope;
    if (specifier.startsWith(VIEW)) return erbView(host.project, file, specifier.slice(VIEW.length));
    const path = specifier.endsWith('.rb') ? specifier : `${specifier}.rb`;
    if (path.startsWith('.')) return moduleAt(host.project, pathOf(file.folder, path));
    // Another gem of the same repository; a single word is more often the standard library's.
    const elsewhere = path.includes('/') ? endingWith(host.project, file, `lib/${path}`) : undefined;
    return (
      onLoadPath(host.project, file.folder, ['lib', 'test', 'spec'], [path]) ?? elsewhere ?? externalPath(specifier)
    );
  },
};
