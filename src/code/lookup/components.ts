import { pascalCase } from '../../common/casing.js';
import type { CodeIndex, IndexedFile } from '../../indexer/index/code-index.js';
import { allGrammars } from '../../indexer/parse/languages.js';

/** The files that are a component of this name, as `user-card.vue` and `UserCard/index.vue` are of `UserCard`. */
export function componentsCalled(index: CodeIndex, name: string): IndexedFile[] {
  // A single word in lower case is more likely a function that is gone.
  if (!/^[\w-]+$/.test(name) || !/^[A-Z]|-/.test(name)) return [];
  const languages = allGrammars().flatMap(({ filesAreComponents, language }) => (filesAreComponents ? language : []));
  const nameOf = (path: string): string => /([^/.]+)(?:\/index)?\.[^/]+$/.exec(path)?.[1] ?? '';
  return index
    .files()
    .filter(({ language, path }) => languages.includes(language) && pascalCase(nameOf(path)) === pascalCase(name));
}
