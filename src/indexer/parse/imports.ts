import type { Mark } from './marks.js';
import type { FileInput } from './scopes.js';
import { unquoted } from './source.js';

/** The path that an import names, given the prefixes around it and then the import itself. */
export function specifierOf({ source, grammar }: FileInput, marks: Mark[]): string {
  const wordsIn = (mark: Mark): string[] => {
    if (typeof mark.settings.source === 'string') return [mark.settings.source];
    return (mark.part('source') ? mark.parts('source') : [mark.node]).map((node) => unquoted(source.textOf(node)));
  };
  return marks
    .flatMap(wordsIn)
    .filter(Boolean)
    .join(grammar.separator ?? '.');
}

/** The name that an import brings into scope. `written` is its alias or the name that it takes, if it has either. */
export function nameBoundBy(mark: Mark, specifier: string, written: string): string {
  const { binds } = mark.settings;
  const words = specifier.split(/[./\\:]+/).filter(Boolean);
  if (mark.is('wildcard')) return '*';
  if (binds === 'nothing') return '';
  if (binds === 'first') return words[0] ?? '';
  return written || ((binds ? new RegExp(binds).exec(specifier)?.[1] : words.at(-1)) ?? '');
}
