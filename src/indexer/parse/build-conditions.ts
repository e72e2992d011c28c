import type { Declaration } from './declaration.js';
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

function declarationsIn({ declarations }: FileScopes, { start, end }: SourceSpan): Declaration[] {
  const after = (offset: number): number => lastStartingBy(declarations, offset - 1, (item) => item.start) + 1;
  return declarations.slice(after(start), after(end));
}

/** Flags the declarations in a span as left out of the usual build. */
export function flagWithin(file: FileScopes, span: SourceSpan): void {
  for (const declaration of declarationsIn(file, span)) declaration.conditional = true;
}

function flagDecorated(file: FileScopes, usual: RegExp): void {
  const { tags, source } = file;
  for (const decorator of tags.all('decorator')) {
    const condition = decorator.is('conditional') ? decorator.part('condition') : undefined;
    const parent = condition && !holds(source.textOf(condition), usual) ? decorator.node.parent : undefined;
    const item =
      parent && tags.childrenOf(parent).find((node) => node.startIndex >= decorator.end && !tags.on(node, 'decorator'));
    if (item) flagWithin(file, { start: item.startIndex, end: item.endIndex });
  }
}

/** Notes the macros around each item. Of the branches of a `cfg_if!`, the first whose condition holds is the usual one. */
function flagEmbedded(file: FileScopes, usual: RegExp): void {
  const { tags, source } = file;
  const decided = new Set<number | undefined>();
  for (const tag of tags.all('embedded')) {
    const [name, condition, chain] = [tag.part('name'), tag.part('condition'), tag.part('within')?.id];
    if (chain !== undefined) {
      if (decided.has(chain) || (condition && !holds(source.textOf(condition), usual))) flagWithin(file, tag);
      else decided.add(chain);
    }
    if (!name) continue;
    for (const item of declarationsIn(file, tag))
      if (item.parent?.isOpen) item.wrappedBy = [...(item.wrappedBy ?? []), `${source.textOf(name)}!`];
  }
}

/** Flags the declarations that a condition such as `#[cfg(windows)]` keeps out of the usual build. */
export function flagConditional(file: FileScopes): void {
  if (!file.grammar.usualBuild) return;
  const usual = new RegExp(file.grammar.usualBuild);
  flagDecorated(file, usual);
  flagEmbedded(file, usual);
  for (const macro of file.declarations) {
    const pattern = macro.tag?.settings.gates;
    const condition = pattern && new RegExp(pattern).exec(file.source.text.slice(macro.start, macro.end))?.[1];
    if (condition) macro.gates = !holds(condition, usual);
  }
}
