// A template has text, values, one kind of loop and conditions. Nothing in it is evaluated, so it can run no code.
import { FoveaError } from '../../common/errors.js';
import { clip, closestTo } from '../../common/text.js';
import { piecesOf, type Tag } from './tags.js';
import { isVariableName } from './variables.js';

export const MEMORY_FIELDS = ['id', 'content', 'namespace', 'tags', 'score', 'labels'] as const;
export const GIVEN_NAMES: readonly string[] = ['memories', 'total_count', 'namespace_counts', 'statistics'];
const LOOP_NAMES = [...MEMORY_FIELDS.map((field) => `memory.${field}`), '@index', '@first', '@last'];
const MAX_NESTING = 10;

export interface Block {
  keyword: 'each' | 'if' | 'unless';
  name: string;
  body: Node[];
  otherwise: Node[];
}

export type Node = string | { name: string } | Block;

export interface Template {
  nodes: Node[];
  /** The caller's own variables that it uses. */
  variables: string[];
}

function fail({ written, line }: Tag, problem: string): never {
  throw new FoveaError('invalid_argument', `"content", line ${line}: ${clip(written, 80)} ${problem}`);
}

/** A block's tag that has a line to itself leaves no empty line behind. */
function withoutTagLines(pieces: readonly (string | Tag)[]): (string | Tag)[] {
  const standsAlone = (at: number): boolean => {
    const [before, piece, after] = [pieces[at - 1], pieces[at], pieces[at + 1]] as [string, Tag | undefined, string];
    if (!piece || !/^[#/]|^else$/.test(piece.tag)) return false;
    const opensLine = (at === 1 || before.includes('\n')) && !before.slice(before.lastIndexOf('\n') + 1).trim();
    return opensLine && (/^[ \t]*\r?\n/.test(after) || (at === pieces.length - 2 && !after.trim()));
  };
  return pieces.map((piece, at) => {
    if (typeof piece !== 'string') return piece;
    const end = standsAlone(at + 1) ? piece.lastIndexOf('\n') + 1 : piece.length;
    return piece.slice(standsAlone(at - 1) ? piece.indexOf('\n') + 1 : 0, end);
  });
}

export function parseTemplate(content: string): Template {
  const template: Template = { nodes: [], variables: [] };
  const open: { tag: Tag; block: Block; nodes: Node[] }[] = [];
  const isInLoop = (): boolean => open.some(({ block, nodes }) => block.keyword === 'each' && nodes === block.body);
  const checked = (tag: Tag, written: string): string => {
    const name = written.replace(/^this\./, 'memory.');
    if (LOOP_NAMES.includes(name)) return isInLoop() ? name : fail(tag, 'works only inside {{#each memories}}.');
    if (GIVEN_NAMES.includes(name)) return name;
    const [closest] = closestTo(name, LOOP_NAMES);
    if (!isVariableName(name))
      fail(
        tag,
        `is not a value. ${closest ? `Did you mean ${closest}?` : `A memory has ${MEMORY_FIELDS.join(', ')}.`}`,
      );
    template.variables.push(name);
    return name;
  };
  for (const piece of withoutTagLines(piecesOf(content))) {
    const top = open.at(-1);
    const nodes = top?.nodes ?? template.nodes;
    if (typeof piece === 'string') nodes.push(piece);
    else if (piece.tag.startsWith('#')) {
      const [, keyword, name = ''] =
        /^#(each|if|unless)\s+(\S+)$/.exec(piece.tag) ??
        fail(piece, 'is not a block. There are #each memories, #if NAME and #unless NAME.');
      if (keyword === 'each' && name !== 'memories') fail(piece, 'cannot be looped over. Write {{#each memories}}.');
      if (open.length === MAX_NESTING || (keyword === 'each' && isInLoop())) fail(piece, 'is nested too deeply.');
      const block: Block = {
        keyword: keyword as Block['keyword'],
        name: checked(piece, name),
        body: [],
        otherwise: [],
      };
      nodes.push(block);
      open.push({ tag: piece, block, nodes: block.body });
    } else if (piece.tag.startsWith('/')) {
      if (piece.tag !== `/${top?.block.keyword}`)
        fail(piece, top ? `does not close ${top.tag.written}.` : 'closes nothing.');
      open.pop();
    } else if (piece.tag === 'else') {
      if (!top || top.nodes === top.block.otherwise) fail(piece, 'belongs to no block.');
      top.nodes = top.block.otherwise;
    } else nodes.push({ name: checked(piece, piece.tag) });
  }
  const unclosed = open.at(-1);
  return unclosed ? fail(unclosed.tag, `is never closed. Add {{/${unclosed.block.keyword}}}.`) : template;
}
