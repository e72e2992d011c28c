import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Checkout, RepositoryRecord } from '../../common/memory.js';
import type { Observation } from './observe.js';

export interface Recognition {
  id: string;
  /** The records to save, if anything new was learned. */
  changed: RepositoryRecord[];
}

/** The very same folder, wherever it is now, also if `git init` has been run in it since. */
function isSameFolder(known: Checkout, seen: Observation): boolean {
  return known.stamp !== undefined && known.stamp === (known.isGit ? seen.stamp : seen.folderStamp);
}

/** Another folder at a known path: a restored backup is the same project, and an unrelated clone is not. */
function isSuccessor(repository: RepositoryRecord, known: Checkout, seen: Observation): boolean {
  if (!known.isGit) return known.place === seen.folder && (!seen.isGit || known.stamp === undefined);
  if (known.place !== seen.place || repository.remotes.length > 0) return false;
  if (known.rootCommit !== undefined) return known.rootCommit === seen.rootCommit;
  return known.stamp === undefined || (seen.rootCommit === undefined && seen.remote === undefined);
}

/** Forks and templates share a root commit, so it counts only for a repository that has no remote and has vanished. */
function hasMovedHere({ remotes, checkouts }: RepositoryRecord, seen: Observation): boolean {
  return (
    remotes.length === 0 &&
    seen.rootCommit !== undefined &&
    checkouts.some(({ rootCommit }) => rootCommit === seen.rootCommit) &&
    checkouts.every(({ place }) => !existsSync(place))
  );
}

/** The end of a chain of links. */
export function linkedRoot(all: readonly RepositoryRecord[], record: RepositoryRecord): RepositoryRecord {
  const target = all.find(({ id }) => id === record.linkedTo);
  return target ? linkedRoot(all, target) : record;
}

/** Decides which repository a folder holds. */
export function recognise(all: readonly RepositoryRecord[], seen: Observation): Recognition {
  const { place, isGit, stamp, remote } = seen;
  const byRemote = all.find(({ remotes }) => remote !== undefined && remotes.includes(remote));
  const byFolder = all.find(({ checkouts }) => checkouts.some((known) => isSameFolder(known, seen)));
  const moved = all.filter((repository) => hasMovedHere(repository, seen));
  const found =
    byRemote ??
    byFolder ??
    all.find((repository) => repository.checkouts.some((known) => isSuccessor(repository, known, seen))) ??
    (moved.length === 1 ? moved[0] : undefined);
  // An id made from the remote is the same for everyone who works on that repository.
  const seed = createHash('sha256').update(remote ?? randomUUID());
  const base = found ?? { id: `r_${seed.digest('hex').slice(0, 12)}`, name: '', remotes: [], checkouts: [] };

  const isThisOne = (known: Checkout): boolean =>
    isSameFolder(known, seen) || known.place === (known.isGit ? place : seen.folder);
  const rootCommit = base.checkouts.find((known) => isSameFolder(known, seen))?.rootCommit ?? seen.rootCommit;
  const checkout: Checkout = { place, isGit, ...(stamp && { stamp }), ...(rootCommit && { rootCommit }) };
  const isKnown = base.checkouts.some((known) => isDeepStrictEqual(known, checkout));
  const remotes = remote === undefined || base.remotes.includes(remote) ? base.remotes : [...base.remotes, remote];
  const updated: RepositoryRecord = {
    ...base,
    name: remotes.at(-1) ?? (isKnown ? base.name : basename(place.replace(/[\\/]?\.git$/, ''))),
    remotes,
    checkouts: isKnown ? base.checkouts : [...base.checkouts.filter((known) => !isThisOne(known)), checkout],
  };

  const changed = isDeepStrictEqual(updated, found) ? [] : [updated];
  if (byFolder && byFolder !== found) {
    // The folder now has a remote that was already known. If it had none before, its memories come along.
    const joins = byFolder.remotes.length === 0 && !byFolder.linkedTo && linkedRoot(all, base) !== byFolder;
    const checkouts = byFolder.checkouts.filter((known) => !isThisOne(known));
    changed.push({ ...byFolder, checkouts, ...(joins && { linkedTo: base.id }) });
  }
  return { id: base.id, changed };
}
