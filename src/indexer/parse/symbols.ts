import { ownerNameOf, unwrapped } from './classify.js';
import { ANY_OWNER, type CodeSymbol, type SymbolId, type SymbolKind, type TermId, UNKNOWN } from './links.js';
import type { Mark } from './marks.js';
import type { Declaration, FileScopes, Step } from './scopes.js';
import { unquoted } from './source.js';
import type { Node } from './syntax.js';
import { Tables } from './tables.js';
import { TermBuilder } from './terms.js';

/** How many returns or assignments are consulted for a type that is not declared. */
const MAX_SAMPLES = 3;

/** What an import takes from its module, if it does not take the whole. */
function importedName(mark: Mark): Node | undefined {
  const name = mark.part('name');
  const isWhole =
    !mark.part('source') || mark.is('wildcard') || [mark.part('source')?.id, mark.part('alias')?.id].includes(name?.id);
  return isWhole ? undefined : name;
}

/** Writes out the declarations that something refers to, and no others. */
export class SymbolWriter {
  readonly tables = new Tables();
  readonly terms: TermBuilder;
  private readonly ids = new Map<Declaration, SymbolId>();
  private readonly pending: Declaration[] = [];

  constructor(private readonly file: FileScopes) {
    this.terms = new TermBuilder(file, this.tables, (declaration) => this.idOf(declaration));
  }

  /** Numbers a declaration. It is described by the next `flush`, so long chains of locals need no recursion. */
  idOf(declaration: Declaration): SymbolId {
    let id = this.ids.get(declaration);
    if (id === undefined) {
      id = this.tables.symbols.push({ kind: declaration.kind as SymbolKind, name: declaration.name, parent: 0 }) - 1;
      this.ids.set(declaration, id);
      this.pending.push(declaration);
    }
    return id;
  }

  flush(): void {
    for (const declaration of this.pending)
      this.describe(declaration, this.tables.symbols[this.idOf(declaration)] as CodeSymbol);
    this.pending.length = 0;
  }

  /** The type that an `@extends` or `@implements` names. */
  base(mark: Mark): TermId {
    const node = mark.part('inner') ?? mark.node;
    if (mark.is('spread')) return this.terms.value(node);
    if (this.file.marks.terms.get(node.id)?.role === 'generic') return this.terms.type(node);
    const args = this.terms.typeArguments(mark).map((argument) => this.terms.type(argument));
    const isCall = this.file.marks.terms.get(node.id)?.role === 'call';
    return args.length > 0 || isCall
      ? this.tables.add(['type', this.terms.value(node), ...args])
      : this.terms.type(node);
  }

  private describe(declaration: Declaration, symbol: CodeSymbol): void {
    const { mark, parent, definition, ownerName, bases, typeParameters } = declaration;
    // A local's place does not matter, and leaving it out keeps the function around it out of the tables.
    const holder = declaration.visibleFrom < 0 ? parent?.closest(({ kind }) => kind !== 'block') : undefined;
    if (holder) symbol.parent = this.idOf(holder);
    if (definition !== undefined) symbol.definition = definition;
    if (declaration.isOpen && declaration.names) {
      const members = [...declaration.names.values()].flat().filter((member) => this.isWorthKeeping(member));
      symbol.members = members.map((member) => this.idOf(member));
    }
    if (declaration.fields) symbol.members = declaration.fields.map((field) => this.idOf(field));
    if (bases) symbol.bases = bases.map((base) => this.base(base));
    if (typeParameters) symbol.typeParameters = typeParameters.map((parameter) => this.idOf(parameter));
    if (!mark) return;
    if (ownerName) {
      const owner = mark.part('owner');
      symbol.owner = declaration.kind === 'extension' ? this.terms.type(owner) : this.terms.value(owner);
      symbol.ownerName = typeParameters?.some(({ name }) => name === ownerName) ? ANY_OWNER : ownerName;
    }
    if (declaration.exported || mark.role === 'export') symbol.exported = true;
    if (mark.is('hidden') || mark.role === 'export') symbol.hidden = true;
    if (mark.is('private')) symbol.private = true;
    if (declaration.isStatic && this.file.grammar.implicitSelf) symbol.static = true;
    if (mark.is('singleton')) symbol.singleton = true;
    if (mark.is('getter')) symbol.getter = true;
    if (mark.is('prototype')) symbol.prototype = true;
    if (declaration.conditional) symbol.conditional = true;
    if (declaration.extended) symbol.extended = true;
    if (declaration.isFunction) this.describeParameters(declaration, symbol);

    const type = this.typeOf(declaration, mark);
    if (type !== UNKNOWN) symbol.type = type;
    const value = type === UNKNOWN || mark.is('narrowed') ? this.valueOf(declaration, mark) : UNKNOWN;
    if (value !== UNKNOWN) symbol.value = value;
    this.addAsExtension(declaration, symbol);
    const written = mark.is('mayAlias') && parent?.kind === 'module' ? mark.part('value') : undefined;
    const role = written && this.file.marks.terms.get(unwrapped(this.file, written).id)?.role;
    if (role === 'index' || role === 'union') symbol.aliased = this.terms.type(written);
  }

