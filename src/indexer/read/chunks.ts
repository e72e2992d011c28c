import { posix } from 'node:path';
import { pushTo } from '../../common/collections.js';
import type { Definition } from '../../model/code.js';
import type { FileRole } from '../../model/file-roles.js';
import { packTerms, partsOf, termsOf, tokensOf } from '../../retrieval/tokens.js';
import { lineOwners } from '../index/line-owners.js';
import type { ChunkRecord } from '../index/records.js';
import { codeDigest, proseDigest, vectorKey } from './digest.js';

/** Lines with text. A definition is kept whole for longer than loose code, which has no single purpose. */
const MAX_DEFINITION_LINES = 80;
const MAX_LOOSE_LINES = 40;
const MAX_CHUNK_CHARACTERS = 6000;
/** Tables of constants and data are found by their words. Embedding them all would only delay the code. */
const MAX_EMBEDDED_CONSTANTS = 40;
const MAX_EMBEDDED_DATA_CHUNKS = 6;
const LICENCE = /copyright|licen[cs]e/i;

export interface Chunked {
  chunks: ChunkRecord[];
  /** The texts to embed, by vector key. */
  digests: Record<string, string>;
}

/** Cuts a file into what is searched: each definition's own lines, in several pieces if they are many. */
export function chunkFile(
  path: string,
  role: FileRole,
  lines: readonly string[],
  definitions: readonly Definition[],
): Chunked {
  const ownLines = new Map<number, number[]>();
  lineOwners(definitions).forEach((owner, line) => {
    if (lines[line - 1]?.trim()) pushTo(ownLines, owner, line);
  });
  const members = new Map<number, string[]>();
  for (const { parent, name } of definitions) pushTo(members, parent, name);
  const textOf = (numbers: number[]): string => numbers.map((line) => lines[line - 1]).join('\n');
  const stem = posix.basename(path).replace(/(?<=.)\..*/, '');
  const isConstantTable = definitions.filter(isBareValue).length > MAX_EMBEDDED_CONSTANTS;
  const licenceEnd = endOfLicence(lines);
  const result: Chunked = { chunks: [], digests: {} };

  definitions.forEach((definition, position) => {
    const { kind, name, qualifiedName, signature, doc } = definition;
    const isLoose = kind === 'module' || kind === 'section';
    const title =
      position === 0
        ? stem
        : qualifiedName
            .split(kind === 'section' ? ' > ' : '.')
            .slice(-2)
            .join(' ');
    // A definition that shares its only line with another owns none, and is found by its signature.
    const own = ownLines.get(position) ?? (position === 0 ? [] : [definition.nameLine]);
    split(own, lines, isLoose ? MAX_LOOSE_LINES : MAX_DEFINITION_LINES).forEach((piece, part) => {
      const text = ownLines.has(position) ? textOf(piece) : signature;
      const tokens = tokensOf(text);
      const terms = partsOf(tokens, 'terms');
      if (position === 0 && part > 0 && terms.length === 0) return;
      const summary = part === 0 && !(position === 0 && LICENCE.test(doc)) ? doc : '';
      const chunk: ChunkRecord = {
        definition: position,
        startLine: piece[0] as number,
        endLine: piece.at(-1) as number,
        body: packTerms(terms.concat(termsOf(title))),
        name: position === 0 ? '' : packTerms(termsOf(name)),
        head: packTerms(termsOf(`${signature} ${summary.slice(0, 300)}`)),
      };
      result.chunks.push(chunk);
      if ((isConstantTable && isBareValue(definition)) || (role === 'data' && part >= MAX_EMBEDDED_DATA_CHUNKS)) return;
      const body =
        position === 0 && chunk.startLine <= licenceEnd ? textOf(piece.filter((line) => line > licenceEnd)) : text;
      const memberNames = part === 0 ? (members.get(position) ?? []).join(' ') : '';
      const digest =
        role === 'prose'
          ? proseDigest(title, body)
          : codeDigest(title, summary, tokensOf(memberNames).concat(body === text ? tokens : tokensOf(body)));
      chunk.vectorKey = vectorKey(digest);
      result.digests[chunk.vectorKey] = digest;
    });
  });
  return result;
}

function isBareValue({ kind, startLine, endLine, doc }: Definition): boolean {
  return (kind === 'constant' || kind === 'variable') && startLine === endLine && !doc;
}

/** The last line of a leading licence comment, or 0. Every file has the same one, so it would blur their meanings. */
function endOfLicence(lines: readonly string[]): number {
  const end = lines.findIndex((line) => !/^\s*(?:\/[/*]|\*|#(?!\w)|--|;|<\?php)/.test(line));
  return LICENCE.test(lines.slice(0, Math.max(0, end)).join(' ')) ? end : 0;
}

/** Splits line numbers into pieces of about equal size, ending a piece at a gap when one is near. */
function split(numbers: number[], lines: readonly string[], maxLines: number): number[][] {
  const target = numbers.length / Math.ceil(numbers.length / maxLines);
  const pieces: number[][] = [];
  let piece: number[] = [];
  let characters = 0;
  numbers.forEach((line, i) => {
    piece.push(line);
    characters += lines[line - 1]?.length ?? 0;
    const next = numbers[i + 1];
    const atGap = next !== line + 1 && piece.length >= target * 0.9 && numbers.length - i > target / 2;
    if (next !== undefined && !atGap && piece.length < maxLines * 1.25 && characters < MAX_CHUNK_CHARACTERS) return;
    pieces.push(piece);
    [piece, characters] = [[], 0];
  });
  return pieces;
}
