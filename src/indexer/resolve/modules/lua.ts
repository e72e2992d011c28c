import { externalPath } from '../values.js';
import type { ModuleRule } from './rule.js';
import { endingWith, globalFunction, onLoadPath } from './scripts.js';

export const lua: ModuleRule = {
  find(session, specifier, { file }) {
    const path = specifier.replaceAll('.', '/');
    const paths = [`${path}.lua`, `${path}/init.lua`];
    const roots = ['lua', 'src', 'lib', ''];
    // Inside `lua/a/`, `require "b"` is never `a/b.lua`.
    const top = /^(.*\/)?lua(?=\/)/.exec(file.path)?.[0] ?? file.folder;
    const elsewhere = path.includes('/') ? endingWith(session, file, `${path}.lua`) : undefined;
    return onLoadPath(session, top, roots, paths) ?? elsewhere ?? externalPath(specifier);
  },

  ambient(session, name, _scope, want) {
    return want === 'call' ? globalFunction(session, name) : undefined;
  },
};
