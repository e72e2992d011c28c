import type { Project } from '../../src/indexer/project.js';

/** All that a project's index answers from, by path, without the numbers that depend on the order of updates. */
export function contentsOf({ index, graph }: Project) {
  const keywords = new Map();
  for (const field of ['body', 'names', 'heads']) {
    for (const term of index[field].postings.blocks.keys()) {
      index[field].forEachHolder(term, (id, count) => {
        if (!keywords.has(id)) keywords.set(id, []);
        keywords.get(id).push(`${field} ${term} ${count}`);
      });
    }
  }
  const describeEdge = ({ kind, from, toPath, toKey, line, name, confidence }) =>
    `${from.file.path}:${line} ${from.definition.key} ${kind} ${name} ${toPath} ${toKey} ${confidence}`;
  const describeFile = (file) => ({
    facts: [file.language, file.role, file.contentHash, file.skipReason, file.remark],
    definitions: file.definitions,
    chunks: file.chunks.map(({ id, startLine, endLine, vectorKey }) =>
      [startLine, endLine, vectorKey, ...(keywords.get(id) ?? []).sort()].join(),
    ),
    edges: graph.edgesFromFile(file.path).map(describeEdge),
    incoming: file.definitions.flatMap((definition) => graph.edgesTo({ file, definition }).map(describeEdge)).sort(),
  });
  return {
    totals: { ...index.counts, edges: graph.size, documents: keywords.size, averageLength: index.body.averageLength },
    files: Object.fromEntries([...index.files].map(([path, file]) => [path, describeFile(file)])),
  };
}
