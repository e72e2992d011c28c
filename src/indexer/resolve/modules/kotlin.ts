import { externalPath } from '../values.js';
import { namespace } from './namespace.js';
import type { ModuleRule } from './rule.js';

/** A bare name in a lambda may be a member of a receiver that is not written, but only if the project defines it. */
export const kotlin: ModuleRule = {
  find: namespace.find,
  ambient: (session, name) => (session.holds('definedName', name) ? undefined : externalPath(name)),
};
