import type { NameMeaning } from '../../parse/links.js';
import { ruleFor } from '../modules/index.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import { doubted, entityOf, externalPath, firstOf, instance, type MaybeValue, named } from '../symbols/values.js';
import { isConditional, usualFirst } from './build-variants.js';
import { evaluate, follow } from './evaluate.js';
import { ancestorsOf } from './inheritance.js';
import { memberOf } from './members.js';
import { moduleHost } from './module-host.js';
import { canMean, preferred } from './namesakes.js';
import { namespaceMember, outerNamespaces } from './namespaces.js';
import { inheritedMember, ownMembers } from './type-members.js';
import { selfOf } from './types.js';

/** One answer from all the symbols of one name, some of which may be imports. */
export function resolveNamesakes(context: BindingContext, namesakes: CodeEntity[], meaning: NameMeaning): MaybeValue {
  const entities = usualFirst(context, namesakes);
  if (entities.length < 2) return entities[0] && follow(context, entities[0], meaning);
  const values = entities.map((entity) => follow(context, entity, meaning));
  const all = preferred(
    [...new Set(values.flatMap((value) => (value?.kind === 'named' ? value.entities : [])))],
    meaning,
  );
  const other = values.find((value) => value && value.kind !== 'named');
  const fits = all.some((entity) => canMean(entity, meaning));
  // A fallback beside an import from outside, as in `try: import x; except: x = None`, is not what is meant.
  if (other && (!fits || (all[0]?.symbol.kind === 'variable' && values[0] === other))) return other;
  // Variants may differ only in who can see them.
  const leadsElsewhere = (at: number): boolean => !entityOf(values[at]) || entityOf(values[at]) !== entityOf(values[0]);
  const isVariant =
    entities.findIndex((entity, at) => (at === 0 || leadsElsewhere(at)) && isConditional(context, entity)) > 0;
  return doubted(named(all), isVariant || (!!other && values[0] === other));
}

/** What the wildcard imports among some symbols bring in under a name, from the project. */
export function throughWildcards(
  context: BindingContext,
  wildcards: CodeEntity[],
  name: string,
  meaning: NameMeaning,
): MaybeValue {
  const through = ({ file, symbol }: CodeEntity): MaybeValue => {
    const source = evaluate(context, file, symbol.value);
    const found = source?.kind === 'external' ? undefined : memberOf(context, source, name, meaning);
    return found?.kind === 'external' && !found.isPath ? undefined : found;
  };
  const found = firstOf(usualFirst(context, wildcards), through);
  const isVariant = (wildcard: CodeEntity): boolean => isConditional(context, wildcard) && !!through(wildcard);
  return doubted(found, !!found && wildcards.length > 1 && wildcards.some(isVariant));
}

function inModule(context: BindingContext, module: CodeEntity, name: string, meaning: NameMeaning): MaybeValue {
  const isUsable = ({ symbol }: CodeEntity): boolean => !symbol.hidden;
  const own = context.membersNamed(module, name).filter(isUsable);
  const namespace = module.file.namespaceOf(module.id);
  const isShared = ({ symbol }: CodeEntity): boolean =>
    namespace !== undefined && symbol.kind !== 'import' && !symbol.private;
  const unshared = own.filter((entity) => !isShared(entity));
  if (unshared.length > 0) {
    const found = resolveNamesakes(context, unshared, meaning);
    // `use a::a` looks for the first `a` while the second is being looked for.
    if (found || own.length === unshared.length) return found;
  }
  const shared = namespace === undefined ? undefined : namespaceMember(context, namespace, name, meaning);
  return shared ?? throughWildcards(context, context.membersNamed(module, '*').filter(isUsable), name, meaning);
}

function inClass(context: BindingContext, holder: CodeEntity, name: string, meaning: NameMeaning): MaybeValue {
  if (holder.file.grammar.bareMembers === 'body')
    return resolveNamesakes(context, ownMembers(context, instance(holder), name), meaning);
  const self = selfOf(context, holder, 'self');
  // Inside an extension of a library's type, only what the project adds to that type is known.
  const added = self?.kind === 'external' && meaning !== 'type' ? memberOf(context, self, name, meaning) : undefined;
  if (self?.kind !== 'instance') return added?.kind === 'named' ? added : undefined;
  const found = inheritedMember(context, self, name, meaning);
  // A property or a method may have the name of a type.
  const member = entityOf(found)?.symbol;
  const isNoType = meaning === 'type' && (member?.getter || member?.kind === 'function');
  if (found && !isNoType) return found;
  // An anonymous class mostly implements an interface, and then inherits nothing.
  const mayInherit = meaning === 'call' && holder.symbol.kind !== 'object' && context.library.common?.includes(name);
  const hasOutsideBase = mayInherit && ancestorsOf(context, self.entity).some((base) => base?.kind === 'external');
  return hasOutsideBase
    ? externalPath(name)
    : throughWildcards(context, context.membersNamed(holder, '*'), name, meaning);
}

/** A member of the receiver that a lambda is run with, as in `apply { … }`. */
function inLambda(
  context: BindingContext,
  { file, symbol }: CodeEntity,
  name: string,
  meaning: NameMeaning,
): MaybeValue {
  const receiver = meaning === 'type' ? undefined : evaluate(context, file, symbol.owner);
  const found = memberOf(context, receiver, name, meaning);
  if (found?.kind === 'named') return found.doubt && !receiver?.doubt ? undefined : found;
  return receiver?.kind === 'external' && context.library.common?.includes(name) ? found : undefined;
}

/** Whether a scope is a class, or stands for one, whose members can be used by their bare names further in. */
function lendsMembers({ file, symbol }: CodeEntity): boolean {
  return file.grammar.bareMembers === 'everywhere' && !!(symbol.members || symbol.bases || symbol.ownerName);
}

/** A name that no scope around its use gives: it may be in an outer namespace, or the language may provide it. */
function beyondScopes(
  context: BindingContext,
  start: CodeEntity,
  module: CodeEntity,
  name: string,
  meaning: NameMeaning,
): MaybeValue {
  return (
    firstOf(outerNamespaces(module), (path) => namespaceMember(context, path, name, meaning)) ??
    ruleFor(start.file).ambient?.(moduleHost(context), name, module, meaning, start)
  );
}

/** What a name that is not a local means, starting from a class or a module and going outward. */
export function lookUp(context: BindingContext, start: CodeEntity, name: string, meaning: NameMeaning): MaybeValue {
  let innermostModule: CodeEntity | undefined;
  let isDeclared = false;
  for (let scope = start; ; scope = context.parentOf(scope)) {
    let found: MaybeValue;
    if (scope.symbol.kind === 'module') {
      innermostModule ??= scope;
      found = inModule(context, scope, name, meaning);
      isDeclared ||= !found && context.membersNamed(scope, name).some(({ symbol }) => !symbol.hidden);
    } else if (scope.symbol.kind === 'function' && !scope.symbol.name) found = inLambda(context, scope, name, meaning);
    else if (scope === start || lendsMembers(scope)) found = inClass(context, scope, name, meaning);
    if (found) return found;
    if (scope.id === 0) break;
  }
  const outer = beyondScopes(context, start, innermostModule ?? start, name, meaning);
  // A name that is declared but leads nowhere, as an import of a missing file does, is not a library's.
  if (outer || isDeclared) return outer;
  // A view is handed its variables, which may hold anything.
  if (start.file.grammar.template && /^[@$]/.test(name) && meaning !== 'call') return undefined;
  return start.file.grammar.openNames && meaning === 'call' ? undefined : externalPath(name);
}
