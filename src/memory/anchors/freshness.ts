import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { pacer } from '../../common/async.js';
import { pushTo } from '../../common/collections.js';
import { isTransient } from '../../common/errors.js';
import type { FileId, Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { isBehind } from '../../indexer/reading.js';
import type { AnchorFacts, CodeVersion, Focus } from '../../model/anchor.js';
import type { Freshness, MemoryFacts } from '../../model/memory.js';
import { Branches } from './branches.js';
import { isIntact } from './focus.js';
import { type CodeMatch, findInPlace, findMoved } from './follow.js';
import { partsOf } from './parts.js';
import { SparseCheckout } from './sparse.js';
import { Worktree } from './worktree.js';

/** A memory is as fresh as the worst of its anchors. */
const WORST_FIRST: readonly Freshness[] = ['orphaned', 'stale', 'history', 'elsewhere', 'fresh'];

export interface AnchorVerdict {
  /** Absent when this worktree cannot tell. */
  freshness?: Freshness;
  /** Where the code is now. */
  place?: Place;
  /** The position of the version that the code was recognised by. */
  version: number;
}

/** The anchored memories of one repository, as one worktree finds them. */
export interface FreshnessReport {
  worktree?: Worktree;
  /** By memory id. */
  freshness: Map<string, Freshness>;
  /** By memory id, in the order of its anchors. */
  verdicts: Map<string, AnchorVerdict[]>;
  /** By the path that an anchor's code has now. A folder's ends with a slash. */
  byPath: Map<string, { id: string; place?: Place; focus?: Focus }[]>;
  /** Whether some anchors could not be checked yet. */
  isPartial: boolean;
}

export function emptyReport(worktree?: Worktree): FreshnessReport {
  return { worktree, freshness: new Map(), verdicts: new Map(), byPath: new Map(), isPartial: false };
}

export type AnchoredMemory = [memory: MemoryFacts, isOurs: (anchor: AnchorFacts) => boolean];

/** Checks anchors against one worktree. A verdict is kept until one of the files that it rests on changes. */
export class FreshnessChecker {
  readonly worktree: Worktree;
  private readonly branches: Branches;
  private readonly sparse: SparseCheckout;
  private readonly inTurn = pLimit(1);
  private readonly kept = new WeakMap<AnchorFacts, { verdict: AnchorVerdict; files: (FileId | undefined)[] }>();
  /** For lost code: the state of the index in which it was looked for, and of git when it was asked. */
  private readonly lost = new WeakMap<AnchorFacts, string>();
  private readonly elsewhere = new WeakMap<AnchorFacts, { gitStamp: string; isElsewhere?: boolean }>();
  private last: { stamp: string; gitStamp?: string; report: FreshnessReport } | undefined;
  /** What the check that is running has found so far. */
  underway: { report: FreshnessReport; since: number } | undefined;

  constructor(private readonly project: Project) {
    this.worktree = new Worktree(project);
    this.branches = new Branches(this.worktree.top);
    this.sparse = new SparseCheckout(this.worktree.top);
  }

  /** A changed file gets a new id, and a removed one lowers the count. */
  private get indexStamp(): string {
    const { index, feed } = this.project;
    return `${index.fileIdLimit} ${index.counts.files + index.counts.skipped} ${feed.gaps.edition}`;
  }

  /** `edition` changes whenever the memories do. With nothing changed, this costs no more than comparing stamps. */
  check(subjects: () => Iterable<AnchoredMemory>, edition: string): Promise<FreshnessReport> {
    return this.inTurn(async () => {
      const stamp = `${edition} ${this.indexStamp} ${this.sparse.stamp()}`;
      const { last } = this;
      const isCurrent =
        last?.stamp === stamp && (last.gitStamp === undefined || last.gitStamp === this.branches.stamp());
      if (isCurrent && !last.report.isPartial && !isBehind(this.project)) return last.report;
      const { report, gitStamp } = await this.checkAll([...subjects()]).finally(() => {
        this.underway = undefined;
      });
      this.last = { stamp, gitStamp, report };
      return report;
    });
  }

  /** Where one anchor's code is. Lost code is called orphaned without a look at other branches. Throws while a file is changing. */
  async locate(anchor: AnchorFacts): Promise<AnchorVerdict> {
    const { indexStamp } = this;
    const isSettled = !isBehind(this.project);
    const known = this.kept.get(anchor);
    if (known && isSettled && this.filesOf(anchor, known.verdict.place).every((file, at) => file === known.files[at])) {
      return known.verdict;
    }
    // Code that is out of sight is not lost, and what resembles it elsewhere is not it.
    const isCertain = !(await this.isHidden(anchor, known?.verdict.place)) && isSettled;
    const homes = this.filesOf(anchor).slice(0, -1);
    const maySearch = isCertain && this.lost.get(anchor) !== indexStamp;
    const verdict =
      (await this.bestVerdict(anchor, findInPlace, isSettled)) ??
      (maySearch ? await this.bestVerdict(anchor, findMoved, isSettled) : undefined);
    if (verdict) {
      if (isCertain) this.kept.set(anchor, { verdict, files: [...homes, verdict.place?.file.id] });
      return verdict;
    }
    if (isCertain) this.lost.set(anchor, indexStamp);
    const { versions } = anchor;
    return { freshness: isCertain ? this.freshnessWithoutMatch(versions) : undefined, version: versions.length - 1 };
  }

  /** The files that a verdict rests on: each version's, and then the one that has the code now. */
  private filesOf({ versions }: AnchorFacts, place?: Place): (FileId | undefined)[] {
    const homes = versions.map(({ path }) => this.worktree.fileAt(path)?.id);
    return [...homes, place && this.project.index.file(place.file.path)?.id];
  }

  /** By the newest version that is found unchanged, or else the newest that is found at all. */
  private async bestVerdict(
    anchor: AnchorFacts,
    find: typeof findInPlace,
    isSettled: boolean,
  ): Promise<AnchorVerdict | undefined> {
    let stale: AnchorVerdict | undefined;
    for (const [version, code] of [...anchor.versions.entries()].reverse()) {
      if (code.isFolder) continue;
      const match = await find(this.worktree, isSettled ? code : { ...code, fileHash: '' });
      if (!match) continue;
      const verdict = await this.verdictOn(anchor, match, version);
      if (verdict.freshness === 'fresh') return verdict;
      stale ??= verdict;
    }
    return stale;
  }

  private async isHidden({ versions }: AnchorFacts, lastPlace: Place | undefined): Promise<boolean> {
    const { worktree } = this;
    const paths = versions.map(({ path }) => worktree.localPath(path)).concat(lastPlace?.file.path ?? []);
    if (paths.some((path) => this.isOutOfSight(path))) return true;
    return this.sparse.leavesOut(paths.map((path) => worktree.storedPath(path)));
  }

  private isOutOfSight(path: string): boolean {
    const { index, feed, unparsed } = this.project;
    const file = index.file(path);
    return file ? unparsed.has(path) || file.skipReason === 'unreadable' : feed.gaps.around(path) !== undefined;
  }

  /** Code that was recognised by one version may equal another, which was confirmed under another name. */
  private async verdictOn({ versions }: AnchorFacts, match: CodeMatch, version: number): Promise<AnchorVerdict> {
    const { isUnchanged, ...place } = match;
    const hash = isUnchanged ? undefined : (await this.worktree.fingerprintOf(place)).hash;
    const { focus } = versions[version] ?? {};
    const isFresh =
      isUnchanged ||
      versions.some(({ print }) => print.hash === hash) ||
      (focus !== undefined && isIntact(focus, await partsOf(this.worktree, place)));
    return { freshness: isFresh ? 'fresh' : 'stale', place, version };
  }

  private freshnessWithoutMatch(versions: readonly CodeVersion[]): Freshness | undefined {
    const { worktree } = this;
    for (const { path, isFolder } of versions) {
      if (worktree.localPath(path).startsWith('..')) return undefined;
      const file = worktree.fileAt(path);
      if (file && !file.skipReason && !isFolder) continue;
      // A file that is there but no longer indexed is not gone.
      if (existsSync(join(worktree.top, path))) return isFolder ? 'fresh' : undefined;
    }
    return 'orphaned';
  }

  private async checkAll(subjects: Iterable<AnchoredMemory>): Promise<{ report: FreshnessReport; gitStamp?: string }> {
    const report = emptyReport(this.worktree);
    this.underway = { report, since: performance.now() };
    report.isPartial = isBehind(this.project);
    const pace = pacer();
    const unlessChanging = (error: unknown): undefined => {
      if (!isTransient(error)) throw error;
      report.isPartial = true;
    };
    const withLosses: [MemoryFacts, AnchorVerdict[]][] = [];
    for (const [memory, isOurs] of subjects) {
      const verdicts: AnchorVerdict[] = [];
      for (const anchor of memory.anchors ?? []) {
        const verdict = isOurs(anchor) ? await this.locate(anchor).catch(unlessChanging) : undefined;
        verdicts.push(verdict ?? { version: anchor.versions.length - 1 });
      }
      if (verdicts.some(({ freshness }) => freshness === 'orphaned')) withLosses.push([memory, verdicts]);
      else this.record(report, memory, verdicts);
      await pace();
    }
    // Last, since git may be slow and a caller that cannot wait takes what there is.
    const gitStamp = withLosses.length > 0 ? this.branches.stamp() : undefined;
    for (const [memory, verdicts] of withLosses) {
      await this.askOtherBranches(memory, verdicts, gitStamp ?? '', unlessChanging);
      this.record(report, memory, verdicts);
      await pace();
    }
    return { report, gitStamp };
  }

  /** Corrects the verdicts on lost code that another branch has, or may have. */
  private async askOtherBranches(
    { anchors = [] }: MemoryFacts,
    verdicts: readonly AnchorVerdict[],
    gitStamp: string,
    onError: (error: unknown) => undefined,
  ): Promise<void> {
    for (const [at, verdict] of verdicts.entries()) {
      const anchor = anchors[at];
      if (verdict.freshness !== 'orphaned' || !anchor || anchor.mayBeGone) continue;
      const isElsewhere = await this.isElsewhere(anchor, gitStamp).catch(onError);
      if (isElsewhere !== false) verdict.freshness = isElsewhere && 'elsewhere';
    }
  }

  private async isElsewhere(anchor: AnchorFacts, gitStamp: string): Promise<boolean | undefined> {
    const known = this.elsewhere.get(anchor);
    if (known?.gitStamp === gitStamp) return known.isElsewhere;
    const isElsewhere = await this.branches.holdElsewhere(anchor.versions, gitStamp);
    this.elsewhere.set(anchor, { gitStamp, isElsewhere });
    return isElsewhere;
  }

  private record(report: FreshnessReport, { id, anchors = [], isBugCause }: MemoryFacts, found: AnchorVerdict[]): void {
    const verdicts = found.map(
      (verdict): AnchorVerdict =>
        isBugCause && verdict.freshness === 'stale' ? { ...verdict, freshness: 'history' } : verdict,
    );
    report.verdicts.set(id, verdicts);
    const counting = verdicts.filter((verdict, at) => !isWrittenOff(anchors[at], verdict));
    const worst = WORST_FIRST.find((level) => counting.some(({ freshness }) => freshness === level));
    if (worst && (worst !== 'fresh' || counting.every(({ freshness }) => freshness))) report.freshness.set(id, worst);
    verdicts.forEach(({ place, version, freshness }, at) => {
      const { path = '', isFolder, focus } = anchors[at]?.versions[version] ?? {};
      if (place) pushTo(report.byPath, place.file.path, { id, place, focus });
      else if (isFolder && freshness === 'fresh') pushTo(report.byPath, `${this.worktree.localPath(path)}/`, { id });
    });
  }
}

/** The memory was confirmed when this code was gone. The anchor then counts only where the code still is. */
export function isWrittenOff(anchor: AnchorFacts | undefined, verdict: AnchorVerdict | undefined): boolean {
  return anchor?.mayBeGone === true && verdict?.freshness === 'orphaned';
}
