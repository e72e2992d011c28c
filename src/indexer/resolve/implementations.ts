import type { Site } from '../parse/links.js';
import type { EdgeList } from './edge-list.js';
import { evaluate } from './evaluate.js';
import { haveSameLabels } from './labels.js';
import { inheritedMember, ownMembers } from './members.js';
import { parameterType } from './overloads.js';
import type { Session } from './session.js';
import type { Entity } from './source-file.js';
import { ancestorsOf, lineageOf, ownedBy, ownerOf } from './types.js';
import { type Instance, instance, type Maybe } from './values.js';

/** A method that more interfaces than this require leads to none of them; their other methods may. */
const MAX_INTERFACE_FILES = 60;

function isInstance(value: Maybe): value is Instance {
  return value?.kind === 'instance';
}

/** Whether two methods have the same parameters, as far as their types are known and are not generic. */
function haveSameParameters(session: Session, a: Entity, b: Entity): boolean {
  const count = a.symbol.parameters?.length ?? 0;
  if (count !== (b.symbol.parameters?.length ?? 0) || !haveSameLabels(a, b)) return false;
  const nameOf = (type: Maybe): string | undefined => {
    if (isInstance(type)) return type.entity.symbol.kind === 'typeParameter' ? undefined : type.entity.symbol.name;
    return type?.kind === 'external' ? type.name : undefined;
  };
  const agree = (left: Maybe, right: Maybe): boolean =>
    !nameOf(left) || !nameOf(right) || nameOf(left) === nameOf(right);
  for (let at = 0; at < count; at++)
    if (!agree(parameterType(session, a, at), parameterType(session, b, at))) return false;
  return (
    !a.file.grammar.structuralInterfaces ||
    agree(evaluate(session, a.file, a.symbol.type), evaluate(session, b.file, b.symbol.type))
  );
}

function methodsOf(session: Session, type: Entity): Entity[] {
  const inside = (type.symbol.members ?? []).map((id) => session.entity(type.file, id));
  const all = type.symbol.kind === 'interface' ? inside : ownedBy(session, instance(type));
  return all.filter(({ symbol }) => symbol.kind === 'function');
}

/** The project's interfaces whose methods a type has, in languages where that is all it takes. */
function satisfiedBy(session: Session, type: Entity): Entity[] {
  const satisfied = session.once(type, 'satisfies', () => {
    const { family } = type.file.grammar;
    const holders = lineageOf(session, instance(type)).filter(isInstance);
    const names = new Set(holders.flatMap(({ entity }) => methodsOf(session, entity).map(({ symbol }) => symbol.name)));
    const candidates = new Set<Entity>();
    for (const name of names) {
      for (const file of session.filesIn('required', family, name, MAX_INTERFACE_FILES)) {
        for (const method of session.callablesIn(file, name)) candidates.add(session.parentOf(method));
      }
    }
    const has = (required: Entity): boolean => {
      const { name } = required.symbol;
      if (!names.has(name) || (/^[a-z_]/.test(name) && required.file.folder !== type.file.folder)) return false;
      const own = inheritedMember(session, instance(type), name, 'call');
      return own?.kind === 'named' && haveSameParameters(session, own.entities[0] as Entity, required);
    };
    const requirements = (candidate: Entity): Entity[] =>
      ancestorsOf(session, candidate)
        .filter(isInstance)
        .flatMap(({ entity }) => methodsOf(session, entity));
    return [...candidates].filter(
      (candidate) =>
        candidate.symbol.kind === 'interface' &&
        methodsOf(session, candidate).every(has) &&
        requirements(candidate).every(has),
    );
  });
  return satisfied ?? [];
}

/** The types whose methods a method may override. */
function supertypesFor(session: Session, method: Entity): Instance[] {
  const holder = session.parentOf(method);
  if (method.file.grammar.structuralInterfaces) {
    const owner = method.symbol.ownerName ? ownerOf(session, method) : undefined;
    return isInstance(owner)
      ? satisfiedBy(session, owner.entity).flatMap((type) => lineageOf(session, instance(type)).filter(isInstance))
      : [];
  }
  if (holder.symbol.kind === 'extension')
    return (holder.symbol.bases ?? []).map((base) => evaluate(session, holder.file, base)).filter(isInstance);
  const owner = method.symbol.ownerName ? ownerOf(session, method) : instance(holder);
  return isInstance(owner) ? ancestorsOf(session, owner.entity).filter(isInstance) : [];
}

/** Adds the `implements` edges that no site spells out: from each method to those it overrides, and structural ones. */
export function writeImplementations(session: Session, list: EdgeList): void {
  const { file } = session;
  const { overloading, structuralInterfaces } = file.grammar;
  const confidence = structuralInterfaces ? 'likely' : 'exact';
  for (const entity of session.ownEntities()) {
    const { definition, name, kind } = entity.symbol;
    if (definition === undefined || !name) continue;
    const siteFor = (target: Entity): Site => [
      'implements',
      -1,
      definition,
      session.uses.nameLines[definition] ?? 1,
      target.symbol.name,
    ];
    if (structuralInterfaces && kind === 'class') {
      for (const type of satisfiedBy(session, entity)) list.add('implements', siteFor(type), type, confidence);
    }
    if (kind === 'extension' || !file.definitionKeys[definition]?.startsWith('method')) continue;
    const covered = new Set<Entity>();
    for (const type of supertypesFor(session, entity)) {
      if (covered.has(type.entity)) continue;
      const namesakes = ownMembers(session, type, name).filter(
        (other) => other.file.isCallable(other.symbol) && other.symbol.static === entity.symbol.static,
      );
      const overridden = namesakes.find((other) => !overloading || haveSameParameters(session, entity, other));
      if (!overridden) continue;
      list.add('implements', siteFor(overridden), overridden, confidence);
      for (const further of ancestorsOf(session, type.entity).filter(isInstance)) covered.add(further.entity);
    }
  }
}
