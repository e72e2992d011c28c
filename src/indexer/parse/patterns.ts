import type { DestructuringStep } from './declaration.js';
import type { TaggedFile } from './scopes.js';
import { unquoted } from './source-text.js';
import type { SyntaxNode } from './syntax.js';

const MAX_DEPTH = 12;

export interface BoundName {
  node: SyntaxNode;
  steps: DestructuringStep[];
}

/** The names that a name or a destructuring pattern binds, each with the way to its part of the value. */
export function namesIn(file: TaggedFile, node: SyntaxNode, steps: DestructuringStep[] = [], depth = 0): BoundName[] {
  const tag = file.tags.on(node, 'pattern');
  if (!tag) {
    const role = file.tags.terms.get(node.id)?.role;
    const isName = role ? role === 'identifier' : node.namedChildCount === 0;
    return isName ? [{ node, steps }] : [];
  }
  if (depth > MAX_DEPTH) return [];
  const type = tag.part('type');
  const key = tag.part('key');
  const captured = tag.parts('inner');
  const items = captured.length > 0 ? captured : file.tags.childrenOf(node).filter(({ id }) => id !== type?.id);
  const stepTo = (position: number): DestructuringStep | undefined => {
    switch (tag.variant) {
      case 'tuple':
        return { op: 'at', position };
      case 'results':
        return items.length > 1 ? { op: 'result', position } : undefined;
      case 'member':
        return { op: 'member', name: unquoted(file.source.textOf(key ?? node)), node: key ?? node };
      case 'variant':
        return type && { op: 'payload', variant: type, position };
      case 'rest':
        return { op: 'unknown' };
      default:
        return type && { op: 'type', type };
    }
  };
  const stepsTo = (position: number): DestructuringStep[] => {
    const step = stepTo(position);
    return step ? [...steps, step] : steps;
  };
  if (tag.variant === 'member' && items.length === 0) return [{ node, steps: stepsTo(0) }];
  // Holes and placeholders may have no node, so commas are counted too.
  let commas = 0;
  return items.flatMap((item, at) => {
    const gap = file.source.text.slice(items[at - 1]?.endIndex ?? type?.endIndex ?? node.startIndex, item.startIndex);
    commas += gap.split(',').length - 1;
    return namesIn(file, item, stepsTo(Math.max(at, commas)), depth + 1);
  });
}
