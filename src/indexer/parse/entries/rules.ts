// The format of a grammar's entries.json. docs/adding-a-framework.md explains each field.
import { pushTo } from '../../../common/collections.js';
import type { EntryType } from '../../../model/entries.js';
import { entriesFileOf, readGrammarFile } from '../languages.js';
import type { Grammar } from '../manifest.js';

/**
 * Where a value is: an argument by its position or its key, `<name` or `>name` for the arguments of an earlier or a
 * later call in the chain, `<` for the receiver, `#` for the first key, or `=text` with `{words}` filled in. Of a list, the first that is there counts.
 */
export type Selector = number | string | (number | string)[];

export interface EntryRule {
  /** What it applies to. Names are separated by `|`. */
  call?: string;
  annotation?: string;
  /** A regular expression for the names of definitions. */
  definition?: string;
  wholeFile?: boolean;

  /** Regular expressions that must match. Their named groups are words for `=text`. */
  when?: string;
  files?: string;
  on?: string;
  /** For the target if the rule has one, and else for all the arguments. */
  argument?: string;
  signature?: string;
  in?: string;
  /** For the name or path. */
  like?: string;
  unlike?: string;
  /** The handler must be written in place. */
  inline?: boolean;
  needs?: string[];

  is: EntryType | 'group' | 'mount' | 'emit' | 'request' | 'rails' | 'nothing';
  name?: Selector;
  /** A text in which `*` stands for the name. */
  format?: string;
  /** What joins the name of anything but a route to those of the groups around it. */
  separator?: string;
  /** The name is that of the variable or type that is written, and not its value. */
  symbolic?: boolean;
  method?: Selector;
  handler?: Selector;
  members?: string[];
  target?: Selector;
  replaces?: boolean;
  /** Its prefix is that of every route in its file's folder and below. */
  wholeFolder?: boolean;
  /** Each keyed argument is mounted under its key. */
  eachKey?: boolean;
  /** The argument that is a chain of calls such as `get(list).post(create)`. */
  verbs?: number;
  /** The routes of a resource, each as `action METHOD path`. */
  actions?: string[];
}

export interface Framework {
  name: string;
  when?: string;
  files?: string;
  /** A regular expression for the declaration of a router that may be handed to a function. */
  router?: string;
  /** A bare call among routes adds its own there. */
  nestsByCall?: boolean;
  /** `/` under a prefix is another path than the prefix itself. */
  keepsSlash?: boolean;
  /** A list of routes holds those that it names. */
  nestsByList?: boolean;
  rules: EntryRule[];
}

/** Regular expressions that keep code from being called unused. */
export interface Conventions {
  /** Names, signatures and paths that a runtime or a framework looks for. */
  names?: string;
  signatures?: string;
  files?: string;
  /** A line that reaches the definitions of its file by a computed name. */
  computed?: string;
  /** What other repositories cannot use, as its name and signature with a space between. */
  private: string;
}

export interface EntryData {
  /** Another grammar, whose frameworks apply too. */
  includes?: string;
  frameworks: Framework[];
  /** Regular expressions whose first group is the name of an environment variable that is read. */
  env: string[];
  conventions?: Conventions;
}

const dataByGrammar = new Map<string, EntryData | undefined>();
const expressions = new Map<string, RegExp>();

function readData(path: string): EntryData {
  const { frameworks, env, conventions, includes }: EntryData = JSON.parse(readGrammarFile(path));
  const other = includes ? readData(`${includes}/entries.json`) : { frameworks: [], env: [] };
  return { frameworks: [...frameworks, ...other.frameworks], env: [...env, ...other.env], conventions };
}

export function entryDataOf(grammar: Grammar): EntryData | undefined {
  if (!dataByGrammar.has(grammar.name)) {
    const path = entriesFileOf(grammar);
    dataByGrammar.set(grammar.name, path ? readData(path) : undefined);
  }
  return dataByGrammar.get(grammar.name);
}

export type Words = Record<string, string | undefined>;

/** The named groups of a match. A pattern that is not given always matches. */
export function matchOf(pattern: string | undefined, text: string): Words | undefined {
  if (pattern === undefined) return {};
  if (!expressions.has(pattern)) expressions.set(pattern, new RegExp(pattern));
  const match = expressions.get(pattern)?.exec(text);
  return match ? { ...match.groups } : undefined;
}

export interface ActiveRule extends EntryRule {
  words: Words;
  keepsSlash?: boolean;
}

/** The rules that apply to one file, in the order in which they are tried. */
export class FileRules {
  /** The frameworks' patterns for routers, of those that the file has. */
  readonly routers: string[] = [];
  /** Whether a group that is handed to a function is mounted there. */
  handsOn = false;
  nestsByCall = false;
  nestsByList = false;
  readonly calls: Map<string, ActiveRule[]> = new Map();
  readonly annotations: Map<string, ActiveRule[]> = new Map();
  readonly others: ActiveRule[] = [];

  constructor({ frameworks }: EntryData, path: string, text: string) {
    const wordsFor = ({ files, when }: Framework | EntryRule): Words | undefined => {
      const inPath = matchOf(files, path);
      const inText = inPath && matchOf(when, text);
      return inText && { ...inPath, ...inText };
    };
    for (const framework of frameworks) {
      const shared = wordsFor(framework);
      if (!shared) continue;
      if (framework.router && matchOf(framework.router, text)) this.routers.push(framework.router);
      this.nestsByCall ||= !!framework.nestsByCall;
      this.nestsByList ||= !!framework.nestsByList;
      this.handsOn ||= !!framework.router;
      for (const rule of framework.rules) {
        const own = wordsFor(rule);
        if (own) this.add({ ...rule, keepsSlash: framework.keepsSlash, words: { ...shared, ...own } });
      }
    }
  }

  private add(rule: ActiveRule): void {
    for (const name of rule.call?.split('|') ?? []) pushTo(this.calls, name, rule);
    for (const name of rule.annotation?.split('|') ?? []) pushTo(this.annotations, name, rule);
    if (rule.definition || rule.wholeFile) this.others.push(rule);
  }
}
