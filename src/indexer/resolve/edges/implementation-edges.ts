import { type Site, UNKNOWN } from '../../parse/links.js';
import { haveSameLabels } from '../evaluator/argument-matching.js';
import { evaluate } from '../evaluator/evaluate.js';
import { ancestorsOf, lineageOf, ownedBy } from '../evaluator/inheritance.js';
import { parameterType } from '../evaluator/overloads.js';
import { inheritedMember, ownMembers } from '../evaluator/type-members.js';
import { ownerOf } from '../evaluator/types.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import { type InstanceValue, instance, isInstance, type MaybeValue } from '../symbols/values.js';
import type { EdgeList } from './edge-list.js';

/** A method name that the interfaces of more files than this require is not used to find them. Their other methods are. */
const MAX_INTERFACE_FILES = 60;

/** Whether two methods have the same parameters, as far as their types are known and are not generic. */
function haveSameParameters(context: BindingContext, a: CodeEntity, b: CodeEntity): boolean {
  const count = a.symbol.parameters?.length ?? 0;
  if (count !== (b.symbol.parameters?.length ?? 0) || !haveSameLabels(a, b)) return false;
  const nameOf = (type: MaybeValue): string | undefined => {
    if (isInstance(type)) return type.entity.symbol.kind === 'typeParameter' ? undefined : type.entity.symbol.name;
    return type?.kind === 'external' ? type.name : undefined;
  };
  const agree = (left: MaybeValue, right: MaybeValue): boolean =>
    !nameOf(left) || !nameOf(right) || nameOf(left) === nameOf(right);
  for (let at = 0; at < count; at++)
    if (!agree(parameterType(context, a, at), parameterType(context, b, at))) return false;
  return (
    !a.file.grammar.structuralInterfaces ||
    agree(evaluate(context, a.file, a.symbol.type), evaluate(context, b.file, b.symbol.type))
  );
}

function methodsOf(context: BindingContext, type: CodeEntity): CodeEntity[] {
  const inside = (type.symbol.members ?? []).map((id) => context.entity(type.file, id));
  const all = type.symbol.kind === 'interface' ? inside : ownedBy(context, instance(type));
  return all.filter(({ symbol }) => symbol.kind === 'function');
}

/** The project's interfaces whose methods a type has, in languages where that is all it takes. */
function satisfiedBy(context: BindingContext, type: CodeEntity): CodeEntity[] {
  const satisfied = context.once(type, 'satisfies', () => {
    const { family } = type.file.grammar;
    const holders = lineageOf(context, instance(type)).filter(isInstance);
    const names = new Set(holders.flatMap(({ entity }) => methodsOf(context, entity).map(({ symbol }) => symbol.name)));
    const candidates = new Set<CodeEntity>();
    for (const name of names) {
      for (const file of context.filesIn('required', family, name, MAX_INTERFACE_FILES)) {
        for (const method of context.callablesIn(file, name)) candidates.add(context.parentOf(method));
      }
    }
    const has = (required: CodeEntity): boolean => {
      const { name } = required.symbol;
      if (!names.has(name) || (/^[a-z_]/.test(name) && required.file.folder !== type.file.folder)) return false;
      const own = inheritedMember(context, instance(type), name, 'call');
      return own?.kind === 'named' && haveSameParameters(context, own.entities[0] as CodeEntity, required);
    };
    const requirements = (candidate: CodeEntity): CodeEntity[] =>
      ancestorsOf(context, candidate)
        .filter(isInstance)
        .flatMap(({ entity }) => methodsOf(context, entity));
    return [...candidates].filter(
      (candidate) =>
        candidate.symbol.kind === 'interface' &&
        methodsOf(context, candidate).every(has) &&
        requirements(candidate).every(has),
    );
  });
  return satisfied ?? [];
}

/** The types whose methods a method may override. */
function supertypesFor(context: BindingContext, method: CodeEntity): InstanceValue[] {
  const holder = context.parentOf(method);
  if (method.file.grammar.structuralInterfaces) {
    const owner = method.symbol.ownerName ? ownerOf(context, method) : undefined;
    return isInstance(owner)
      ? satisfiedBy(context, owner.entity).flatMap((type) => lineageOf(context, instance(type)).filter(isInstance))
      : [];
  }
  const isInExtension = holder.symbol.kind === 'extension';
  if (isInExtension && (holder.symbol.bases || !method.symbol.overrides))
    return (holder.symbol.bases ?? []).map((base) => evaluate(context, holder.file, base)).filter(isInstance);
  const owned = isInExtension ? holder : method;
  const owner = owned.symbol.ownerName ? ownerOf(context, owned) : instance(holder);
  return isInstance(owner) ? ancestorsOf(context, owner.entity).filter(isInstance) : [];
}

/** The methods that a method overrides: the nearest along each line of its type's ancestors. */
function overriddenBy(context: BindingContext, method: CodeEntity): CodeEntity[] {
  const { file, symbol } = method;
  const overridden: CodeEntity[] = [];
  const covered = new Set<CodeEntity>();
  for (const type of supertypesFor(context, method)) {
    if (covered.has(type.entity)) continue;
    const nearest = ownMembers(context, type, symbol.name)
      .filter((other) => other.file.isCallable(other.symbol) && other.symbol.static === symbol.static)
      .find((other) => !file.grammar.overloading || haveSameParameters(context, method, other));
    if (!nearest) continue;
    overridden.push(nearest);
    for (const further of ancestorsOf(context, type.entity).filter(isInstance)) covered.add(further.entity);
  }
  return overridden;
}

/** Adds the `implements` edges that no site spells out: from each method to those it overrides, and structural ones. */
export function writeImplementations(context: BindingContext, list: EdgeList): void {
  const { file, uses } = context;
  const { structuralInterfaces } = file.grammar;
  const confidence = structuralInterfaces ? 'likely' : 'exact';
  for (const entity of context.ownEntities()) {
    const { definition, name, kind } = entity.symbol;
    if (definition === undefined || !name) continue;
    const isMethod = kind !== 'extension' && file.definitionKeys[definition]?.startsWith('method');
    const interfaces = structuralInterfaces && kind === 'class' ? satisfiedBy(context, entity) : [];
    const methods = isMethod ? overriddenBy(context, entity) : [];
    for (const target of [...interfaces, ...methods]) {
      const site: Site = ['implements', UNKNOWN, definition, uses.nameLines[definition] ?? 1, target.symbol.name];
      list.add('implements', site, target, confidence);
    }
  }
}
