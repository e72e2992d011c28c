// From an argument to the code that it names.
import { nameNodeOf } from '../classify.js';
import type { FileScopes } from '../scopes.js';
import { unquoted } from '../source-text.js';
import type { SyntaxNode } from '../syntax.js';
import { bare, callAt, isBlock, itemsOf } from './calls.js';
import { declarationAt, initialValueOf, textAt } from './values.js';
import { PLACEHOLDER, type Pointer } from './wiring.js';

const MAX_DEPTH = 5;

function named({ source }: FileScopes, node: SyntaxNode): { name: string; line: number } {
  return { name: unquoted(source.textOf(node)), line: source.lineAt(node.startIndex) };
}

/** `UserController@show`, `blog.urls` or `routes/api.php`. */
function namedInText(text: string): Pointer[] {
  const [, type, member] = /^([\w\\]+)(?:@|::)(\w+)$/.exec(text) ?? [];
  if (type) return [{ type: type.split(/\\+/).at(-1) as string, member }];
  const path = text.replace(PLACEHOLDER, '').replace(/^[./]+|\.(?:php|rb)$/g, '');
  return path ? [{ module: path.replaceAll('.', '/') }] : [];
}

/**
 * What an expression may stand for, likeliest first: in `wrap(views.Page.as_view())` that is `as_view`, `Page`, `views`
 * and `wrap`. `own` gives the id of a variable or a function of this file that edges cannot lead to.
 */
export function pointersTo(
  file: FileScopes,
  node: SyntaxNode | undefined,
  own: (node: SyntaxNode) => Pointer | undefined,
  depth = 0,
): Pointer[] {
  if (!node || depth > MAX_DEPTH) return [];
  const next = (inner: SyntaxNode | undefined): Pointer[] =>
    pointersTo(file, inner && bare(file, inner), own, depth + 1);
  const here = [own(node) ?? []].flat();
  const tag = file.tags.terms.get(node.id);
  if (isBlock(file, node)) return file.tags.on(node, 'function') ? [...next(arrowBodyOf(file, node)), ...here] : here;
  if (tag?.role === 'require') return tag.parts('source').map((source) => named(file, source));
  if (tag?.role === 'unwrap' || tag?.role === 'spread') return next(tag.partsOrChildren('inner')[0]);
  const call = callAt(file, node);
  if (call) {
    const callee = { name: call.name, line: file.source.lineAt(call.start) };
    // What wraps a function that is written in place is not the handler.
    if (call.args.some((each) => isBlock(file, each))) return [];
    const wrapped = call.args.length > 1 ? [call.args[0], call.args.at(-1)] : call.args;
    return [...wrapped.flatMap(next), callee, ...next(call.receiver)];
  }
  const [first, second] = itemsOf(file, node) ?? [];
  // PHP's `[UserController::class, 'show']`.
  const member = second && textAt(file, bare(file, second));
  if (first)
    return next(first).map((each) => (typeof each === 'object' && 'line' in each ? { ...each, member } : each));
  if (tag?.role === 'call') return next(tag.part('callee'));
  const name = nameNodeOf(file, node);
  if (!name) return /python|php/.test(file.grammar.family) ? namedInText(textAt(file, node) ?? '') : [];
  if (tag?.role === 'member') return [named(file, name), ...next(tag.part('receiver'))];
  const declaration = declarationAt(file, node);
  // A module's default export may be an expression, which no edge leads to.
  const source = declaration?.tag?.settings.member === 'default' ? declaration.tag.part('source') : undefined;
  const value = declaration?.kind === 'import' ? declaration.tag?.part('value') : initialValueOf(file, declaration);
  return [
    ...here,
    named(file, name),
    ...(source ? [named(file, source)] : []),
    ...(value?.id === node.id ? [] : next(value)),
  ];
}

/** The import in `() => import('./page')`. */
function arrowBodyOf(file: FileScopes, node: SyntaxNode): SyntaxNode | undefined {
  const body = file.tags.on(node, 'function')?.part('value');
  let root = body;
  for (let call = root && callAt(file, root); call; call = root && callAt(file, root)) root = call.receiver;
  return root && file.tags.terms.get(root.id)?.role === 'require' ? root : undefined;
}
