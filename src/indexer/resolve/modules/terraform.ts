import { externalPath } from '../symbols/values.js';
import { pathOf } from './paths.js';
import type { ModuleRule } from './rule.js';

/** A module is a folder. Any other source, and the first word of an address, is outside the project. */
export const terraform: ModuleRule = {
  find(_host, specifier, { file }) {
    return /^\.\.?(?:\/|$)/.test(specifier)
      ? { kind: 'namespace', path: `/${pathOf(file.folder, specifier)}` }
      : externalPath(specifier);
  },
};
