// Mounts that no rule spells out.
import type { FileScopes } from '../scopes.js';
import type { SyntaxNode } from '../syntax.js';
import { mountedIn } from './by-call.js';
import { callAt } from './calls.js';
import type { FoundEntry } from './found.js';
import type { FileRouters } from './routers.js';
import { type FileRules, matchOf } from './rules.js';
import { headerOf } from './select.js';
import { declarationAt, initialValueOf } from './values.js';

/** A router that is handed to a function, as in `addUserRoutes(v1)`, gives its prefix to the routes in that function. */
export function mountCallees(
  file: FileScopes,
  rules: FileRules,
  routers: FileRouters,
  found: readonly FoundEntry[],
): void {
  const { routers: patterns, handsOn, nestsByCall } = rules;
  if (!handsOn && !nestsByCall) return;
  const isRouter = (node: SyntaxNode): boolean => {
    const declaration = declarationAt(file, node);
    if (routers.holdsGroup(initialValueOf(file, declaration) ?? node)) return true;
    return (
      declaration?.tag?.role === 'parameter' && patterns.some((each) => matchOf(each, headerOf(file, declaration)))
    );
  };
  for (const { role, node } of file.tags.terms.values()) {
    const call = role === 'call' ? callAt(file, node) : undefined;
    if (!call || rules.calls.has(call.name)) continue;
    const handed = [...call.args, ...(call.receiver ? [call.receiver] : [])].find(isRouter);
    const isNested =
      nestsByCall && !call.receiver && !found.some(({ start, end }) => start < call.start && call.start < end);
    if (!handed && !isNested) continue;
    const router = routers.at(handed ? routers.of(handed) : routers.around(call.start));
    router.mounts ??= [];
    router.mounts.push([{ name: call.name, line: file.source.lineAt(call.start) }, { function: call.name }]);
  }
}

/** As in `const routes = [loginRoute, ...adminRoutes]`. */
export function mountListed(file: FileScopes, routers: FileRouters): void {
  for (const declaration of file.declarations) {
    const value = declaration.definitionKind && initialValueOf(file, declaration);
    const mounts = value && file.source.text[value.startIndex] === '[' ? mountedIn(file, routers, value) : [];
    if (mounts.length > 0) routers.at(routers.keyOf(declaration)).mounts = mounts;
  }
}
