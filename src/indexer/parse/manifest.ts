import type { Frameworks } from './frameworks.js';

/** A language's `grammars/<name>/manifest.json`. docs/adding-a-language.md explains each field. */
export interface GrammarManifest {
  /** Another grammar whose manifest gives the defaults, other than which files it takes. */
  inherits?: string;
  language: string;
  /** Languages of one family can refer to each other's definitions. By default, the language's name. */
  family?: string;

  extensions?: string[];
  fileNames?: string[];
  interpreters?: string[];
  /** Another grammar's extensions that this one takes when the text matches a regular expression. */
  claims?: Record<string, string>;
  /** The translator in src/indexer/templates/ that turns a file into code for the grammar. */
  template?: string;
  /** A file is a component, so calling what it exports by default calls the file. */
  filesAreComponents?: boolean;

  /** Module specifier of the compiled grammar. */
  wasm: string;
  /** Its code is too much for the optimising compiler of Node 23 and later, which runs out of memory on it. */
  overwhelmsOptimiser?: boolean;
  /** Query files, relative to grammars/. */
  queries: string[];
  /** For each part, the grammar's fields that supply it when no pattern captures it. */
  fields?: Record<string, string[]>;
  /** Regular expressions for text to blank out before parsing, such as macros that break the grammar. */
  blank?: string[];
  /** Text that the parser is to see as one word followed by the given ending, by regular expression. */
  masks?: Record<string, string>;
  /** A regular expression, without capturing groups, for text that `blank` leaves alone, such as comments. */
  keep?: string;

  /** Only top-level code starts at the margin, so parsing can start afresh there after a syntax error. */
  indentedBodies?: boolean;

  /** A regular expression for files that are only built for other platforms than the usual one. */
  conditionalPaths?: string;
  /** A regular expression for the options of build conditions, such as `unix`, that are taken to hold. */
  usualBuild?: string;
  /** The same for the names in `#if` that are taken to be undefined. Any other name is undecided. */
  unusualBuild?: string;
  /** Who sees a top-level name without importing it. */
  visibility?: 'file' | 'directory' | 'global';
  /** A regular expression for files whose exports a build tool may import for other files. */
  sharedPaths?: string;
  /** Where a class's members can be used by their bare names. By default, nowhere. */
  bareMembers?: 'body' | 'everywhere';
  /** A package does not see the names of the packages around it. */
  flatPackages?: boolean;
  /** Types of one full name in several files are one type. */
  partialTypes?: boolean;
  /** Types of one name are different types if they have different numbers of type parameters. */
  typesByArity?: boolean;
  /** A local is in scope above its declaration too. */
  hoisting?: boolean;
  /** A call never means a variable, nor a variable a function. */
  separateCallNames?: boolean;
  /** Functions of one name are told apart by the types of their parameters, also across base classes. */
  overloading?: boolean;
  /** Functions of one name can only be variants for different builds, so arguments do not tell them apart. */
  noOverloads?: boolean;
  /** Only what is marked `exported` can be imported. */
  explicitExports?: boolean;
  /** A method's first parameter is its receiver. */
  selfParameter?: boolean;
  /** A type implements every interface whose methods it has. */
  structuralInterfaces?: boolean;
  /** A name that cannot be found may still be the project's, so calls of it are guessed or reported. */
  openNames?: boolean;
  /** A bare call is a call on `self`, which in a class's body and in its `static` methods is the class. */
  implicitSelf?: boolean;
  /** A function is only called with a number of arguments, and labels, that it takes. */
  strictArity?: boolean;
  /** A file is a type, whose members are its top-level names. */
  filesAreTypes?: boolean;
  /** A function is also looked for in the namespaces of its arguments' types. */
  argumentLookup?: boolean;
  /** A type that is not declared is read from the `@param`, `@return` or `@var` of a comment. */
  docTypes?: boolean;
  /** Dots and colons are part of a name. */
  plainNames?: boolean;
  constructors?: string[];
  /** The method that each operator calls. */
  operators?: Record<string, string>;
  /** What joins the parts of an import's path. By default, a dot. */
  separator?: string;
  /** The rule in src/indexer/resolve/modules/ that finds imported modules. By default, `namespace`. */
  modules?: string;
  library?: Library;
  frameworks?: Frameworks;
}

