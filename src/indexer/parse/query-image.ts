// A compiled query as bytes. Compiling one takes up to seconds in every thread, so the build does it once.
// The layout is that of TSQuery in the pinned tree-sitter's query.c. test/indexer/parse/query-image.test.ts checks it.
import { deserialize, serialize } from 'node:v8';
import { type Language, Query } from 'web-tree-sitter';
import { addressOf, type Engine } from './engine.js';

/** An array is its address, its length and its capacity. */
const ARRAY_BYTES = 12;
/** The size of an item in each of the arrays that a query starts with. The fifth holds arrays of bytes. */
const ITEM_BYTES = [1, 8, 1, 8, ARRAY_BYTES, 20, 6, 8, 28, 8, 2, 1, 2];
const LANGUAGE_OFFSET = ITEM_BYTES.length * ARRAY_BYTES;
const WILDCARDS_OFFSET = LANGUAGE_OFFSET + 4;

type Items = Uint8Array | Uint8Array[];

interface Image {
  arrays: Items[];
  wildcards: number;
}

export function imageOf({ HEAP32, HEAPU8 }: Engine, query: Query): Buffer {
  const numberAt = (address: number): number => HEAP32[address >>> 2] as number;
  const itemsAt = (array: number, itemBytes: number): Items => {
    const [start, length] = [numberAt(array), numberAt(array + 4)];
    if (itemBytes !== ARRAY_BYTES) return HEAPU8.slice(start, start + length * itemBytes);
    return Array.from({ length }, (_, at) => itemsAt(start + at * ARRAY_BYTES, 1) as Uint8Array);
  };
  const address = addressOf(query);
  const image: Image = {
    arrays: ITEM_BYTES.map((itemBytes, at) => itemsAt(address + at * ARRAY_BYTES, itemBytes)),
    wildcards: numberAt(address + WILDCARDS_OFFSET),
  };
  return serialize(image);
}

export function queryFrom(engine: Engine, language: Language, bytes: Buffer): Query {
  const { arrays, wildcards }: Image = deserialize(bytes);
  const place = (array: number, items: Items, itemBytes: number): void => {
    const length = Array.isArray(items) ? items.length : items.length / itemBytes;
    const start = engine._malloc(length * itemBytes);
    if (Array.isArray(items)) for (const [at, each] of items.entries()) place(start + at * ARRAY_BYTES, each, 1);
    else engine.HEAPU8.set(items, start);
    engine.HEAP32.set([start, length, length], array >>> 2);
  };
  const address = engine._malloc(WILDCARDS_OFFSET + 4);
  for (const [at, items] of arrays.entries()) place(address + at * ARRAY_BYTES, items, ITEM_BYTES[at] as number);
  engine.HEAP32.set([addressOf(language), wildcards], (address + LANGUAGE_OFFSET) >>> 2);

  // The constructor reads the names and predicates of whatever this function returns.
  const compile = engine._ts_query_new;
  engine._ts_query_new = () => address;
  try {
    return new Query(language, '');
  } finally {
    engine._ts_query_new = compile;
  }
}
