// What an ORM hands back, by the manifest's `frameworks.models`. A query is a library's container of the model.
import { camelCase, entryFor, isAmong, type ModelRules, pascalCase } from '../../parse/frameworks.js';
import { type NameMeaning, wordsOf } from '../../parse/links.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import {
  type AbstractValue,
  doubted,
  type ExternalValue,
  entityOf,
  external,
  type InstanceValue,
  instance,
  isInstance,
  type MaybeValue,
  named,
  typeName,
} from '../symbols/values.js';
import { returnedBy } from './calls.js';
import { load } from './evaluate.js';
import { lineageOf } from './inheritance.js';
import { isClassObject } from './library-tables.js';
import { lookUp } from './names.js';
import { inheritedMember } from './type-members.js';

/** The queries give a relation to many records this type too. A second argument is the project's own manager. */
const QUERY = 'Query';
const RELATION_TO_ONE = 'RelationToOne';
const MAX_NAMESAKES = 8;

export const queryOf = (model: MaybeValue): ExternalValue => external(QUERY, [model]);

function libraryBase(
  context: BindingContext,
  type: InstanceValue,
  names: string | undefined,
): ExternalValue | undefined {
  const bases = names ? lineageOf(context, type) : [];
  return bases.find((base): base is ExternalValue => base?.kind === 'external' && isAmong(base.name, names));
}

/** The model that a value is a record or the class of. */
function modelOf(context: BindingContext, rules: ModelRules, value: MaybeValue): InstanceValue | undefined {
  const held = value?.kind === 'external' && isClassObject(value) ? value.args[0] : value;
  const entity = isInstance(held) ? held.entity : entityOf(held);
  const model = entity?.symbol.kind === 'class' ? instance(entity) : undefined;
  return model && libraryBase(context, model, rules.bases) ? model : undefined;
}

/** A value as a query, if it is one or its class is built on one. */
function asQuery(context: BindingContext, rules: ModelRules, value: MaybeValue): ExternalValue | undefined {
  if (isInstance(value)) return libraryBase(context, value, rules.queries);
  if (value?.kind !== 'external' || value.args.length === 0) return undefined;
  return value.name === QUERY || value.name === RELATION_TO_ONE || isAmong(value.name, rules.queries)
    ? value
    : undefined;
}

/** The model that a string names: one in scope, or else the project's only one. `blog.Article` is in the app `blog`. */
export function findModel(context: BindingContext, scope: CodeEntity, path: string): MaybeValue {
  const words = wordsOf(path);
  const name = words.at(-1) ?? '';
  if (name === 'self') return named([scope]);
  const inScope = words.length === 1 ? lookUp(context, scope, name, 'type') : undefined;
  if (entityOf(inScope)?.symbol.kind === 'class') return inScope;
  const all = context.modelsNamed(name, MAX_NAMESAKES);
  const isWithin = ({ file }: CodeEntity): boolean =>
    words.length > 1
      ? file.path
          .toLowerCase()
          .split(/[/.]/)
          .includes(words.at(-2)?.toLowerCase() ?? '')
      : file.folder === scope.file.folder;
  const near = all.filter(isWithin);
  return near.length === 1 ? named(near) : all.length === 1 ? doubted(named(all)) : undefined;
}

/** A method that a query has from its model: a scope, or a class method. */
function scopeOf(context: BindingContext, rules: ModelRules, model: MaybeValue, name: string): MaybeValue {
  if (!isInstance(model)) return undefined;
  if (rules.delegates) return inheritedMember(context, { ...model, isClass: true }, name, 'call');
  const scope = rules.scope && inheritedMember(context, model, rules.scope.replace('*', pascalCase(name)), 'call');
  return scope && scope.kind === 'named' ? { ...scope, whenCalled: queryOf(model) } : undefined;
}

function queryMember(context: BindingContext, rules: ModelRules, query: ExternalValue, name: string): MaybeValue {
  const [model, manager] = query.args;
  const own = isInstance(manager) ? inheritedMember(context, manager, name, 'call') : undefined;
  if (own?.kind !== 'named') return scopeOf(context, rules, model, name);
  // What returns `self.filter(…)` returns this query.
  return { ...own, bindings: [{ types: new Map(), self: query }] };
}

