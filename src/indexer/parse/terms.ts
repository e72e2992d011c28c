import { SPREAD, type SymbolId, type TermId, TRAILING, UNKNOWN, type Want, wordsOf } from './links.js';
import type { Mark } from './marks.js';
import { Narrowings } from './narrowing.js';
import { quotedType } from './quoted-types.js';
import type { Declaration, FileScopes } from './scopes.js';
import { unquoted } from './source.js';
import type { Node } from './syntax.js';
import type { Tables } from './tables.js';

/** An expression nested deeper is unknown. */
const MAX_DEPTH = 120;
const MAX_ITEMS = 12;

/** Reduces expressions and types to terms. */
export class TermBuilder {
  private readonly known: Record<Want, Map<number, TermId>> = { value: new Map(), type: new Map(), call: new Map() };
  private readonly narrowings: Narrowings;
  private depth = 0;

  constructor(
    private readonly file: FileScopes,
    private readonly tables: Tables,
    private readonly symbolOf: (declaration: Declaration) => SymbolId,
  ) {
    this.narrowings = new Narrowings(file);
  }

  /** What an expression stands for. For a type's name that is the type itself, not a value of it. */
  value(node: Node | undefined, want: Want = 'value'): TermId {
    if (!node || this.depth > MAX_DEPTH) return UNKNOWN;
    let id = this.known[want].get(node.id);
    if (id === undefined) {
      this.depth++;
      id = this.buildValue(node, want);
      this.depth--;
      this.known[want].set(node.id, id);
    }
    return id;
  }

  /** What a name or a member refers to, whatever the conditions around it say of its type. */
  written(node: Node): TermId {
    let id = this.value(node);
    for (let term = this.tables.terms[id]; term?.[0] === 'narrowed' || term?.[0] === 'excluding'; ) {
      id = term[1];
      term = this.tables.terms[id];
    }
    return id;
  }

  /** A value of the type that a node spells. */
  type(node: Node | undefined): TermId {
    if (!node || this.depth > MAX_DEPTH) return UNKNOWN;
    this.depth++;
    const id = this.buildType(node);
    this.depth--;
    return id;
  }

  name(text: string, offset: number, want: Want): TermId {
    const [first = text, ...rest] = !this.file.grammar.plainNames && /[.:\\]/.test(text) ? wordsOf(text) : [];
    const found = this.file.lookUp(first, offset, rest.length > 0 ? 'value' : want);
    let id =
      'local' in found
        ? this.tables.add(['symbol', this.symbolOf(found.local)])
        : this.tables.add(['name', this.symbolOf(found.scope), first, rest.length > 0 ? 'value' : want]);
    for (const [at, word] of rest.entries())
      id = this.tables.add(['member', id, word, at === rest.length - 1 ? want : 'value']);
    return id;
  }

