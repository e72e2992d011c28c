import type { Declaration, FileScopes } from './scopes.js';
import type { Node } from './syntax.js';

/** Gives the marks that add to a declaration, such as bases and returns, to the one they belong to. */
export function attach(file: FileScopes): void {
  const { marks } = file;
  for (const mark of [...marks.all('extends'), ...marks.all('implements')]) {
    const type = file.scopeAt(mark.start).closest(({ isOpen }) => isOpen);
    if (type) type.bases = [...(type.bases ?? []), mark];
  }
  const addExtra = (declaration: Declaration | undefined, value: Node | undefined): void => {
    if (!declaration || !value) return;
    declaration.extras ??= [];
    declaration.extras.push(value);
  };
  for (const mark of marks.all('return')) {
    addExtra(
      file.scopeAt(mark.start).closest(({ isFunction }) => isFunction),
      mark.part('value') ?? mark.node,
    );
  }
  const variableAt = (node: Node | undefined): Declaration | undefined => {
    const declaration = node && file.declarationOf(node);
    return declaration?.kind === 'variable' ? declaration : undefined;
  };
  for (const mark of marks.all('assignment')) {
    const variable = variableAt(mark.part('name'));
    // What is assigned to a name out of a pattern says nothing about the whole that was taken apart.
    if (!variable || variable.steps?.length) continue;
    if (!mark.is('element')) addExtra(variable, mark.part('value'));
    else if (!variable.items) variable.items = mark.parts('value');
  }
  for (const { ownerName, mark } of file.declarations) {
    const owner = ownerName ? variableAt(mark?.part('owner')) : undefined;
    if (owner?.parent?.isOpen) owner.extended = true;
  }
}
