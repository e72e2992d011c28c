import type { Declaration } from './declaration.js';
import type { LinkTables } from './link-tables.js';
import { type NameMeaning, SPREAD, type SymbolId, type TermId, TRAILING, UNKNOWN, wordsOf } from './links.js';
import { lookupTerm } from './lookups.js';
import { Narrowings } from './narrowing.js';
import type { FileScopes } from './scopes.js';
import { unquoted } from './source-text.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag } from './tags.js';
import { MAX_ITEMS, typeTerm } from './type-terms.js';

/** An expression nested deeper is unknown. */
const MAX_DEPTH = 120;

/** Reduces expressions and types to terms. */
export class TermBuilder {
  private readonly known: Record<NameMeaning, Map<number, TermId>> = {
    value: new Map(),
    type: new Map(),
    call: new Map(),
  };
  private readonly narrowings: Narrowings;
  private depth = 0;

  constructor(
    private readonly file: FileScopes,
    private readonly tables: LinkTables,
    private readonly symbolOf: (declaration: Declaration) => SymbolId,
  ) {
    this.narrowings = new Narrowings(file);
  }

  /** What an expression stands for. For a type's name that is the type itself, not a value of it. */
  value(node: SyntaxNode | undefined, meaning: NameMeaning = 'value'): TermId {
    if (!node || this.depth > MAX_DEPTH) return UNKNOWN;
    let id = this.known[meaning].get(node.id);
    if (id === undefined) {
      this.depth++;
      id = this.buildValue(node, meaning);
      this.depth--;
      this.known[meaning].set(node.id, id);
    }
    return id;
  }

  /** What a name or a member refers to, whatever the conditions around it say of its type. */
  written(node: SyntaxNode): TermId {
    let id = this.value(node);
    for (let term = this.tables.terms[id]; term?.[0] === 'narrowed' || term?.[0] === 'excluding'; ) {
      id = term[1];
      term = this.tables.terms[id];
    }
    return id;
  }

  /** A value of the type that a node spells. */
  type(node: SyntaxNode | undefined): TermId {
    if (!node || this.depth > MAX_DEPTH) return UNKNOWN;
    this.depth++;
    const id = typeTerm(this.file, this.tables, this, node);
    this.depth--;
    return id;
  }

  name(text: string, offset: number, meaning: NameMeaning): TermId {
    const [first = text, ...rest] = !this.file.grammar.plainNames && /[.:\\]/.test(text) ? wordsOf(text) : [];
    const found = this.file.lookUp(first, offset, rest.length > 0 ? 'value' : meaning);
    let id =
      'local' in found
        ? this.tables.add(['symbol', this.symbolOf(found.local)])
        : this.tables.add(['name', this.symbolOf(found.scope), first, rest.length > 0 ? 'value' : meaning]);
    for (const [at, word] of rest.entries())
      id = this.tables.add(['member', id, word, at === rest.length - 1 ? meaning : 'value']);
    return id;
  }

  /** `this`, `self` or `super` in a scope. */
  self(op: 'self' | 'super', scope: Declaration, offset = -1): TermId {
    const declared = scope.closest(({ selfType, tag }) => !!selfType || !!tag?.is('ownSelf'))?.selfType;
    if (declared && op === 'self' && offset > declared.endIndex) return this.type(declared);
    const holder = this.file.selfHolder(scope);
    if (holder && op === 'self' && this.file.grammar.implicitSelf) {
      const around = scope.closest(({ isFunction, isType }) => isFunction || isType);
      const isClass = scope === holder || (around !== holder && around?.isStatic);
      // A block in a class's body may be run with any `self`, usually an instance or the class.
      if (around === holder && !isClass) {
        const sides = (['self', 'symbol'] as const).map((side) => this.tables.add([side, this.symbolOf(holder)]));
        return this.tables.combine('union', [...sides, UNKNOWN]);
      }
      if (isClass)
        return holder.isType
          ? this.tables.add(['symbol', this.symbolOf(holder)])
          : this.value(holder.tag?.part('owner'));
    }
    return holder ? this.tables.add([op, this.symbolOf(holder)]) : UNKNOWN;
  }

  import(specifier: string, scope: Declaration): TermId {
    return this.tables.add([
      'import',
      this.symbolOf(scope.closest(({ kind }) => kind === 'module') ?? scope),
      specifier,
    ]);
  }

  lookup(tag: SyntaxTag): TermId {
    const term = lookupTerm(this.file, tag, this.symbolOf);
    return term ? this.tables.add(term) : UNKNOWN;
  }

