// A manifest's `frameworks`: what ORMs and containers hand back. Each string is a regular expression for a whole name.

export interface Frameworks {
  models?: ModelRules;
  /** Calls that are given a class, by what they return. They are matched as `receiver.name`, or `.name` without one. */
  byClass?: Partial<Record<'instance' | 'query' | 'fixtures', string>>;
}

export interface ModelRules {
  /** The libraries' base classes of models. */
  bases?: string;
  /** The members of a model that are a query of it. */
  managers?: string;
  /** The libraries' types of query, whose first type argument is the model, and the bases of a project's own. */
  queries?: string;
  /** The methods of a query or a model, by what they return. A `pair` is a record and a flag. */
  results: Partial<Record<'query' | 'record' | 'optional' | 'pair', string>>;
  /** A query answers to its model's class methods. */
  delegates?: boolean;
  /** The model's method behind a query's method, and the one behind a property. `*` is the name in PascalCase. */
  scope?: string;
  accessor?: string;
  /** Methods that are given another model's class and relate to one record of it, or to many. */
  relations?: Record<'one' | 'many', string>;
  /** The ending of a member that holds the records of the model which it is named after. */
  reverse?: string;
}

const patterns = new Map<string, RegExp>();

export function isAmong(name: string, names: string | undefined): boolean {
  if (!names) return false;
  if (!patterns.has(names)) patterns.set(names, new RegExp(`^(?:${names})$`));
  return (patterns.get(names) as RegExp).test(name);
}

/** The first entry of a table that has a name. */
export function entryFor<Key extends string>(
  table: Partial<Record<Key, string>> | undefined,
  name: string,
): Key | undefined {
  for (const key in table) if (isAmong(name, table[key])) return key;
  return undefined;
}

export const pascalCase = (name: string): string =>
  name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

export const camelCase = (name: string): string => pascalCase(name).replace(/^./, (letter) => letter.toLowerCase());

/** The names that the method behind a model's member may have, where they differ from the member's. */
export function methodsBehind(rules: ModelRules | undefined, name: string): string[] {
  if (!rules?.scope || !rules.accessor) return [];
  return [camelCase(name), ...[rules.scope, rules.accessor].map((form) => form.replace('*', pascalCase(name)))];
}
