// A fix tends to go where the fixes of like reports went.
import type { Project } from '../../../indexer/project.js';
import type { Report } from './parse.js';

export interface Precedent {
  /** Its hash. */
  commit: string;
  score: number;
  /** The indexed files that it changed. */
  paths: string[];
}

/** The past commits whose messages are most like a text, best first. */
export type CommitsLike = (project: Project, text: string, count: number) => Promise<Precedent[]>;

export interface FilePrecedents {
  /** Each from 0 to 1: how much the commits that are like the title, and like all of the report, changed this file. */
  title: number;
  whole: number;
  /** The one that is most like the title, and its rank. */
  closest?: { commit: string; rank: number };
}

const COMMITS = 30;
const MAX_PROSE = 1500;

/** By path. */
export async function precedentsOf(
  project: Project,
  report: Report,
  commitsLike: CommitsLike,
): Promise<Map<string, FilePrecedents>> {
  const texts = { title: report.title, whole: `${report.title}\n${report.prose.slice(0, MAX_PROSE)}` };
  const byPath = new Map<string, FilePrecedents>();
  for (const part of ['title', 'whole'] as const) {
    const commits = await commitsLike(project, texts[part], COMMITS);
    const weightOf = ({ score }: Precedent): number => score ** 3;
    const total = commits.reduce((sum, each) => sum + weightOf(each), 0);
    for (const [rank, each] of commits.entries()) {
      for (const path of each.paths) {
        const file = byPath.get(path) ?? { title: 0, whole: 0 };
        file[part] += weightOf(each) / total / each.paths.length ** 0.25;
        if (part === 'title') file.closest ??= { commit: each.commit, rank };
        byPath.set(path, file);
      }
    }
  }
  return byPath;
}
