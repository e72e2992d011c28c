import { within } from '../common/async.js';
import { counted } from '../common/text.js';
import type { Project } from '../indexer/project.js';
import { Commits } from './commits/commits.js';
import { Documents } from './documents/documents.js';

/** What a project's commits and documents say about its code. It lives as long as the project is open. */
export class History {
  readonly commits: Commits;
  readonly documents: Documents;

  constructor(
    readonly project: Project,
    maxCommits?: number,
  ) {
    this.commits = new Commits(project, maxCommits);
    this.documents = new Documents(project, this.commits);
  }

  /**
   * Reads any new commits, once the code can be searched, and says whether that took no longer than `patienceMs`.
   * Otherwise it goes on in the background, and until then answers come from what was read before.
   */
  async catchUp(patienceMs = Infinity): Promise<boolean> {
    const done = this.project.searchable().then(() => this.commits.reader.catchUp());
    return (
      (await within(
        patienceMs,
        done.then(() => true),
      )) ?? false
    );
  }

  /** What a reply should say if it drew on the commits. `isCurrent` is what `catchUp` gave. */
  notes(isCurrent: boolean): string[] {
    const { failure } = this.commits.reader;
    if (failure) return [`The commits of ${this.project.root} could not be read: ${failure}.`];
    return isCurrent
      ? []
      : ['The history is still being read, so commits and documents may be missing. Ask again shortly.'];
  }

  /** How far back the commits go, if not to the first. */
  get limitNote(): string | undefined {
    const { isCut, log } = this.commits.reader;
    return isCut ? `Only the last ${counted(log.branch.length, 'commit')} can be seen here.` : undefined;
  }
}

const histories = new WeakMap<Project, History>();

export function historyOf(project: Project): History {
  const history = histories.get(project) ?? new History(project);
  histories.set(project, history);
  return history;
}
