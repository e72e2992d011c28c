import { posix } from 'node:path';
import type { Definition } from '../../../model/code.js';
import { isTestPath } from '../../../model/file-roles.js';
import type { Site } from '../links.js';
import type { FileScopes } from '../scopes.js';
import { entriesOf, groupsOf, matchCalls, mountedIn, signalsOf } from './by-call.js';
import { entriesOfFile, entriesOn, matchDefinitions } from './by-definition.js';
import type { Call } from './calls.js';
import { EntryDefinitions, type FoundEntry } from './found.js';
import { mountCallees, mountListed } from './handed-on.js';
import { RailsRoutes } from './rails.js';
import { FileRouters } from './routers.js';
import { entryDataOf, FileRules } from './rules.js';
import { FOLDER_ROUTER, type Wiring } from './wiring.js';

/** A generated table may have more, and is then indexed without the rest. */
const MAX_ENTRIES = 5000;

export interface FileEntries {
  wiring: Wiring;
  /** To be called with the file's sites, once they are known. */
  adopt(sites: Site[]): void;
}

/** What a test sets up is no way into the program. The folder of a file-based route may well be called `test`. */
function isTest(path: string, { others }: FileRules): boolean {
  const root = others.find(({ words }) => words.path !== undefined)?.words.root;
  return isTestPath(root === undefined ? path : root + posix.basename(path));
}

/** Adds a file's entry points to its definitions. Undefined if the file has nothing to do with any. */
export function findEntries(file: FileScopes, definitions: Definition[], path: string): FileEntries | undefined {
  const data = entryDataOf(file.grammar);
  if (!data) return undefined;
  const rules = new FileRules(data, path, file.source.text);
  const calls = rules.calls.size > 0 ? matchCalls(file, rules) : [];
  const signals = calls.flatMap(signalsOf);
  const onlySignals = signals.length > 0 ? { wiring: { routers: {}, entries: [], signals }, adopt() {} } : undefined;
  if (isTest(path, rules)) return onlySignals;
  const annotated = matchDefinitions(file, rules);
  const declares = calls.some(({ rule }) => !/emit|request|nothing/.test(rule.is));
  const mayDeclare =
    rules.others.some(({ wholeFile }) => wholeFile) ||
    rules.routers.length > 0 ||
    rules.nestsByCall ||
    rules.nestsByList;
  if (!declares && annotated.size === 0 && !mayDeclare) return onlySignals;

  const groups = calls.flatMap(groupsOf);
  const routers = new FileRouters(file, definitions, groups);
  for (const { router, target } of groups) if (target) router.mounts = mountedIn(file, routers, target);
  const rails = calls.filter(({ rule }) => rule.is === 'rails');
  const railsCalls = rails.map(({ call }) => call as Call);
  const found: FoundEntry[] = [
    ...entriesOfFile(file, rules, routers),
    ...calls.flatMap((match) => entriesOf(match, routers)),
    ...[...annotated].flatMap(([subject, matches]) => entriesOn(subject, matches, routers)),
    ...new RailsRoutes(file, routers, railsCalls, rails[0]?.rule.actions ?? []).found,
  ].slice(0, MAX_ENTRIES);
  mountCallees(file, rules, routers, found);
  if (rules.nestsByList) mountListed(file, routers);
  for (const match of calls.filter(({ rule }) => rule.wholeFolder))
    Object.assign(routers.at(FOLDER_ROUTER), {
      prefixes: match.names(),
      line: file.source.lineAt(match.call?.start ?? 0),
    });
  if (found.length === 0 && Object.keys(routers.routers).length === 0) return onlySignals;
  const made = new EntryDefinitions(file, definitions, found, routers.routers);
  return { wiring: { routers: routers.routers, entries: made.entries, signals }, adopt: (sites) => made.adopt(sites) };
}