  /** A call. `argumentOf` can stand in for arguments that must not be looked into. */
  call(tag: SyntaxTag, argumentOf = (node: SyntaxNode): TermId => this.value(node)): TermId {
    const args = tag.arguments().map(argumentOf);
    if (tag.is('trailing')) {
      for (let at = args.length - tag.parts('argument').length; at < args.length; at++)
        args[at] = this.tables.add(['labelled', args[at] as TermId, TRAILING]);
    }
    if (tag.is('anyArguments')) args.push(SPREAD);
    return this.tables.add([tag.role === 'new' ? 'new' : 'call', this.callee(tag), ...args]);
  }

  /** The node that a call names its target with. */
  calleeNode(tag: SyntaxTag): SyntaxNode | undefined {
    return tag.role === 'new' ? (tag.part('type') ?? tag.part('callee')) : tag.part('callee');
  }

  private callee(tag: SyntaxTag): TermId {
    const callee = this.calleeNode(tag);
    if (callee && tag.role === 'new' && tag.part('type')) return this.type(callee);
    const list = tag.part('type_arguments');
    const typeArguments = list ? this.file.tags.childrenOf(list).map((node) => this.type(node)) : [];
    if (callee && list) return this.tables.add(['applied', this.value(callee, 'call'), ...typeArguments]);
    if (callee) return this.value(callee, 'call');
    if (tag.is('overridden')) return this.overridden(this.file.scopeAt(tag.start));
    const name = tag.part('name');
    if (!name) return UNKNOWN;
    const written = this.file.source.textOf(name);
    const text = tag.is('operator')
      ? (this.file.grammar.operators?.[written] ?? written)
      : written + (tag.settings.suffix ?? '');
    const receiver = tag.part('receiver');
    return receiver
      ? this.tables.add(['member', this.value(receiver), text, 'call'])
      : this.bareCallee(text, tag.start);
  }

  /** The method that the instance method around a scope overrides. */
  private overridden(scope: Declaration): TermId {
    const method = scope.closest(({ isFunction }) => isFunction);
    return method && !method.isStatic
      ? this.tables.add(['member', this.self('super', scope), method.name, 'call'])
      : UNKNOWN;
  }

  private bareCallee(name: string, offset: number): TermId {
    const { file } = this;
    const isOnSelf = file.grammar.implicitSelf && !('local' in file.lookUp(name, offset, 'call'));
    const self = isOnSelf ? this.self('self', file.scopeAt(offset)) : UNKNOWN;
    return self === UNKNOWN ? this.name(name, offset, 'call') : this.tables.add(['member', self, name, 'call']);
  }

  private identifier(tag: SyntaxTag, meaning: NameMeaning): TermId {
    const { file } = this;
    const text = this.textOf(tag);
    const isLocal = (name: string): boolean => 'local' in file.lookUp(name, tag.start, 'value');
    if (tag.is('qualified') && !isLocal(wordsOf(text)[0] ?? text)) return this.import(text, file.scopeAt(tag.start));
    if (tag.is('mayCall')) {
      const declared = file.declarationOf(tag.node);
      const isVariable = isLocal(text) ? !declared?.isFunction : declared?.tag?.role === 'local';
      if (!isVariable) return this.tables.add(['call', this.bareCallee(text, tag.start)]);
    }
    return this.name(text, tag.start, tag.variant === 'type' || tag.variant === 'value' ? tag.variant : meaning);
  }

  private narrowed(value: TermId, tag: SyntaxTag, meaning: NameMeaning): TermId {
    const facts = meaning === 'value' ? this.narrowings.at(tag) : undefined;
    if (!facts) return value;
    return facts.reduce((known, { test, holds }) => {
      const types = test.role === 'test' ? test.parts('type').map((node) => this.type(node)) : undefined;
      const type = types ? this.tables.combine('union', types) : this.tables.add(['guarded', this.value(test.node)]);
      return this.tables.add([holds ? 'narrowed' : 'excluding', known, type]);
    }, value);
  }

  private textOf(tag: SyntaxTag): string {
    return this.file.source.text.slice(tag.start, tag.end);
  }

