import type { FileScopes } from './scopes.js';

/** Adds the later words of each selector, such as `with` in `doIt:with:`, to the name that it is looked up by. */
export function readSelectors({ tags, source, claimed }: FileScopes): void {
  for (const tag of [...tags.all('definition'), ...tags.terms.values()]) {
    if (!tag.is('selector')) continue;
    const words = tag.node.namedChildren.filter(({ endIndex }) =>
      /^ *:/.test(source.text.slice(endIndex, endIndex + 4)),
    );
    for (const { startIndex } of words.slice(1)) claimed.add(startIndex);
    const later = words.slice(1).map((word) => `:${source.textOf(word)}`);
    tag.settings = { ...tag.settings, suffix: later.join('') };
  }
}