  /** A function whose first parameter is `extended` is also a member of that parameter's type, without the parameter. */
  private addAsExtension({ parameters }: Declaration, symbol: CodeSymbol): void {
    const first = parameters?.[0]?.mark;
    const type = first?.is('extended') ? first.part('type') : undefined;
    if (!type) return;
    this.tables.symbols.push({
      ...symbol,
      owner: this.terms.type(type),
      ownerName: ownerNameOf(this.file, type),
      parameters: symbol.parameters?.slice(1),
      labels: symbol.labels?.slice(1),
      required: symbol.required && symbol.required - 1,
    });
  }

  /** Data in an object literal leads to no definition, and there can be a great deal of it. */
  private isWorthKeeping({ parent, mark }: Declaration): boolean {
    const value = parent?.kind === 'object' && mark?.role === 'field' ? mark.part('value') : undefined;
    return !value || this.file.marks.terms.get(value.id)?.role !== 'builtin';
  }

  private describeParameters({ parameters = [] }: Declaration, symbol: CodeSymbol): void {
    if (parameters.length === 0) return;
    const marks = parameters.map(({ mark }) => mark as Mark);
    symbol.parameters = marks.map((mark) => {
      const type = this.terms.type(mark.part('type'));
      const { container } = mark.settings;
      return container && !mark.is('variadic') ? this.tables.add(['builtin', container, type]) : type;
    });
    const isOptional = (mark: Mark): boolean => mark.is('optional') || mark.is('variadic') || !!mark.part('value');
    const required = marks.filter((mark) => !isOptional(mark)).length;
    if (marks.some((mark) => mark.part('key'))) {
      symbol.labels = marks.map((mark) => {
        const key = mark.part('key');
        const name = key ? unquoted(this.file.source.textOf(key)) : '';
        return {
          name,
          ...(mark.is('keyed') && name !== '_' && { keyed: true }),
          ...(isOptional(mark) && { optional: true }),
          ...(mark.is('variadic') && { variadic: true }),
        };
      });
    }
    if (required < marks.length) symbol.required = required;
    if (marks.some((mark) => mark.is('variadic'))) symbol.variadic = true;
  }

  private typeOf(declaration: Declaration, mark: Mark): TermId {
    const { kind, extras = [] } = declaration;
    if (declaration.isOpen && !mark.is('distinct')) return UNKNOWN;
    if (kind === 'import' || mark.role === 'export') return UNKNOWN;
    // The type in a pattern such as `Some(x)` is not the declared type of what it binds.
    if (this.file.marks.on(mark.node, 'pattern')?.variant === 'variant') return UNKNOWN;
    const nodes = kind === 'typeParameter' ? [...mark.parts('type'), ...extras] : mark.parts('type');
    const types = nodes.map((node) => this.terms.type(node));
    if (kind === 'alias' && types.length === 0) types.push(this.terms.type(mark.part('value')));
    let type = this.tables.combine(kind === 'typeParameter' ? 'intersection' : 'union', types);
    if (mark.settings.container && kind === 'variable')
      type = this.tables.add(['builtin', mark.settings.container, type]);
    return mark.is('results') ? type : this.destructure(type, declaration.steps);
  }