/** A property that is made from a method: from a relation's, or from an accessor. */
function computedProperty(context: BindingContext, rules: ModelRules, model: InstanceValue, name: string): MaybeValue {
  if (!rules.accessor) return undefined;
  const methodNamed = (spelling: string): MaybeValue => inheritedMember(context, model, spelling, 'call');
  const reading = (method: MaybeValue, value: MaybeValue): MaybeValue =>
    method?.kind === 'named' ? { ...method, whenRead: () => value } : undefined;
  const getter = methodNamed(rules.accessor.replace('*', pascalCase(name)));
  if (getter) return reading(getter, returnedBy(context, getter));
  const cast = methodNamed(camelCase(name));
  if (typeName(returnedBy(context, cast)) === 'Attribute') return reading(cast, undefined);
  // A relation goes by its exact name: `owned_by` is the column behind `ownedBy`.
  const relation = methodNamed(name);
  const result = returnedBy(context, relation);
  if (result?.kind !== 'external') return undefined;
  if (result.name === RELATION_TO_ONE || isAmong(result.name, rules.relations?.one))
    return reading(relation, result.args[0]);
  return result.name === QUERY || isAmong(result.name, rules.queries) ? reading(relation, result) : undefined;
}

/** A manager that the model declares, as by `live = LiveManager()`, still has to learn which model it is for. */
function declaredManager(
  context: BindingContext,
  rules: ModelRules,
  model: InstanceValue,
  field: AbstractValue,
  name: string,
): MaybeValue {
  if (field.kind !== 'named' || !entityOf(field)?.symbol.attribute) return undefined;
  const held = load(context, field);
  const isManager = isInstance(held)
    ? !!libraryBase(context, held, rules.queries)
    : isAmong(name, rules.managers) || (held?.kind === 'external' && held.name === 'Manager');
  return isManager
    ? { ...field, whenRead: () => external(QUERY, isInstance(held) ? [model, held] : [model]) }
    : undefined;
}

/** A member that the ORM gives a model or a query. `found` is what the project's own declarations give. */
export function modelMember(
  context: BindingContext,
  object: AbstractValue,
  name: string,
  meaning: NameMeaning,
  found: MaybeValue,
): MaybeValue {
  const rules = context.file.grammar.frameworks?.models;
  if (!rules || meaning === 'type' || (found?.kind === 'named' && !rules.managers)) return undefined;
  const query = object.kind === 'external' ? asQuery(context, rules, object) : undefined;
  if (query) return queryMember(context, rules, query, name);
  const model = modelOf(context, rules, object);
  if (!model) return undefined;
  if (found?.kind === 'named') return declaredManager(context, rules, model, found, name);
  if (meaning === 'call') return rules.scope ? scopeOf(context, rules, model, name) : undefined;
  if (isAmong(name, rules.managers)) return queryOf(model);
  const related = rules.reverse && name.endsWith(rules.reverse) ? name.slice(0, -rules.reverse.length) : undefined;
  const other = related && entityOf(findModel(context, model.entity, related));
  return other ? queryOf(instance(other)) : computedProperty(context, rules, model, name);
}

/** Whether the ORM's tables know a method of that name. If not, its receiver need not be worked out. */
export function isModelMethod(rules: ModelRules | undefined, name: string): rules is ModelRules {
  return !!(entryFor(rules?.results, name) ?? entryFor(rules?.relations, name));
}

/** What a library's method of a model or a query returns. `given` is the model whose class is its argument. */
export function modelResult(
  context: BindingContext,
  rules: ModelRules,
  receiver: MaybeValue,
  name: string,
  given: () => MaybeValue,
): MaybeValue {
  const isRecord = isInstance(receiver) && context.file.grammar.implicitSelf && !receiver.isClass;
  const model = isRecord ? undefined : modelOf(context, rules, receiver);
  const relation = model && entryFor(rules.relations, name);
  if (relation) return external(relation === 'one' ? RELATION_TO_ONE : QUERY, [given()]);
  const query = model ? queryOf(model) : asQuery(context, rules, receiver);
  const record = query?.args[0];
  switch (query && entryFor(rules.results, name)) {
    case 'query':
      return model ? query : receiver;
    case 'record':
      return record;
    case 'optional':
      return external(context.library.optional, [record]);
    case 'pair':
      return { kind: 'tuple', items: [record, external()] };
    default:
      return undefined;
  }
}
