import { attach } from './attach.js';
import { markConditional } from './build-conditions.js';
import { definitionKindOf, isRequired, nameNodeOf, ownerNameOf, symbolKindOf, wrappersOf } from './classify.js';
import { readDeclarators } from './declarators.js';
import { nameBoundBy, specifierOf } from './imports.js';
import type { SymbolKind } from './links.js';
import type { Mark } from './marks.js';
import { type Bound, namesIn } from './patterns.js';
import { Declaration, type FileInput, FileScopes, type Step } from './scopes.js';
import { lastStartingBy, unquoted } from './source.js';
import type { Node } from './syntax.js';
import { DECLARING_ROLES } from './vocabulary.js';

/** Scopes nested deeper are merged with the one around them, which keeps every walk up the scopes short. */
const MAX_NESTING = 100;

/** Turns marks into declarations, in one pass in source order. */
class Declarer {
  private readonly open: Declaration[];
  private readonly importPrefixes: Mark[] = [];
  /** Offsets of macro arguments, which are parsed as blocks but are not scopes. */
  private readonly embedded: Set<number>;
  /** Where the section ends whose members are all static. */
  private staticEnd = 0;
  /** The last definition that later ones may repeat. */
  private repeated: Mark | undefined;

  constructor(private readonly file: FileScopes) {
    this.open = [file.root];
    this.embedded = new Set(file.marks.all('embedded').map(({ start }) => start));
  }

  private get scope(): Declaration {
    return this.open.at(-1) as Declaration;
  }

  run(): void {
    const { marks } = this.file;
    const steps = DECLARING_ROLES.flatMap((role) => marks.all(role)).flatMap((mark) => {
      const narrows = mark.role === 'local';
      const within = narrows || mark.role === 'type_parameter' ? mark.parts('within') : [];
      if (within.length === 0) return [{ mark, start: mark.start, end: mark.end, narrows: false }];
      return within.map((node) => ({ mark, start: node.startIndex, end: node.endIndex, narrows }));
    });
    steps.sort((a, b) => a.start - b.start || b.end - a.end || Number(b.narrows) - Number(a.narrows));
    const macros = marks.all('embedded');
    for (const { mark, start, end, narrows } of steps) {
      // What a macro opens and does not close would swallow the code below it.
      const macro = macros[lastStartingBy(macros, start, (span) => span.start)];
      if (macro && start < macro.end && end > macro.end) continue;
      while (this.scope.end <= start) this.open.pop();
      if (narrows) this.narrow(mark, start, end);
      else this.visit(mark);
    }
  }

  /** Gives a local another type within a span. */
  private narrow(mark: Mark, start: number, end: number): void {
    const name = mark.part('name');
    const outer = name && this.file.declarationOf(name, start);
    if (outer?.kind !== 'variable' || outer.visibleFrom < 0) return;
    const block = new Declaration('block', '', this.scope, start, end);
    const narrowed = new Declaration('variable', outer.name, block, start, end, mark);
    narrowed.visibleFrom = start;
    narrowed.previous = outer;
    block.hold(narrowed);
    this.enter(block);
  }

  private visit(mark: Mark): void {
    switch (mark.role) {
      case 'scope':
        if (mark.is('static')) this.staticEnd = Math.max(this.staticEnd, mark.end);
        else if (!this.embedded.has(mark.start) && !this.isBodyOfModule(mark) && !this.isBodyOfType(mark))
          this.enter(new Declaration('block', '', this.scope, mark.start, mark.end));
        break;
      case 'function':
      case 'object':
        this.anonymous(mark);
        break;
      case 'extension':
      case 'variant':
      case 'export':
        this.holder(mark, mark.role === 'export' ? 'variable' : mark.role);
        break;
      case 'parameter':
        this.parameter(mark);
        break;
      case 'type_parameter':
        this.typeParameter(mark);
        break;
      case 'import_prefix':
        this.importPrefixes.push(mark);
        break;
      case 'import':
        this.import(mark);
        break;
      default:
        this.named(mark);
    }
  }

  private isBodyOfModule({ node }: Mark): boolean {
    return this.scope.kind === 'module' && this.scope.mark?.part('body')?.id === node.id;
  }

  /** Whether a block or an anonymous class is the body of the named type around it, as in `const A = struct {}`. */
  private isBodyOfType({ start, end }: Mark): boolean {
    const body = this.scope.isType ? this.scope.mark?.part('body') : undefined;
    return !!body && start <= body.startIndex && body.startIndex < end && this.scope.mark?.role === 'definition';
  }

