import { wordsOf } from '../../parse/links.js';
import { evaluate } from '../evaluate.js';
import { throughWildcards } from '../names.js';
import type { Session } from '../session.js';
import type { Entity } from '../source-file.js';
import { doubted, externalPath, firstOf, named } from '../values.js';
import type { ModuleRule } from './rule.js';

function modulesAround(session: Session, scope: Entity): Entity[] {
  return scope.id === 0 ? [scope] : [scope, ...modulesAround(session, session.parentOf(scope))];
}

/** The full name that a module name's first word stands for: an alias, a nested module or the word itself. */
function expanded(session: Session, word: string, scope: Entity): string {
  if (word === '__MODULE__') return scope.file.namespaceOf(scope.id) ?? word;
  for (const module of modulesAround(session, scope)) {
    for (const { file, id, symbol } of session.membersNamed(module, word)) {
      if (symbol.kind === 'module') return file.namespaceOf(id) ?? word;
      const target = symbol.kind === 'import' ? evaluate(session, file, symbol.value) : undefined;
      if (target?.kind === 'external') return target.name;
      const aliased = target?.kind === 'named' ? target.entities[0] : undefined;
      if (aliased) return aliased.file.namespaceOf(aliased.id) ?? word;
    }
  }
  return word;
}

/** Modules are named in full, apart from aliases. Where their files lie does not matter. */
export const elixir: ModuleRule = {
  find(session, specifier, scope) {
    const [first = '', ...rest] = wordsOf(specifier);
    const words = [...wordsOf(expanded(session, first, scope)), ...rest];
    const found = session.globals(words.slice(0, -1).join('.'), words.at(-1) ?? '');
    return named(found.filter(({ symbol }) => symbol.kind === 'module')) ?? externalPath(words.join('.'));
  },

  /** `use` runs a macro, which usually imports what the used module's own source imports. */
  ambient(session, name, scope, want) {
    const uses = modulesAround(session, scope).flatMap((module) => session.membersNamed(module, '<use>'));
    return firstOf(uses, ({ file, symbol }) => {
      const used = evaluate(session, file, symbol.value);
      const module = used?.kind === 'named' ? used.entities[0] : undefined;
      return module && doubted(throughWildcards(session, session.membersNamed(module, '*'), name, want));
    });
  },
};
