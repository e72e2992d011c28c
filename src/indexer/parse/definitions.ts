import type { Definition, DefinitionKind } from '../../model/code.js';
import { assignKeys } from '../../model/definition-keys.js';
import { literalValueOf } from './classify.js';
import type { Declaration } from './declaration.js';
import { listFields } from './fields.js';
import { type DefinitionHeader, docText, HeaderReader } from './headers.js';
import type { FileScopes } from './scopes.js';
import type { SyntaxTag } from './tags.js';

/** The position of the definition that holds a scope, or is it. */
export function enclosingDefinition(scope: Declaration | undefined): number {
  return scope?.closest(({ definition }) => definition !== undefined)?.definition ?? 0;
}

function writtenName({ name, tag }: Declaration): string {
  return name.slice(0, name.length - (tag?.settings.suffix?.length ?? 0));
}

function qualifiedNameOf(declaration: Declaration): string {
  const words: string[] = [];
  let isInType = false;
  for (let scope: Declaration | undefined = declaration; scope; scope = scope.parent) {
    // A namespace qualifies its own functions, but not the types in it.
    if (isInType && scope.tag?.is('unqualified')) continue;
    isInType ||= scope.isOpen;
    if (scope.definitionKind) words.unshift(writtenName(scope));
    if (scope.ownerName) words.unshift(scope.ownerName);
  }
  return words.join('.');
}

function moduleDefinition(path: string, text: string): Definition {
  let endLine = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < text.length - 1; at = text.indexOf('\n', at + 1)) endLine++;
  const lines = { startLine: 1, endLine, nameLine: 1, docLine: 1 };
  return { name: path, qualifiedName: path, kind: 'module', key: '', parent: -1, ...lines, signature: '', doc: '' };
}

function addDocstrings(file: FileScopes, definitions: Definition[]): void {
  const pieces = new Map<number, string[]>();
  for (const tag of file.tags.all('docstring')) {
    const position = enclosingDefinition(file.scopeAt(tag.start));
    const known = pieces.get(position) ?? [];
    if (known.length < 100) pieces.set(position, [...known, file.source.textOf(tag.part('inner') ?? tag.node)]);
  }
  for (const [position, texts] of pieces) (definitions[position] as Definition).doc = docText(texts);
}

/** Takes one more signature or clause into a definition. An implementation gives the name's line and the signature. */
function merge(whole: Definition, next: Definition, isImplementation: boolean): void {
  whole.endLine = next.endLine;
  whole.doc ||= next.doc;
  if (!isImplementation) return;
  whole.nameLine = next.nameLine;
  whole.signature = next.signature;
}

/** Whether a declaration is one more signature or clause of the function that is declared right above it. */
function continues(last: Declaration, next: Declaration): boolean {
  const isSameName = last.name === next.name && last.parent === next.parent && last.ownerName === next.ownerName;
  const isOtherArity = next.tag?.settings.merge === 'arity' && last.parameters?.length !== next.parameters?.length;
  return isSameName && !isOtherArity && !!last.tag?.is('merge');
}

/** The definition of a variable that a declaration only assigns again. */
function earlierAssignment({ definitionKind, name, parent }: Declaration): number | undefined {
  if (definitionKind !== 'variable' && definitionKind !== 'constant') return undefined;
  const first = parent?.names?.get(name)?.[0];
  return first?.kind === 'variable' ? first.definition : undefined;
}

function definitionOf(declaration: Declaration, kind: DefinitionKind, header: DefinitionHeader): Definition {
  return {
    name: writtenName(declaration),
    qualifiedName: qualifiedNameOf(declaration),
    kind,
    key: '',
    parent: enclosingDefinition(declaration.outer),
    ...header,
  };
}

/** Lists a file's definitions, and notes each one's position on its declaration. */
export function listDefinitions(file: FileScopes, path: string, text: string): Definition[] {
  const headers = new HeaderReader(file);
  const module = moduleDefinition(path, text);
  const definitions = [module];
  const lastChildOf = new Map<number, Declaration>();
  file.root.definition = 0;

  for (const declaration of file.declarations) {
    if (!declaration.definitionKind) continue;
    const tag = declaration.tag as SyntaxTag;
    const earlier = earlierAssignment(declaration);
    if (earlier !== undefined) {
      declaration.definition = earlier;
      continue;
    }
    const definition = definitionOf(declaration, declaration.definitionKind, headers.of(declaration, tag));
    const last = lastChildOf.get(definition.parent);
    lastChildOf.set(definition.parent, declaration);
    if (last?.definition !== undefined && continues(last, declaration)) {
      declaration.definition = last.definition;
      merge(definitions[last.definition] as Definition, definition, !tag.is('merge'));
    } else declaration.definition = definitions.push(definition) - 1;
    // The anonymous function in `const f = () => {}` counts as the definition `f`.
    const literal = declaration.kind === 'variable' ? literalValueOf(file, tag) : undefined;
    const held = literal && file.byNode.get(literal.node.id);
    if (held) held.definition ??= declaration.definition;
  }

  const packageTag = file.tags.all('package').find((tag) => tag.part('name'));
  if (packageTag) module.doc = headers.above(packageTag.start).doc;
  addDocstrings(file, definitions);
  assignKeys(definitions);
  listFields(file, definitions, headers);
  return definitions;
}
