import type { Project } from '../../src/indexer/project.js';

/** All that a project's index answers from, by path, without the numbers that depend on the order of updates. */
export function contentsOf({ index }: Project) {
  const keywords = new Map();
  for (const field of ['body', 'names', 'heads']) {
    const { terms } = index.postings[field].postings;
    for (const term of new Set(Array.from({ length: terms.size }, (_, number) => terms.textOf(number)))) {
      index.postings[field].forEachHolder(term, (id, count) => {
        if (!keywords.has(id)) keywords.set(id, []);
        keywords.get(id).push(`${field} ${term} ${count}`);
      });
    }
  }
  const describeEdge = ({ kind, from, toPath, toKey, line, name, confidence, access }) =>
    `${from.file.path}:${line} ${from.definition.key} ${kind} ${name} ${toPath} ${toKey} ${confidence} ${access}`;
  const describeFile = (file) => ({
    facts: [file.language, file.role, file.contentHash, file.skipReason, file.remark],
    definitions: [...index.outline(file), ...index.fields(file)].map(({ id: _id, ...definition }) => definition),
    named: index.outline(file).map(({ name }) =>
      index
        .named(name)
        .map(({ file, definition }) => `${file.path} ${definition.key}`)
        .sort(),
    ),
    used: index.edges.usedDefinitions(file.path),
    unresolved: index.edges
      .unresolvedInFile(file.path)
      .map(({ from, line, name }) => [from.definition.key, line, name]),
    chunks: index
      .chunksOf(file)
      .map(({ id, startLine, endLine, vectorKey }) =>
        [startLine, endLine, vectorKey, ...(keywords.get(id) ?? []).sort()].join(),
      ),
    edges: index.edges.fromFile(file.path).map(describeEdge),
    incoming: index
      .outline(file)
      .flatMap((definition) => index.edges.to({ file, definition }).map(describeEdge))
      .sort(),
  });
  return {
    totals: {
      ...index.counts,
      edges: index.edges.size,
      documents: keywords.size,
      averageLength: index.postings.body.averageLength,
    },
    files: Object.fromEntries(index.files().map((file) => [file.path, describeFile(file)])),
  };
}
