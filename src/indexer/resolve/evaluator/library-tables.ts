// What a manifest's `library` tables say by themselves, without evaluating any code.
import type { BindingContext } from '../symbols/binding-context.js';
import { derived, type ExternalValue, external, externalPath, type MaybeValue } from '../symbols/values.js';

export const SEQUENCE = 'sequence';
/** The type of a lambda that a library runs with its argument as `this`. */
export const LAMBDA_RECEIVER = 'lambda with receiver';

type Table<Kind extends string> = Partial<Record<Kind, string[]>>;

const indexes = new WeakMap<object, Map<string, string>>();

/** The list of one of a manifest's tables that holds a name. */
export function kindIn<Kind extends string>(table: Table<Kind> | undefined, name: string): Kind | undefined {
  if (!table) return undefined;
  let index = indexes.get(table);
  if (!index) {
    const lists = Object.entries<string[] | undefined>(table).reverse();
    index = new Map(lists.flatMap(([kind, names = []]) => names.map((entry) => [entry, kind])));
    indexes.set(table, index);
  }
  return index.get(name) as Kind | undefined;
}

/** The same for a function's path, which `Type.name` and `.name` may be the end of. */
export function kindOfPath<Kind extends string>(table: Table<Kind> | undefined, path: string): Kind | undefined {
  const last = path.lastIndexOf('.');
  if (last < 0) return kindIn(table, path);
  return kindIn(table, path.slice(path.lastIndexOf('.', last - 1) + 1)) ?? kindIn(table, path.slice(last));
}

/** Whether a value is a class, as in `type[T]`. */
export function isClassObject({ name, isPath, receiver, args }: ExternalValue): boolean {
  return (name === 'type' || name === 'Type') && !isPath && !receiver && args.length === 1;
}

/** What a container holds: the elements of a list, the values of a map, the characters of a string. */
export function heldBy(context: BindingContext, container: ExternalValue): MaybeValue {
  const { name, args } = container;
  if (args.length === 0) return /^(str|string|String|bytes|)$/.test(name) && !container.isPath ? container : undefined;
  return derived(args[context.library.maps?.includes(name) ? 1 : 0], container);
}

/** A name that the project lacks in a namespace which it shares with libraries, such as `std` or `org.apache`. */
export function inLibraryNamespace(context: BindingContext, object: MaybeValue, name: string): MaybeValue {
  const isFromLibrary =
    object?.kind === 'namespace' && context.library.namespaces?.includes(object.path.split('.')[0] ?? '');
  return isFromLibrary ? externalPath(`${object.path}.${name}`) : undefined;
}

export function libraryMember(context: BindingContext, object: ExternalValue, name: string): MaybeValue {
  if (context.library.dynamic?.includes(object.name) && object.isPath && object.name !== 'object') return undefined;
  if (object.name === 'array' && name === 'length') return external('int');
  if (object.isPath) return externalPath(`${object.name}.${name}`);
  if (object.args.length > 0 && context.library.contents?.includes(name)) return heldBy(context, object);
  return object.receiver ? external() : { kind: 'external', name, args: [], receiver: object };
}

/** The type of an arithmetic expression: that of its widest operand, or the string that one of them makes it. */
export function widestOf(context: BindingContext, operands: MaybeValue[]): MaybeValue {
  const { conversions = {}, promotions = [] } = context.library;
  const rankOf = (operand: MaybeValue): number => {
    if (operand?.kind !== 'external' || !Object.hasOwn(conversions, operand.name)) return -1;
    const names = [operand.name, ...(conversions[operand.name] ?? [])];
    return promotions.indexOf(names.find((name) => promotions.includes(name)) ?? '');
  };
  const ranks = operands.map(rankOf);
  const widest = Math.max(...ranks);
  return ranks.includes(-1) && widest < promotions.length - 1 ? undefined : external(promotions[widest]);
}

/** Whether the table of conversions has a type, as it does numbers and strings. */
export function hasConversions(context: BindingContext, type: ExternalValue): boolean {
  return Object.hasOwn(context.library.conversions ?? {}, type.name);
}
