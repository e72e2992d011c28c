import type { FileScopes } from './scopes.js';
import { lastStartingBy, type SourceSpan } from './source-text.js';

/** Whether a condition such as `all(unix, not(feature = "a"))` holds, given which of its options do. */
function holds(condition: string, usual: RegExp): boolean {
  const groups: { operator: string; results: boolean[] }[] = [{ operator: '', results: [] }];
  for (const token of condition.match(/\w*\(|\)|\w+(?:\s*=\s*"[^"]*")?/g) ?? []) {
    if (token.endsWith('(')) groups.push({ operator: token, results: [] });
    else if (token !== ')') groups.at(-1)?.results.push(usual.test(token));
    else if (groups.length > 1) {
      const { operator, results } = groups.pop() as (typeof groups)[number];
      const isMet = operator === 'any(' ? results.includes(true) : !results.includes(false);
      groups.at(-1)?.results.push(isMet !== (operator === 'not('));
    }
  }
  return !groups[0]?.results.includes(false);
}

/** Flags the declarations in a span as left out of the usual build. */
export function flagWithin({ declarations }: FileScopes, span: SourceSpan): void {
  for (let at = lastStartingBy(declarations, span.end - 1, ({ start }) => start); at >= 0; at--) {
    const declaration = declarations[at];
    if (!declaration || declaration.start < span.start) break;
    declaration.conditional = true;
  }
}

/** Flags the declarations that a decorator such as `#[cfg(windows)]` keeps out of the usual build. */
export function flagConditional(file: FileScopes): void {
  const { grammar, tags, source } = file;
  if (!grammar.usualBuild) return;
  const usual = new RegExp(grammar.usualBuild);
  for (const decorator of tags.all('decorator')) {
    const condition = decorator.is('conditional') ? decorator.part('condition') : undefined;
    const parent = condition && !holds(source.textOf(condition), usual) ? decorator.node.parent : undefined;
    const item =
      parent && tags.childrenOf(parent).find((node) => node.startIndex >= decorator.end && !tags.on(node, 'decorator'));
    if (item) flagWithin(file, { start: item.startIndex, end: item.endIndex });
  }
}
