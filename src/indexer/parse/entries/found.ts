// Entries as they are found, and how they become definitions.

import { clip } from '../../../common/text.js';
import { type Definition, isField } from '../../../model/code.js';
import { assignKeys } from '../../../model/definition-keys.js';
import { entryLabel, joinPath } from '../../../model/entries.js';
import type { Declaration } from '../declaration.js';
import { enclosingDefinition } from '../definitions.js';
import { HeaderReader } from '../headers.js';
import type { Site } from '../links.js';
import type { FileScopes } from '../scopes.js';
import type { SourceSpan } from '../source-text.js';
import type { Router, RouterId, WiredEntry } from './wiring.js';

const MAX_SIGNATURE = 300;
const MAX_NAME = 200;

export interface FoundEntry extends SourceSpan, Omit<WiredEntry, 'key'> {
  /** The definition that it annotates or is named after. Otherwise it is written as a call, or is the whole file. */
  subject?: Declaration;
  /** The name of the call that declares it. */
  declaredBy?: string;
}

export function fullName(
  { type, name, tokens, separator }: Omit<WiredEntry, 'key'>,
  prefixes: readonly string[],
): string {
  if (type === 'rpc') return prefixes.filter(Boolean).join(separator) || name;
  if (type !== 'route') return [...prefixes.filter(Boolean), name].join(separator);
  // The anchors of a regular expression are no part of the path.
  const parts = [...prefixes.filter((prefix) => prefix !== '/'), name].map((part) =>
    part.replace(/^\^|(?<!\\)\$$/g, ''),
  );
  return joinPath(parts).replace(/\[(\w+)\]/g, (token, word: string) => tokens?.[word.toLowerCase()] ?? token);
}

function prefixesIn(
  routers: Record<RouterId, Router>,
  file: FileScopes,
  all: Definition[],
  entry: FoundEntry,
): string[] {
  const chain = new Set<Router>();
  for (let router = routers[entry.on ?? '']; router && !chain.has(router); router = routers[router.parent ?? ''])
    chain.add(router);
  const holder = entry.on && all[enclosingDefinition(entry.subject?.outer ?? file.root)];
  const ofClass = holder && routers[holder.key];
  return [...chain, ...(ofClass && !chain.has(ofClass) ? [ofClass] : [])]
    .map(({ prefixes }) => prefixes?.[0] ?? '')
    .reverse();
}

/** The entries of one file among its definitions. */
export class EntryDefinitions {
  readonly entries: WiredEntry[];
  private readonly made = new Map<FoundEntry, Definition>();

  /** Adds to `definitions`, and renumbers the file's declarations to match. */
  constructor(
    private readonly file: FileScopes,
    private readonly definitions: Definition[],
    found: readonly FoundEntry[],
    routers: Record<RouterId, Router>,
  ) {
    const headers = new HeaderReader(file);
    for (const entry of found) {
      const name = fullName(entry, prefixesIn(routers, file, definitions, entry));
      if (!entry.needs) this.made.set(entry, this.define(entry, name, headers));
    }
    this.insert();
    // Entries that share one body: the last holds it, and the others call that one.
    const holders = new Map([...this.made].map(([{ start }, { key }]) => [start, key]));
    this.entries = found.map((entry) => {
      const { start, end: _end, subject, declaredBy: _by, ...wired } = entry;
      const key = (this.made.get(entry) ?? (definitions[0] as Definition)).key;
      const holder = subject ? key : (holders.get(start) ?? key);
      return { ...wired, key, handler: holder === key || wired.handler.length > 0 ? wired.handler : [holder] };
    });
  }

