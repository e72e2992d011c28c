// Names that a framework looks up at run time: a pytest fixture by a parameter's, and a model by a string or a symbol.

import type { Declaration } from './declaration.js';
import { pascalCase } from './frameworks.js';
import type { Term } from './links.js';
import type { FileScopes } from './scopes.js';
import { unquoted } from './source-text.js';
import type { SyntaxTag } from './tags.js';

const PARAMETRIZED = /parametrize\(\s*("[^"]*"|'[^']*'|[([][^)\]]*)/g;

/** Whether a decorator gives a test's parameter its values, so that it names no fixture. */
function isParametrized(file: FileScopes, tag: SyntaxTag, name: string): boolean {
  const outer = file.scopeAt(tag.start).tag?.node.parent;
  const isDecorated = outer && file.source.text[outer.startIndex] === '@';
  const decorators = isDecorated ? file.source.text.slice(outer.startIndex, tag.start) : '';
  return (
    !/\bindirect\b/.test(decorators) &&
    [...decorators.matchAll(PARAMETRIZED)].some(([, names = '']) => names.split(/\W+/).includes(name))
  );
}

function singular(name: string): string {
  return name.replace(/ies$/, 'y').replace(/(?<=ss|us|x|[cs]h)es$|(?<!s)s$/, '');
}

/** The term of a `@lookup`, if it does look something up. */
export function lookupTerm(
  file: FileScopes,
  tag: SyntaxTag,
  symbolOf: (scope: Declaration) => number,
): Term | undefined {
  const written = tag.settings.seeks ?? unquoted(file.source.textOf(tag.node)).replace(/^:+/, '');
  const scope = file.scopeAt(tag.start);
  const holder = scope.closest(({ isOpen }) => isOpen) ?? file.root;
  if (tag.variant === 'model') {
    const name = tag.is('plural') ? singular(written) : written;
    return ['lookup', symbolOf(holder), tag.is('snakeCase') ? pascalCase(name) : name, 'model'];
  }
  if (isParametrized(file, tag, written)) return undefined;
  // A fixture that asks for its own name gets the one that it overrides.
  return ['lookup', symbolOf(holder), written, scope.name === written ? 'overridden' : 'fixture'];
}
