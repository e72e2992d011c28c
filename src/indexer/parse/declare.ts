import { attach } from './attach.js';
import { flagConditional } from './build-conditions.js';
import { DECLARING_ROLES } from './capture-names.js';
import { definitionKindOf, isRequired, nameNodeOf, ownerNameOf, symbolKindOf, wrappersOf } from './classify.js';
import { Declaration, type DestructuringStep } from './declaration.js';
import { readDeclarators } from './declarators.js';
import { nameBoundBy, specifierOf } from './imports.js';
import type { SymbolKind } from './links.js';
import { type BoundName, namesIn } from './patterns.js';
import { FileScopes, type TaggedFile } from './scopes.js';
import { readSelectors } from './selectors.js';
import { lastStartingBy, unquoted } from './source-text.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag } from './tags.js';

/** Scopes nested deeper are merged with the one around them, which keeps every walk up the scopes short. */
const MAX_NESTING = 100;

/** Turns tags into declarations, in one pass in source order. */
class Declarer {
  private readonly open: Declaration[];
  private readonly importPrefixes: SyntaxTag[] = [];
  /** Offsets of macro arguments, which are parsed as blocks but are not scopes. */
  private readonly embedded: Set<number>;
  /** Where the section ends whose members are all static. */
  private staticEnd = 0;
  /** The last definition that later ones may repeat. */
  private repeated: SyntaxTag | undefined;

  constructor(private readonly file: FileScopes) {
    this.open = [file.root];
    this.embedded = new Set(file.tags.all('embedded').map(({ start }) => start));
  }

  private get scope(): Declaration {
    return this.open.at(-1) as Declaration;
  }

  run(): void {
    const { tags } = this.file;
    const steps = DECLARING_ROLES.flatMap((role) => tags.all(role)).flatMap((tag) => {
      const narrows = tag.role === 'local';
      const within = narrows || tag.role === 'type_parameter' ? tag.parts('within') : [];
      if (within.length === 0) return [{ tag, start: tag.start, end: tag.end, narrows: false }];
      return within.map((node) => ({ tag, start: node.startIndex, end: node.endIndex, narrows }));
    });
    steps.sort((a, b) => a.start - b.start || b.end - a.end || Number(b.narrows) - Number(a.narrows));
    const macros = tags.all('embedded');
    for (const { tag, start, end, narrows } of steps) {
      // A scope that opens inside a macro and runs past its end is a misreading, and would swallow the code below.
      const macro = macros[lastStartingBy(macros, start, (span) => span.start)];
      if (macro && start < macro.end && end > macro.end) continue;
      while (this.scope.end <= start) this.open.pop();
      if (narrows) this.narrow(tag, start, end);
      else this.visit(tag);
    }
  }

  /** Gives a local another type within a span. */
  private narrow(tag: SyntaxTag, start: number, end: number): void {
    const name = tag.part('name');
    const outer = name && this.file.declarationOf(name, start);
    if (outer?.kind !== 'variable' || outer.visibleFrom < 0) return;
    const block = new Declaration('block', '', this.scope, start, end);
    const narrowed = new Declaration('variable', outer.name, block, start, end, tag);
    narrowed.visibleFrom = start;
    narrowed.previous = outer;
    block.hold(narrowed);
    this.enter(block);
  }

  private visit(tag: SyntaxTag): void {
    switch (tag.role) {
      case 'scope':
        if (tag.is('static')) this.staticEnd = Math.max(this.staticEnd, tag.end);
        else if (!this.embedded.has(tag.start) && !this.isBodyOfModule(tag) && !this.isBodyOfType(tag))
          this.enter(new Declaration('block', '', this.scope, tag.start, tag.end));
        break;
      case 'function':
      case 'object':
        this.declareAnonymous(tag);
        break;
      case 'extension':
      case 'variant':
      case 'export':
        this.declareHolder(tag, tag.role === 'export' ? 'variable' : tag.role);
        break;
      case 'parameter':
        this.declareParameter(tag);
        break;
      case 'type_parameter':
        this.declareTypeParameter(tag);
        break;
      case 'import_prefix':
        this.importPrefixes.push(tag);
        break;
      case 'import':
        this.declareImport(tag);
        break;
      default:
        this.declareNamed(tag);
    }
  }

  private isBodyOfModule({ node }: SyntaxTag): boolean {
    return this.scope.kind === 'module' && this.scope.tag?.part('body')?.id === node.id;
  }

  /** Whether a block or an anonymous class is the body of the named type around it, as in `const A = struct {}`. */
  private isBodyOfType({ start, end }: SyntaxTag): boolean {
    const body = this.scope.isType ? this.scope.tag?.part('body') : undefined;
    return !!body && start <= body.startIndex && body.startIndex < end && this.scope.tag?.role === 'definition';
  }

  private enter(declaration: Declaration): void {
    if (this.open.length > MAX_NESTING) return;
    this.open.push(declaration);
    this.file.scopes.push(declaration);
  }

