import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { allGrammars } from '../indexer/parse/languages.js';
import { imagePathOf, queryImageOf } from '../indexer/parse/load-grammar.js';

/** Compiles the queries that have changed since the last build, and deletes those that they replace. */
export async function buildQueryImages(): Promise<void> {
  const grammars = new Map(allGrammars().map((grammar) => [imagePathOf(grammar), grammar]));
  const folder = dirname([...grammars.keys()][0] as string);
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) if (!grammars.has(join(folder, name))) rmSync(join(folder, name));
  for (const [path, grammar] of grammars) if (!existsSync(path)) writeFileSync(path, await queryImageOf(grammar));
}