  private enter(declaration: Declaration): void {
    if (this.open.length > MAX_NESTING) return;
    this.open.push(declaration);
    this.file.scopes.push(declaration);
  }

  private create(kind: SymbolKind, mark: Mark, nameNode?: Node, parent = this.scope): Declaration {
    const name = mark.settings.name ?? (nameNode ? this.spelling(mark, nameNode) : '');
    const declaration = new Declaration(kind, name, parent, mark.start, mark.end, mark);
    declaration.outer = this.scope;
    declaration.nameNode = nameNode;
    declaration.exported = mark.is('exported');
    declaration.isStatic = mark.is('static') || mark.start < this.staticEnd;
    if (nameNode && mark.role !== 'export') this.file.claimed.add(nameNode.startIndex);
    this.file.declarations.push(declaration);
    return declaration;
  }

  private spelling({ settings }: Mark, nameNode: Node): string {
    const text = this.file.source.textOf(nameNode);
    return (settings.spelled && new RegExp(settings.spelled).exec(text)?.[1]) || unquoted(text);
  }

  private anonymous(mark: Mark): void {
    if (this.isBodyOfType(mark)) return;
    if (this.file.byNode.has(mark.node.id)) return;
    const kind = mark.role === 'function' ? 'function' : mark.variant === 'class' ? 'class' : 'object';
    const declaration = this.create(kind, mark);
    if (declaration.name) this.scope.hold(declaration);
    this.file.byNode.set(mark.node.id, declaration);
    this.enter(declaration);
  }

  private holder(mark: Mark, kind: SymbolKind): void {
    const owner = mark.part('owner');
    const parent = mark.role === 'export' ? this.scope.closest(({ kind }) => kind === 'module') : this.scope;
    const declaration = this.create(kind, mark, owner ? undefined : (mark.part('alias') ?? mark.part('name')), parent);
    if (owner) declaration.ownerName = ownerNameOf(this.file, owner);
    else parent?.hold(declaration);
    if (mark.role !== 'export') this.enter(declaration);
  }

  /** The names that a mark declares. A mark without a name part is its own name or pattern. */
  private boundBy(mark: Mark): Bound[] {
    if (mark.is('positional')) return [];
    const names = mark.parts('name');
    if (mark.role === 'definition' && symbolKindOf(mark) !== 'variable')
      return names.map((node) => ({ node, steps: [] }));
    if (mark.role === 'field') return names.map((node) => ({ node: nameNodeOf(this.file, node) ?? node, steps: [] }));
    // Several names with one value, as in `var a, b = f()`, share out its results.
    const steps = (position: number): Step[] =>
      names.length > 1 && mark.is('results') ? [{ op: 'result', position }] : [];
    return (names.length > 0 ? names : [mark.node]).flatMap((node, at) => namesIn(this.file, node, steps(at)));
  }

  /** A definition, a field or a local. */
  private named(mark: Mark): void {
    const { file } = this;
    if (mark.role === 'definition' && !mark.variant) return;
    if (file.marks.on(mark.node, 'type_parameter') && this.scope.kind === 'module') return;
    const parent = this.parentOf(mark);
    if (!parent) return;
    if (mark.is('repeats')) this.repeat(mark);
    const bound: Partial<Bound>[] = this.boundBy(mark);
    if (bound.length === 0 && (mark.role === 'field' || mark.is('name'))) bound.push({});
    let first: Declaration | undefined;
    for (const { node, steps } of bound) {
      const declaration = this.create(symbolKindOf(mark), mark, node, parent);
      // The fields of a tuple go by their positions.
      if (!node) declaration.name ||= String(parent.names?.size ?? 0);
      if (declaration.name === '_' || !declaration.name) continue;
      declaration.name += mark.settings.suffix ?? '';
      declaration.steps = steps;
      this.describe(declaration, mark, parent);
      if (declaration.definitionKind || declaration.kind !== 'variable') first ??= declaration;
    }
    if (!first || first.kind === 'import') return;
    if (first.kind !== 'variable') file.byNode.set(mark.node.id, first);
    this.enter(first);
  }

  /** A constant without a value has the type of the one above it. */
  private repeat(mark: Mark): void {
    if (mark.part('value')) this.repeated = mark;
    else mark.replace('type', this.repeated?.part('type'));
  }