  private create(kind: SymbolKind, tag: SyntaxTag, nameNode?: SyntaxNode, parent = this.scope): Declaration {
    const name = tag.settings.name ?? (nameNode ? this.spelling(tag, nameNode) : '');
    const declaration = new Declaration(kind, name, parent, tag.start, tag.end, tag);
    declaration.outer = this.scope;
    declaration.nameNode = nameNode;
    declaration.exported = tag.is('exported');
    declaration.isStatic = tag.is('static') || tag.start < this.staticEnd;
    // An export and a shorthand property both use the name that they declare.
    const isUse = tag.role === 'export' || nameNode?.id === tag.part('value')?.id;
    if (nameNode && !isUse) this.file.claimed.add(nameNode.startIndex);
    this.file.declarations.push(declaration);
    return declaration;
  }

  private spelling({ settings }: SyntaxTag, nameNode: SyntaxNode): string {
    const text = this.file.source.textOf(nameNode);
    return (settings.spelled && new RegExp(settings.spelled).exec(text)?.[1]) || unquoted(text);
  }

  private declareAnonymous(tag: SyntaxTag): void {
    if (this.isBodyOfType(tag)) return;
    if (this.file.byNode.has(tag.node.id)) return;
    const kind = tag.role === 'function' ? 'function' : tag.variant === 'class' ? 'class' : 'object';
    const declaration = this.create(kind, tag);
    if (declaration.name) this.scope.hold(declaration);
    this.file.byNode.set(tag.node.id, declaration);
    this.enter(declaration);
  }

  private declareHolder(tag: SyntaxTag, kind: SymbolKind): void {
    const owner = tag.part('owner');
    const parent = tag.role === 'export' ? this.scope.closest(({ kind }) => kind === 'module') : this.scope;
    const declaration = this.create(kind, tag, owner ? undefined : (tag.part('alias') ?? tag.part('name')), parent);
    if (owner) declaration.ownerName = ownerNameOf(this.file, owner);
    else parent?.hold(declaration);
    if (tag.is('unscoped') && parent?.isType) parent.parent?.hold(declaration);
    if (tag.role !== 'export') this.enter(declaration);
  }

  /** The names that a tag declares. A tag without a name part is its own name or pattern. */
  private boundBy(tag: SyntaxTag): BoundName[] {
    if (tag.is('positional')) return [];
    const names = tag.parts('name');
    if (tag.role === 'definition' && symbolKindOf(tag) !== 'variable')
      return names.map((node) => ({ node, steps: [] }));
    if (tag.role === 'field') return names.map((node) => ({ node: nameNodeOf(this.file, node) ?? node, steps: [] }));
    // Several names with one value, as in `var a, b = f()`, share out its results.
    const steps = (position: number): DestructuringStep[] =>
      names.length > 1 && tag.is('results') ? [{ op: 'result', position }] : [];
    return (names.length > 0 ? names : [tag.node]).flatMap((node, at) => namesIn(this.file, node, steps(at)));
  }

  /** A definition, a field or a local. */
  private declareNamed(tag: SyntaxTag): void {
    const { file } = this;
    if (tag.role === 'definition' && !tag.variant) return;
    if (file.tags.on(tag.node, 'type_parameter') && this.scope.kind === 'module') return;
    const parent = this.parentOf(tag);
    if (!parent) return;
    if (tag.is('repeats')) this.repeat(tag);
    const first = this.declareNames(tag, parent).find(
      ({ definitionKind, kind }) => definitionKind || kind !== 'variable',
    );
    if (!first || first.kind === 'import') return;
    if (first.kind !== 'variable') file.byNode.set(tag.node.id, first);
    this.enter(first);
  }

  private declareNames(tag: SyntaxTag, parent: Declaration): Declaration[] {
    const bound: Partial<BoundName>[] = this.boundBy(tag);
    if (bound.length === 0 && (tag.role === 'field' || tag.is('name'))) bound.push({});
    const declared: Declaration[] = [];
    for (const { node, steps } of bound) {
      const declaration = this.create(symbolKindOf(tag), tag, node, parent);
      // The fields of a tuple go by their positions.
      if (!node) declaration.name ||= String(parent.names?.size ?? 0);
      if (declaration.name === '_' || !declaration.name) continue;
      declaration.name += tag.settings.suffix ?? '';
      declaration.steps = steps;
      this.classify(declaration, tag, parent);
      this.place(declaration, tag, parent);
      declared.push(declaration);
    }
    return declared;
  }

  /** A constant without a value has the type of the one above it. */
  private repeat(tag: SyntaxTag): void {
    if (tag.part('value')) this.repeated = tag;
    else tag.replace('type', this.repeated?.part('type'));
  }