  /** `this`, `self` or `super` in a scope. */
  self(op: 'self' | 'super', scope: Declaration, offset = -1): TermId {
    const declared = scope.closest(({ selfType, mark }) => !!selfType || !!mark?.is('ownSelf'))?.selfType;
    if (declared && op === 'self' && offset > declared.endIndex) return this.type(declared);
    const holder = this.file.selfHolder(scope);
    if (holder && op === 'self' && this.file.grammar.implicitSelf) {
      const around = scope.closest(({ isFunction, isType }) => isFunction || isType);
      const isClass = scope === holder || (around !== holder && around?.isStatic);
      // A block in a class's body is run on whatever its taker likes: usually an instance or the class.
      if (around === holder && !isClass) {
        const sides = (['self', 'symbol'] as const).map((side) => this.tables.add([side, this.symbolOf(holder)]));
        return this.tables.combine('union', [...sides, UNKNOWN]);
      }
      if (isClass)
        return holder.isType
          ? this.tables.add(['symbol', this.symbolOf(holder)])
          : this.value(holder.mark?.part('owner'));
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

  /** A call. `argumentOf` can stand in for arguments that must not be looked into. */
  call(mark: Mark, argumentOf = (node: Node): TermId => this.value(node)): TermId {
    const args = mark.arguments().map(argumentOf);
    if (mark.is('trailing')) {
      for (let at = args.length - mark.parts('argument').length; at < args.length; at++)
        args[at] = this.tables.add(['labelled', args[at] as TermId, TRAILING]);
    }
    if (mark.is('anyArguments')) args.push(SPREAD);
    return this.tables.add([mark.role === 'new' ? 'new' : 'call', this.callee(mark), ...args]);
  }

  /** The node that a call names its target with. */
  calleeNode(mark: Mark): Node | undefined {
    return mark.role === 'new' ? (mark.part('type') ?? mark.part('callee')) : mark.part('callee');
  }

  private callee(mark: Mark): TermId {
    const callee = this.calleeNode(mark);
    if (callee && mark.role === 'new' && mark.part('type')) return this.type(callee);
    const list = mark.part('type_arguments');
    const typeArguments = list ? this.file.marks.childrenOf(list).map((node) => this.type(node)) : [];
    if (callee && list) return this.tables.add(['applied', this.value(callee, 'call'), ...typeArguments]);
    if (callee) return this.value(callee, 'call');
    if (mark.is('overridden')) return this.overridden(this.file.scopeAt(mark.start));
    const name = mark.part('name');
    if (!name) return UNKNOWN;
    const written = this.file.source.textOf(name);
    const text = mark.is('operator')
      ? (this.file.grammar.operators?.[written] ?? written)
      : written + (mark.settings.suffix ?? '');
    const receiver = mark.part('receiver');
    return receiver
      ? this.tables.add(['member', this.value(receiver), text, 'call'])
      : this.bareCallee(text, mark.start);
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

  private identifier(mark: Mark, want: Want): TermId {
    const { file } = this;
    const text = this.textOf(mark);
    const isLocal = (name: string): boolean => 'local' in file.lookUp(name, mark.start, 'value');
    if (mark.is('qualified') && !isLocal(wordsOf(text)[0] ?? text)) return this.import(text, file.scopeAt(mark.start));
    if (mark.is('mayCall')) {
      const declared = file.declarationOf(mark.node);
      const isVariable = isLocal(text) ? !declared?.isFunction : declared?.mark?.role === 'local';
      if (!isVariable) return this.tables.add(['call', this.bareCallee(text, mark.start)]);
    }
    return this.name(text, mark.start, mark.variant === 'type' ? 'type' : want);
  }

  private narrowed(value: TermId, mark: Mark, want: Want): TermId {
    const facts = want === 'value' ? this.narrowings.at(mark) : undefined;
    if (!facts) return value;
    return facts.reduce((known, { test, holds }) => {
      const types = test.role === 'test' ? test.parts('type').map((node) => this.type(node)) : undefined;
      const type = types ? this.tables.combine('union', types) : this.tables.add(['guarded', this.value(test.node)]);
      return this.tables.add([holds ? 'narrowed' : 'excluding', known, type]);
    }, value);
  }

  private textOf(mark: Mark): string {
    return this.file.source.text.slice(mark.start, mark.end);
  }

  private buildValue(node: Node, want: Want): TermId {
    const { file, tables } = this;
    const declared = file.byNode.get(node.id);
    if (declared) return tables.add(['symbol', this.symbolOf(declared)]);
    const mark = file.marks.terms.get(node.id);
    if (!mark) return UNKNOWN;
    const inner = (): Node[] => mark.partsOrChildren('inner').slice(0, MAX_ITEMS);
    switch (mark.role) {
      case 'identifier':
        return this.narrowed(this.identifier(mark, want), mark, want);
      case 'member':
        return this.narrowed(this.member(mark, want), mark, want);
      case 'call':
      case 'new':
        return mark.is('awaited') ? tables.add(['unwrap', this.call(mark)]) : this.call(mark);
      case 'self':
      case 'super':
        if (mark.is('fixed'))
          return tables.add([
            'type',
            tables.add(['symbol', this.symbolOf(file.selfHolder(file.scopeAt(mark.start)) ?? file.root)]),
          ]);
        if (mark.is('unlessLocal') && 'local' in file.lookUp(this.textOf(mark), mark.start, want))
          return this.identifier(mark, want);
        return this.self(mark.role, file.scopeAt(mark.start), want === 'value' ? mark.start : -1);
      case 'require':
        return this.import(unquoted(file.source.textOf(mark.part('source') ?? node)), file.scopeAt(mark.start));
      case 'same': {
        const label = mark.part('key');
        const value = this.value(inner()[0], want);
        return label ? tables.add(['labelled', value, unquoted(file.source.textOf(label))]) : value;
      }
      case 'cast':
        return this.type(mark.part('type'));
      case 'generic':
        if (want !== 'call') return this.type(node);
        return tables.add([
          'applied',
          this.value(mark.part('type'), want),
          ...this.typeArguments(mark).map((item) => this.type(item)),
        ]);
      case 'builtin':
        return this.builtin(mark, (argument) => (mark.is('ofTypes') ? this.type(argument) : this.value(argument)));
      case 'tuple':
        return this.tuple(
          mark,
          inner().map((item) => this.value(item)),
        );
      case 'union':
      case 'intersection':
        return tables.combine(
          mark.variant === 'branches' || mark.variant === 'widest' ? mark.variant : mark.role,
          inner().map((item) => this.value(item)),
        );
      case 'index': {
        const whole = this.value(mark.part('receiver') ?? inner()[0]);
        const position = Number(/\[(\d)\]$/.exec(file.source.text.slice(mark.end - 3, mark.end))?.[1] ?? -1);
        return tables.add(['index', whole, position]);
      }
      case 'unwrap':
        return tables.add(['unwrap', this.value(inner()[0])]);
      case 'spread':
        return SPREAD;
      default:
        return UNKNOWN;
    }
  }

  private buildType(node: Node): TermId {
    const { file, tables } = this;
    const mark = file.marks.terms.get(node.id);
    const types = (nodes: Node[]): TermId[] => nodes.slice(0, MAX_ITEMS).map((item) => this.type(item));
    switch (mark?.role) {
      case 'identifier':
        return tables.add(['type', this.value(node, 'type')]);
      case 'member':
        return mark.variant === 'field' ? this.member(mark, 'value') : tables.add(['type', this.value(node, 'type')]);
      case 'generic':
        return tables.add(['type', this.value(mark.part('type'), 'type'), ...types(this.typeArguments(mark))]);
      case 'index':
        return mark.is('generic')
          ? tables.add(['type', this.value(mark.part('receiver'), 'type'), ...types(mark.parts('argument'))])
          : tables.add(['index', this.type(mark.part('receiver') ?? mark.partsOrChildren('inner')[0]), -1]);
      case 'same':
        return this.type(mark.partsOrChildren('inner')[0]);
      case 'typeof':
        return this.value(mark.partsOrChildren('inner')[0]);
      case 'builtin':
        return mark.is('quoted')
          ? quotedType(this.tables, this.textOf(mark), (name) => this.name(name, mark.start, 'type'))
          : this.builtin(mark, (argument) => this.type(argument));
      case 'tuple': {
        // `(a, b T)` is two results.
        const eachName = (item: Node): Node[] => {
          const names = file.marks.on(item, 'parameter')?.parts('name') ?? [];
          return names.length > 1 ? names.map(() => item) : [item];
        };
        return this.tuple(mark, types(mark.partsOrChildren('inner').flatMap(eachName)));
      }
      case 'union':
      case 'intersection':
        return tables.combine(mark.role, types(mark.partsOrChildren('inner')));
      default:
        return this.value(node, 'type');
    }
  }

  /** Type arguments without those marked `@ignore`, such as lifetimes. */
  typeArguments(mark: Mark): Node[] {
    return mark.arguments().filter(({ id }) => this.file.marks.terms.get(id)?.role !== 'ignore');
  }

  private member(mark: Mark, want: Want): TermId {
    const name = mark.part('name');
    const receiver = mark.part('receiver');
    if (!name) return UNKNOWN;
    const text = unquoted(this.file.source.textOf(name)) + (mark.settings.suffix ?? '');
    if (!receiver) return this.name(text, mark.start, want);
    const object =
      mark.variant === 'field' ? this.type(receiver) : this.value(receiver, mark.variant === 'path' ? 'type' : 'value');
    const isFunction = mark.variant === 'function' || (want === 'value' && mark.is('noField'));
    return this.tables.add(['member', object, text, isFunction ? 'call' : want]);
  }

  private builtin(mark: Mark, termOf: (node: Node) => TermId): TermId {
    const name = mark.settings.type ?? this.textOf(mark).slice(0, 40);
    const term = this.tables.add(['builtin', name, ...mark.arguments().slice(0, MAX_ITEMS).map(termOf)]);
    return mark.is('nested') ? this.tables.add(['builtin', name, term]) : term;
  }

  private tuple(mark: Mark, items: TermId[]): TermId {
    return items.length === 1 && mark.variant === 'results'
      ? (items[0] as TermId)
      : this.tables.add(['tuple', ...items]);
  }
}