  private parentOf(mark: Mark): Declaration | undefined {
    if (mark.is('ofSelf')) {
      const holder = this.file.selfHolder(this.scope);
      const owner = holder?.mark?.part('owner');
      return owner ? this.file.declarationOf(owner) : holder;
    }
    if (mark.role === 'field') return this.scope.closest(({ isType }) => isType);
    if (mark.is('global') || mark.is('hidden')) return this.scope.closest(({ kind }) => kind === 'module');
    return mark.is('functionScoped') ? this.scope.closest(({ kind }) => kind !== 'block') : this.scope;
  }

  private describe(declaration: Declaration, mark: Mark, parent: Declaration): void {
    const { file } = this;
    const owner = mark.part('owner');
    const value = declaration.kind === 'variable' ? mark.part('value') : undefined;
    if (owner) declaration.ownerName = ownerNameOf(file, owner);
    if (value && mark.role !== 'field' && (isRequired(file, value) || (mark.is('alias') && parent.isOpen)))
      declaration.kind = 'import';
    declaration.definitionKind = definitionKindOf(file, declaration, mark);
    if (declaration.kind === 'function' && declaration.definitionKind === 'constructor')
      declaration.kind = 'constructor';
    if (parent.kind === 'module' && file.grammar.explicitExports) {
      declaration.exported ||= wrappersOf(file, mark.node).some((wrapper) => wrapper.is('exported'));
    }
    if (declaration.kind === 'variable' && !parent.isOpen && !declaration.definitionKind) {
      declaration.visibleFrom = Math.max(value?.endIndex ?? 0, mark.start);
      if (file.grammar.hoisting) declaration.previous = parent.names?.get(declaration.name)?.at(-1);
    }
    if (mark.role === 'field' && !parent.isOpen) {
      declaration.visibleFrom = -1;
      parent.fields ??= [];
      parent.fields.push(declaration);
      parent.extended ||= parent.kind === 'variable' && !!parent.parent?.isOpen;
    } else if (!owner) parent.hold(declaration);
  }

  private parameter(mark: Mark): void {
    const { scope, file } = this;
    const bound = this.boundBy(mark);
    const declared = bound.map(({ node, steps }) => {
      const declaration = this.create('variable', mark, node);
      declaration.steps = steps;
      declaration.visibleFrom = mark.start;
      if (!scope.isOpen) scope.hold(declaration);
      return declaration;
    });
    if (!scope.isFunction) return;
    const takesSelf = file.grammar.selfParameter && scope.parent?.isType && scope.name && !scope.mark?.is('static');
    if (mark.is('self') && bound.length === 0) scope.selfType = mark.part('type');
    const isFirst = !scope.parameters;
    scope.parameters ??= [];
    if (mark.is('self') || (isFirst && takesSelf && !mark.is('variadic'))) {
      for (const declaration of declared) declaration.isSelf = true;
    } else if (mark.parts('name').length > 1) scope.parameters.push(...declared);
    else if (!mark.is('unlisted')) scope.parameters.push(declared[0] ?? this.create('variable', mark));
  }

  private typeParameter(mark: Mark): void {
    const { scope, file } = this;
    const names = mark.parts('name');
    for (const nameNode of names.length > 0 ? names : [mark.node]) {
      if (mark.is('constraint')) {
        const found = file.lookUp(file.source.textOf(nameNode), mark.start, 'type');
        if ('local' in found) found.local.extras = [...(found.local.extras ?? []), ...mark.parts('type')];
        continue;
      }
      const declaration = this.create('typeParameter', mark, nameNode);
      if (scope.kind === 'module') scope.hold(declaration);
      else scope.typeParameters = [...(scope.typeParameters ?? []), declaration];
    }
  }

  private import(mark: Mark): void {
    const { grammar } = this.file;
    while ((this.importPrefixes.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= mark.start) this.importPrefixes.pop();
    const specifier = specifierOf(this.file, [...this.importPrefixes.filter(({ end }) => end > mark.start), mark]);
    const parent = mark.is('wildcard')
      ? this.scope.closest(({ isOpen, kind }) => (grammar.bareMembers ? isOpen : kind === 'module'))
      : this.scope;
    const declaration = this.create(
      'import',
      mark,
      mark.part('alias') ?? (mark.part('source') && mark.part('name')),
      parent,
    );
    declaration.specifier = (mark.settings.prefix ?? '') + specifier;
    declaration.name = nameBoundBy(mark, specifier, declaration.name);
    if (declaration.name) parent?.hold(declaration);
  }
}

export function declare(input: FileInput): FileScopes {
  const file = new FileScopes(input);
  readDeclarators(file);
  new Declarer(file).run();
  attach(file);
  markConditional(file);
  return file;
}
