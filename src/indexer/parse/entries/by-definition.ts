// Entries that a definition is by its annotations, its name or its place.
import { pushTo } from '../../../common/collections.js';
import { joinPath } from '../../../model/entries.js';
import type { Declaration } from '../declaration.js';
import type { FileScopes } from '../scopes.js';
import { lastStartingBy } from '../source-text.js';
import { isEntryRule, isTelling } from './by-call.js';
import { annotationsIn, type Call } from './calls.js';
import type { FoundEntry } from './found.js';
import type { FileRouters } from './routers.js';
import { type ActiveRule, type FileRules, matchOf, type Words } from './rules.js';
import { headerOf, Match, wordsAbout } from './select.js';

function matchOn(file: FileScopes, rules: readonly ActiveRule[], subject: Declaration, call?: Call): Match | undefined {
  return rules
    .map((rule) => new Match(file, rule, call, wordsAbout(file, subject)))
    .find(
      (match) =>
        match.fitsCall() &&
        match.holds(match.rule.signature, () => headerOf(file, subject)) &&
        match.holds(match.rule.in, () =>
          withAnnotations(file, subject.isType && subject.kind !== 'variant' ? subject : subject.parent),
        ) &&
        (match.rule.is !== 'group' || subject.isType) &&
        match.names()?.length !== 0,
    );
}

/** Some grammars keep a type's annotations outside it. */
function withAnnotations(file: FileScopes, type: Declaration | undefined): string {
  const before = type?.tag ? file.source.text.slice(Math.max(0, type.start - 300), type.start) : '';
  return (/(?:^[ \t]*(?:@|#\[).*\n)+[ \t\w]*(?![\s\S])/m.exec(before)?.[0] ?? '') + headerOf(file, type);
}

/** The matches of each definition: those of its annotations or, if it has none, that of its name. */
export function matchDefinitions(file: FileScopes, rules: FileRules): Map<Declaration, Match[]> {
  const matches = new Map<Declaration, Match[]>();
  const byName = rules.others.filter(({ definition }) => definition);
  if (rules.annotations.size === 0 && byName.length === 0) return matches;
  const nameAt = ({ nameNode, start }: Declaration): number => nameNode?.startIndex ?? start;
  const subjects = file.declarations
    .filter(({ definitionKind, kind }) => definitionKind || kind === 'extension' || kind === 'variant')
    .sort((a, b) => nameAt(a) - nameAt(b));
  for (const tag of rules.annotations.size > 0 ? file.tags.all('decorator') : []) {
    for (const call of annotationsIn(file, tag.node, (name) => rules.annotations.has(name))) {
      const subject = subjects[lastStartingBy(subjects, tag.end - 1, nameAt) + 1];
      const match = subject && matchOn(file, rules.annotations.get(call.name) ?? [], subject, call);
      if (match) pushTo(matches, subject, match);
    }
  }
  for (const subject of byName.length > 0 ? subjects : []) {
    const fitting = byName.filter(({ definition }) => matchOf(`^(?:${definition})$`, subject.name));
    const hasPath = matches.get(subject)?.some((match) => match.rule.is !== 'route' || match.names());
    const match = hasPath ? undefined : matchOn(file, fitting, subject);
    if (match) pushTo(matches, subject, match);
  }
  return matches;
}

/** A file-based route's path: without groups, slots and `index`. */
function pathOfFile(path: string, { area, flat }: Words): string {
  // Remix writes `_layout.users.$id`.
  const nested = flat
    ? path
        .replace(/(?:^|\.)_\w+|_(?=\.)/g, '')
        .replaceAll('.', '/')
        .replaceAll('$', ':')
    : path;
  return joinPath([area ?? '', `/${nested}`.replace(/\/(?:\([^/]*\)|@\w+)(?=\/|$)|\/index$/gi, '')]);
}

function namesOf(match: Match): string[] | undefined {
  return match.words.path === undefined ? match.names() : match.names()?.map((path) => pathOfFile(path, match.words));
}

/** An annotation may give only the method, as `@GET` does, and another only the path. */
function routesAmong(matches: readonly Match[]): { match: Match; method?: string; name: string }[] {
  const parts = matches.map((match) => ({ match, methods: match.methods(), names: namesOf(match) }));
  const paths = parts.filter(({ methods, names }) => names && !methods);
  const verbs = parts.filter(({ methods, names }) => methods && !names).flatMap(({ methods }) => methods ?? []);
  return parts.flatMap(({ match, methods, names }) => {
    if (!names && paths.length > 0) return [];
    const each = methods ?? (verbs.length > 0 ? verbs : [undefined]);
    return (names ?? ['']).flatMap((name) => each.map((method) => ({ match, method, name })));
  });
}

export function entriesOn(subject: Declaration, all: readonly Match[], routers: FileRouters): FoundEntry[] {
  const key = routers.keyOf(subject);
  const groups = all.filter(({ rule }) => rule.is === 'group');
  const prefixes = groups.flatMap((match) => match.names() ?? []);
  const first = groups[0];
  if (first?.call && prefixes.length > 0)
    Object.assign(routers.at(key), { prefixes, line: first.file.source.lineAt(first.call.start) });
  if (all.some(({ rule }) => rule.is === 'nothing')) return [];
  const others = all
    .filter(({ rule }) => rule.is !== 'route' && isEntryRule(rule))
    .flatMap((match) => (match.names() ?? []).filter(isTelling).map((name) => ({ match, name, method: undefined })));
  return [...routesAmong(all.filter(({ rule }) => rule.is === 'route')), ...others].map(({ match, method, name }) => {
    const { rule, call, words, file } = match;
    const type = rule.is as FoundEntry['type'];
    const entry = {
      type,
      method,
      name,
      handler: subject.definition === undefined ? [] : [key],
      members: rule.members,
      subject,
    };
    const span = { start: call?.start ?? subject.nameNode?.startIndex ?? subject.start, end: subject.end };
    if (type !== 'route') return { ...entry, ...span };
    if (file.grammar.language !== 'csharp')
      return { ...entry, ...span, on: call?.receiver ? routers.of(call.receiver) : key };
    // ASP.NET names routes after their classes and methods, and a leading slash sets the class's prefix aside.
    const tokens = {
      controller: words.class?.replace(/Controller$/, '') ?? '',
      action: subject.name.replace(/Async$/, ''),
    };
    return { ...entry, ...span, name: name.replace(/^~/, ''), tokens, on: /^~?\//.test(name) ? undefined : key };
  });
}

/** The entry that a file is by its path. */
export function entriesOfFile(file: FileScopes, rules: FileRules, routers: FileRouters): FoundEntry[] {
  const rule = rules.others.find(({ wholeFile }) => wholeFile);
  if (!rule || !isEntryRule(rule)) return [];
  const match = new Match(file, rule, undefined, {});
  const exported = file.root.names?.get('default')?.[0]?.tag?.part('value');
  const main = exported && (file.byNode.get(exported.id) ?? file.declarationOf(exported));
  const named = (rule.members ?? []).flatMap((name) => file.root.names?.get(name) ?? []);
  const handler = [main ?? [], named].flat().flatMap((each) => (each.definition ? routers.keyOf(each) : []));
  const needs = rule.needs && match.texts(rule.needs[0]) && rule.needs.flatMap((each) => match.texts(each) ?? []);
  const span = { start: 0, end: file.source.text.length };
  return (namesOf(match) ?? []).map((name) => ({
    type: rule.is,
    method: match.methods()?.[0],
    name,
    handler,
    needs,
    ...span,
  }));
}
