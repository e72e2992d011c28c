import { ownerNameOf, unwrapped } from './classify.js';
import type { Declaration } from './declaration.js';
import { DeclaredTerms } from './declared-terms.js';
import { addGeneratedMembers } from './generated-members.js';
import { LinkTables } from './link-tables.js';
import { ANY_OWNER, type CodeSymbol, type SymbolId, type SymbolKind, type TermId, UNKNOWN } from './links.js';
import type { FileScopes } from './scopes.js';
import { unquoted } from './source-text.js';
import type { SyntaxTag } from './tags.js';
import { TermBuilder } from './terms.js';

/** Writes out the declarations that something refers to, and no others. */
export class SymbolWriter {
  readonly tables = new LinkTables();
  readonly terms: TermBuilder;
  readonly declared: DeclaredTerms;
  private readonly ids = new Map<Declaration, SymbolId>();
  private readonly pending: Declaration[] = [];

  constructor(private readonly file: FileScopes) {
    const symbolOf = (declaration: Declaration): SymbolId => this.idOf(declaration);
    this.terms = new TermBuilder(file, this.tables, symbolOf);
    this.declared = new DeclaredTerms(file, this.tables, this.terms, symbolOf);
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
  base(tag: SyntaxTag): TermId {
    const node = tag.part('inner') ?? tag.node;
    const sections = tag.settings.through?.split(' ');
    const sectionOf = (name: string): TermId => this.tables.add(['member', this.terms.value(node), name, 'value']);
    if (sections) return this.tables.combine('intersection', sections.map(sectionOf));
    if (tag.is('spread')) return this.terms.value(node);
    if (tag.settings.container) return this.tables.add(['builtin', tag.settings.container, this.terms.type(node)]);
    if (this.file.tags.terms.get(node.id)?.role === 'generic') return this.terms.type(node);
    const args = this.terms.typeArguments(tag).map((argument) => this.terms.type(argument));
    const isCall = this.file.tags.terms.get(node.id)?.role === 'call';
    const held = this.file.declarationOf(node);
    const isLocal = held?.kind === 'variable' && held.visibleFrom >= 0 && this.file.grammar.hoisting;
    return args.length > 0 || isCall || isLocal
      ? this.tables.add(['type', this.terms.value(node), ...args])
      : this.terms.type(node);
  }

  private describe(declaration: Declaration, symbol: CodeSymbol): void {
    this.describeNesting(declaration, symbol);
    const { tag } = declaration;
    if (!tag) return;
    this.describeOwner(declaration, tag, symbol);
    this.describeModifiers(declaration, tag, symbol);
    if (declaration.isFunction) this.describeParameters(declaration, symbol);
    this.describeTypeAndValue(declaration, tag, symbol);
    this.addAsExtension(declaration, symbol);
    this.describeAlias(declaration, tag, symbol);
    if (declaration.isType)
      addGeneratedMembers(this.file, this.tables, declaration, this.idOf(declaration), this.declared);
  }

  /** What holds a declaration, what it holds and what it inherits from. */
  private describeNesting(declaration: Declaration, symbol: CodeSymbol): void {
    const { parent, definition, field, bases, typeParameters } = declaration;
    // A local's place does not matter, and leaving it out keeps the function around it out of the tables.
    const holder = declaration.visibleFrom < 0 ? parent?.closest(({ kind }) => kind !== 'block') : undefined;
    if (holder) symbol.parent = this.idOf(holder);
    if (definition !== undefined) symbol.definition = definition;
    if (field !== undefined) symbol.field = field;
    if (declaration.isOpen && declaration.names) {
      const members = [...declaration.names.values()].flat().filter((member) => this.mayLeadToDefinition(member));
      // Of namesakes, those of the usual build come first.
      members.sort((a, b) => Number(a.conditional) - Number(b.conditional));
      symbol.members = members.map((member) => this.idOf(member));
    }
    if (declaration.fields) symbol.members = declaration.fields.map((field) => this.idOf(field));
    if (bases) symbol.bases = bases.map((base) => this.base(base));
    if (typeParameters) symbol.typeParameters = typeParameters.map((parameter) => this.idOf(parameter));
  }

  private describeOwner({ kind, ownerName, typeParameters }: Declaration, tag: SyntaxTag, symbol: CodeSymbol): void {
    const receiver = tag.role === 'function' ? this.declared.receiverOf(tag) : UNKNOWN;
    if (receiver !== UNKNOWN) symbol.owner = receiver;
    if (!ownerName) return;
    const owner = tag.part('owner');
    symbol.owner = kind === 'extension' ? this.terms.type(owner) : this.terms.value(owner);
    symbol.ownerName = typeParameters?.some(({ name }) => name === ownerName) ? ANY_OWNER : this.unaliased(ownerName);
  }

  private describeModifiers(declaration: Declaration, tag: SyntaxTag, symbol: CodeSymbol): void {
    const { parent } = declaration;
    if (declaration.exported || tag.role === 'export') symbol.exported = true;
    if (tag.is('hidden') || tag.role === 'export') symbol.hidden = true;
    if (tag.is('private')) symbol.private = true;
    if (declaration.isStatic && this.file.grammar.implicitSelf) symbol.static = true;
    if (tag.is('singleton')) symbol.singleton = true;
    if (tag.is('getter')) symbol.getter = true;
    if (tag.is('accessor')) symbol.accessor = true;
    if (declaration.isFunction && parent?.kind === 'interface' && !tag.part('body')) symbol.abstract = true;
    if (tag.is('overrides')) symbol.overrides = true;
    if (tag.is('prototype')) symbol.prototype = true;
    if (tag.is('attribute') && parent?.isType) symbol.attribute = true;
    if (declaration.conditional) symbol.conditional = true;
    if (declaration.gates) symbol.gates = true;
    if (declaration.wrappedBy) symbol.wrappedBy = declaration.wrappedBy;
    if (declaration.extended) symbol.extended = true;
  }

  private describeTypeAndValue(declaration: Declaration, tag: SyntaxTag, symbol: CodeSymbol): void {
    const type = this.declared.typeOf(declaration, tag);
    if (type !== UNKNOWN) symbol.type = type;
    const needsValue = type === UNKNOWN || tag.is('narrowed') || declaration.kind === 'typeParameter';
    const value = needsValue ? this.declared.valueOf(declaration, tag) : UNKNOWN;
    if (value !== UNKNOWN) symbol.value = value;
  }

  /** A top-level assignment such as `Ids = list[int]` may be a type alias. */
  private describeAlias({ parent }: Declaration, tag: SyntaxTag, symbol: CodeSymbol): void {
    const written = tag.is('mayAlias') && parent?.kind === 'module' ? tag.part('value') : undefined;
    const role = written && this.file.tags.terms.get(unwrapped(this.file, written).id)?.role;
    if (role === 'index' || role === 'union') symbol.aliased = this.terms.type(written);
  }

  /** The name of the type that an alias in this file stands for. Any other name is itself. */
  private unaliased(name: string): string {
    const alias = this.file.root.names?.get(name)?.find(({ kind }) => kind === 'alias');
    const target = alias?.tag?.part('type');
    return target ? ownerNameOf(this.file, target) : name;
  }

  /** A function whose first parameter is `extended` is also a member of that parameter's type, without the parameter. */
  private addAsExtension({ parameters }: Declaration, symbol: CodeSymbol): void {
    const first = parameters?.[0]?.tag;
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
  private mayLeadToDefinition({ parent, tag }: Declaration): boolean {
    const value = parent?.kind === 'object' && tag?.role === 'field' ? tag.part('value') : undefined;
    return !value || this.file.tags.terms.get(value.id)?.role !== 'builtin';
  }

  private describeParameters({ parameters = [] }: Declaration, symbol: CodeSymbol): void {
    if (parameters.length === 0) return;
    const tags = parameters.map(({ tag }) => tag as SyntaxTag);
    symbol.parameters = tags.map((tag) => {
      const type = this.terms.type(tag.part('type'));
      const { container } = tag.settings;
      return container && !tag.is('variadic') ? this.tables.add(['builtin', container, type]) : type;
    });
    const isOptional = (tag: SyntaxTag): boolean => tag.is('optional') || tag.is('variadic') || !!tag.part('value');
    const required = tags.filter((tag) => !isOptional(tag)).length;
    if (tags.some((tag) => tag.part('key'))) {
      symbol.labels = tags.map((tag) => {
        const key = tag.part('key');
        const name = key ? unquoted(this.file.source.textOf(key)) : '';
        return {
          name,
          ...(tag.is('keyed') && name !== '_' && { keyed: true }),
          ...(isOptional(tag) && { optional: true }),
          ...(tag.is('variadic') && { variadic: true }),
        };
      });
    }
    if (required < tags.length) symbol.required = required;
    if (tags.some((tag) => tag.is('variadic'))) symbol.variadic = true;
  }
}
