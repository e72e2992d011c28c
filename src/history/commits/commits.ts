import pLimit from 'p-limit';
import { Recent } from '../../common/collections.js';
import { decodeText } from '../../common/decode.js';
import { grammarFor } from '../../indexer/parse/languages.js';
import type { Project } from '../../indexer/project.js';
import { linesOf } from '../../indexer/read/source-file.js';
import type { Commit } from '../../model/history.js';
import { highest } from '../../retrieval/best.js';
import { queryTerms } from '../../retrieval/tokens.js';
import { BranchReader } from './branch-reader.js';
import { type ChangedDefinition, changesIn, type DefinitionChange, placeChanges } from './changed-definitions.js';
import { COMMIT_BM25, type CommitLog } from './commit-log.js';
import { readVersions } from './git-log.js';
import { committedRange, followLines, type LineRange } from './line-history.js';
import { MAX_FOCUSED_FILES } from './message.js';
import type { TouchedFile } from './touched-files.js';

const MAX_TERMS = 200;
const KEPT_ANSWERS = 1000;
const GIT_PROCESSES = 2;

export interface SimilarCommit {
  commit: Commit;
  /** BM25, over the most that the text could score. For a long text even the best is small. */
  score: number;
  /** The indexed files that it changed, by today's names. */
  paths: string[];
}

/** Answers questions about the commits of a project's branch, from as much of it as has been read. */
export class Commits {
  readonly reader: BranchReader;
  private readonly followed = new Recent<string, Promise<string[]>>(KEPT_ANSWERS);
  private readonly compared = new Recent<string, Promise<DefinitionChange[]>>(KEPT_ANSWERS);
  private readonly inTurn = pLimit(GIT_PROCESSES);

  constructor(
    private readonly project: Project,
    limit?: number,
  ) {
    this.reader = new BranchReader(project.root, () => project.failure !== undefined, limit);
  }

  get log(): CommitLog {
    return this.reader.log;
  }

  /** By the first twelve digits of its hash, or more. */
  get(hash: string): Commit | undefined {
    const number = this.log.numberOf(hash);
    return number !== undefined && this.isVisible(number) ? this.log.read(number) : undefined;
  }

  /** A commit that changed only files which the project leaves out is left out with them. */
  isVisible(number: number): boolean {
    const files = this.log.files.of(number, MAX_FOCUSED_FILES);
    return this.log.positionOf(number) > 0 && (files.length === 0 || files.some((file) => this.isShown(file)));
  }

  filesOf({ commit }: Commit, limit = Infinity): TouchedFile[] {
    const number = this.log.numberOf(commit);
    return number === undefined ? [] : this.log.files.of(number, limit).filter((file) => this.isShown(file));
  }

  /** The commits whose messages are most like a text, best first. Chores and sweeps say little, and are left out. */
  like(text: string, count: number): SimilarCommit[] {
    const { log, project } = this;
    const { docs, strength } = log.keywords.match(queryTerms(text).slice(0, MAX_TERMS), COMMIT_BM25);
    const isFocused = (doc: number): boolean =>
      log.files.countOf(doc) > 0 && log.files.countOf(doc) <= MAX_FOCUSED_FILES;
    const eligible = docs.filter((doc) => log.positionOf(doc) > 0 && log.kindOf(doc) !== 'routine' && isFocused(doc));
    return highest(eligible, count, (doc) => strength[doc] as number).map((doc) => ({
      commit: log.read(doc),
      score: strength[doc] as number,
      paths: log.files.of(doc, Infinity).flatMap(({ currentPath = '' }) => project.index.file(currentPath)?.path ?? []),
    }));
  }

  /** The numbers of the commits that changed a file, newest first. */
  numbersAt(path: string): number[] {
    const { log } = this;
    return log.files.commitsOf(path).sort((a, b) => log.positionOf(a) - log.positionOf(b));
  }

  lastChanged(path: string): number | undefined {
    const [newest] = this.numbersAt(path);
    return newest === undefined ? undefined : this.log.timeOf(newest);
  }

  /** The last commits that changed a file, newest first, without chores and sweeps. It asks git nothing. */
  ofFile(path: string, count: number): Commit[] {
    const { log } = this;
    return this.numbersAt(path)
      .filter((number) => log.kindOf(number) !== 'routine' && log.files.countOf(number) <= MAX_FOCUSED_FILES)
      .slice(0, count)
      .map((number) => log.read(number));
  }

  /** The commits that changed these lines of a file as it is on disk, newest first. Git takes a while the first time. */
  async ofLines(path: string, range: LineRange): Promise<Commit[]> {
    const { project, log } = this;
    const { head } = this.reader;
    const file = project.index.file(path);
    const numbers = this.numbersAt(path);
    const [newest] = numbers;
    if (!head || !file || newest === undefined) return [];
    const follow = async (): Promise<string[]> => {
      const [blob] = await readVersions(project.root, [{ commit: head, path }]);
      const [committed, current] = [blob && decodeText(blob, project.encoding), project.unmaskedText(file)];
      const lines = committed && current && committedRange(linesOf(committed), linesOf(current), range);
      const since = numbers.reduce((least, number) => Math.min(least, log.timeOf(number)), Infinity);
      return lines ? followLines(project.root, head, path, lines, since) : [];
    };
    const key = [
      log.read(newest).commit,
      numbers.length,
      file.contentHash,
      range.startLine,
      range.endLine,
      path,
    ].join();
    const hashes = await this.followed.getOrMake(key, () => this.inTurn(follow).catch(() => []));
    // Git also lists merges, and the commit at which a shallow clone ends.
    const touching = new Set(numbers);
    return hashes.flatMap((hash) => {
      const number = log.numberOf(hash);
      return number !== undefined && touching.has(number) ? log.read(number) : [];
    });
  }

  /** The definitions that a commit changed in the files that are accepted. It parses two versions of each, once. */
  async definitionsOf(commit: Commit, accept: (path: string) => boolean = () => true): Promise<ChangedDefinition[]> {
    const { project } = this;
    const files = this.filesOf(commit).filter(
      ({ path, currentPath = '' }) =>
        project.index.file(currentPath)?.skipReason === null && grammarFor(path) && accept(currentPath),
    );
    const changes = files.slice(0, MAX_FOCUSED_FILES).map(async (file) => {
      const compare = (): Promise<DefinitionChange[]> => this.inTurn(() => changesIn(project, commit.commit, file));
      return placeChanges(
        project,
        file.currentPath as string,
        await this.compared.getOrMake(commit.commit + file.path, compare),
      );
    });
    return (await Promise.all(changes)).flat();
  }

  private isShown({ path, currentPath = path }: TouchedFile): boolean {
    const { index, feed } = this.project;
    if (index.file(currentPath)) return true;
    return !feed.rules.reasonToIgnore(currentPath, false) || feed.rules.isOnlyGitIgnored(currentPath, false);
  }
}