  private buildValue(node: SyntaxNode, meaning: NameMeaning): TermId {
    const { file, tables } = this;
    const declared = file.byNode.get(node.id);
    if (declared) return tables.add(['symbol', this.symbolOf(declared)]);
    const lookup = file.tags.on(node, 'lookup');
    if (lookup?.variant === 'model') return this.lookup(lookup);
    const tag = file.tags.terms.get(node.id);
    if (!tag) return UNKNOWN;
    const inner = (): SyntaxNode[] => tag.partsOrChildren('inner').slice(0, MAX_ITEMS);
    switch (tag.role) {
      case 'identifier':
        return this.narrowed(this.identifier(tag, meaning), tag, meaning);
      case 'member':
        return this.narrowed(this.member(tag, meaning), tag, meaning);
      case 'call':
      case 'new':
        return tag.is('awaited') ? tables.add(['unwrap', this.call(tag)]) : this.call(tag);
      case 'self':
      case 'super':
        return this.writtenSelf(tag.role, tag, meaning);
      case 'require':
        return this.import(unquoted(file.source.textOf(tag.part('source') ?? node)), file.scopeAt(tag.start));
      case 'same':
        return this.labelled(tag, this.value(inner()[0], meaning));
      case 'cast':
        return this.type(tag.part('type'));
      case 'generic':
        return meaning === 'call' ? this.genericCallee(tag) : this.type(node);
      case 'builtin':
        return this.builtin(tag, (argument) => (tag.is('ofTypes') ? this.type(argument) : this.value(argument)));
      case 'tuple':
        return this.tuple(
          tag,
          inner().map((item) => this.value(item)),
        );
      case 'union':
      case 'intersection':
        return tables.combine(
          tag.variant === 'branches' || tag.variant === 'widest' ? tag.variant : tag.role,
          inner().map((item) => this.value(item)),
        );
      case 'index':
        return this.index(tag, this.value(tag.part('receiver') ?? inner()[0]));
      case 'unwrap':
        return tables.add(['unwrap', this.value(inner()[0])]);
      case 'spread':
        return SPREAD;
      default:
        return UNKNOWN;
    }
  }

  /** Type arguments without those marked `@ignore`, such as lifetimes. */
  typeArguments(tag: SyntaxTag): SyntaxNode[] {
    return tag.arguments().filter(({ id }) => this.file.tags.terms.get(id)?.role !== 'ignore');
  }

  private writtenSelf(op: 'self' | 'super', tag: SyntaxTag, meaning: NameMeaning): TermId {
    const { file, tables } = this;
    const scope = file.scopeAt(tag.start);
    if (tag.is('fixed'))
      return tables.add(['type', tables.add(['symbol', this.symbolOf(file.selfHolder(scope) ?? file.root)])]);
    const isShadowed = tag.is('unlessLocal') && 'local' in file.lookUp(this.textOf(tag), tag.start, meaning);
    if (isShadowed) return this.identifier(tag, meaning);
    let self = this.self(op, scope, meaning === 'value' ? tag.start : -1);
    // Of the lambdas around it, the innermost that turns out to have a receiver gives `this`.
    for (const lambda of op === 'self' && meaning === 'value' ? file.lambdasAround(scope).reverse() : []) {
      const receiver = tables.add(['parameter', tables.add(['symbol', this.symbolOf(lambda)]), -1]);
      self = tables.combine('first', [receiver, self]);
    }
    return self;
  }

  /** A value with the label that it has as a named argument, if any. */
  labelled(tag: SyntaxTag, value: TermId): TermId {
    const label = tag.part('key');
    return label ? this.tables.add(['labelled', value, unquoted(this.file.source.textOf(label))]) : value;
  }

  private genericCallee(tag: SyntaxTag): TermId {
    const callee = this.value(tag.part('type'), 'call');
    return this.tables.add(['applied', callee, ...this.typeArguments(tag).map((item) => this.type(item))]);
  }

  /** An index that is one digit, as in `pair[0]`, is kept, since it picks an item of a tuple. */
  private index({ end }: SyntaxTag, whole: TermId): TermId {
    const position = Number(/\[(\d)\]$/.exec(this.file.source.text.slice(end - 3, end))?.[1] ?? -1);
    return this.tables.add(['index', whole, position]);
  }

  member(tag: SyntaxTag, meaning: NameMeaning): TermId {
    const name = tag.part('name');
    const receiver = tag.part('receiver');
    if (!name) return UNKNOWN;
    const text = unquoted(this.file.source.textOf(name)) + (tag.settings.suffix ?? '');
    if (!receiver) return this.name(text, tag.start, meaning);
    const object =
      tag.variant === 'field' ? this.type(receiver) : this.value(receiver, tag.variant === 'path' ? 'type' : 'value');
    const isFunction = tag.variant === 'function' || (meaning === 'value' && tag.is('noField'));
    return this.tables.add(['member', object, text, isFunction ? 'call' : meaning]);
  }

  builtin(tag: SyntaxTag, termOf: (node: SyntaxNode) => TermId): TermId {
    const name = tag.settings.type ?? this.textOf(tag).slice(0, 40);
    const term = this.tables.add(['builtin', name, ...tag.arguments().slice(0, MAX_ITEMS).map(termOf)]);
    return tag.is('nested') ? this.tables.add(['builtin', name, term]) : term;
  }

  tuple(tag: SyntaxTag, items: TermId[]): TermId {
    return items.length === 1 && tag.variant === 'results'
      ? (items[0] as TermId)
      : this.tables.add(['tuple', ...items]);
  }
}
