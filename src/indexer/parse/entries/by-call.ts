// Entries, groups and signals that are written as calls.
import { ENTRY_TYPES, type EntryType, HTTP_METHODS } from '../../../model/entries.js';
import type { FileScopes } from '../scopes.js';
import type { SyntaxNode } from '../syntax.js';
import { bare, type Call, callAt, calledName, chainOf, isBlock, itemsOf, objectAt } from './calls.js';
import type { FoundEntry } from './found.js';
import { pointersTo } from './pointers.js';
import { resourceRoutes, singular } from './resources.js';
import type { FileRouters, Group } from './routers.js';
import type { ActiveRule, FileRules } from './rules.js';
import { Match, methodIn, wordsAbout } from './select.js';
import { textAt } from './values.js';
import { PLACEHOLDER, type Pointer, type Signal } from './wiring.js';

export const isEntryRule = (rule: ActiveRule): rule is ActiveRule & { is: EntryType } =>
  ENTRY_TYPES.includes(rule.is as EntryType);

/** Whether a name says which event or command is meant: it has text of its own, or is a constant. */
export function isTelling(name: string): boolean {
  return /\w/.test(name.replace(PLACEHOLDER, '')) || /^\$\{(?:.*\W)?[A-Z][\w.:]*\}$/.test(name);
}

function fits(match: Match): boolean {
  const { file, rule } = match;
  if (!match.fitsCall()) return false;
  const names = match.names();
  if (rule.name !== undefined && !names?.length) return false;
  if (rule.is !== 'route' && rule.is !== 'rpc' && (isEntryRule(rule) || rule.is === 'emit') && !names?.some(isTelling))
    return false;
  const handler = match.node(rule.handler ?? rule.target);
  if (rule.inline) return !!handler && isBlock(file, handler);
  // A lone argument is not both the name and the handler.
  const isMissing = !handler || (rule.name !== undefined && handler.id === match.node(rule.name)?.id);
  return rule.handler === undefined || !isMissing || (!!handler && !!rule.symbolic);
}

/** Each call that a rule fits, with the first such rule, in source order. */
export function matchCalls(file: FileScopes, rules: FileRules): Match[] {
  const calls: Call[] = [];
  for (const tag of file.tags.terms.values()) {
    const name = calledName(file, tag);
    const isWanted = name && rules.calls.has(file.source.textOf(name));
    // A decorator is read as an annotation.
    if (isWanted && file.source.text[tag.start - 1] !== '@') calls.push(callAt(file, tag.node) as Call);
  }
  if (rules.calls.has('{}')) for (const { node } of file.tags.all('object')) calls.push(objectAt(file, node));
  return calls
    .sort((a, b) => a.start - b.start)
    .flatMap((call) => {
      const around = file.scopeAt(call.start).closest(({ name }) => name !== '');
      for (const rule of rules.calls.get(call.name) ?? []) {
        const match = new Match(file, rule, call, wordsAbout(file, around));
        if (fits(match)) return [match];
      }
      return [];
    });
}

/** The groups that a match opens, each with what is mounted on it. */
export function groupsOf(match: Match): (Group & { target?: SyntaxNode })[] {
  const { file, rule } = match;
  const call = match.call as Call;
  const line = file.source.lineAt(call.start);
  if (rule.eachKey)
    return [...call.options].map(([key, target]) => {
      return {
        call: { ...call, receiver: undefined },
        start: target.startIndex,
        end: target.endIndex,
        router: { prefixes: [key] },
        isReturned: false,
        target,
      };
    });
  if (rule.wholeFolder) return [];
  // An object with a path holds its children, whether or not it is a page itself.
  if (rule.is !== 'group' && rule.is !== 'mount' && rule.target === undefined) return [];
  const prefixes = match.names()?.filter(Boolean);
  const router = prefixes?.length ? { prefixes, line, ...(rule.replaces && { replaces: true as const }) } : {};
  const target = match.node(rule.target);
  return [
    {
      call,
      start: call.start + Number(isEntryRule(rule)),
      end: call.end,
      router,
      isReturned: rule.is === 'group',
      target,
    },
  ];
}