  private parentOf(tag: SyntaxTag): Declaration | undefined {
    if (tag.is('ofSelf')) {
      const holder = this.file.selfHolder(this.scope);
      const owner = holder?.tag?.part('owner');
      return owner ? this.file.declarationOf(owner) : holder;
    }
    if (tag.role === 'field') return this.scope.closest(({ isType }) => isType);
    if (tag.is('global') || tag.is('hidden')) return this.scope.closest(({ kind }) => kind === 'module');
    return tag.is('functionScoped') ? this.scope.closest(({ kind }) => kind !== 'block') : this.scope;
  }

  private classify(declaration: Declaration, tag: SyntaxTag, parent: Declaration): void {
    const { file } = this;
    const owner = tag.part('owner');
    const value = declaration.kind === 'variable' ? tag.part('value') : undefined;
    if (owner) declaration.ownerName = ownerNameOf(file, owner);
    else if (tag.settings.owner) declaration.ownerName = tag.settings.owner;
    if (value && tag.role !== 'field' && (isRequired(file, value) || (tag.is('alias') && parent.isOpen)))
      declaration.kind = 'import';
    declaration.definitionKind = definitionKindOf(file, declaration, tag);
    if (declaration.kind === 'function' && declaration.definitionKind === 'constructor')
      declaration.kind = 'constructor';
    if (parent.kind === 'module' && file.grammar.explicitExports) {
      declaration.exported ||= wrappersOf(file, tag.node).some((wrapper) => wrapper.is('exported'));
    }
  }

  /** Puts a declaration in its scope, and notes from where on it is visible. */
  private place(declaration: Declaration, tag: SyntaxTag, parent: Declaration): void {
    if (declaration.kind === 'variable' && !parent.isOpen && !declaration.definitionKind) {
      declaration.visibleFrom = Math.max(tag.part('value')?.endIndex ?? 0, tag.start);
      if (this.file.grammar.hoisting) declaration.previous = parent.names?.get(declaration.name)?.at(-1);
    }
    if (tag.role === 'field' && !parent.isOpen) {
      declaration.visibleFrom = -1;
      parent.fields ??= [];
      parent.fields.push(declaration);
      parent.extended ||= parent.kind === 'variable' && !!parent.parent?.isOpen;
    } else if (!tag.part('owner')) parent.hold(declaration);
  }

  private declareParameter(tag: SyntaxTag): void {
    const { scope, file } = this;
    const bound = this.boundBy(tag);
    const declared = bound.map(({ node, steps }) => {
      const declaration = this.create('variable', tag, node);
      declaration.steps = steps;
      declaration.visibleFrom = tag.start;
      if (!scope.isOpen) scope.hold(declaration);
      return declaration;
    });
    if (!scope.isFunction) return;
    const takesSelf = file.grammar.selfParameter && scope.parent?.isType && scope.name && !scope.tag?.is('static');
    if (tag.is('self') && bound.length === 0) scope.selfType = tag.part('type');
    const isFirst = !scope.parameters;
    scope.parameters ??= [];
    if (tag.is('self') || (isFirst && takesSelf && !tag.is('variadic'))) {
      for (const declaration of declared) declaration.isSelf = true;
    } else if (tag.parts('name').length > 1) scope.parameters.push(...declared);
    else if (!tag.is('unlisted')) scope.parameters.push(declared[0] ?? this.create('variable', tag));
  }

  private declareTypeParameter(tag: SyntaxTag): void {
    const { scope, file } = this;
    const names = tag.parts('name');
    for (const nameNode of names.length > 0 ? names : [tag.node]) {
      if (tag.is('constraint')) {
        const found = file.lookUp(file.source.textOf(nameNode), tag.start, 'type');
        if ('local' in found) found.local.extras = [...(found.local.extras ?? []), ...tag.parts('type')];
        continue;
      }
      const declaration = this.create('typeParameter', tag, nameNode);
      if (scope.kind === 'module') scope.hold(declaration);
      else scope.typeParameters = [...(scope.typeParameters ?? []), declaration];
    }
  }

  private declareImport(tag: SyntaxTag): void {
    const { grammar } = this.file;
    while ((this.importPrefixes.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= tag.start) this.importPrefixes.pop();
    const specifier = specifierOf(this.file, [...this.importPrefixes.filter(({ end }) => end > tag.start), tag]);
    const parent = tag.is('wildcard')
      ? this.scope.closest(({ isOpen, kind }) => (grammar.bareMembers ? isOpen : kind === 'module'))
      : this.scope;
    const declaration = this.create(
      'import',
      tag,
      tag.part('alias') ?? (tag.part('source') && tag.part('name')),
      parent,
    );
    declaration.specifier = (tag.settings.prefix ?? '') + specifier;
    declaration.name = nameBoundBy(tag, specifier, declaration.name);
    if (declaration.name) parent?.hold(declaration);
  }
}

/** A file's declarations and scopes, made from its tags. */
export function declare(input: TaggedFile): FileScopes {
  const file = new FileScopes(input);
  readDeclarators(file);
  readSelectors(file);
  new Declarer(file).run();
  attach(file);
  flagConditional(file);
  return file;
}
