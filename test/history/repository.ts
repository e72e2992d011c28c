import { placesCalled } from '../../src/code/lookup/names.js';
import { historyOf } from '../../src/history/history.js';
import { git, writeFiles } from '../support/sandbox.js';

/** A git repository in a workbench's folder. */
export class Repository {
  constructor(bench, root = undefined) {
    this.bench = bench;
    this.root = root ?? bench.folder();
    if (!root) this.git('init', '-q');
  }

  git(...args) {
    return git(this.root, ...args);
  }

  /** Returns the commit's ID. */
  commit(message, files = {}, ...flags) {
    writeFiles(this.root, files);
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message, ...flags);
    return `g_${this.git('rev-parse', 'HEAD').slice(0, 12)}`;
  }

  get project() {
    return this.bench.services.projects.open(this.root);
  }

  async history() {
    const history = historyOf(this.project);
    await history.catchUp();
    return history;
  }

  place(name) {
    return placesCalled(this.project, name, () => true)[0];
  }

  /** The subjects of the commits that made a definition what it is. */
  async subjectsOf(name) {
    const { commits } = await this.history();
    const { file, definition } = this.place(name);
    return (await commits.ofLines(file.path, definition)).map(({ subject }) => subject);
  }

  call(tool, args) {
    return this.bench.call(this.root, tool, args);
  }
}
