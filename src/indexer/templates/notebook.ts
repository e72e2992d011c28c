import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { type Translated, Translation } from './translation.js';

const LANGUAGE_PATHS = [
  ['metadata', 'kernelspec', 'language'],
  ['metadata', 'language_info', 'name'],
];
/** A cell that starts with another magic, such as `%%bash`, is not Python. */
const OTHER_LANGUAGE = /^%%(?!time|capture|prun)/;

/** A line without what only IPython understands. */
function plainPython(line: string): string {
  return line
    .replace(/\r?\n$/, '')
    .replace(/^(\s*)%time(?:it)? +(?:-\w ?\d* +)*/, '$1')
    .replace(/^(\s*)(?:(?:\w+ *= *)?(?:%%?[a-z]+(?![\w(.])|!(?!=)).*|[\w.]+\?+)$/, '$1pass');
}

/** A cell's lines, if each has a line of the file to itself, as Jupyter and the editors write them. */
function linesOf(cell: Node, text: string): Node[] {
  if (findNodeAtLocation(cell, ['cell_type'])?.value !== 'code') return [];
  const source = findNodeAtLocation(cell, ['source']);
  const lines = source?.children ?? (source ? [source] : []);
  const standsAlone = ({ value, offset }: Node, at: number): boolean =>
    typeof value === 'string' &&
    !/\n./s.test(value) &&
    text.slice(lines[at - 1]?.offset ?? cell.offset, offset).includes('\n');
  return lines.every(standsAlone) && !OTHER_LANGUAGE.test(lines[0]?.value ?? '') ? lines : [];
}

/** The code cells of a Jupyter notebook in Python, as one module. */
export function translateNotebook(text: string): Translated {
  const root = parseTree(text);
  const language = root && LANGUAGE_PATHS.map((path) => findNodeAtLocation(root, path)?.value).find(Boolean);
  const cells = root && /^python/i.test(language ?? 'python') ? findNodeAtLocation(root, ['cells'])?.children : [];
  const out = new Translation(text);
  for (const { offset, value } of cells?.flatMap((cell) => linesOf(cell, text)) ?? [])
    out.put(offset, plainPython(value));
  return { code: out.code };
}
