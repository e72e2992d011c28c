import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

/** `how` is the behaviour set again, asked as questions. */
export const SETS = ['files', 'behaviour', 'paraphrase', 'commit', 'how'] as const;
export type SetName = (typeof SETS)[number];

/** Without lines, a target is its whole file. Paths are relative to the indexed root. */
export interface Target {
  path: string;
  startLine: number;
  endLine: number;
}

export interface LabelledQuery {
  /** The last two are made for calibration: see tiny-projects.ts. */
  set: SetName | 'tiny' | 'unanswerable';
  query: string;
  targets: Target[];
}

export interface Repository {
  name: string;
  root: string;
  queries: LabelledQuery[];
}

type Label = string | { path: string; start_line?: number; end_line?: number };
type Row = { query: string; category: string; relevant: Label[]; secondary?: Label[] };

const readJson = <T>(path: string): T[] => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : []);

/** `labels` holds repos.json and the folders files, descriptions and commits; `corpora` a folder for each repository. */
export function readRepositories(corpora: string, labels: string): Repository[] {
  return readJson<{ name: string; benchmark_root: string | null }>(join(labels, 'repos.json')).map(
    ({ name, benchmark_root: base }) => {
      const targetOf = (label: Label): Target => {
        const { path, start_line = 1, end_line = Infinity } = typeof label === 'string' ? { path: label } : label;
        const relative = base && path.startsWith(`${base}/`) ? path.slice(base.length + 1) : path;
        return { path: relative, startLine: start_line, endLine: end_line };
      };
      const queries = ['files', 'descriptions', 'commits'].flatMap((folder) =>
        readJson<Row>(join(labels, folder, `${name}.json`)).map(({ query, category, relevant, secondary = [] }) => ({
          set: (folder === 'files' ? folder : category) as SetName,
          query,
          targets: [...relevant, ...secondary].map(targetOf),
        })),
      );
      const questions = queries
        .filter(({ set, query }) => set === 'behaviour' && !/^how\b/i.test(query))
        .map(({ query, targets }) => ({ set: 'how' as const, query: `how to ${query}`, targets }));
      return { name, root: realpathSync(join(corpora, name, base ?? '')), queries: [...queries, ...questions] };
    },
  );
}

export function overlaps(shown: Target, target: Target): boolean {
  const endLine = Math.min(shown.endLine, shown.startLine + 59);
  return shown.path === target.path && shown.startLine <= target.endLine && endLine >= target.startLine;
}

/** Each target gains at the first hit that overlaps it, and a hit gains once. */
export function ndcgAt10(hits: readonly Target[], targets: readonly Target[]): number {
  const discount = (position: number): number => 1 / Math.log2(position + 2);
  const open = new Set(targets);
  let gained = 0;
  hits.slice(0, 10).forEach((hit, position) => {
    const target = [...open].find((candidate) => overlaps(hit, candidate));
    if (target && open.delete(target)) gained += discount(position);
  });
  return gained / targets.slice(0, 10).reduce((sum, _target, position) => sum + discount(position), 0);
}
