import type { CommitsLike } from '../code/search/report/precedents.js';
import { historyOf } from './history.js';

/** Gives code search a project's past commits, waiting at most `patienceMs` for those that are still being read. */
export function commitsLike(patienceMs: number): CommitsLike {
  return async (project, text, count) => {
    const history = historyOf(project);
    await history.catchUp(patienceMs);
    return history.commits.like(text, count).map(({ commit: { commit }, score, paths }) => ({ commit, score, paths }));
  };
}
