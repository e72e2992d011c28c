import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { Language, Parser, Query } from 'web-tree-sitter';
import { FoveaError, messageOf } from '../../common/errors.js';
import { PARTS, ROLES } from './capture-names.js';
import { grammarPath } from './grammar-path.js';
import { readGrammarFile } from './languages.js';
import type { Grammar } from './manifest.js';
import { startEngine } from './syntax.js';

export interface LoadedGrammar {
  parser: Parser;
  query: Query;
  /** The fields that supply each part. */
  fieldIds: Map<string, number[]>;
}

const loadedGrammars = new Map<string, Promise<LoadedGrammar>>();
const inTurn = pLimit(1);
let engineStarted: Promise<void> | undefined;

function compile(language: Language, grammar: Grammar): Query {
  try {
    const query = new Query(language, grammar.queries.map(readGrammarFile).join('\n'));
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
  if (grammar.overwhelmsOptimiser && Number.parseInt(process.versions.node, 10) >= 23) stopOptimising();
  const language = await Language.load(gunzipSync(await readFile(grammarPath(grammar.wasm))));
  const fieldIds = new Map(
    Object.entries(grammar.fields ?? {}).map(([part, fields]) => [
      part,
      fields.flatMap((field) => language.fieldIdForName(field) ?? []),
    ]),
  );
  return { parser: new Parser().setLanguage(language), query: compile(language, grammar), fieldIds };
}

/** Loads a grammar on first use. Loads take turns, since they link into one WebAssembly instance. */
export function loadGrammar(grammar: Grammar): Promise<LoadedGrammar> {
  const key = [grammar.wasm, ...grammar.queries].join();
  let loaded = loadedGrammars.get(key);
  if (!loaded) {
    engineStarted ??= startEngine();
    loaded = engineStarted.then(() => inTurn(load, grammar));
    loadedGrammars.set(key, loaded);
  }
  return loaded;
}
