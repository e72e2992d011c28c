import { clip, oneLine } from '../../common/text.js';
import type { Commit, CommitKind } from '../../model/history.js';
import { commitId } from '../../model/ids.js';
import { highest } from '../../retrieval/best.js';
import { KeywordIndex } from '../../retrieval/keyword-index.js';
import { queryTerms, termsOf } from '../../retrieval/tokens.js';
import type { RawCommit } from './git-log.js';
import { messageOf, revertedIn } from './message.js';
import { PackedRecords } from './packed-records.js';
import { TouchedFiles } from './touched-files.js';

export const COMMIT_BM25 = { k1: 1.2, b: 0.5 };
const MAX_AUTHOR = 80;
const SAME_SUBJECT_POOL = 20;

/** An ID's twelve digits fit in a number. */
const keyOf = (hash: string): number => Number.parseInt(hash.slice(0, 12), 16);

/**
 * The commits that have been read, by number, and which of them are on the branch. Those of a branch that was left
 * stay, unseen, so that switching back reads nothing.
 */
export class CommitLog {
  readonly keywords = new KeywordIndex();
  readonly files = new TouchedFiles();
  /** The commits of the branch, newest first. */
  branch = new Uint32Array(0);
  private readonly keys: number[] = [];
  private readonly times: number[] = [];
  private readonly kinds: CommitKind[] = [];
  private readonly texts = new PackedRecords<[hash: string, author: string, subject: string, body: string]>();
  /** By commit: its position on the branch from 1, or 0. */
  private positions = new Uint32Array(0);
  /** Those that changed nothing in this project, which is a folder of a larger repository. */
  private readonly foreign = new Set<number>();
  private readonly reverts = new Set<number>();
  /** By revert, once it has been looked for. */
  private readonly targets = new Map<number, number | undefined>();
  private revertedBy = new Map<number, number>();

  get size(): number {
    return this.keys.length;
  }

  /** Those of these hashes that have not been read. */
  lacking(hashes: readonly string[]): string[] {
    const known = new Set(this.keys);
    return hashes.filter((hash) => !known.has(keyOf(hash)));
  }

  add(raw: RawCommit, isForeign: boolean): void {
    const number = this.size;
    const message = messageOf(isForeign ? { ...raw, message: '' } : raw);
    const { subject, body, kind } = message;
    this.keys.push(keyOf(raw.hash));
    this.times.push(raw.time);
    this.kinds.push(kind);
    this.texts.push([raw.hash, clip(oneLine(raw.author), MAX_AUTHOR), subject, body]);
    this.files.push(raw.files);
    if (isForeign) this.foreign.add(number);
    else this.keywords.addTerms(number, termsOf(`${subject}\n${body}`));
    if (revertedIn(message)) this.reverts.add(number);
  }

  /** Makes these commits, newest first, the branch. */
  checkOut(hashes: readonly string[]): void {
    const numbers = new Map(this.keys.map((key, number) => [key, number]));
    const branch = hashes.flatMap((hash) => numbers.get(keyOf(hash)) ?? []);
    this.branch = Uint32Array.from(branch.filter((number) => !this.foreign.has(number)));
    this.positions = new Uint32Array(this.size);
    for (const [position, number] of this.branch.entries()) this.positions[number] = position + 1;
    this.files.follow(this.branch);
    this.revertedBy = new Map();
    // Newest first, so a revert that was reverted is known as such by its turn.
    for (const number of this.branch) {
      const target = this.reverts.has(number) && !this.revertedBy.has(number) ? this.targetOf(number) : undefined;
      if (target !== undefined) this.revertedBy.set(target, number);
    }
  }

  /** From 1 for the newest, or 0 if it is not on the branch. */
  positionOf(number: number): number {
    return this.positions[number] ?? 0;
  }

  timeOf(number: number): number {
    return this.times[number] as number;
  }

  kindOf(number: number): CommitKind {
    return this.kinds[number] as CommitKind;
  }

  isReverted(number: number): boolean {
    return this.revertedBy.has(number);
  }

  /** The commit of the branch whose hash starts with these twelve digits. */
  numberOf(hash: string): number | undefined {
    const number = this.keys.indexOf(keyOf(hash));
    return this.positionOf(number) > 0 ? number : undefined;
  }

  read(number: number): Commit {
    const [commit, author, subject, body] = this.texts.at(number);
    const revert = this.revertedBy.get(number);
    return {
      commit,
      drilldownID: commitId(commit),
      date: new Date(this.timeOf(number)).toISOString(),
      author,
      subject,
      body,
      kind: this.kindOf(number),
      revertedBy: revert === undefined ? undefined : commitId(this.texts.at(revert)[0]),
    };
  }

  private targetOf(revert: number): number | undefined {
    if (!this.targets.has(revert)) {
      const { hash, subject } = revertedIn(this.read(revert)) ?? {};
      const named = hash ? this.numberOf(hash) : undefined;
      this.targets.set(revert, named ?? (subject ? this.lastTitled(subject, revert) : undefined));
    }
    return this.targets.get(revert);
  }

  /** The last commit before another that has this subject, and a file in common with it. */
  private lastTitled(subject: string, before: number): number | undefined {
    const { docs, coverage, strength } = this.keywords.match(queryTerms(subject), COMMIT_BM25);
    const earlier = docs.filter(
      (doc) => (coverage[doc] as number) > 0.99 && this.positionOf(doc) > this.positionOf(before),
    );
    const pathsOf = (number: number): string[] => this.files.of(number, SAME_SUBJECT_POOL).map(({ path }) => path);
    const bare = (text: string): string => text.replace(/ \(#\d+\)$/, '');
    return highest(earlier, SAME_SUBJECT_POOL, (doc) => strength[doc] as number)
      .sort((a, b) => this.positionOf(a) - this.positionOf(b))
      .find(
        (doc) =>
          bare(this.read(doc).subject) === bare(subject) && pathsOf(doc).some((path) => pathsOf(before).includes(path)),
      );
  }
}