/** What the binder needs to know of a language's standard types to follow project types through them. */
export interface Library {
  /** Namespaces such as `std`, which stay the library's when the project adds to them. */
  namespaces?: string[];
  /** A capital letter does not show that a call makes a value of that name's type. */
  capitalisedFunctions?: boolean;
  /** Type arguments tell overloads apart, and a type parameter takes an argument better than a conversion does. */
  exactGenerics?: boolean;
  /** Types such as `null`, which are left out of unions. */
  empty?: string[];
  /** Types such as `any`, whose values may be the project's. */
  dynamic?: string[];
  /** Types such as `Box<T>` that have the members of their first argument. */
  transparent?: string[];
  /** Their methods, such as `get_mut` of `Pin`, that give what they hold. */
  transparentMethods?: string[];
  /** Types that are the union of their arguments. */
  unions?: string[];
  tuples?: string[];
  /** The members of a pair or a tuple, such as `first`, by their position. */
  tupleMembers?: Record<string, string[]>;
  /** A value stands for a pointer to it or an array of it too, so indexing it may give the same type. */
  pointers?: boolean;
  /** Functions such as `let` that hand their subject to a lambda, as its `argument` or as its `receiver`. */
  scopeFunctions?: Partial<Record<'argument' | 'receiver', string[]>>;
  /** Types such as `Promise<T>` that `@unwrap` opens. They hold their first argument, or the last of three. */
  wrappers?: string[];
  /** Function types whose arguments are the parameters' types and, last, the result's. */
  callables?: string[];
  /** A lambda may implement an interface of one method, although `protocols` names a method for calls. */
  functionalInterfaces?: boolean;
  /** The types that lambdas can have, by the number of their parameters, or by what their type arguments are. */
  lambdas?: Record<string, string[]>;
  /** Containers whose arguments are a key and a value, and what a loop over one yields. */
  maps?: string[];
  mapsYield?: 'keys' | 'values' | 'entries';
  /** Fields that hold a container's content. */
  contents?: string[];
  /** Maps whose keys are read as members. */
  records?: string[];
  /** Types that, given a key and a value as arguments, yield the values or pairs of both. */
  iterators?: Partial<Record<'values' | 'entries', string[]>>;
  /** What the methods of containers return, by method name. */
  methods?: Partial<Record<LibraryResult, string[]>>;
  /** What the methods of containers pass to a function, where it is not an element. */
  callbacks?: Partial<Record<'keyAndValue' | 'valueAndKey' | 'indexed' | 'error' | 'out', string[]>>;
  /** What free functions return, in terms of their first argument. */
  functions?: Partial<Record<LibraryResult, string[]>>;
  /** Functions that make a state store as Pinia's or as Zustand's do, and those that select from one. */
  stores?: Partial<Record<'factory' | 'hook' | 'selector', string[]>>;
  /** What types such as `ReturnType<F>` stand for, in the same terms. */
  types?: Partial<Record<LibraryResult, string[]>>;
  /** Methods and functions that always return one type, by that type. */
  returns?: Record<string, string[]>;
  /** The type of the result `optional`. */
  optional?: string;
  /** The types that arithmetic gives, narrowest first. */
  promotions?: string[];
  /** For each type of argument, the other parameter types that accept it, best first. */
  conversions?: Record<string, string[]>;
  /** The members that say what `x()`, `x[i]`, a loop, `await` and a class's attribute give, and what a smart pointer stands for. */
  protocols?: Partial<Record<'call' | 'index' | 'iterate' | 'unwrap' | 'dereference' | 'attribute', string | string[]>>;
  /** Method names so common in the standard library that they say nothing about an unknown receiver. */
  common?: string[];
}

export type LibraryResult =
  | 'same'
  | 'element'
  | 'yielded'
  | 'optional'
  | 'values'
  | 'keys'
  | 'entries'
  | 'numbered'
  | 'paired'
  | 'iterated'
  | 'listed'
  | 'first'
  | 'last'
  | 'flattened'
  | 'mapped'
  | 'flatMapped'
  | 'applied'
  | 'holder'
  | 'instance'
  | 'wrapped'
  | 'zipped'
  | 'merged'
  | 'unwrapped'
  | 'allUnwrapped';

export interface Grammar extends GrammarManifest {
  /** Its folder under grammars/. */
  name: string;
  family: string;
}
