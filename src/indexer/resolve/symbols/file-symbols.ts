import { posix } from 'node:path';
import type { Definition } from '../../../model/code.js';
import { grammarNamed } from '../../parse/languages.js';
import { type CodeSymbol, type Surface, type SymbolId, wordsOf } from '../../parse/links.js';
import type { Grammar } from '../../parse/manifest.js';
import { entryKey, keyOf } from './dependency-keys.js';

/** A symbol together with the file that it is in. */
export interface CodeEntity {
  file: FileSymbols;
  id: SymbolId;
  symbol: CodeSymbol;
  /** The dependency key of its name. */
  key: number;
  /** Its members by name, built on first use. */
  table: Map<string, SymbolId[]> | undefined;
}

export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

export function qualify(namespace: string, name: string): string {
  return namespace ? `${namespace}.${name}` : name;
}

/** Stands for a member's name in the list of the files that have extensions of a type. */
export const EXTENSIONS = '';

/** Tables for finding a file's symbols other than through their parents. */
interface SymbolLookups {
  /** By namespace and name. */
  globals: Map<string, SymbolId[]>;
  namespaces: Set<string>;
  /** Extensions, and members written outside their owner, by the owner's name. */
  byOwner: Map<string, SymbolId[]>;
  /** Functions by name, wherever they are. */
  callables: Map<string, SymbolId[]>;
  /** The types in wrappers, by both names. */
  nested: Map<string, SymbolId[]>;
}

/** The symbols that one file offers to others: its surface, with the tables for looking into it. */
export class FileSymbols {
  readonly grammar: Grammar;
  readonly folder: string;
  /** The namespace that its top-level names are in, if the language has such. */
  readonly namespace: string | undefined;
  /** The key from which the keys of its names are derived. */
  readonly key: number;
  /** Of its definitions only the keys are needed, so their docs and signatures are not kept alive. */
  readonly definitionKeys: string[];
  private readonly entities: CodeEntity[] = [];
  private knownLookups: SymbolLookups | undefined;

  constructor(
    readonly path: string,
    definitions: Pick<Definition, 'key'>[],
    readonly surface: Surface,
    grammar = grammarNamed(surface.grammar),
  ) {
    if (!grammar) throw new Error(`${path} was parsed with the grammar ${surface.grammar}, which is not installed.`);
    this.grammar = grammar;
    this.folder = folderOf(path);
    this.key = entryKey('path', '', path);
    this.definitionKeys = definitions.map(({ key }) => key);
    const declared = surface.package ?? '';
    if (grammar.visibility === 'global') this.namespace = declared;
    // A folder may hold an external test package or a stray program beside the package that it is imported as.
    else if (grammar.visibility === 'directory')
      this.namespace = `/${this.folder}${/^main$|_test$/.test(declared) ? `:${declared}` : ''}`;
  }

  keyOfName(name: string): number {
    return keyOf(name, this.key);
  }

  entity(id: SymbolId): CodeEntity | undefined {
    const symbol = this.surface.symbols[id];
    if (symbol) this.entities[id] ??= { file: this, id, symbol, key: this.keyOfName(symbol.name), table: undefined };
    return this.entities[id];
  }

  /** The namespace that a module symbol stands for. */
  namespaceOf(id: SymbolId): string | undefined {
    const symbol = this.surface.symbols[id];
    if (id === 0 || this.namespace === undefined) return this.namespace;
    const outer = symbol?.kind === 'module' ? this.namespaceOf(symbol.parent) : undefined;
    return symbol && outer !== undefined ? qualify(outer, wordsOf(symbol.name).join('.')) : undefined;
  }

  /** Exports that are found without an import: all those of some folders, and names such as `app-card selector`. */
  private sharedExports(): SymbolId[] {
    const { symbols } = this.surface;
    const { sharedPaths } = this.grammar;
    if (!sharedPaths) return [];
    const isShared = new RegExp(sharedPaths).test(this.path);
    return (symbols[0]?.members ?? []).filter(
      (id) => symbols[id]?.exported && (isShared || symbols[id].name.includes(' ')),
    );
  }

  /** Calls back with each name that the file adds to a namespace. */
  private eachGlobal(visit: (namespace: string, name: string, id: SymbolId) => void): void {
    const { symbols } = this.surface;
    if (this.namespace === undefined) {
      for (const id of this.sharedExports()) visit('', (symbols[id] as CodeSymbol).name, id);
      return;
    }
    symbols.forEach((holder, holderId) => {
      const namespace = holder.kind === 'module' ? this.namespaceOf(holderId) : undefined;
      if (namespace === undefined) return;
      for (const id of holder.members ?? []) {
        const { kind, name } = symbols[id] as CodeSymbol;
        if (kind === 'import') continue;
        const words = /[.:\\]/.test(name) ? wordsOf(name) : [name];
        visit(words.slice(0, -1).reduce(qualify, namespace), words.at(-1) ?? name, id);
      }
    });
  }

  isNamedAfter({ name }: CodeSymbol): boolean {
    return posix.parse(this.path).name.replaceAll('_', '').toLowerCase() === name.toLowerCase();
  }

  /**
   * Whether a type is opened here only to hold other types, as Ruby's modules are. Thousands of files may do that to one
   * module, so wrappers have lists of their own, which no binding goes through.
   */
  private isWrapper(symbol: CodeSymbol): boolean {
    if (!this.grammar.partialTypes || symbol.kind !== 'class' || symbol.bases || symbol.ownerName) return false;
    return !!symbol.members?.every((id) => this.surface.symbols[id]?.kind === 'class') && !this.isNamedAfter(symbol);
  }

