// tree-sitter's WebAssembly module, for the two files that go past the library's classes.
import { type Language, Parser, type Query, type Tree } from 'web-tree-sitter';

export interface Engine {
  HEAP32: Int32Array;
  HEAPU8: Uint8Array;
  currentQueryProgressCallback: (() => boolean) | null;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _ts_init(): number;
  _ts_tree_root_node_wasm(tree: number): void;
  _ts_query_new(...args: number[]): number;
  _ts_query_matches_wasm(query: number, tree: number, ...limits: number[]): void;
  [nodeFunction: `_ts_node_${string}_wasm`]: (tree: number, argument?: number) => number;
}

export async function startEngine(): Promise<Engine> {
  // Emscripten turns the object of options into the module.
  const module = {};
  await Parser.init(module);
  return module as Engine;
}

export const addressOf = (object: Language | Query | Tree): number => (object as unknown as number[])[0] as number;
