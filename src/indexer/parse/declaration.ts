import type { DefinitionKind } from '../../model/code.js';
import type { SymbolKind } from './links.js';
import type { SyntaxNode } from './syntax.js';
import type { SyntaxTag } from './tags.js';
/** One step from a destructured value toward the name that it binds. */
export type DestructuringStep =
  | { op: 'at' | 'result'; position: number }
  | { op: 'member'; name: string; node: SyntaxNode }
  | { op: 'payload'; variant: SyntaxNode; position: number }
  | { op: 'type'; type: SyntaxNode }
  | { op: 'unknown' };

const OPEN_KINDS = new Set<string>(['module', 'class', 'interface', 'object', 'variant', 'extension']);

/** Something declared in a file, or a block. Either can be a scope. */
export class Declaration {
  nameNode?: SyntaxNode;
  /** The scope that it is written in. A field set in a method is written there but has the class as `parent`. */
  outer: Declaration | undefined;
  /** Set when it is listed as a definition. */
  definitionKind?: DefinitionKind;
  definition?: number;
  /** For a field, the position of the definition that lists it. */
  field?: number;
  /** A local is in scope from here on. Anything else is in all of its scope. */
  visibleFrom = -1;
  steps?: DestructuringStep[];
  /** What an import names. */
  specifier?: string;
  ownerName?: string;
  /** The local of the same name and scope that this one replaces. */
  previous?: Declaration;
  /** The method's receiver, when the language declares it as a parameter. */
  isSelf = false;
  isStatic = false;
  exported = false;
  extended = false;
  conditional = false;
  gates = false;
  wrappedBy?: string[];
  names?: Map<string, Declaration[]>;
  parameters?: Declaration[];
  typeParameters?: Declaration[];
  /** The type that a function declares for `this`. */
  selfType?: SyntaxNode;
  bases?: SyntaxTag[];
  /** What is set on `this` in a function or a variable that stands in for a class. */
  fields?: Declaration[];
  /** What a function returns, what a variable is assigned later, or a type parameter's further bounds. */
  extras?: SyntaxNode[];
  /** What is added to the container that a variable holds. */
  items?: SyntaxNode[];

  constructor(
    public kind: SymbolKind | 'block',
    public name: string,
    public parent: Declaration | undefined,
    readonly start: number,
    readonly end: number,
    readonly tag?: SyntaxTag,
  ) {
    this.outer = parent;
  }

  /** Whether it is a module or a type. Their members can be reached from outside, so the binder looks those up. */
  get isOpen(): boolean {
    return OPEN_KINDS.has(this.kind);
  }

  get isType(): boolean {
    return this.isOpen && this.kind !== 'module';
  }

  get isFunction(): boolean {
    return this.kind === 'function' || this.kind === 'constructor';
  }

  /** Itself or the nearest scope around it that passes a test. */
  closest(test: (scope: Declaration) => boolean): Declaration | undefined {
    let scope: Declaration | undefined = this;
    while (scope && !test(scope)) scope = scope.outer;
    return scope;
  }

  hold(member: Declaration): void {
    this.names ??= new Map();
    const namesakes = this.names.get(member.name);
    if (namesakes) namesakes.push(member);
    else this.names.set(member.name, [member]);
  }
}
