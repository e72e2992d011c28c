import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { packagePath } from '../../common/package.js';
import type { Grammar, GrammarManifest } from './manifest.js';

export type { Grammar };

/** Raise this when the extractor or the binder would give another result for the same files and queries. */
const FORMAT_VERSION = 5;

let grammars: Map<string, Grammar> | undefined;

export function readGrammarFile(path: string): string {
  return readFileSync(packagePath(`grammars/${path}`), 'utf8');
}

function readManifest(name: string): GrammarManifest {
  const own: GrammarManifest = JSON.parse(readGrammarFile(`${name}/manifest.json`));
  if (!own.inherits) return own;
  return { ...readManifest(own.inherits), extensions: [], fileNames: [], interpreters: [], claims: {}, ...own };
}

function grammarsByName(): Map<string, Grammar> {
  grammars ??= new Map(
    readdirSync(packagePath('grammars'), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map((entry) => entry.name)
      .sort()
      .map((name) => {
        const manifest = readManifest(name);
        return [name, { ...manifest, name, family: manifest.family ?? manifest.language }];
      }),
  );
  return grammars;
}

/** The frameworks of a grammar or, if it lists none, of the one that it inherits from. */
export function entriesFileOf({ name, inherits }: Grammar): string | undefined {
  const parent = inherits ? grammarNamed(inherits) : undefined;
  return existsSync(packagePath(`grammars/${name}/entries.json`))
    ? `${name}/entries.json`
    : parent && entriesFileOf(parent);
}

export function allGrammars(): Grammar[] {
  return [...grammarsByName().values()];
}

export function grammarNamed(name: string): Grammar | undefined {
  return grammarsByName().get(name);
}

/** The program that a `#!` line runs, without its version: `python` for `#!/usr/bin/env python3.12`. */
function interpreterOf(text: string): string | undefined {
  const words = /^#!(.{1,200})/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  const program = words.map((word) => posix.basename(word)).find((word) => word !== 'env' && !/^-|=/.test(word));
  return program?.replace(/[\d.]+$/, '');
}

/** The grammar for a file, by its name and, where that does not settle it, by its text. */
export function grammarFor(path: string, text = ''): Grammar | undefined {
  const all = allGrammars();
  const fileName = posix.basename(path);
  const extension = posix.extname(fileName).toLowerCase();
  const claims = ({ claims }: Grammar): boolean =>
    !!claims?.[extension] && new RegExp(claims[extension], 'm').test(text);
  return (
    all.find((grammar) => grammar.fileNames?.includes(fileName)) ??
    all.find((grammar) => grammar.extensions?.some((each) => each !== extension && fileName.endsWith(each))) ??
    all.find(claims) ??
    // An extension that a grammar both lists and claims is shared with a language that has none, as `.m` is.
    all.find((grammar) => grammar.extensions?.includes(extension) && !(text && grammar.claims?.[extension])) ??
    all.find((grammar) => grammar.interpreters?.includes(interpreterOf(text) ?? ''))
  );
}

/** Changes whenever stored results of parsing may be out of date. */
export function grammarsFingerprint(): string {
  const hash = createHash('sha256').update(String(FORMAT_VERSION));
  for (const grammar of allGrammars()) {
    hash.update(JSON.stringify(grammar));
    for (const query of [grammar.queries, entriesFileOf(grammar) ?? []].flat()) hash.update(readGrammarFile(query));
  }
  return hash.digest('hex').slice(0, 16);
}
