// What the extractor hands the binder, the same for every language. All of it is plain JSON.
import type { Wiring } from './entries/wiring.js';

/** Position in a file's terms. The surface's terms come first, and those of its uses continue the count. */
export type TermId = number;
/** Position in a file's symbols, counted the same way. Symbol 0 is the file's own module. */
export type SymbolId = number;

/** The term of an expression that says nothing about its type. */
export const UNKNOWN: TermId = -1;
/** An argument that stands for any number of them. */
export const SPREAD: TermId = -2;

/** The label of a function that is written after a call's parentheses. */
export const TRAILING = '{';

/** The owner's name of an extension of all types, such as `impl<T> Trait for T`. */
export const ANY_OWNER = '*';

/** How a name is used, which decides between a variable, a type and a function that share it. */
export type NameMeaning = 'value' | 'type' | 'call';

/** An expression or a type, reduced to what decides where a member of it is defined. */
export type Term =
  | [op: 'symbol' | 'self' | 'super', symbol: SymbolId]
  | [op: 'name', scope: SymbolId, name: string, meaning: NameMeaning]
  /** What a framework finds by a name. An `overridden` fixture is the next one out. */
  | [op: 'lookup', scope: SymbolId, name: string, rule: 'model' | 'fixture' | 'overridden']
  | [op: 'import', scope: SymbolId, specifier: string]
  | [op: 'member', object: TermId, name: string, meaning: NameMeaning]
  | [op: 'call' | 'new', callee: TermId, ...args: TermId[]]
  /** Stands in for a lambda that must not be looked into, with the number of its parameters. */
  | [op: 'lambda', arity: string]
  | [op: 'labelled', argument: TermId, label: string]
  /** A value of the named type. */
  | [op: 'type', named: TermId, ...typeArguments: TermId[]]
  /** A callee with its type arguments written out. */
  | [op: 'applied', callee: TermId, ...typeArguments: TermId[]]
  | [op: 'builtin', name: string, ...typeArguments: TermId[]]
  /** `first` is the first of its items that is known; `branches` all have one type, which any of them may show. */
  | [op: 'tuple' | 'union' | 'intersection' | 'first' | 'branches' | 'widest', ...items: TermId[]]
  | [op: 'element' | 'key' | 'unwrap' | 'returned' | 'guarded', of: TermId]
  /** A value that has passed, or failed, a test for a type. */
  | [op: 'narrowed' | 'excluding', value: TermId, type: TermId]
  /** The position is -1 unless it is written as a digit. */
  | [op: 'index', of: TermId, position: number]
  /** An item of a sequence, one of a call's several results, or a parameter of a function type. */
  | [op: 'at' | 'result' | 'parameter', of: TermId, position: number]
  /** What a pattern such as `Some(x)` takes out of a value. */
  | [op: 'payload', of: TermId, variant: TermId, position: number]
  /** The type that a call expects of one argument. `context` is the type that is expected of the call itself. */
  | [op: 'expected', call: TermId, context: TermId, position: number];

export type SymbolKind =
  | 'module'
  | 'class'
  | 'interface'
  | 'object'
  | 'variant'
  | 'extension'
  | 'alias'
  | 'typeParameter'
  | 'function'
  | 'constructor'
  | 'variable'
  | 'import';

/** Anything a name can stand for: definitions, and also fields, locals, imports and anonymous functions. */
export interface CodeSymbol {
  kind: SymbolKind;
  /** Empty when anonymous, `*` for a wildcard import, `=` for the value that a module exports as itself. */
  name: string;
  parent: SymbolId;
  /** Position in the file's definitions. */
  definition?: number;
  /** The same for a field. To the binder it is no definition, since calling it runs what it holds. */
  field?: number;
  /** A declared type, a function's return type, an alias's target or a type parameter's bound. */
  type?: TermId;
  /** An initialiser, what a function without a return type returns, or a type parameter's default. */
  value?: TermId;
  /** The type that a variable's value spells, in languages whose type aliases are assignments. */
  aliased?: TermId;
  /** The type that a member written outside it belongs to, and the last word of that type's name. Or a lambda's receiver. */
  owner?: TermId;
  ownerName?: string;
  members?: SymbolId[];
  bases?: TermId[];
  typeParameters?: SymbolId[];
  parameters?: TermId[];
  /** How calls name each parameter. A `keyed` one takes no argument without its name. */
  labels?: { name: string; keyed?: true; optional?: true; variadic?: true }[];
  /** How many parameters a call must fill, when not all. */
  required?: number;
  variadic?: true;
  exported?: true;
  /** Exported under this name, which the file itself cannot use. */
  hidden?: true;
  /** Not seen by other files, although the language shares top-level names. */
  private?: true;
  /** A member of the class and not of its instances, in languages with `implicitSelf`. */
  static?: true;
  /** A class that is its own only instance. */
  singleton?: true;
  /** An interface's method that has no body. */
  abstract?: true;
  /** A method that says that it overrides another. */
  overrides?: true;
  /** A function that is read like a field. */
  getter?: true;
  /** A method that does nothing but read or write a field. */
  accessor?: true;
  /** Declared in a class's body, so that its value may say what reading it gives. */
  attribute?: true;
  /** A declaration whose definition may be elsewhere. */
  prototype?: true;
  /** Only built under an unusual condition, so that a namesake is preferred. */
  conditional?: true;
  /** The macros that it is written in, any of which may put it under a condition. */
  wrappedBy?: string[];
  /** A macro that puts the items which it is given under an unusual condition. */
  gates?: true;
  /** A variable that the file gives members to. */
  extended?: true;
}

export type SiteKind = 'call' | 'reference' | 'import' | 'extends' | 'implements';

/** A `key` is a write that can only be of a field, as in a struct literal. */
export type SiteAccess = 'write' | 'key';

/** A place that may become an edge. `from` is the enclosing definition. */
export type Site = [kind: SiteKind, term: TermId, from: number, line: number, name: string, access?: SiteAccess];

/** What binding other files needs to know about this one: imports, exports, bases, declared types. */
export interface Surface {
  /** The grammar's folder. */
  grammar: string;
  /** The package or namespace that the file declares, with dots between its parts. */
  package?: string;
  /** Only built under a condition, so that another file's definition of the same name is preferred. */
  conditional?: true;
  /** For the linker, and not the binder. */
  wiring?: Wiring;
  symbols: CodeSymbol[];
  terms: Term[];
}

/** What only binding this file needs: its call sites, references and the locals they depend on. */
export interface Uses {
  symbols: CodeSymbol[];
  terms: Term[];
  sites: Site[];
  /** The line of each definition's name. */
  nameLines: number[];
}

/** The positions in a term that hold other terms. */
export function holdsTerm(term: Term, position: number): boolean {
  switch (term[0]) {
    case 'symbol':
    case 'self':
    case 'super':
    case 'name':
    case 'lookup':
    case 'import':
    case 'lambda':
      return false;
    case 'member':
    case 'labelled':
    case 'index':
    case 'at':
    case 'result':
    case 'parameter':
      return position === 1;
    case 'expected':
    case 'payload':
      return position === 1 || position === 2;
    case 'builtin':
      return position > 1;
    default:
      return position > 0;
  }
}

/** The words of a path such as `a.b`, `a::b` or `a\b`. */
export function wordsOf(path: string): string[] {
  return path.split(/\.|::|\\/).flatMap((word) => word.trim() || []);
}
