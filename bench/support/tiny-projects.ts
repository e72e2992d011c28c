import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Repository } from './search-sets.js';

/** Each is also asked what two others answer: questions about code that it does not have, which must score low. */
export function tinyProjects(repositories: readonly Repository[], parent: string): Repository[] {
  const projects = repositories.flatMap((repository) => tinyProjectOf(repository, parent) ?? []);
  return projects.map((project, i) => {
    const foreign = [3, 5].flatMap((step) => projects[(i + step) % projects.length]?.queries ?? []);
    const unanswerable = foreign.map(({ query }) => ({ set: 'unanswerable' as const, query, targets: [] }));
    return { ...project, queries: [...project.queries, ...unanswerable] };
  });
}

/**
 * A project of nothing but the dozen functions that a repository's descriptions ask for. Scores must mean the same in a
 * new project as in a large one, and the benchmark has no small ones.
 */
function tinyProjectOf({ name, root, queries }: Repository, parent: string): Repository | undefined {
  const described = queries.filter(({ set }) => set === 'behaviour' || set === 'paraphrase');
  if (described.length === 0) return undefined;
  const tinyQueries = described.map(({ query, targets }, number) => ({
    set: 'tiny' as const,
    query,
    targets: targets.slice(0, 1).map(({ path, startLine, endLine }) => {
      const lines = readFileSync(join(root, path), 'utf8')
        .split('\n')
        .slice(startLine - 1, endLine);
      const indent = lines[0]?.search(/\S/) ?? 0;
      const copy = join(parent, name, String(number), path);
      mkdirSync(dirname(copy), { recursive: true });
      writeFileSync(
        copy,
        lines.map((line) => line.replace(new RegExp(`^\\s{0,${Math.max(0, indent)}}`), '')).join('\n'),
      );
      return { path: `${number}/${path}`, startLine: 1, endLine: Infinity };
    }),
  }));
  return { name, root: realpathSync(join(parent, name)), queries: tinyQueries };
}
