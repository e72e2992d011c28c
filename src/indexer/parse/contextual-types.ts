import { unwrapped } from './classify.js';
import type { Declaration } from './declaration.js';
import type { LinkTables } from './link-tables.js';
import { type TermId, UNKNOWN } from './links.js';
import type { FileScopes } from './scopes.js';
import { unquoted } from './source-text.js';
import type { SyntaxNode } from './syntax.js';
import type { TermBuilder } from './terms.js';

/** How many nodes outward an expected type is looked for. A call counts as several, since it is costly to evaluate. */
const MAX_DEPTH = 6;
const CALL_DEPTH = 5;
const ARGUMENT_LEVELS = 3;

/** Contextual typing: a lambda's parameters get their types from the place where the lambda is written. */
export class ContextualTypes {
  constructor(
    private readonly file: FileScopes,
    private readonly tables: LinkTables,
    private readonly terms: TermBuilder,
  ) {}

  /** The type of a parameter that declares none, from the place where its function is written. */
  ofParameter({ parent, tag }: Declaration): TermId {
    const position = parent?.parameters?.findIndex((parameter) => parameter.tag === tag) ?? -1;
    if (!parent?.tag || position < 0 || (parent.name && parent.parent?.kind !== 'object')) return UNKNOWN;
    return this.tables.add(['parameter', this.expectedOf(parent.tag.node, 0), position]);
  }

  /** The type of a variable that is declared as an argument, as `out var x` is. */
  ofArgument(node: SyntaxNode): TermId {
    return this.expectedOf(node, 0);
  }

  /** What `this` is in a lambda, if the type that is expected of it has a receiver. */
  ofReceiver(lambda: SyntaxNode): TermId {
    return this.tables.add(['parameter', this.expectedOf(lambda, 0), -1]);
  }

  /** The member that a method of an object literal provides, in the type that is expected of the literal. */
  providedBy({ parent, tag, definitionKind }: Declaration): TermId {
    const isWritten = tag?.part('body') ?? tag?.part('value');
    if (!tag || !isWritten || definitionKind !== 'method' || parent?.kind !== 'object') return UNKNOWN;
    // One that names its bases is bound through those.
    return parent.bases?.some((base) => !base.is('spread')) ? UNKNOWN : this.expectedOf(tag.node, 0);
  }

  /** The field that a property of an object literal sets, likewise. */
  setBy({ tag, definitionKind }: Declaration): TermId {
    return tag?.role === 'field' && tag.part('value') && !definitionKind ? this.expectedOf(tag.node, 0) : UNKNOWN;
  }

  /** The type that the code around a node expects of it. */
  private expectedOf(node: SyntaxNode, depth: number): TermId {
    const { tags, byNode } = this.file;
    const outer = depth < MAX_DEPTH ? node.parent : null;
    if (!outer) return UNKNOWN;
    const literal = byNode.get(outer.id);
    if (literal?.kind === 'object') return this.asProperty(node, outer, depth);

    const variable = tags.on(outer, 'definition') ?? tags.on(outer, 'local') ?? tags.on(outer, 'field');
    if (variable?.part('type')) return this.terms.type(variable.part('type'));
    const assignee = tags.on(outer, 'assignment')?.part('name');
    if (assignee) return this.terms.value(assignee);

    const term = tags.terms.get(outer.id);
    if ((term?.role === 'cast' || term?.role === 'same') && term.part('type'))
      return this.terms.type(term.part('type'));
    if (term?.role === 'builtin') return this.tables.add(['element', this.expectedOf(outer, depth + 1)]);

    const isTransparent = variable?.role === 'field' || term?.role === 'same' || term?.role === 'union';
    if (isTransparent) return this.expectedOf(outer, depth + 1);
    if (tags.on(outer, 'return') || literal?.isFunction)
      return this.asResult(
        literal ?? this.file.scopeAt(outer.startIndex).closest(({ isFunction }) => isFunction),
        depth,
      );
    return this.asArgument(node, outer, depth);
  }

  /** A property of an object literal has the type of that member in the type that is expected of the literal. */
  private asProperty(node: SyntaxNode, object: SyntaxNode, depth: number): TermId {
    const { file } = this;
    const name = file.byNode.get(node.id)?.nameNode ?? file.tags.on(node, 'field')?.part('name');
    if (!name) return UNKNOWN;
    const expected = this.expectedOf(object, depth + 1);
    if (expected === UNKNOWN) return UNKNOWN;
    // An async function returns the literal where a promise of it is declared.
    return this.tables.add([
      'member',
      this.tables.add(['unwrap', expected]),
      unquoted(file.source.textOf(name)),
      'value',
    ]);
  }

  /** What a function returns has its declared return type or, in a lambda, the one that is expected of that. */
  private asResult(returning: Declaration | undefined, depth: number): TermId {
    const tag = returning?.tag;
    if (tag?.part('type')) return this.terms.type(tag.part('type'));
    return tag?.role === 'function' ? this.tables.add(['returned', this.expectedOf(tag.node, depth + 1)]) : UNKNOWN;
  }

  /** An argument has the type of its parameter. It is a child of the call, or of a list inside that. */
  private asArgument(node: SyntaxNode, outer: SyntaxNode, depth: number): TermId {
    let candidate: SyntaxNode | null = outer;
    for (let level = 0; candidate && level < ARGUMENT_LEVELS; level++, candidate = candidate.parent) {
      const call = this.file.tags.terms.get(candidate.id);
      if (call?.role !== 'call' && call?.role !== 'new') continue;
      const position = call.arguments().findIndex(({ id }) => id === node.id);
      if (position < 0) continue;
      const term = this.terms.call(call, (argument) => this.withoutLambdaBody(argument));
      return this.tables.add(['expected', term, this.expectedOf(call.node, depth + CALL_DEPTH), position]);
    }
    return UNKNOWN;
  }

  /** A lambda's body depends on the types being worked out, so only its number of parameters is kept. */
  private withoutLambdaBody(argument: SyntaxNode): TermId {
    const literal = this.file.byNode.get(unwrapped(this.file, argument).id);
    if (!literal) return this.terms.value(argument);
    const standIn = literal.isFunction ? this.tables.add(['lambda', String(literal.parameters?.length ?? 0)]) : UNKNOWN;
    const tag = this.file.tags.terms.get(argument.id);
    return tag?.role === 'same' ? this.terms.labelled(tag, standIn) : standIn;
  }
}
