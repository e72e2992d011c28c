import type { FileRole } from '../model/file-roles.js';
import type { CodeIndex, IndexedFile } from './index/code-index.js';

const ROLE_ORDER: FileRole[] = ['source', 'prose', 'example', 'test', 'data', 'generated'];

/** Orders files for embedding, the most used source first, and cuts the list where the chunks to embed exceed `budget`. */
export function byUrgency(
  { edges }: CodeIndex,
  files: readonly IndexedFile[],
  budget: number,
): { wanted: IndexedFile[]; leftOut: IndexedFile[] } {
  const ordered = files
    .map((file) => ({ file, rank: ROLE_ORDER.indexOf(file.role) + 1 / (2 + edges.usedDefinitions(file.path)) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ file }) => file);
  let spent = 0;
  const cut = ordered.findIndex(({ embeddableCount }) => {
    spent += embeddableCount;
    return spent > budget;
  });
  return cut < 0 ? { wanted: ordered, leftOut: [] } : { wanted: ordered.slice(0, cut), leftOut: ordered.slice(cut) };
}
