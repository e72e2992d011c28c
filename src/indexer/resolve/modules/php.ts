import { namespace } from './namespace.js';
import { type ModuleRule, moduleAt, under } from './rule.js';

/** `require 'a.php'` or `require __DIR__ . '/a.php'`, with or without brackets and the outer quotes. */
const INCLUDED = /^file:\(?\s*(?:(?:__DIR__|dirname\(__FILE__\))\s*\.\s*)?['"]?([^'"$()]+)['"]?\s*\)?$/;

/** `use` names a class or a function in full. An include names a file. */
export const php: ModuleRule = {
  find(session, specifier, scope, want) {
    if (!specifier.startsWith('file:')) return namespace.find(session, specifier, scope, want);
    const path = INCLUDED.exec(specifier)?.[1];
    return path ? moduleAt(session, under(scope.file.folder || '.', path)) : undefined;
  },
};
