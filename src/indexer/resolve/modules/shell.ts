import { doubted, externalPath, firstOf } from '../values.js';
import { type ModuleRule, moduleAt, under } from './rule.js';
import { endingWith, globalFunction, onLoadPath } from './scripts.js';

/** A path's last expansion and all before it. */
const COMPUTED_START = /^.*(?:[)}`]|\$\w+)/s;
const OWN_FOLDER =
  /^(?:\$\(dirname (?:-- )?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%\/\*\}|\$\{?BATS_TEST_DIRNAME\}?)$/;

/** `source`, and the `load` of Bats. Where a path starts with a variable, its fixed end has to tell. */
export const shell: ModuleRule = {
  find(session, specifier, { file }) {
    const written = specifier.replace(/["']/g, '');
    const start = COMPUTED_START.exec(written)?.[0] ?? '';
    const rest = written.slice(start.length);
    if (start ? !rest.startsWith('/') : /^[/~]/.test(rest)) return externalPath(written);
    const path = rest.replace(/^\//, '');
    const paths = [`${path}.bash`, path];
    const isFromOwnFolder = !start || OWN_FOLDER.test(start);
    return (
      (isFromOwnFolder ? moduleAt(session, ...paths.map((each) => under(file.folder, each))) : undefined) ??
      doubted(onLoadPath(session, file.folder, [''], paths)) ??
      firstOf(paths, (each) => endingWith(session, file, each.replace(/^(\.\.?\/)+/, ''))) ??
      externalPath(written)
    );
  },

  ambient(session, name, _scope, want) {
    return want === 'call' ? globalFunction(session, name) : undefined;
  },
};
