import { isFile } from '../../code/graph/places.js';
import { FoveaError } from '../../common/errors.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { StoredAnchor, StoredVersion } from '../../model/anchor.js';
import type { MemoryRecord } from '../../model/memory.js';
import type { FreshnessChecker } from '../anchors/freshness.js';
import { type Confirmation, folderVersion, MAX_ANCHORS, versionAt, withVersion } from '../anchors/versions.js';
import type { CodeAccess, MemoryReader } from '../core/roles.js';
import { askGit } from '../repository/observe.js';
import type { Repository } from '../repository/repositories.js';

const MAX_INFERRED = 8;

export interface AnchorRequest {
  /** Symbols or paths. They replace the memory's anchors unless `adds` is set. */
  anchors?: readonly string[];
  adds?: boolean;
  /** Whether to look for code in the memory's text and source. */
  infers?: boolean;
  confirms?: boolean;
}

/** Code to anchor a memory to. It has a `mention` if the memory's text names it, and none if it was asked for. */
export type AnchorTarget = ({ place: Place } | { folder: string }) & { mention?: string };

/** One memory that is being anchored in one worktree. */
export interface AnchorJob {
  checker: FreshnessChecker;
  repository: Repository;
  record: MemoryRecord;
  request: AnchorRequest;
}

/** Joins new targets with the anchors that are held. An anchor that stays keeps its versions. */
export function mergeAnchors(
  context: MemoryReader & CodeAccess,
  job: AnchorJob,
  held: readonly StoredAnchor[],
  targets: readonly AnchorTarget[],
): Promise<StoredAnchor[]> {
  return new AnchorMerge(context, job).run(held, targets);
}

class AnchorMerge {
  private readonly anchors: StoredAnchor[] = [];
  /** The targets that no anchor covers yet, by definition id or by folder. */
  private readonly uncovered = new Map<unknown, AnchorTarget>();
  /** Where the code of the held anchors that stay is now. */
  private readonly places: Place[] = [];
  private confirmation: Confirmation | undefined;

  constructor(
    private readonly context: MemoryReader & CodeAccess,
    private readonly job: AnchorJob,
  ) {}

  async run(held: readonly StoredAnchor[], targets: readonly AnchorTarget[]): Promise<StoredAnchor[]> {
    const { checker, request } = this.job;
    for (const target of targets) {
      const key = 'place' in target ? target.place.definition.id : checker.worktree.storedPath(target.folder);
      if (!this.uncovered.has(key)) this.uncovered.set(key, target);
    }
    if (request.confirms) await this.context.checkAnchors();
    for (const anchor of held) await this.carryOver(anchor);
    await this.addUncovered();
    // As it will be read back, so that an unchanged list is seen to be unchanged.
    return JSON.parse(JSON.stringify(this.anchors));
  }

  private async carryOver(anchor: StoredAnchor): Promise<void> {
    const { checker, repository, record, request } = this.job;
    const { place } = this.context.anchors.isIn(repository, record, anchor) ? await checker.locate(anchor) : {};
    const key = place?.definition.id ?? (anchor.versions[0]?.isFolder && anchor.versions[0].path);
    const target = this.uncovered.get(key);
    if (request.anchors && !request.adds && !target) return;
    this.uncovered.delete(key);
    const isAsked = target !== undefined && target.mention === undefined;
    const kept = isAsked ? { ...anchor, mention: undefined } : anchor;
    if (place) this.places.push(place);
    if (place && (request.confirms || isAsked)) this.anchors.push(withVersion(kept, await this.versionOf({ place })));
    else this.anchors.push(request.confirms && this.isOrphaned(anchor) ? { ...kept, mayBeGone: true } : kept);
  }

  private isOrphaned(anchor: StoredAnchor): boolean {
    const { id, anchors = [] } = this.job.record;
    return this.context.code.verdicts.get(id)?.[anchors.indexOf(anchor)]?.freshness === 'orphaned';
  }

  private async addUncovered(): Promise<void> {
    const { anchors } = this;
    const { record, repository } = this.job;
    const owner = record.domain === 'project' ? undefined : { id: repository.id, name: repository.name };
    let inferredCount = anchors.filter(({ mention }) => mention).length;
    for (const target of this.worthAnchoring([...this.uncovered.values()])) {
      const { mention } = target;
      const isFull = anchors.length >= MAX_ANCHORS;
      if (mention !== undefined && (inferredCount++ >= MAX_INFERRED || isFull)) continue;
      if (isFull) {
        throw new FoveaError('invalid_argument', `"anchors" is too long: a memory holds at most ${MAX_ANCHORS}.`);
      }
      anchors.push({ mention, repository: owner, versions: [await this.versionOf(target)] });
    }
  }

  /** In "retry() in client.ts" the file only says where to look, and would go stale with every edit to it. */
  private worthAnchoring(targets: readonly AnchorTarget[]): AnchorTarget[] {
    const places = [...this.places, ...targets.flatMap((target) => ('place' in target ? target.place : []))];
    const filesWithDefinitions = new Set(places.filter((place) => !isFile(place)).map(({ file }) => file.id));
    const onlyLocates = (place: Place): boolean => isFile(place) && filesWithDefinitions.has(place.file.id);
    return targets.filter(
      (target) => target.mention === undefined || !('place' in target && onlyLocates(target.place)),
    );
  }

  private async versionOf(target: AnchorTarget): Promise<StoredVersion> {
    const { worktree } = this.job.checker;
    this.confirmation ??= {
      commit: (await askGit(worktree.top, ['rev-parse', '--verify', '--quiet', 'HEAD'])) || undefined,
      branch: this.context.workspace.branch,
      confirmedAt: this.context.now,
    };
    if ('place' in target) return versionAt(worktree, target.place, this.job.record, this.confirmation);
    return folderVersion(worktree.storedPath(target.folder), this.confirmation);
  }
}
