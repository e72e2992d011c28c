import type { FileInput } from './scopes.js';
import type { Node } from './syntax.js';
import { DECLARING_ROLES } from './vocabulary.js';

const MAX_DEPTH = 16;

/** Finds the name, and any owner, inside each declarator such as `*Shape::make(int)`. */
export function readDeclarators({ marks }: FileInput): void {
  for (const mark of DECLARING_ROLES.flatMap((role) => marks.all(role))) {
    if (!mark.is('declarator')) continue;
    let node: Node | undefined = mark.part('name') ?? mark.node;
    for (let depth = 0; node && depth < MAX_DEPTH && marks.terms.get(node.id)?.role === 'same'; depth++)
      node = marks.terms.get(node.id)?.partsOrChildren('inner')[0];
    let term = node && marks.terms.get(node.id);
    if (term?.role === 'generic') term = marks.terms.get(term.part('type')?.id ?? -1);
    const name = term?.role === 'member' ? term.part('name') : term?.role === 'identifier' ? term.node : undefined;
    const owner = term?.role === 'member' ? term.part('receiver') : undefined;
    mark.replace('name', name);
    if (owner) mark.replace('owner', owner);
  }
}
