// The routes that one word stands for, as `resources :posts` does.

export interface ResourceRoute {
  action: string;
  method: string;
  /** From the resource's own path on, with `*` for the parameter that names one item. */
  path: string;
}

export function resourceRoutes(table: readonly string[], only?: string[], except?: string[]): ResourceRoute[] {
  return table
    .map((row) => row.split(' '))
    .map(([action = '', method = '', path = '']) => ({ action, method, path }))
    .filter(({ action }) => (!only || only.includes(action)) && !except?.includes(action));
}

/** For regular English nouns only. */
export function singular(word: string): string {
  if (/(?:ss|us|news|series)$/.test(word)) return word;
  if (word.endsWith('people')) return word.replace(/people$/, 'person');
  return word.replace(/(?<=[^aeiou])ies$/, 'y').replace(/(?<=ss|tus|ias|x|ch|sh)es$|s$/, '');
}

export function plural(word: string): string {
  if (/(?<!s|u)s$/.test(word)) return word;
  return /(?:s|x|ch|sh)$/.test(word) ? `${word}es` : `${word.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
}
