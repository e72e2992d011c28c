import { type Definition, isField } from '../../model/code.js';

/** For each line number, the position of the innermost definition that holds it, doc comment included. A field holds none. */
export function lineOwners(definitions: readonly Definition[]): Int32Array {
  const owners = new Int32Array((definitions[0]?.endLine ?? 0) + 1);
  // Containers come before their members, so members overwrite them.
  definitions.forEach((definition, position) => {
    const { docLine, startLine, endLine } = definition;
    if (!isField(definition)) owners.fill(position, Math.min(docLine, startLine), endLine + 1);
  });
  return owners;
}
