import { StringTable, withRoom } from '../../retrieval/string-table.js';
import type { FileChange } from './git-log.js';

const NONE = 0xffffffff;

export interface TouchedFile extends FileChange {
  /** What the file is called at the head, or was last called. Absent if another file has since taken that name. */
  currentPath?: string;
}

/** The files that numbered commits changed, followed through renames. */
export class TouchedFiles {
  private readonly paths = new StringTable();
  /** By commit, where its entries start. The next one's start is their end. */
  private readonly starts: number[] = [0];
  /** By entry, as numbers of paths: its name at the time, and at the head. */
  private named = new Uint32Array(64);
  private current = new Uint32Array(0);
  private readonly renamedFrom = new Map<number, number>();

  /** For the next commit. */
  push(files: readonly FileChange[]): void {
    let entry = this.starts.at(-1) as number;
    this.named = withRoom(this.named, entry + files.length);
    for (const { path, from } of files) {
      if (from !== undefined) this.renamedFrom.set(entry, this.paths.numberOf(from));
      this.named[entry++] = this.paths.numberOf(path);
    }
    this.starts.push(entry);
  }

  /** Works out the files' names at the head of a branch, from its commits, newest first. */
  follow(branch: Iterable<number>): void {
    const becomes = Uint32Array.from({ length: this.paths.size }, (_, path) => path);
    this.current = new Uint32Array(this.starts.at(-1) as number).fill(NONE);
    for (const commit of branch) {
      const renames: number[] = [];
      for (let entry = this.starts[commit] as number; entry < (this.starts[commit + 1] as number); entry++) {
        this.current[entry] = becomes[this.named[entry] as number] as number;
        if (this.renamedFrom.has(entry)) renames.push(entry);
      }
      // Whatever had the new name before was another file.
      for (const entry of renames) becomes[this.named[entry] as number] = NONE;
      for (const entry of renames) becomes[this.renamedFrom.get(entry) as number] = this.current[entry] as number;
    }
  }

  countOf(commit: number): number {
    return (this.starts[commit + 1] as number) - (this.starts[commit] as number);
  }

  of(commit: number, limit: number): TouchedFile[] {
    const textOf = (path = NONE): string | undefined => (path === NONE ? undefined : this.paths.textOf(path));
    return Array.from({ length: Math.min(limit, this.countOf(commit)) }, (_, position) => {
      const entry = (this.starts[commit] as number) + position;
      const path = textOf(this.named[entry]) as string;
      return { path, from: textOf(this.renamedFrom.get(entry)), currentPath: textOf(this.current[entry]) };
    });
  }

  /** The commits of the branch that changed the file which has this name at its head. */
  commitsOf(currentPath: string): number[] {
    const { current, starts } = this;
    const path = this.paths.find(currentPath);
    const commits: number[] = [];
    let commit = 0;
    for (let entry = current.indexOf(path); entry >= 0; entry = current.indexOf(path, entry + 1)) {
      while ((starts[commit + 1] as number) <= entry) commit++;
      if (commits.at(-1) !== commit) commits.push(commit);
    }
    return commits;
  }
}