  private valueOf(declaration: Declaration, mark: Mark): TermId {
    const { tables, terms } = this;
    if (declaration.specifier !== undefined) return this.imported(declaration, declaration.specifier, mark);
    if (declaration.isSelf) {
      const self = terms.self('self', declaration.parent as Declaration);
      return declaration.parent?.mark?.is('classMethod') ? tables.add(['builtin', 'type', self]) : self;
    }
    if (declaration.isOpen || declaration.kind === 'alias' || declaration.kind === 'typeParameter') return UNKNOWN;
    const written = mark.part('value') ?? (mark.role === 'export' ? mark.part('name') : undefined);
    const samples = [...(written ? [written] : []), ...(declaration.extras ?? [])].slice(0, MAX_SAMPLES);
    let value = tables.combine(
      'union',
      samples.map((node) => terms.value(node)),
    );
    if (declaration.isFunction) return value;
    if (mark.role === 'parameter') {
      // A default value is only one of the things that may be passed.
      value = tables.combine('first', [this.givenTo(declaration), tables.combine('union', [value, UNKNOWN])]);
    }
    if (mark.is('key')) value = tables.add(['key', value]);
    if (mark.is('element')) value = tables.add(['element', value]);
    if (mark.settings.through && value !== UNKNOWN) {
      value = tables.add(['call', tables.add(['member', value, mark.settings.through, 'call'])]);
    }
    value = this.destructure(value, declaration.steps);
    const { previous } = declaration;
    return previous ? tables.combine('first', [value, tables.add(['symbol', this.idOf(previous)])]) : value;
  }

  private imported(declaration: Declaration, specifier: string, mark: Mark): TermId {
    const bound = mark.settings.binds === 'first' ? declaration.name : specifier;
    const module = this.terms.import(bound, declaration.outer as Declaration);
    const nameNode = importedName(mark);
    const name = mark.settings.member ?? (nameNode && unquoted(this.file.source.textOf(nameNode)));
    return name ? this.tables.add(['member', module, name, 'value']) : module;
  }

  private destructure(whole: TermId, steps: Step[] = []): TermId {
    return steps.reduce((term, step) => {
      if (step.op === 'type') return this.terms.type(step.type);
      if (step.op === 'payload')
        return this.tables.add(['payload', term, this.terms.value(step.variant), step.position]);
      if (step.op === 'unknown' || term === UNKNOWN) return UNKNOWN;
      return this.tables.add(
        step.op === 'member' ? ['member', term, step.name, 'value'] : [step.op, term, step.position],
      );
    }, whole);
  }

  /** The type of a parameter that declares none, from the place where its function is written. */
  private givenTo({ parent, mark }: Declaration): TermId {
    const position = parent?.parameters?.findIndex((parameter) => parameter.mark === mark) ?? -1;
    if (!parent?.mark || position < 0 || (parent.name && parent.parent?.kind !== 'object')) return UNKNOWN;
    return this.tables.add(['parameter', this.expectedOf(parent.mark.node, 0), position]);
  }

  /** The type that the code around a node expects of it. */
  private expectedOf(node: Node, depth: number): TermId {
    const { file, tables, terms } = this;
    const outer = depth < 6 ? node.parent : null;
    if (!outer) return UNKNOWN;
    const object = file.byNode.get(outer.id);
    if (object?.kind === 'object') {
      const name = file.byNode.get(node.id)?.nameNode ?? file.marks.on(node, 'field')?.part('name');
      const expected = name ? this.expectedOf(outer, depth + 1) : UNKNOWN;
      return name && expected !== UNKNOWN
        ? tables.add(['member', expected, unquoted(file.source.textOf(name)), 'value'])
        : UNKNOWN;
    }
    const holder = file.marks.on(outer, 'definition') ?? file.marks.on(outer, 'local') ?? file.marks.on(outer, 'field');
    if (holder?.part('type')) return terms.type(holder.part('type'));
    if (holder?.role === 'field' || file.marks.terms.get(outer.id)?.role === 'same')
      return this.expectedOf(outer, depth + 1);
    const assignee = file.marks.on(outer, 'assignment')?.part('name');
    if (assignee) return terms.value(assignee);
    if (file.marks.on(outer, 'return') || object?.isFunction) {
      const around = (object ?? file.scopeAt(outer.startIndex).closest(({ isFunction }) => isFunction))?.mark;
      if (around?.part('type')) return terms.type(around.part('type'));
      return around?.role === 'function' ? tables.add(['returned', this.expectedOf(around.node, depth + 1)]) : UNKNOWN;
    }
    for (const candidate of [outer, outer.parent]) {
      const call = candidate ? file.marks.terms.get(candidate.id) : undefined;
      if (call?.role !== 'call' && call?.role !== 'new') continue;
      const position = call.arguments().findIndex(({ id }) => id === node.id);
      const plain = (argument: Node): TermId => (file.byNode.has(argument.id) ? UNKNOWN : terms.value(argument));
      if (position >= 0)
        return tables.add(['expected', terms.call(call, plain), this.expectedOf(call.node, depth + 5), position]);
    }
    return UNKNOWN;
  }
}
