import { expect } from 'vitest';
import type { Surface, Uses } from '../../../src/indexer/parse/links.js';
import { parseSource } from '../../../src/indexer/parse/parse-source.js';
import type { BoundFile } from '../../../src/indexer/resolve/binder.js';
import { Binder, isConfigFile } from '../../../src/indexer/resolve/binder.js';
import type { Definition, EdgeKind, FileEdge } from '../../../src/model/code.js';

export interface Parsed {
  definitions: Definition[];
  surface: Surface;
  uses: Uses;
  hasErrors: boolean;
}

/** Parses a file and sends the result through JSON, as the store does. */
export async function parse(path: string, text: string): Promise<Parsed | undefined> {
  const file = await parseSource(path, text);
  return (
    file?.links &&
    JSON.parse(JSON.stringify({ definitions: file.definitions, hasErrors: file.hasErrors, ...file.links }))
  );
}

export async function bindProject(texts: Record<string, string>): Promise<Map<string, Parsed & BoundFile>> {
  const binder = new Binder();
  const files = new Map<string, Parsed>();
  for (const [path, text] of Object.entries(texts)) {
    if (isConfigFile(path)) binder.setConfig(path, text);
    const file = await parse(path, text);
    if (!file) continue;
    files.set(path, file);
    binder.setFile(path, file);
  }
  return new Map([...files].map(([path, file]) => [path, { ...file, ...binder.bind(path, file.uses) }]));
}

export function targetOf(files: Map<string, Parsed>, edge: FileEdge): Definition {
  const target = files.get(edge.toPath)?.definitions.find(({ key }) => key === edge.toKey);
  if (!target) throw new Error(`An edge leads to ${edge.toKey} in ${edge.toPath}, which does not exist`);
  return target;
}

/** The files of a fixture, each of which begins with a line `--- path`. */
export function filesOf(fixture: string): Record<string, string> {
  const indent = /^ *(?=--- )/m.exec(fixture)?.[0] ?? '';
  const pieces = fixture.replace(new RegExp(`^${indent}`, 'gm'), '').split(/^--- (.+)\n/m);
  return Object.fromEntries(pieces.flatMap((path, at) => (at % 2 === 1 ? [[path, pieces[at + 1]]] : [])));
}

/**
 * Checks all edges of one kind, each as `caller -> callee`. A confidence other than exact follows in brackets, an
 * overload has its line, and an unresolved call is `caller -> name?`.
 */
export async function checkEdges(kind: EdgeKind, fixture: string, expected: string[]): Promise<void> {
  const files = await bindProject(filesOf(fixture));
  const found = [...files.values()].flatMap(({ definitions, edges, unresolved }) => [
    ...edges
      .filter((edge) => edge.kind === kind)
      .map((edge) => {
        const { qualifiedName, key, nameLine } = targetOf(files, edge);
        const namesakes = [...files.values()].filter((file) => file.definitions.some((other) => other.key === key));
        const target = `${namesakes.length > 1 ? `${edge.toPath}:` : ''}${qualifiedName}${key.includes(' #') ? `:${nameLine}` : ''}`;
        return `${definitions[edge.from].qualifiedName} -> ${target}${edge.confidence === 'exact' ? '' : ` (${edge.confidence})`}`;
      }),
    ...(kind === 'call' ? unresolved.map(({ from, name }) => `${definitions[from].qualifiedName} -> ${name}?`) : []),
  ]);
  expect(found.sort()).toEqual(expected.toSorted());
}

export function checkCallers(fixture: string, expected: string[]): Promise<void> {
  return checkEdges('call', fixture, expected);
}