  private eachNested(visit: (wrapper: string, symbol: CodeSymbol, id: SymbolId) => void): void {
    const { symbols } = this.surface;
    for (const wrapper of this.grammar.partialTypes ? symbols : [])
      if (this.isWrapper(wrapper))
        for (const id of wrapper.members ?? []) visit(wrapper.name, symbols[id] as CodeSymbol, id);
  }

  /** The name of the type that a symbol is a member of without being written in it. */
  ownerNameOf(symbol: CodeSymbol): string | undefined {
    const parent = this.surface.symbols[symbol.parent];
    return (
      symbol.ownerName ??
      (parent?.kind === 'extension' && symbol.kind !== 'typeParameter' ? parent.ownerName : undefined)
    );
  }

  get lookups(): SymbolLookups {
    if (this.knownLookups) return this.knownLookups;
    const lookups: SymbolLookups = {
      globals: new Map(),
      namespaces: new Set(),
      byOwner: new Map(),
      callables: new Map(),
      nested: new Map(),
    };
    this.eachGlobal((namespace, name, id) => {
      append(lookups.globals, `${namespace} ${name}`, id);
      lookups.namespaces.add(namespace);
    });
    this.surface.symbols.forEach((symbol, id) => {
      if (symbol.ownerName) append(lookups.byOwner, symbol.ownerName, id);
      if (this.isCallable(symbol)) append(lookups.callables, symbol.name, id);
    });
    this.eachNested((wrapper, symbol, id) => append(lookups.nested, `${wrapper} ${symbol.name}`, id));
    this.knownLookups = lookups;
    return lookups;
  }

  isCallable({ name, definition }: CodeSymbol): boolean {
    return name !== '' && definition !== undefined && /^(method|function) /.test(this.definitionKeys[definition] ?? '');
  }

  /** Only where a model can be named in a string without being in scope. */
  mayBeModel({ kind, bases, parent }: CodeSymbol): boolean {
    return kind === 'class' && !!bases && parent === 0 && !!this.grammar.frameworks?.models?.reverse;
  }

  /** Where members written outside their owner are looked for: one package, or the whole family of languages. */
  get ownerSpace(): string {
    return this.grammar.visibility === 'directory' ? `${this.grammar.family}${this.namespace}` : this.grammar.family;
  }

  /** The keys of the lists that this file is in. */
  listKeys(): Set<number> {
    const { family, structuralInterfaces } = this.grammar;
    const { symbols } = this.surface;
    const fileName = posix.basename(this.path);
    const keys = new Set([
      entryKey('fileName', '', fileName),
      entryKey('folderAndFile', posix.basename(this.folder), fileName),
    ]);
    this.eachGlobal((namespace, name, id) => {
      const symbol = symbols[id] as CodeSymbol;
      const list = symbol.private ? 'private' : this.isWrapper(symbol) ? 'globalWrapper' : 'global';
      keys.add(entryKey(list, `${family} ${namespace}`, name));
    });
    this.eachNested((wrapper, symbol) =>
      keys.add(entryKey(this.isWrapper(symbol) ? 'nestedWrapper' : 'nested', `${family} ${wrapper}`, symbol.name)),
    );
    for (const symbol of symbols) {
      if (symbol.ownerName) {
        const member = symbol.kind === 'extension' ? EXTENSIONS : symbol.name;
        keys.add(entryKey('extended', this.ownerSpace, symbol.ownerName));
        keys.add(entryKey('attached', `${this.ownerSpace} ${symbol.ownerName}`, member));
      }
      if (symbol.kind === 'import' && symbol.exported && this.namespace !== undefined)
        keys.add(entryKey('sharesImports', family, ''));
      if (this.mayBeModel(symbol)) keys.add(entryKey('model', family, symbol.name.toLowerCase()));
      if (!this.isCallable(symbol)) continue;
      keys.add(entryKey('callable', family, symbol.name));
      if (structuralInterfaces && symbols[symbol.parent]?.kind === 'interface')
        keys.add(entryKey('required', family, symbol.name));
    }
    return keys;
  }

  /** The keys of the facts that this file gives rise to. */
  factKeys(): Set<number> {
    const { family } = this.grammar;
    const keys = new Set<number>();
    for (let folder = this.folder; folder; folder = folderOf(folder)) keys.add(entryKey('folder', family, folder));
    for (const { kind, name, parent, definition, field, hidden } of this.surface.symbols) {
      if ((definition ?? field) !== undefined || kind === 'import' || hidden)
        keys.add(entryKey('definedName', family, name));
      else if (kind === 'variable' && parent > 0) keys.add(entryKey('fieldName', family, name));
    }
    this.eachNested((wrapper) => keys.add(entryKey('wrapped', family, wrapper)));
    if (this.namespace === undefined) return keys;
    keys.add(entryKey('packageName', this.namespace, this.surface.package ?? ''));
    this.surface.symbols.forEach((symbol, id) => {
      const path = symbol.kind === 'module' ? (this.namespaceOf(id) ?? '') : '';
      for (let end = path.length; end > 0; end = path.lastIndexOf('.', end - 1))
        keys.add(entryKey('namespace', family, path.slice(0, end)));
    });
    return keys;
  }
}

/** The folder that holds a path; empty at the top of the project. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}
