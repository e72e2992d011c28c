import { ContextualTypes } from './contextual-types.js';
import type { Declaration, DestructuringStep } from './declaration.js';
import { DocTypes } from './doc-types.js';
import type { LinkTables } from './link-tables.js';
import { type SymbolId, type TermId, UNKNOWN } from './links.js';
import type { FileScopes } from './scopes.js';
import { unquoted } from './source-text.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag } from './tags.js';
import type { TermBuilder } from './terms.js';

/** How many returns or assignments are consulted for a type that is not declared. */
const MAX_SAMPLES = 3;

/** What an import takes from its module, if it does not take the whole. */
function importedName(tag: SyntaxTag): SyntaxNode | undefined {
  const name = tag.part('name');
  const isWhole =
    !tag.part('source') || tag.is('wildcard') || [tag.part('source')?.id, tag.part('alias')?.id].includes(name?.id);
  return isWhole ? undefined : name;
}

/** Builds the terms for the type and the value of a declaration. */
export class DeclaredTerms {
  private readonly contextualTypes: ContextualTypes;
  private readonly docTypes: DocTypes;

  constructor(
    private readonly file: FileScopes,
    private readonly tables: LinkTables,
    private readonly terms: TermBuilder,
    private readonly symbolOf: (declaration: Declaration) => SymbolId,
  ) {
    this.contextualTypes = new ContextualTypes(file, tables, terms);
    this.docTypes = new DocTypes(file, tables, terms);
  }

  typeOf(declaration: Declaration, tag: SyntaxTag, steps = declaration.steps): TermId {
    const { kind, extras = [] } = declaration;
    if (declaration.isOpen && !tag.is('distinct')) return UNKNOWN;
    if (kind === 'import' || tag.role === 'export') return UNKNOWN;
    // The type in a pattern such as `Some(x)` is not the declared type of what it binds.
    if (this.file.tags.on(tag.node, 'pattern')?.variant === 'variant') return UNKNOWN;
    const nodes = kind === 'typeParameter' ? [...tag.parts('type'), ...extras] : tag.parts('type');
    const types = nodes.map((node) => this.terms.type(node));
    if (kind === 'alias' && types.length === 0) types.push(this.terms.type(tag.part('value')));
    let type = this.tables.combine(kind === 'typeParameter' ? 'intersection' : 'union', types);
    if (tag.settings.container && (kind === 'variable' || kind === 'function'))
      type = this.tables.add(['builtin', tag.settings.container, type]);
    type = this.docTypes.refine(declaration, type);
    return tag.is('results') ? type : this.destructure(type, steps);
  }

  /** The receiver of a lambda or of a function type. */
  receiverOf(tag: SyntaxTag): TermId {
    return tag.is('takesReceiver') ? this.contextualTypes.ofReceiver(tag.node) : this.terms.type(tag.part('owner'));
  }

  valueOf(declaration: Declaration, tag: SyntaxTag): TermId {
    const { tables, terms } = this;
    if (declaration.specifier !== undefined) return this.imported(declaration, declaration.specifier, tag);
    if (declaration.isSelf) {
      const self = terms.self('self', declaration.parent as Declaration);
      return declaration.parent?.tag?.is('classMethod') ? tables.add(['builtin', 'type', self]) : self;
    }
    if (declaration.kind === 'typeParameter') return terms.type(tag.part('inner'));
    if (declaration.isOpen || declaration.kind === 'alias') return UNKNOWN;
    const sampled = this.sampledValue(declaration, tag);
    if (declaration.isFunction) return sampled;
    const value = this.destructure(this.wholeValue(declaration, tag, sampled), declaration.steps);
    const { previous } = declaration;
    return previous ? tables.combine('first', [value, tables.add(['symbol', this.symbolOf(previous)])]) : value;
  }

  /** What some steps of a variable's pattern take out of the whole. */
  partOf(declaration: Declaration, steps: DestructuringStep[]): TermId {
    const tag = declaration.tag as SyntaxTag;
    const typed = this.typeOf(declaration, tag, steps);
    if (typed !== UNKNOWN) return typed;
    return this.destructure(this.wholeValue(declaration, tag, this.sampledValue(declaration, tag)), steps);
  }

  /** The first few things that a variable is assigned or a function returns, as one term. */
  private sampledValue({ extras = [], items = [] }: Declaration, tag: SyntaxTag): TermId {
    const { tables, terms } = this;
    const written = tag.part('value') ?? (tag.role === 'export' ? tag.part('name') : undefined);
    const samples = [...(written ? [written] : []), ...extras].slice(0, MAX_SAMPLES);
    const filled = items.map((node) => tables.add(['builtin', 'sequence', terms.value(node)]));
    return tables.combine(tag.is('oneType') ? 'branches' : 'union', [
      ...samples.map((node) => terms.value(node)),
      ...filled,
    ]);
  }

  /** What a variable gets of the value that is written for it: all of it, or a loop's element. */
  private wholeValue(declaration: Declaration, tag: SyntaxTag, written: TermId): TermId {
    const { tables } = this;
    let value = written;
    const fixture = tag.role === 'parameter' ? this.file.tags.on(tag.node, 'lookup') : undefined;
    if (fixture) value = this.terms.lookup(fixture);
    else if (tag.role === 'parameter') {
      // A default value is only one of the things that may be passed.
      value = tables.combine('first', [
        this.contextualTypes.ofParameter(declaration),
        tables.combine('union', [value, UNKNOWN]),
      ]);
    }
    if (tag.is('contextual')) value = this.contextualTypes.ofArgument(tag.node);
    if (tag.is('key')) value = tables.add(['key', value]);
    if (tag.is('element')) value = tables.add(['element', value]);
    if (tag.settings.through && value !== UNKNOWN) {
      value = tables.add(['call', tables.add(['member', value, tag.settings.through, 'call'])]);
    }
    return value;
  }

  private imported(declaration: Declaration, specifier: string, tag: SyntaxTag): TermId {
    const bound = tag.settings.binds === 'first' ? declaration.name : specifier;
    const module = this.terms.import(bound, declaration.outer as Declaration);
    const nameNode = importedName(tag);
    const name = tag.settings.member ?? (nameNode && unquoted(this.file.source.textOf(nameNode)));
    return name ? this.tables.add(['member', module, name, 'value']) : module;
  }

  private destructure(whole: TermId, steps: DestructuringStep[] = []): TermId {
    return steps.reduce((term, step) => {
      if (step.op === 'type') return this.terms.type(step.type);
      if (step.op === 'unknown' || term === UNKNOWN) return UNKNOWN;
      if (step.op === 'payload')
        return this.tables.add(['payload', term, this.terms.value(step.variant), step.position]);
      return this.tables.add(
        step.op === 'member' ? ['member', term, step.name, 'value'] : [step.op, term, step.position],
      );
    }, whole);
  }
}
