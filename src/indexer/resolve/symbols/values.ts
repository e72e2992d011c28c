import type { CodeEntity } from './file-symbols.js';

/** What type parameters, and the type of `this`, stand for. */
export interface TypeBindings {
  types: Map<CodeEntity, MaybeValue>;
  self?: AbstractValue;
}

interface Doubted {
  /** Reached by a step that is usually right but need not be. */
  doubt?: boolean;
}

/** What a name refers to: a class, a module, a variable, or a function with its overloads. */
export interface NamedValue extends Doubted {
  kind: 'named';
  entities: CodeEntity[];
  /** To apply, in order, to the types that these symbols declare. */
  bindings?: TypeBindings[];
  typeArguments?: MaybeValue[];
  /** What reading or calling it gives, where a framework stands between its declaration and its user. */
  whenRead?: () => MaybeValue;
  whenCalled?: AbstractValue;
}

/** A value of a class, an interface, an object literal or a type parameter. */
export interface InstanceValue extends Doubted {
  kind: 'instance';
  entity: CodeEntity;
  args: MaybeValue[];
  bindings?: TypeBindings[];
  /** `this`, which a subclass narrows, or `super`, which skips the class's own members. */
  role?: 'self' | 'super';
  /** Stands for the class itself, whose `static` members are meant. */
  isClass?: boolean;
}

/** Something outside the project. A container still carries the project's types as its arguments. */
export interface ExternalValue extends Doubted {
  kind: 'external';
  /** A value's type; with `isPath`, the dotted name of a module, a type or a function. Empty when not known. */
  name: string;
  args: MaybeValue[];
  isPath?: boolean;
  /** For a method, the value that it was taken from. */
  receiver?: ExternalValue | InstanceValue;
}

/** A package or namespace, which many files add to, or a folder of modules. */
export interface NamespaceValue extends Doubted {
  kind: 'namespace' | 'folder';
  path: string;
}

export interface CompoundValue extends Doubted {
  kind: 'tuple' | 'union' | 'intersection';
  items: MaybeValue[];
}

export type AbstractValue = NamedValue | InstanceValue | ExternalValue | NamespaceValue | CompoundValue;
/** Undefined is a value of which nothing is known. */
export type MaybeValue = AbstractValue | undefined;

export function named(entities: CodeEntity[]): NamedValue | undefined {
  return entities.length > 0 ? { kind: 'named', entities } : undefined;
}

export function instance(entity: CodeEntity, args: MaybeValue[] = []): InstanceValue {
  return { kind: 'instance', entity, args };
}

export function external(name = '', args: MaybeValue[] = []): ExternalValue {
  return { kind: 'external', name, args };
}

export function externalPath(name: string): ExternalValue {
  return { kind: 'external', name, args: [], isPath: true };
}

export function isInstance(value: MaybeValue): value is InstanceValue {
  return value?.kind === 'instance';
}

export function isTypeParameter(value: MaybeValue): boolean {
  return value?.kind === 'instance' && value.entity.symbol.kind === 'typeParameter';
}

/** The first of the symbols that a name refers to. */
export function entityOf(value: MaybeValue): CodeEntity | undefined {
  return value?.kind === 'named' ? value.entities[0] : undefined;
}

export function typeName(type: MaybeValue): string {
  return type?.kind === 'instance' ? type.entity.symbol.name : type?.kind === 'external' ? type.name : '';
}

/** Notes that a value is only likely, which makes its edges `likely` instead of `exact`. */
export function doubted<T extends AbstractValue>(
  value: T | undefined,
  doubt: boolean | undefined = true,
): T | undefined {
  return value && doubt && !value.doubt ? { ...value, doubt } : value;
}

/** Passes on the doubt about the value that another was derived from. */
export function derived<T extends AbstractValue>(value: T | undefined, from: MaybeValue): T | undefined {
  return from?.doubt ? doubted(value) : value;
}

export function firstOf<T>(items: Iterable<T>, attempt: (item: T) => MaybeValue): MaybeValue {
  for (const item of items) {
    const value = attempt(item);
    if (value) return value;
  }
  return undefined;
}

/** Values nested deeper are cut off, or a recursive generic type could grow without end. */
const MAX_DEPTH = 5;
/** Type parameters that are nested deeper are not inferred. */
export const MAX_INFERENCE_DEPTH = 4;

/** Whether a value is one of the project's, or holds one. */
export function holdsProjectType(value: MaybeValue, depth = 0): boolean {
  if (!value || depth > MAX_DEPTH) return false;
  if (value.kind === 'external') return value.args.some((arg) => holdsProjectType(arg, depth + 1));
  if (value.kind === 'instance') return value.entity.symbol.kind !== 'typeParameter' || depth === 0;
  return 'items' in value ? value.items.some((item) => holdsProjectType(item, depth + 1)) : true;
}

function substituteOnce(value: MaybeValue, bindings: TypeBindings, depth: number): MaybeValue {
  if (!value || depth > MAX_DEPTH) return undefined;
  const each = (values: MaybeValue[]): MaybeValue[] => values.map((item) => substituteOnce(item, bindings, depth + 1));
  const deferred = (earlier: TypeBindings[] = []): TypeBindings[] =>
    earlier.length > MAX_DEPTH ? earlier : [...earlier, bindings];
  switch (value.kind) {
    case 'instance': {
      const { entity, role, args } = value;
      if (entity.symbol.kind === 'typeParameter') return derived(bindings.types.get(entity), value) ?? value;
      if (role === 'self' && bindings.self) return bindings.self;
      if (entity.symbol.kind === 'object') return { ...value, bindings: deferred(value.bindings) };
      return args.length > 0 ? { ...value, args: each(args) } : value;
    }
    case 'named':
      return { ...value, bindings: deferred(value.bindings) };
    case 'external':
      return value.args.length > 0 ? { ...value, args: each(value.args) } : value;
    case 'namespace':
    case 'folder':
      return value;
    default:
      return { ...value, items: each(value.items) };
  }
}

export function substitute(value: MaybeValue, bindings: TypeBindings[] = []): MaybeValue {
  return bindings.reduce((result, next) => substituteOnce(result, next, 0), value);
}

/** Whether a value mentions a type parameter, so that inferring them is worth the work. */
export function isGeneric(value: MaybeValue, depth = 0): boolean {
  if (!value || depth > MAX_INFERENCE_DEPTH) return false;
  if (value.kind === 'named') return true;
  if (value.kind === 'instance' && ['typeParameter', 'object'].includes(value.entity.symbol.kind)) return true;
  const inner = 'args' in value ? value.args : 'items' in value ? value.items : [];
  return inner.some((item) => isGeneric(item, depth + 1));
}
