// Cuts the text into rows by indentation and parses each by itself, so that a file of any size can be read and a
// broken row costs only itself.
import { Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument, visit, YAMLSeq } from 'yaml';
import { messageOf } from '../../../common/errors.js';
import { type Cursor, countLines, MAX_ROW_LENGTH, rowTooLong } from './cursor.js';
import type { Entry } from './entry.js';

const DOCUMENT_MARK = /^(?:---|\.\.\.)(?=\s|$)|^%(?:YAML|TAG) .*/;
const BLANK = /^\s*(?:#|$)/;
const ITEM = /^( *)-(?:\s|$)/;
const MEMORIES_KEY = /^["']?memories["']? *:\s*(?:#.*\s*)?$/i;
/** The parser needs about a second for this much. */
const MAX_PARSED_LENGTH = 4_000_000;
const MAX_ANCHORS = 1000;
const OPTIONS = { merge: true, prettyErrors: false, logLevel: 'silent' } as const;

interface Piece {
  line: number;
  text: string;
  /** What surrounds a `memories` list is read for its anchors alone. */
  holdsRows: boolean;
}

export async function* readYaml(cursor: Cursor): AsyncGenerator<Entry> {
  const anchors = new Map<string, Node>();
  for await (const piece of pieces(cursor)) {
    const entries = parsePiece(piece, anchors);
    if (piece.holdsRows) yield* entries;
  }
}

async function* pieces(cursor: Cursor): AsyncGenerator<Piece> {
  let piece: Piece | undefined;
  let itemIndent: number | undefined;
  let isWrapped = false;
  for (;;) {
    const { line } = cursor;
    const raw = await cursor.takeLine();
    if (raw === '') break;
    let text = raw.replace(/\r\n?$/, '\n');
    const mark = DOCUMENT_MARK.exec(text)?.[0];
    if (mark) {
      if (piece) yield piece;
      [piece, itemIndent, isWrapped] = [undefined, undefined, false];
      text = text.slice(mark.length);
    }
    if (!piece && BLANK.test(text)) continue;
    if (MEMORIES_KEY.test(text)) {
      if (piece) yield { ...piece, holdsRows: false };
      [piece, itemIndent, isWrapped] = [undefined, undefined, true];
      continue;
    }
    const indent = ITEM.exec(text)?.[1]?.length;
    if (!piece) itemIndent = indent;
    const startsItem = indent !== undefined && itemIndent !== undefined && indent <= itemIndent;
    const leavesList = isWrapped && piece?.holdsRows === true && /^["'\w]/.test(text);
    if (leavesList) itemIndent = undefined;
    if (piece && (startsItem || leavesList)) yield piece;
    if (!piece || startsItem || leavesList) piece = { line, text: '', holdsRows: !leavesList };
    if (piece.holdsRows || piece.text.length < MAX_PARSED_LENGTH) piece.text += text;
    if (piece.text.length > MAX_ROW_LENGTH) throw rowTooLong();
  }
  if (piece) yield piece;
}

function parsePiece({ line, text }: Piece, anchors: Map<string, Node>): Entry[] {
  if (text.length > MAX_PARSED_LENGTH) {
    return [{ line, reason: `This row is over ${MAX_PARSED_LENGTH / 1e6} MB, and a memory holds at most 500 KB.` }];
  }
  const { contents, errors } = parseDocument(text, OPTIONS);
  if (errors[0]) {
    const where = line + countLines(text.slice(0, errors[0].pos[0]).trimEnd());
    return [{ line, reason: `Not valid YAML near line ${where}: ${errors[0].message.slice(0, 200)}.` }];
  }
  const list = isMap(contents) ? contents.get('memories', true) : contents;
  const scope = prepare(contents, anchors);
  let [rowLine, counted] = [line, 0];
  const nodes: unknown[] = isSeq(list) ? list.items : [contents];
  return nodes.flatMap((node): Entry[] => {
    if (!isNode(node) || (isScalar(node) && node.value === null)) return [];
    const start = isSeq(list) && list.flow ? (node.range?.[0] ?? counted) : counted;
    rowLine += countLines(text.slice(counted, start));
    counted = start;
    try {
      return [{ line: rowLine, value: node.toJS(scope) }];
    } catch (error) {
      const isBomb = /Excessive alias count/.test(messageOf(error));
      const reason = isBomb
        ? 'Its YAML aliases expand to far more than the file holds (an alias bomb)'
        : messageOf(error);
      return [{ line: rowLine, reason: `${reason}.` }];
    }
  });
}

/** Returns a document in which the piece's aliases resolve, and remembers its anchors for later pieces. */
function prepare(contents: Node | null, anchors: Map<string, Node>): Document {
  const earlier = new YAMLSeq();
  const defined: [string, Node][] = [];
  visit(contents, {
    Node: (_key, node) => {
      if (isAlias(node) && earlier.items.length === 0) earlier.items = [...anchors.values()];
      if (!isAlias(node) && node.anchor) defined.push([node.anchor, node]);
      // An id such as 012345678e10 and a tag such as 1.10 are text, though YAML reads them as numbers.
      if (isScalar(node) && typeof node.value === 'number' && String(node.value) !== node.source)
        node.value = node.source;
    },
  });
  for (const [name, node] of defined) if (anchors.size < MAX_ANCHORS || anchors.has(name)) anchors.set(name, node);
  earlier.items.push(contents);
  const scope = new Document<Node>(null, OPTIONS);
  scope.contents = earlier;
  return scope;
}
