import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { Language, Parser, Query } from 'web-tree-sitter';
import { FoveaError, messageOf } from '../../common/errors.js';
import { PARTS, ROLES } from './capture-names.js';
import { type Engine, startEngine } from './engine.js';
import { grammarPath, queryImagePath } from './grammar-path.js';
import { readGrammarFile } from './languages.js';
import type { Grammar } from './manifest.js';
import { imageOf, queryFrom } from './query-image.js';
import { readNodesFrom } from './syntax.js';

export interface LoadedGrammar {
  parser: Parser;
  query: Query;
  /** The fields that supply each part. */
  fieldIds: Map<string, number[]>;
}

const loadedGrammars = new Map<string, Promise<LoadedGrammar>>();
const inTurn = pLimit(1);
let engineStarted: Promise<Engine> | undefined;

const queryTextOf = ({ queries }: Grammar): string => queries.map(readGrammarFile).join('\n');

/** Where the build keeps a grammar's compiled queries. Queries that were edited since have none. */
export const imagePathOf = (grammar: Grammar): string => queryImagePath(grammar.wasm, queryTextOf(grammar));

function sharedEngine(): Promise<Engine> {
  engineStarted ??= startEngine().then((engine) => {
    readNodesFrom(engine);
    return engine;
  });
  return engineStarted;
}

export function compileQueries(language: Language, grammar: Grammar): Query {
  try {
    const query = new Query(language, queryTextOf(grammar));
    const known = new Set<string>([...ROLES, ...PARTS]);
    const stray = query.captureNames.find((name) => !name.startsWith('_') && !known.has(name.split('.')[0] ?? ''));
    if (stray) throw new Error(`@${stray} is not in the capture vocabulary`);
    return query;
  } catch (cause) {
    throw new FoveaError('internal', `The queries of grammars/${grammar.name} are invalid: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** The flags slow all WebAssembly in the process, so they are only set once a grammar needs them. */
function stopOptimising(): void {
  for (const flag of ['--no-wasm-dynamic-tiering', '--no-wasm-tier-up']) setFlagsFromString(flag);
}

async function load(grammar: Grammar): Promise<LoadedGrammar> {
  const engine = await sharedEngine();
  if (grammar.overwhelmsOptimiser && Number.parseInt(process.versions.node, 10) >= 23) stopOptimising();
  const language = await Language.load(gunzipSync(await readFile(grammarPath(grammar.wasm))));
  const fieldIds = new Map(
    Object.entries(grammar.fields ?? {}).map(([part, fields]) => [
      part,
      fields.flatMap((field) => language.fieldIdForName(field) ?? []),
    ]),
  );
  const imagePath = imagePathOf(grammar);
  const query = existsSync(imagePath)
    ? queryFrom(engine, language, readFileSync(imagePath))
    : compileQueries(language, grammar);
  return { parser: new Parser().setLanguage(language), query, fieldIds };
}

/** Loads a grammar on first use. Loads take turns, since they link into one WebAssembly instance. */
export function loadGrammar(grammar: Grammar): Promise<LoadedGrammar> {
  const key = [grammar.wasm, ...grammar.queries].join();
  let loaded = loadedGrammars.get(key);
  if (!loaded) {
    loaded = inTurn(load, grammar);
    loadedGrammars.set(key, loaded);
  }
  return loaded;
}

export async function queryImageOf(grammar: Grammar): Promise<Buffer> {
  const { query } = await loadGrammar(grammar);
  return imageOf(await sharedEngine(), query);
}
