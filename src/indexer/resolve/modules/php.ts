import { namespace } from './namespace.js';
import { moduleAt, pathOf } from './paths.js';
import type { ModuleRule } from './rule.js';
import { bladeView, VIEW } from './views.js';

/** `require 'a.php'` or `require __DIR__ . '/a.php'`, with or without brackets and the outer quotes. */
const INCLUDED = /^file:\(?\s*(?:(?:__DIR__|dirname\(__FILE__\))\s*\.\s*)?['"]?([^'"$()]+)['"]?\s*\)?$/;

/** `use` names a class or a function in full. An include names a file. */
export const php: ModuleRule = {
  find(host, specifier, scope, meaning) {
    if (specifier.startsWith(VIEW)) return bladeView(host.project, scope.file, specifier.slice(VIEW.length));
    if (!specifier.startsWith('file:')) return namespace.find(host, specifier, scope, meaning);
    const path = INCLUDED.exec(specifier)?.[1];
    if (path?.startsWith(VIEW)) return bladeView(host.project, scope.file, path.slice(VIEW.length));
    return path ? moduleAt(host.project, pathOf(scope.file.folder || '.', path)) : undefined;
  },
};
