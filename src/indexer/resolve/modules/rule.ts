import type { NameMeaning, SymbolId, Term, TermId } from '../../parse/links.js';
import type { ProjectFact } from '../symbols/dependency-keys.js';
import type { CodeEntity, FileSymbols } from '../symbols/file-symbols.js';
import type { MaybeValue } from '../symbols/values.js';

/** What a rule may ask about the project. Each question is recorded, so the file is bound again if its answer changes. */
export interface ProjectLookup {
  /** The file being bound. */
  readonly file: FileSymbols;
  /** The name of the project's own folder. */
  readonly rootName: string;

  fileAt(path: string): FileSymbols | undefined;
  filesIn(list: 'fileName' | 'folderAndFile' | 'sharesImports', space: string, name: string): FileSymbols[];
  /** The same as paths, so that no file need be read. `listed` reads one. */
  pathsIn(list: 'fileName', space: string, name: string): readonly string[];
  listed(path: string): FileSymbols;
  holds(fact: ProjectFact, name: string, space?: string): boolean;
  /** What a rule's `readConfig` returned, by the path of the configuration file. */
  configs<T>(rule: string): Map<string, T>;

  entity(file: FileSymbols, id: SymbolId): CodeEntity;
  term(file: FileSymbols, id: TermId): Term | undefined;
  parentOf(entity: CodeEntity): CodeEntity;
  membersNamed(holder: CodeEntity, name: string): CodeEntity[];
  globals(namespace: string, name: string): CodeEntity[];
  callablesNamed(name: string, family?: string): CodeEntity[];

  /** Remembers an answer for as long as this file is being bound. */
  once<T extends object | string>(subject: object, question: string, answer: () => T | undefined): T | undefined;
  /** Remembers paths for all files' bindings. The answer may evaluate nothing, and not look at the file being bound. */
  lasting(question: string, answer: () => string[]): readonly string[];
}

/** All that a rule is given. The methods are for languages whose import paths go through names, as Rust's do. */
export interface ModuleHost {
  readonly project: ProjectLookup;
  /** What a term refers to. A variable stays the variable. */
  refer(file: FileSymbols, term: TermId | undefined, meaning?: NameMeaning): MaybeValue;
  /** The value of a term. A variable is read. */
  evaluate(file: FileSymbols, term: TermId | undefined): MaybeValue;
  /** What a bare name means in a scope. */
  lookUp(scope: CodeEntity, name: string, meaning: NameMeaning): MaybeValue;
  memberOf(object: MaybeValue, name: string, meaning: NameMeaning): MaybeValue;
  namespaceMember(path: string, name: string, meaning: NameMeaning): MaybeValue;
  /** What some wildcard imports bring in under a name. */
  throughWildcards(wildcards: CodeEntity[], name: string, meaning: NameMeaning): MaybeValue;
}

/**
 * How one language finds what its imports name. An answer is a module (`moduleAt`), a namespace, `externalPath(…)` for
 * something outside the project, or undefined for a file that is missing.
 */
export interface ModuleRule {
  /** What a specifier means, written in the module `scope`. */
  find(host: ModuleHost, specifier: string, scope: CodeEntity, meaning: NameMeaning): MaybeValue;
  /** A name that nothing in scope declares. `user` is the class, out-of-line member or module that it is used in. */
  ambient?(host: ModuleHost, name: string, scope: CodeEntity, meaning: NameMeaning, user: CodeEntity): MaybeValue;
  /** A module that is a member of another without being declared in it. */
  submodule?(project: ProjectLookup, module: CodeEntity, name: string): MaybeValue;
  /** The declarations, such as Rust's `mod a;`, that make a file part of the build. */
  declarationsOf?(project: ProjectLookup, file: FileSymbols): CodeEntity[];
  /** A member of a `folder` value that `find` returned. */
  inFolder?(project: ProjectLookup, folder: string, name: string): MaybeValue;
  /** Whether the file being bound holds the text of a file, and so sees its `private` names. */
  includes?(project: ProjectLookup, path: string): boolean;
  /** The names of the files that configure the rule. */
  configFiles?: RegExp;
  /** The JSON that the rule needs from such a file, and no more: a change in it rebinds every importer. */
  readConfig?(path: string, text: string): unknown;
}
