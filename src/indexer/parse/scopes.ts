import { Declaration } from './declaration.js';
import type { NameMeaning } from './links.js';
import type { Grammar } from './manifest.js';
import { lastStartingBy, type SourceText } from './source-text.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag, SyntaxTags } from './tags.js';

const TYPE_KINDS = new Set<string>(['module', 'class', 'interface', 'alias', 'typeParameter', 'import']);

function isNamedAt(base: SyntaxTag, offset: number): boolean {
  const { startIndex, endIndex } = base.part('inner') ?? base.node;
  return startIndex <= offset && offset < endIndex;
}

/** A function outside any class that has a `this` of its own may stand in for a class, as in older JavaScript. */
function asConstructorFunction(scope: Declaration): Declaration | undefined {
  const named = scope.name ? scope : scope.outer;
  return named?.definitionKind === 'function' && named.parent?.isOpen ? named : undefined;
}

export interface TaggedFile {
  grammar: Grammar;
  source: SourceText;
  tags: SyntaxTags;
}

/** A file's declarations, nested by position, which also holds for code read out of macros and broken trees. */
export class FileScopes implements TaggedFile {
  readonly grammar: Grammar;
  readonly source: SourceText;
  readonly tags: SyntaxTags;
  readonly root: Declaration;
  /** In source order. */
  readonly declarations: Declaration[] = [];
  readonly scopes: Declaration[] = [];
  /** The declaration of each function, class or object, by its node. */
  readonly byNode = new Map<number, Declaration>();
  /** Offsets of names that are not references: they declare, or belong to a call or an import. */
  readonly claimed = new Set<number>();

  constructor({ grammar, source, tags }: TaggedFile) {
    this.grammar = grammar;
    this.source = source;
    this.tags = tags;
    this.root = new Declaration('module', '', undefined, 0, Number.POSITIVE_INFINITY);
    this.scopes.push(this.root);
  }

  scopeAt(offset: number): Declaration {
    let scope = this.scopes[lastStartingBy(this.scopes, offset, ({ start }) => start)];
    while (scope && scope.end <= offset) scope = scope.outer;
    return scope ?? this.root;
  }

  /** The local that a name means at an offset or, when it is not a local, the scope where the binder starts looking. */
  lookUp(name: string, offset: number, meaning: NameMeaning): { local: Declaration } | { scope: Declaration } {
    const { bareMembers } = this.grammar;
    let start: Declaration | undefined;
    let inFunction = false;
    for (let scope: Declaration | undefined = this.scopeAt(offset); scope; scope = scope.outer) {
      if (scope.kind === 'module') return { scope: start ?? scope };
      const typeParameter = scope.typeParameters?.find((parameter) => parameter.name === name);
      if (typeParameter) return { local: typeParameter };
      if (scope.isOpen) {
        if (!this.seesMembersOf(scope, name, offset, inFunction)) continue;
        start ??= scope;
        if (scope.names?.has(name)) return { scope: start };
        continue;
      }
      const local = this.visibleIn(scope, name, offset, meaning);
      if (local) return { local };
      // The owner's members are in scope from the name on; the owner itself is looked up outside.
      if (scope.ownerName && bareMembers === 'everywhere' && offset > (scope.nameNode?.startIndex ?? 0))
        start ??= scope;
      if (meaning !== 'type' && scope.tag?.is('takesReceiver')) start ??= scope;
      inFunction ||= scope.isFunction;
    }
    return { scope: start ?? this.root };
  }

  /** Whether a bare name at an offset can mean a member of a type around it. */
  private seesMembersOf(type: Declaration, name: string, offset: number, inFunction: boolean): boolean {
    const { bareMembers } = this.grammar;
    const visible = bareMembers === 'everywhere' || (bareMembers === 'body' && !inFunction);
    if (!visible || offset < (type.tag?.part('body')?.startIndex ?? 0)) return false;
    // A mixin that is named in the body cannot be looked for among what the class inherits.
    return !!type.names?.has(name) || !type.bases?.some((base) => isNamedAt(base, offset));
  }

  /** The class, object, module or out-of-line member that says what `this` is in a scope. */
  selfHolder(start: Declaration): Declaration | undefined {
    // A lambda in an object literal, or one assigned to an object, keeps the `this` of the code around it.
    let inMethod = this.grammar.bareMembers === 'everywhere';
    for (let scope: Declaration | undefined = start; scope; scope = scope.outer) {
      const rebindsSelf = scope.tag?.is('ownSelf') ?? false;
      inMethod ||= rebindsSelf || (scope.isFunction && !!scope.name);
      const isObject = scope.kind === 'object' || (!!scope.ownerName && scope.kind === 'variable');
      if (scope.tag?.is('section')) continue;
      if (isObject && inMethod) return scope.outer?.kind === 'extension' ? scope.outer : scope;
      if (!isObject && this.definesSelf(scope)) return scope;
      if (rebindsSelf && !scope.outer?.ownerName && !scope.outer?.parent?.isType) return asConstructorFunction(scope);
    }
    return undefined;
  }

  /** The lambdas that may give `this` another meaning in a scope, innermost first. */
  lambdasAround(start: Declaration): Declaration[] {
    const lambdas: Declaration[] = [];
    for (let scope: Declaration | undefined = start; scope && !this.definesSelf(scope); scope = scope.outer)
      if (scope.tag?.is('takesReceiver')) lambdas.push(scope);
    return lambdas;
  }

  private definesSelf({ isType, ownerName, kind, outer }: Declaration): boolean {
    return isType || !!ownerName || (kind === 'module' && (!!outer || !!this.grammar.filesAreTypes));
  }

  /** The declaration, in this file, of a plain name. */
  declarationOf(node: SyntaxNode, offset = node.startIndex): Declaration | undefined {
    const name = this.source.textOf(node);
    const found = this.lookUp(name, offset, 'value');
    return 'local' in found ? found.local : found.scope.names?.get(name)?.[0];
  }

  private visibleIn(scope: Declaration, name: string, offset: number, meaning: NameMeaning): Declaration | undefined {
    const namesakes = scope.names?.get(name);
    if (!namesakes) return undefined;
    const fits = ({ kind, visibleFrom }: Declaration): boolean => {
      if (meaning === 'type') return TYPE_KINDS.has(kind) || (kind === 'variable' && visibleFrom < 0);
      return !(meaning === 'call' && this.grammar.separateCallNames && kind === 'variable');
    };
    for (let at = lastStartingBy(namesakes, offset, ({ start }) => start); at >= 0; at--) {
      const candidate = namesakes[at] as Declaration;
      if (candidate.visibleFrom <= offset && fits(candidate)) return candidate;
    }
    return namesakes.find((candidate) => (candidate.visibleFrom < 0 || this.grammar.hoisting) && fits(candidate));
  }
}