  /** Gives each entry the uses that are written in it. */
  adopt(sites: Site[]): void {
    const positions = new Map(this.definitions.map((definition, position) => [definition, position]));
    const owners = new Map<number, [FoundEntry, Definition]>();
    for (const [entry, definition] of [...this.made].sort(([a], [b]) => a.start - b.start)) {
      if (entry.subject) continue;
      for (let line = definition.startLine; line <= definition.endLine; line++) owners.set(line, [entry, definition]);
    }
    for (const site of sites) {
      const [kind, , from, line, name] = site;
      const [entry, definition] = owners.get(line) ?? [];
      if (!definition || from !== definition.parent) continue;
      const isDeclaring = name === entry?.declaredBy && line === definition.startLine;
      if (!isDeclaring && kind !== 'import') site[2] = positions.get(definition) as number;
    }
  }

  private define(entry: FoundEntry, name: string, headers: HeaderReader): Definition {
    const { file, definitions } = this;
    const { source } = file;
    const { start, end, subject, declaredBy } = entry;
    const label = clip(entryLabel(entry.type, name, entry.method), MAX_NAME);
    const annotated = subject?.definition === undefined ? undefined : definitions[subject.definition];
    const isFile = !subject && !declaredBy;
    const startLine = annotated?.startLine ?? source.lineAt(start);
    const lineStart = source.text.lastIndexOf('\n', start - 1) + 1;
    const [indented = ''] = source.text.slice(Math.max(lineStart, start - MAX_NAME), start + MAX_SIGNATURE).split('\n');
    const above = declaredBy ? headers.above(lineStart + Math.max(0, indented.search(/\S/))) : undefined;
    return {
      name: label,
      qualifiedName: label,
      kind: 'entry',
      key: '',
      parent: isFile ? 0 : (annotated?.parent ?? enclosingDefinition(subject?.outer ?? file.scopeAt(start))),
      startLine,
      endLine: annotated?.endLine ?? (isFile ? (definitions[0] as Definition).endLine : source.lineAt(end - 1)),
      nameLine: Math.max(startLine, source.lineAt(start)),
      docLine: above ? source.lineAt(above.docStart) : startLine,
      signature: label,
      doc: above?.doc ?? '',
    };
  }

  /** An entry goes before what it annotates, which thereby keeps its lines, and holds what is defined inside it. */
  private insert(): void {
    const { file, definitions } = this;
    const old = [...definitions];
    const parents = new Map([...old, ...this.made.values()].map((each) => [each, old[each.parent]]));
    const offsets = new Map<Definition, number>();
    for (const { definition, start } of file.declarations) {
      const own = old[definition ?? 0] as Definition;
      if (definition && !offsets.has(own)) offsets.set(own, start);
    }
    const waiting = [...this.made]
      .map(([entry, definition]) => ({ entry, definition, at: entry.subject?.start ?? entry.start }))
      .sort((a, b) => a.at - b.at);
    const open: typeof waiting = [];
    definitions.length = 1;
    let next = 0;
    for (const definition of [...old.slice(1), undefined]) {
      // Fields stay last.
      const offset = definition && !isField(definition) ? (offsets.get(definition) ?? -1) : Number.POSITIVE_INFINITY;
      for (let first = waiting[next]; first && first.at <= offset; first = waiting[++next]) {
        // The variable that an entry is the value of starts where it does.
        if (first.at === offset && parents.get(first.definition) === definition) break;
        definitions.push(first.definition);
        if (first.entry.declaredBy) open.push(first);
      }
      if (!definition) break;
      while (open.length > 0 && (open.at(-1)?.entry.end ?? 0) <= offset) open.pop();
      const around = open.at(-1)?.definition;
      if (around && parents.get(around) === parents.get(definition)) parents.set(definition, around);
      definitions.push(definition);
    }
    const positions = new Map(definitions.map((definition, position) => [definition, position]));
    for (const each of definitions) each.parent = positions.get(parents.get(each) as Definition) ?? -1;
    for (const declaration of file.declarations) {
      if (declaration.definition) declaration.definition = positions.get(old[declaration.definition] as Definition);
      if (declaration.field) declaration.field = positions.get(old[declaration.field] as Definition);
    }
    assignKeys(definitions);
  }
}
