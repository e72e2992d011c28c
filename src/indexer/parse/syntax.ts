// Nodes and matches, read straight from tree-sitter's WebAssembly. The library's own classes move every number through
// a general accessor, which takes longer than the query itself. test/indexer/parse/syntax.test.ts compares the two.
import type { Query, Tree } from 'web-tree-sitter';
import { addressOf, type Engine } from './engine.js';

const NODE_FUNCTIONS = [
  'end_index',
  'symbol',
  'is_error',
  'has_error',
  'parent',
  'children',
  'named_children',
  'named_child_count',
  'child_by_field_id',
  'descendant_for_index',
] as const;

/** These take a node from a buffer of 32-bit numbers, and leave there any nodes that they find. */
type NodeFunctions = Record<(typeof NODE_FUNCTIONS)[number], (tree: number, argument?: number) => number>;

interface QueryInternals {
  textPredicates: ((captures: QueryCapture[]) => boolean)[][];
}

const NODE_NUMBERS = 5;
const MATCH_LIMIT = 4096;
const ANY_DEPTH = 2 ** 32 - 1;

let engine: Engine;
/** Copied out of the engine, which has so many properties that V8 finds them slowly. */
let ts: NodeFunctions;
let knownHeap: Int32Array = new Int32Array(0);
/** The buffer's position in the heap. */
let buffer = 0;

/** A view of the memory is emptied whenever that grows. */
function currentHeap(): Int32Array {
  if (knownHeap.length === 0) knownHeap = engine.HEAP32;
  return knownHeap;
}

/** Must precede the first node. */
export function readNodesFrom(started: Engine): void {
  engine = started;
  ts = Object.fromEntries(NODE_FUNCTIONS.map((name) => [name, engine[`_ts_node_${name}_wasm`]])) as NodeFunctions;
  buffer = engine._ts_init() >>> 2;
}

interface Origin {
  tree: number;
  text: string;
}

/** Valid until its tree is deleted. */
export class SyntaxNode {
  readonly id: number;
  readonly startIndex: number;
  private readonly row: number;
  private readonly column: number;
  private readonly alias: number;
  private knownEnd = -1;
  private knownNamedChildren: SyntaxNode[] | undefined;

  constructor(
    private readonly origin: Origin,
    heap: Int32Array,
    at: number,
  ) {
    this.id = heap[at] as number;
    this.startIndex = heap[at + 1] as number;
    this.row = heap[at + 2] as number;
    this.column = heap[at + 3] as number;
    this.alias = heap[at + 4] as number;
  }

  static rootOf(tree: Tree, text: string): SyntaxNode {
    engine._ts_tree_root_node_wasm(addressOf(tree));
    return new SyntaxNode({ tree: addressOf(tree), text }, currentHeap(), buffer);
  }

  get endIndex(): number {
    if (this.knownEnd < 0) this.knownEnd = ts.end_index(this.send());
    return this.knownEnd;
  }

  get text(): string {
    return this.origin.text.slice(this.startIndex, this.endIndex);
  }

  spells(text: string): boolean {
    return this.origin.text.startsWith(text, this.startIndex) && this.endIndex === this.startIndex + text.length;
  }

  get typeId(): number {
    return ts.symbol(this.send());
  }

  get isError(): boolean {
    return ts.is_error(this.send()) === 1;
  }

  get hasError(): boolean {
    return ts.has_error(this.send()) === 1;
  }

  get parent(): SyntaxNode | null {
    ts.parent(this.send());
    return this.receive();
  }

  get children(): SyntaxNode[] {
    ts.children(this.send());
    return this.receiveList();
  }

  get namedChildren(): SyntaxNode[] {
    if (this.knownNamedChildren) return this.knownNamedChildren;
    ts.named_children(this.send());
    this.knownNamedChildren = this.receiveList();
    return this.knownNamedChildren;
  }

  get namedChildCount(): number {
    return ts.named_child_count(this.send());
  }

  childForFieldId(id: number): SyntaxNode | null {
    ts.child_by_field_id(this.send(), id);
    return this.receive();
  }

  descendantForIndex(start: number, end: number): SyntaxNode | null {
    currentHeap().set([start, end], buffer + NODE_NUMBERS);
    ts.descendant_for_index(this.send());
    return this.receive();
  }

  /** The captures of each match within this node, by pattern. Some are missing if `shouldStop` has said so. */
  matchesOf(query: Query, shouldStop: () => boolean): QueryCapture[][][] {
    engine.currentQueryProgressCallback = shouldStop;
    engine._ts_query_matches_wasm(addressOf(query), this.send(), 0, 0, 0, 0, 0, 0, MATCH_LIMIT, ANY_DEPTH, 0);
    engine.currentQueryProgressCallback = null;
    const heap = currentHeap();
    const [count, address] = [heap[buffer] as number, heap[buffer + 1] as number];
    const { textPredicates } = query as unknown as QueryInternals;
    const byPattern = textPredicates.map((): QueryCapture[][] => []);
    for (let match = 0, at = address >>> 2; match < count; match++) {
      const pattern = heap[at++] as number;
      const captures = new Array<QueryCapture>(heap[at++] as number);
      for (let i = 0; i < captures.length; i++, at += 1 + NODE_NUMBERS) {
        const index = heap[at] as number;
        captures[i] = {
          index,
          name: query.captureNames[index] as string,
          node: new SyntaxNode(this.origin, heap, at + 1),
        };
      }
      byPattern[pattern]?.push(captures);
    }
    engine._free(address);
    return byPattern.map((matches, pattern) => {
      const predicates = textPredicates[pattern] ?? [];
      return predicates.length > 0 ? matches.filter((match) => predicates.every((holds) => holds(match))) : matches;
    });
  }

  /** Puts this node in the buffer, and returns the argument that goes with it. */
  private send(): number {
    const heap = currentHeap();
    heap[buffer] = this.id;
    heap[buffer + 1] = this.startIndex;
    heap[buffer + 2] = this.row;
    heap[buffer + 3] = this.column;
    heap[buffer + 4] = this.alias;
    return this.origin.tree;
  }

  private receive(): SyntaxNode | null {
    const heap = currentHeap();
    return heap[buffer] === 0 ? null : new SyntaxNode(this.origin, heap, buffer);
  }

  private receiveList(): SyntaxNode[] {
    const heap = currentHeap();
    const [count, address] = [heap[buffer] as number, heap[buffer + 1] as number];
    const nodes: SyntaxNode[] = [];
    for (let i = 0; i < count; i++) nodes.push(new SyntaxNode(this.origin, heap, (address >>> 2) + i * NODE_NUMBERS));
    if (count > 0) engine._free(address);
    return nodes;
  }
}

export interface QueryCapture {
  /** Its position among the query's capture names. */
  index: number;
  name: string;
  node: SyntaxNode;
}