/** One list of pointers for each router that an argument names. */
export function mountedIn(file: FileScopes, routers: FileRouters, target: SyntaxNode): Pointer[][] {
  const source = file.source.textOf(target);
  // Rocket's `routes![a, b]`.
  if (/^[\w:]+!\[/.test(source))
    return [...source.matchAll(/\w+(?=\s*[,\]])/g)].map(({ 0: name, index }) => [
      { name, line: file.source.lineAt(target.startIndex + index) },
    ]);
  // PHP's `function () { require base_path('routes/api.php'); }`.
  const required = isBlock(file, target) ? [...source.matchAll(/\brequire\b[^;]*?['"][./]*([\w/-]+)\.php['"]/g)] : [];
  const isOwn = (offset: number): boolean =>
    routers.around(target.startIndex + offset) === routers.around(target.startIndex);
  if (required.length > 0) return required.flatMap(({ 1: module = '', index }) => (isOwn(index) ? [[{ module }]] : []));
  // It hangs on the mount already, being written inside it.
  if (routers.holdsGroup(target)) return [];
  const items = source.startsWith('[') ? itemsOf(file, target) : undefined;
  return (items ?? [target])
    .filter((item) => !file.tags.on(item, 'object'))
    .map((item) => pointersTo(file, bare(file, item), routers.own))
    .filter((each) => each.length > 0);
}

export function signalsOf(match: Match): Signal[] {
  const { file, rule } = match;
  const line = file.source.lineAt((match.call as Call).start);
  const names = match.names() ?? [];
  if (rule.is === 'emit') return names.filter(isTelling).map((name) => ({ type: 'event', name, line }));
  const method = match.methods()?.[0];
  return rule.is === 'request' ? names.map((name) => ({ type: 'route', method, name, line })) : [];
}

interface Handled {
  method?: string;
  path?: string;
  members?: string[];
  handler: Pointer[];
}

function handledBy(match: Match, routers: FileRouters): Handled[] {
  const { file, rule } = match;
  const call = match.call as Call;
  const pointers = (node: SyntaxNode | undefined): Pointer[] => {
    // Laravel's `Route::controller(…)->group(…)` names only methods.
    const member = node && /^['"]\w+['"]$/.test(node.text) ? textAt(file, node) : undefined;
    const before = member && file.source.text.slice(0, call.start).split('controller(').slice(1).at(-1);
    const type = before && /^[\w\\]*?(\w+)::class/.exec(before)?.[1];
    return type ? [{ type, member }] : pointersTo(file, node, routers.written);
  };
  const handler = pointers(match.node(rule.handler));
  if (rule.actions) {
    const limit = (key: string): string[] | undefined => match.texts([key, `>${key}`]);
    return resourceRoutes(rule.actions, limit('only'), limit('except')).map(({ action, method, path }) => ({
      method,
      path,
      handler,
      members: action.split(','),
    }));
  }
  const chain = rule.verbs === undefined ? [] : chainOf(file, call.args.at(rule.verbs)).reverse();
  const verbs = chain.filter(({ name }) => HTTP_METHODS.includes(methodIn(name)) || name === 'any');
  const shared = chain.find(({ name }) => name === 'to')?.args[0];
  if (verbs.length > 0)
    return verbs.map(({ name, args }) => ({ method: methodIn(name), handler: pointers(args[0] ?? shared) }));
  return (match.methods() ?? [undefined]).map((method) => ({ method, handler }));
}

/** Laravel's `photos.comments` is `photos/{photo}/comments`. */
function resourcePath(name: string, rest: string): string {
  const parameterOf = (word: string): string => `{${singular(word.split('/').at(-1) as string).replaceAll('-', '_')}}`;
  const words = name.split('.');
  const outer = words.slice(0, -1).map((word) => `${word}/${parameterOf(word)}/`);
  return `${outer.join('')}${words.at(-1)}${rest.replace('*', parameterOf(words.at(-1) as string))}`;
}

export function entriesOf(match: Match, routers: FileRouters): FoundEntry[] {
  const { rule } = match;
  const call = match.call as Call;
  if (!isEntryRule(rule)) return [];
  const { is: type, separator } = rule;
  const under = type === 'route' ? routers.under(call) : separator && routers.around(call.start);
  const handled = handledBy(match, routers);
  const names = (match.names() ?? ['']).filter((name) => type === 'route' || isTelling(name));
  return names.flatMap((written) =>
    handled.map(({ method, path, handler, members = rule.members }): FoundEntry => {
      // Go writes the method into the pattern.
      const [, verb, rest] = /^([A-Z]+) +(\S*\/.*)$/.exec(written) ?? [];
      const own = type === 'command' ? written.replace(/ +[<[{-].*/, '') : (rest ?? written);
      // A layout such as `/_auth` is no part of a page's address.
      const plain = method === 'PAGE' ? own.replace(/\/_\w+/g, '') : own;
      const name = path === undefined ? plain : resourcePath(own, path);
      // The path of a page that starts with a slash is whole.
      const on = method === 'PAGE' && name.startsWith('/') ? undefined : under;
      const { start, end } = call;
      return { type, method: verb ?? method, name, on, separator, handler, members, start, end, declaredBy: call.name };
    }),
  );
}
