import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  parseDocument,
  visit,
  YAMLSeq,
} from 'yaml';
import { messageOf } from '../../../common/errors.js';
import { counted } from '../../../common/text.js';
import { fieldNamed } from '../fields.js';
import { type Cursor, countLines } from './cursor.js';
import { type Entry, isObject } from './entry.js';
import { readFlatRow } from './yaml-flat.js';
import { MAX_PARSED_LENGTH, type Piece, pieces } from './yaml-pieces.js';

const MAX_DEPTH = 100;
const MAX_ANCHORS = 1000;
const OPTIONS = { merge: true, prettyErrors: false, logLevel: 'silent' } as const;

const INVISIBLE_FAULTS: [RegExp, string][] = [
  [/^ *\t/m, 'it is indented with tabs, and YAML needs spaces'],
  [/[:-]\u00a0|^ *\u00a0/m, 'it has a no-break space where YAML needs a plain one'],
];

export async function* readYaml(cursor: Cursor): AsyncGenerator<Entry> {
  const anchors = new Map<string, Node>();
  const cutLines: number[] = [];
  for await (const piece of pieces(cursor)) {
    const entries = parsePiece(piece, anchors);
    if (!piece.holdsRows) continue;
    yield* entries;
    if (piece.text.includes(' #') && entries.some((entry) => isCutByComment(entry, piece.text)))
      cutLines.push(piece.line);
  }
  if (cutLines.length === 0) return;
  const where = `${counted(cutLines.length, 'row')}, the first on line ${cutLines[0]}`;
  yield {
    note: `YAML reads " #" as the start of a comment, which cut the content of ${where}. Put such text in quotes.`,
  };
}

/** `content: Fixed in PR #12` is valid YAML, and loses its number. */
function isCutByComment(entry: Entry, text: string): boolean {
  if (!('value' in entry) || !isObject(entry.value)) return false;
  return Object.entries(entry.value).some(
    ([name, value]) =>
      fieldNamed(name)?.field === 'content' && typeof value === 'string' && text.includes(`${name}: ${value} #`),
  );
}

function parsePiece({ line, text }: Piece, anchors: Map<string, Node>): Entry[] {
  if (text.length > MAX_PARSED_LENGTH) {
    return [{ line, reason: `This row is over ${MAX_PARSED_LENGTH / 1e6} MB, and a memory holds at most 500 KB.` }];
  }
  const flat = readFlatRow(text);
  if (flat) return [{ line, value: flat }];
  if (isTooDeep(text)) return [{ line, reason: `Its YAML is nested more than ${MAX_DEPTH} levels deep.` }];
  const { contents, errors } = parseDocument(text, OPTIONS);
  if (errors[0]) {
    const where = line + countLines(text.slice(0, errors[0].pos[0]).trimEnd());
    const cause = INVISIBLE_FAULTS.find(([pattern]) => pattern.test(text))?.[1] ?? errors[0].message.slice(0, 200);
    return [{ line, reason: `Not valid YAML near line ${where}: ${cause}.` }];
  }
  const list = isMap(contents) ? contents.get('memories', true) : contents;
  const scope = prepare(contents, anchors);
  let [rowLine, passed] = [line, 0];
  const nodes: unknown[] = isSeq(list) ? list.items : [contents];
  return nodes.flatMap((node): Entry[] => {
    if (!isNode(node) || (isScalar(node) && node.value === null)) return [];
    const start = isSeq(list) && list.flow ? (node.range?.[0] ?? passed) : passed;
    rowLine += countLines(text.slice(passed, start));
    passed = start;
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

/** Building a document recurses, and running out of stack there can abort the process. Its parser does not recurse. */
function isTooDeep(text: string): boolean {
  if ((text.match(/[[{]|[-?:]\s/g)?.length ?? 0) <= MAX_DEPTH) return false;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH) return true;
  }
  return false;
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
